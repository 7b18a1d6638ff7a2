"""Is a team better than the best single classifier, once the choosing is allowed for?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.measures.rates import AIMS, aim_score
from ensdiv_core.measures.significance import Difference, corrected_t_test
from ensdiv_core.team import aims
from ensdiv_core.team.scorer import FittedVote, VoteScorer, membership
from ensdiv_core.team.suggestions import PickingRule, best_single
from ensdiv_core.team_model.combiner import Team

FOLDS, REPEATS = 5, 4
_CLEAR_ODDS = 20
"""By luck, a model makes the labels this much likelier than guessing does at most 1 time in 20."""

Basis = Literal["repeated", "seen", "set aside", "set aside but seen"]  # untranslated
"""The rows behind a score. Those that were seen guided the pick, and give no verdict."""


@dataclass(frozen=True)
class Guessing:
    """The scores of always giving the classes' shares, and so the commonest class."""

    accuracy: float
    log_loss: float
    n_units: int
    """The rows that are scored, with a group counted once."""

    @classmethod
    def on(cls, predictions: Predictions) -> "Guessing":
        truth, groups = predictions.truth, predictions.validation.groups
        shares = np.bincount(truth) / len(truth)
        n_units = len(truth if groups is None else np.unique(groups))
        return cls(float(shares.max()), float(aims.log_loss(shares[truth])), n_units)

    def is_beaten_by(self, accuracy: float, log_loss: float) -> bool:
        """Say whether a model with these scores clearly beats guessing.

        Accuracy alone cannot tell: a model that never names a rare class may rank it well.
        """
        standard_error = np.sqrt(self.accuracy * (1 - self.accuracy) / self.n_units)
        log_likelihood_ratio = self.n_units * (self.log_loss - log_loss)
        is_more_accurate = accuracy > self.accuracy + 2 * standard_error
        return bool(is_more_accurate or log_likelihood_ratio > np.log(_CLEAR_ODDS))


@dataclass(frozen=True, eq=False)
class Verdict:
    basis: Basis
    aim: str
    team_score: float
    single_score: float
    difference: Difference
    """The team's score less the best single classifier's."""
    teams: list[Team]
    singles: list[Team]
    """Who was chosen in each split."""
    team_accuracy: float
    single_accuracy: float
    """These are on the same rows as the scores. A newcomer can read them, whatever the aim is."""
    guessing: Guessing

    @property
    def is_held_out(self) -> bool:
        return self.basis in ("repeated", "set aside")

    @property
    def outcome(self) -> str:
        return aims.outcome(self.aim, self.difference)

    @property
    def wins_on_accuracy(self) -> bool:
        """Whether log loss cannot tell the two apart, but the team is clearly right more often."""
        if not (self.is_held_out and aims.is_loss(self.aim) and self.outcome == "unclear"):
            return False
        # The two can disagree only on rows that one of them misses, which bounds the variance.
        max_disagreement = min(1, 2 - self.team_accuracy - self.single_accuracy)
        standard_error = np.sqrt(max_disagreement / self.guessing.n_units)
        return bool(self.team_accuracy > self.single_accuracy + 2 * standard_error)

    @property
    def is_like_guessing(self) -> bool:
        """Whether neither model clearly beats guessing. Only a log loss can show that."""
        if not (self.is_held_out and aims.is_loss(self.aim)):
            return False
        scores = (self.team_accuracy, self.team_score), (self.single_accuracy, self.single_score)
        return not any(self.guessing.is_beaten_by(*pair) for pair in scores)

    def how_often(self, size: int) -> tuple[np.ndarray, np.ndarray]:
        """Give the share of splits in which each classifier was in the team, and was best."""
        in_team, best = (membership(picks, size) for picks in (self.teams, self.singles))
        return in_team.mean(axis=0), best.mean(axis=0)


@dataclass(frozen=True, eq=False)
class SplitScores:
    """How the teams that were picked for some splits do on those splits' test rows."""

    teams: list[Team]
    pooled: float
    by_split: np.ndarray
    """A figure for each split, whose mean is `pooled`."""
    accuracy: float


