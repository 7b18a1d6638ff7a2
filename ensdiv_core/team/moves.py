"""A given team's own score, and what adding or removing one classifier would do to it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ensdiv_core.learners.folds import stratified_sample
from ensdiv_core.team.aims import is_loss
from ensdiv_core.team.row_scores import row_scores, standard_error
from ensdiv_core.team.scorer import FOLDS, Answers, VoteScorer
from ensdiv_core.team.suggestions import best_single
from ensdiv_core.team_model.combiner import Team

NOISE = 1.0
"""A move helps if it gains more than so many standard errors.

This is advice and not proof. With a stricter limit, users would stop short of the better team.
"""
_SLIGHT = 0.01
"""A change of less than this share of the loss, or of the errors, is not worth a click."""
# Every move fits its own weights, so they come from a sample: so many rows times candidates.
_MAX_CELLS, _MIN_SAMPLED_ROWS = 40_000, 2000


@dataclass(frozen=True, eq=False)
class OwnScore:
    """How fixed members do. Their weights are fair, but their choice is not allowed for."""

    labels: np.ndarray
    by_row: np.ndarray
    """As `row_scores` gives them."""

    @property
    def value(self) -> float:
        return float(self.by_row.mean().round(12))


@dataclass(frozen=True, eq=False)
class CrossFit:
    """Scores teams with weights and a decision that were fitted on other rows.

    With weights from the scored rows, a further member would never hurt.
    """

    scorer: VoteScorer

    @cached_property
    def _parts(self) -> list[tuple[VoteScorer, np.ndarray]]:
        """For each fold, the scorer of its training rows, and its test rows."""
        predictions, rng = self.scorer.predictions, np.random.default_rng(0)
        size, parts = max(_MIN_SAMPLED_ROWS, _MAX_CELLS // self.scorer.size), []
        for train, test in predictions.validation.partition(predictions.truth, FOLDS):
            sample = stratified_sample(predictions.truth[train], size, rng)
            parts.append((self.scorer.on(train[sample]), test))
        return parts

    @cached_property
    def best_single(self) -> OwnScore:
        return self.score(best_single(self.scorer))

    def score(self, team: Team) -> OwnScore:
        predictions = self.scorer.predictions
        members, truth = predictions.probabilities[list(team)], predictions.truth
        probabilities, labels = np.empty(members.shape[1:]), np.empty_like(truth)
        for training_part, test in self._parts:
            combiner, decision = training_part.fitted(team)
            probabilities[test] = combiner.combine(members[:, test])
            labels[test] = decision.decide(probabilities[test])
        answers = Answers(probabilities, labels)
        return OwnScore(
            labels, row_scores(self.scorer.aim, answers, truth, predictions.task.positive)
        )

    def gains(self, new: OwnScore, old: OwnScore) -> np.ndarray:
        """Give what each row gains. A gain is positive for a loss too."""
        change = (new.by_row - old.by_row).round(9)
        return -change if is_loss(self.scorer.aim) else change

    def effect(self, new: OwnScore, old: OwnScore) -> str:
        """Say whether the change "helps", "hurts" or is "unclear"."""
        gains = self.gains(new, old)
        error, _ = standard_error(gains, self.scorer.predictions.validation.groups)
        left_to_gain = old.value if is_loss(self.scorer.aim) else 1 - old.value
        # A gain on a single row is exactly one standard error, which is not more than the noise.
        limit = max(NOISE * error * (1 + 1e-6), _SLIGHT * left_to_gain)
        return "helps" if gains.mean() > limit else "hurts" if gains.mean() < -limit else "unclear"

    def moves(self, team: Team) -> pd.DataFrame:
        """Tabulate the move of each candidate, by name. A team's only member cannot be removed."""
        predictions, now = self.scorer.predictions, self.score(team)
        was_right, moves = now.labels == predictions.truth, {}
        for candidate, name in enumerate(predictions.names):
            if not (other := toggled(team, candidate)):
                continue
            then = self.score(other)
            is_right = then.labels == predictions.truth
            moves[name] = {
                "move": "remove" if candidate in team else "add",
                "score": then.value,
                "gain": float(self.gains(then, now).mean()),
                "mended": int((is_right & ~was_right).sum()),
                "broken": int((was_right & ~is_right).sum()),
                "effect": self.effect(then, now),
            }
        return pd.DataFrame.from_dict(moves, orient="index")


def toggled(team: Team, member: int) -> Team:
    return tuple(sorted(set(team) ^ {member}))
