"""From predictions to a team with its verdict, under one vote and aim."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.candidates.stored import StoredCandidate, TeamRecipe
from ensdiv_core.errors import InputError
from ensdiv_core.learners.folds import Fold
from ensdiv_core.measures.error_blocks import Block, error_blocks
from ensdiv_core.measures.report import DiversityReport
from ensdiv_core.measures.significance import Difference
from ensdiv_core.messages import Message
from ensdiv_core.team.aims import merit
from ensdiv_core.team.calibration import calibrated, with_temperatures
from ensdiv_core.team.decomposition import Decomposition, decompose
from ensdiv_core.team.guessing import Guessing, beats_guessing
from ensdiv_core.team.landscape import Landscape, survey
from ensdiv_core.team.moves import CrossFit, OwnScore, toggled
from ensdiv_core.team.pairs import PairScores
from ensdiv_core.team.scorer import Answers, FittedVote, VoteScorer, check_vote_and_aim, inner_folds
from ensdiv_core.team.suggestions import SUGGESTIONS, best_single
from ensdiv_core.team.verdict import Splits, SplitScores, Verdict, by_eye, check
from ensdiv_core.team_model.combiner import FITTED_VOTES, Combiner, Team


class Review:
    """Teams under one vote and aim. What does not depend on the pick is worked out once."""

    def __init__(
        self,
        predictions: Predictions,
        vote: str,
        aim: str,
        sets_rows_aside: bool = False,
        meta_learner: str | None = None,
    ) -> None:
        check_vote_and_aim(vote, aim, predictions.has_probabilities)
        guiding, aside = predictions.set_aside() if sets_rows_aside else (predictions, None)
        self.has_skill = beats_guessing(guiding)
        self.inverse_temperatures = np.ones(len(predictions.names))
        if _is_calibrated_first(predictions, vote):
            guiding, self.inverse_temperatures = calibrated(guiding)
            aside = aside and with_temperatures(aside, self.inverse_temperatures)
        self.predictions, self.vote, self.aim = guiding, vote, aim
        self.meta_learner = meta_learner
        self.scorer = VoteScorer(guiding, vote, aim, meta_learner)
        self.aside = None if aside is None else VoteScorer(aside, vote, aim, meta_learner)
        self.cross_fit = CrossFit(self.scorer)
        self._suggested: dict[str, ChosenTeam] = {}

    @property
    def settings(self) -> tuple[str | None, ...]:
        """With the rows and the members, these decide every result."""
        return self.vote, self.aim, *filter(None, [self.meta_learner])

    @cached_property
    def splits(self) -> Splits:
        return Splits(self.scorer)

    def choose(self, rule: str, members: Sequence[str] = ()) -> "ChosenTeam":
        """Give the named `members` as a pick by eye or, with none, what the `rule` suggests."""
        if members:
            team = self.scorer.team_of(members)
            return ChosenTeam(self, None, team, by_eye(team, self.cross_fit, self.has_skill), None)
        if rule not in SUGGESTIONS:
            raise InputError(
                "The rule must be one of {rules}; got “{rule}”.", rules=SUGGESTIONS, rule=rule
            )
        if rule not in self._suggested:
            pick = SUGGESTIONS[rule].pick
            team, scores = pick(self.scorer), self.splits.of_rule(pick)
            verdict = self.splits.verdict(scores, self.splits.best_single, self.has_skill)
            verdict = _single_if_alone(verdict, team, self.scorer)
            self._suggested[rule] = ChosenTeam(self, rule, team, verdict, scores)
        return self._suggested[rule]

    @property
    def best_single(self) -> str:
        return self.scorer.names_of(best_single(self.scorer))[0]

    @cached_property
    def landscape(self) -> Landscape:
        return survey(self.scorer)

    @cached_property
    def candidate_scores(self) -> list[SplitScores]:
        return [self.splits.of_candidate(position) for position in range(self.scorer.size)]

    @cached_property
    def classifiers(self) -> pd.DataFrame:
        apart = self.predictions.diversity.averages("disagreement")
        table = pd.DataFrame({"score": self.scorer.singles, "disagreement": apart})
        return table.rename_axis(Message("Classifier"))

    @cached_property
    def pair_scores(self) -> PairScores:
        return PairScores.of(self.predictions, self.aim)

    @cached_property
    def guessing(self) -> Guessing:
        return Guessing.on(self.predictions, self.aim)

    @cached_property
    def error_blocks(self) -> list[Block]:
        return error_blocks(~self.predictions.diversity.right)


def _single_if_alone(verdict: Verdict, team: Team, scorer: VoteScorer) -> Verdict:
    """A rule may win with partners on parts of the rows, and find none on all of them."""
    is_alone = team == best_single(scorer)
    return replace(verdict, advice="single") if is_alone and verdict.advice == "team" else verdict


def _is_calibrated_first(predictions: Predictions, vote: str) -> bool:
    """A stacked vote fits such a factor for each member itself, and the tutorial has none."""
    return predictions.has_probabilities and vote != "stacked" and not predictions.is_tutorial


@dataclass(frozen=True)
class LeaderboardLine:
    """Each difference is this line's score less the other's."""

    kind: Literal["candidate", "team", "best single"]
    name: str
    score: float
    from_team: Difference | None
    from_best_single: Difference | None


@dataclass(frozen=True, eq=False)
class ChosenTeam:
    """One team. Except in its verdict, it is scored on the rows that may guide a choice."""

    review: Review
    rule: str | None
    """None for a pick by eye."""
    team: Team
    verdict: Verdict
    rule_scores: SplitScores | None
    """The rule's scores on the verdict's splits. A pick by eye has none."""

    def checked(self, were_seen: bool = False) -> "ChosenTeam":
        """Give the team with the verdict of the rows that were set aside, if there are any."""
        if self.review.aside is None:
            return self
        verdict = check(self.team, self._scorer, self.review.aside, self.verdict, were_seen)
        return replace(self, verdict=_single_if_alone(verdict, self.team, self._scorer))

    @property
    def _scorer(self) -> VoteScorer:
        return self.review.scorer

    @property
    def names(self) -> list[str]:
        return self._scorer.names_of(self.team)

    @property
    def is_the_best_single(self) -> bool:
        return self.team == best_single(self._scorer)

    @property
    def vote(self) -> FittedVote:
        """The vote for new rows. It takes the members' probabilities as they come."""
        combiner, decision = self._scorer.fitted(self.team)
        factors = self.review.inverse_temperatures[list(self.team)]
        if (factors != 1).any():
            combiner = replace(combiner, inverse_temperatures=tuple(factors.tolist()))
        return FittedVote(combiner, decision)

    @property
    def combiner(self) -> Combiner:
        return self.vote.combiner

    def recipe(self, candidates: Sequence[StoredCandidate]) -> TeamRecipe:
        """Write out how to train it, given the candidates whose predictions it was chosen on."""
        trainer = self.review.predictions.trainer
        assert trainer is not None
        by_name = {candidate.name: candidate for candidate in candidates}
        return TeamRecipe(trainer, [by_name[name] for name in self.names], *self.vote)

    @property
    def meta_learner(self) -> str | None:
        """The id of the learner that combines the members. A team of one needs none."""
        return self.review.meta_learner if len(self.team) > 1 else None

    @property
    def has_weights(self) -> bool:
        return self.combiner.vote in FITTED_VOTES and not self.meta_learner

    @property
    def weights(self) -> pd.Series:
        return pd.Series(self.combiner.coefficients, self.names, name="weight")

    @property
    def inverse_temperatures(self) -> pd.Series:
        return pd.Series(self.review.inverse_temperatures[list(self.team)], self.names)

    @cached_property
    def _own_score(self) -> OwnScore:
        return self.review.cross_fit.score(self.team)

    @property
    def score(self) -> float:
        return self._own_score.value

    @property
    def labels(self) -> np.ndarray:
        return self._own_score.labels

    @cached_property
    def answers_by_fold(self) -> list[tuple[Fold, Answers]]:
        """For each fold, the answers on all rows of the team that its training rows would give.

        The rule picks afresh in each fold. A pick by eye keeps its members, and is weighed afresh.
        """
        by_fold = []
        for fold in inner_folds(self.review.predictions):
            training_part = self._scorer.on(fold.train)
            team = SUGGESTIONS[self.rule].pick(training_part) if self.rule else self.team
            by_fold.append((fold, self._scorer.answers(team, training_part.fitted(team))))
        return by_fold

    @cached_property
    def diversity(self) -> DiversityReport:
        right = self.review.predictions.diversity.right
        return DiversityReport(tuple(self.names), right[:, list(self.team)])

    @cached_property
    def decomposition(self) -> Decomposition:
        predictions, combiner = self.review.predictions, self._scorer.fitted(self.team).combiner
        if self.meta_learner:  # Its loss cannot be split, so the members' plain mean stands in.
            combiner = Combiner.equal("soft", len(self.team))
        of_members = predictions.probabilities[list(self.team)]
        parts = decompose(combiner, self.names, of_members, predictions.truth)
        return replace(parts, is_of_the_mean=bool(self.meta_learner))

    @cached_property
    def leaderboard(self) -> list[LeaderboardLine]:
        """Every candidate, this team, and picking the best single one, on the same splits."""
        review, splits = self.review, self.review.splits
        rule_scores = self.rule_scores
        if rule_scores is None:
            # A pick by eye has only its own score, so it meets the best classifier's own.
            [best] = best_single(review.scorer)
            score, single = self.score, review.candidate_scores[best]
            lead = by_eye(self.team, review.cross_fit, review.has_skill).difference
        else:
            score, single = rule_scores.pooled, splits.best_single
            lead = splits.difference(rule_scores, single)

        def from_team(scores: SplitScores) -> Difference:
            if rule_scores is None:
                return Difference.untested(scores.pooled - score)
            return splits.difference(scores, rule_scores)

        lines = [
            LeaderboardLine("team", "", score, from_team=None, from_best_single=lead),
            LeaderboardLine(
                "best single", "", single.pooled, from_team(single), from_best_single=None
            ),
        ]
        for name, scores in zip(review.predictions.names, review.candidate_scores, strict=True):
            differences = from_team(scores), splits.difference(scores, single)
            lines.append(LeaderboardLine("candidate", name, scores.pooled, *differences))
        merits = merit(review.aim, np.array([line.score for line in lines])).round(12)
        return [lines[at] for at in np.argsort(-merits, kind="stable")]

    @cached_property
    def moves(self) -> pd.DataFrame:
        """Tabulate the moves. Among models that only guess, any effect is luck."""
        moves = self.review.cross_fit.moves(self.team)
        return moves if self.review.has_skill else moves.assign(effect="unclear")

    @property
    def best_move(self) -> str | None:
        """The candidate whose adding or removing helps the most, or None if no move helps."""
        gains = self.moves.loc[self.moves["effect"] == "helps", "gain"]
        return str(gains.idxmax()) if len(gains) else None

    @property
    def _is_open_to_change(self) -> bool:
        """The greedy rule has made its moves, and a team that has had its check is final."""
        return self.rule != "greedy" and self.verdict.basis in ("repeated", "seen")

    @property
    def advised_move(self) -> str | None:
        return self.best_move if self._is_open_to_change and self.rule != "single" else None

    @cached_property
    def better_suggestion(self) -> "ChosenTeam | None":
        """The greedy rule's team, if it is the better bet and no single move leads on from here.

        Under a hard vote, for instance, a team may need two more members at once.
        """
        if not self._is_open_to_change or self.advised_move:
            return None
        suggested = self.review.choose("greedy")
        if suggested.verdict.advice != "team" or suggested.team == self.team:
            return None
        effect = self.review.cross_fit.effect(suggested._own_score, self._own_score)
        return suggested if effect == "helps" or self.verdict.advice == "single" else None

    def after_move(self, name: str) -> list[str]:
        """Give the members that are left when this candidate is added or removed."""
        return self._scorer.names_of(toggled(self.team, self.review.predictions.names.index(name)))