class Splits:
    """Repeated splits of the rows. A pick is made on one part, and scored on the other."""

    def __init__(self, scorer: VoteScorer, seed: int = 0) -> None:
        validation = replace(scorer.predictions.validation, repeats=REPEATS)
        truth = scorer.predictions.truth
        repeats = [validation.inner(truth, FOLDS, each) for each in validation.seeds(seed)]
        self._scorer, self._resampling = scorer, validation.resampling(repeats)
        self._folds = [repeats[repeat][position] for repeat, position in self._resampling.places]
        self._test_parts = [scorer.on(fold.test) for fold in self._folds]

    def of_rule(self, rule: PickingRule) -> SplitScores:
        """Score a rule on every split.

        Both the members and their weights are chosen afresh without each split's test rows.
        """
        teams, votes = [], []
        for fold in self._folds:
            training_part = self._scorer.on(fold.train)
            teams.append(rule(training_part))
            votes.append(training_part.fitted(teams[-1]))
        return _split_scores(self._test_parts, teams, votes)

    def of_candidate(self, position: int) -> SplitScores:
        alone = (position,)
        has_fitted_decision = np.ptp(self._scorer.class_weights) > 0
        if has_fitted_decision:
            return self.of_rule(lambda _: alone)
        return _fixed_team_scores(self._test_parts, alone, self._scorer)

    @cached_property
    def best_single(self) -> SplitScores:
        return self.of_rule(best_single)

    def difference(self, first: SplitScores, second: SplitScores) -> Difference:
        gaps = first.by_split - second.by_split
        return self._resampling.test(dict(zip(self._resampling.places, gaps, strict=True)))

    def verdict(self, team: SplitScores, single: SplitScores) -> Verdict:
        return _verdict("repeated", self._scorer, team, single, self.difference(team, single))

    def seen(self, team: Team) -> Verdict:
        """Give the verdict on a pick by eye.

        A pick by eye cannot be repeated without some rows, so it gets scores and no test.
        """
        scorer, singles = self._scorer, self.best_single.teams
        ours = _fixed_team_scores([scorer], team, scorer)
        theirs = _fixed_team_scores([scorer], best_single(scorer), scorer)
        untested = Difference.untested(ours.pooled - theirs.pooled)
        verdict = _verdict("seen", scorer, ours, theirs, untested)
        return replace(verdict, teams=[team] * len(singles), singles=singles)


def check(team: Team, guiding: VoteScorer, aside: VoteScorer, were_seen: bool = False) -> Verdict:
    """Test a team on the rows set aside, against the classifier that is best on the guiding rows.

    Five parts give the interval.
    """
    truth = aside.predictions.truth
    parts = [aside.on(fold.test) for fold in aside.predictions.validation.partition(truth, FOLDS)]
    ours = _fixed_team_scores(parts, team, guiding)
    theirs = _fixed_team_scores(parts, best_single(guiding), guiding)
    basis: Basis = "set aside but seen" if were_seen else "set aside"  # untranslated
    if were_seen:
        difference = Difference.untested(ours.pooled - theirs.pooled)
    else:
        # Nothing is chosen on these parts, so they share no training rows.
        gaps = ours.by_split - theirs.by_split
        difference = corrected_t_test(gaps, test_to_train=0, rows=len(truth))
    return _verdict(basis, aside, ours, theirs, difference)


def _verdict(
    basis: Basis, scored: VoteScorer, team: SplitScores, single: SplitScores, gap: Difference
) -> Verdict:
    return Verdict(
        basis,
        scored.aim,
        team_score=team.pooled,
        single_score=single.pooled,
        difference=gap,
        teams=team.teams,
        singles=single.teams,
        team_accuracy=team.accuracy,
        single_accuracy=single.accuracy,
        guessing=Guessing.on(scored.predictions),
    )


def _fixed_team_scores(parts: Sequence[VoteScorer], team: Team, guiding: VoteScorer) -> SplitScores:
    """Score the same team on every part, with the weights that the `guiding` rows give it."""
    return _split_scores(parts, [team] * len(parts), [guiding.fitted(team)] * len(parts))


def _split_scores(
    parts: Sequence[VoteScorer], teams: list[Team], votes: Sequence[FittedVote]
) -> SplitScores:
    """Score each part's team on that part.

    A part can lack a rare class, and then has no F1 of its own. So counts are pooled, and a part's
    figure is the jackknife's: how much the score changes without it.
    """
    aim, positive = parts[0].aim, parts[0].predictions.task.positive
    counts = np.array(list(map(VoteScorer.confusion, parts, teams, votes)))
    accuracy = float(aim_score(counts.sum(axis=0), "accuracy", positive))
    if aim not in AIMS:
        scores = np.array(list(map(VoteScorer.score, parts, teams, votes)))
        mean = float(np.nanmean(scores)) if np.isfinite(scores).any() else np.nan
        return SplitScores(teams, mean, scores, accuracy)
    whole = float(aim_score(counts.sum(axis=0), aim, positive))
    if len(counts) == 1:
        return SplitScores(teams, whole, np.array([whole]), accuracy)
    without = aim_score(counts.sum(axis=0) - counts, aim, positive)
    by_split = whole + (len(counts) - 1) * (without.mean() - without)
    return SplitScores(teams, whole, by_split, accuracy)
