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
from ensdiv_core.measures.pairwise import kappa
from ensdiv_core.measures.rates import Rates, rates
from ensdiv_core.measures.report import DiversityReport, pair_values
from ensdiv_core.measures.significance import Difference
from ensdiv_core.messages import Message
from ensdiv_core.team.aims import merit
from ensdiv_core.team.decomposition import Decomposition, decompose
from ensdiv_core.team.landscape import Landscape, disagreement, survey, toggled
from ensdiv_core.team.scorer import FittedVote, VoteScorer
from ensdiv_core.team.suggestions import SUGGESTIONS, best_single
from ensdiv_core.team.verdict import Splits, SplitScores, Verdict, check
from ensdiv_core.team_model.combiner import Combiner, Team
from ensdiv_core.words import unused_name


class Review:
    """Teams under one vote and aim. What does not depend on the pick is worked out once."""

    def __init__(
        self, predictions: Predictions, vote: str, aim: str, sets_rows_aside: bool = False
    ) -> None:
        guiding, aside = predictions.set_aside() if sets_rows_aside else (predictions, None)
        self.predictions, self.vote, self.aim = guiding, vote, aim
        self.scorer = VoteScorer(guiding, vote, aim)
        self.aside = None if aside is None else VoteScorer(aside, vote, aim)
        self.splits = Splits(self.scorer)
        self._suggested: dict[str, ChosenTeam] = {}

    def choose(self, rule: str, members: Sequence[str] = ()) -> "ChosenTeam":
        """Give the named `members` as a pick by eye or, with none, what the `rule` suggests."""
        if members:
            team = self.scorer.team_of(members)
            return ChosenTeam(self, None, team, self.splits.seen(team), None)
        if rule not in SUGGESTIONS:
            raise InputError(
                "The rule must be one of {rules}; got “{rule}”.", rules=SUGGESTIONS, rule=rule
            )
        if rule not in self._suggested:
            pick = SUGGESTIONS[rule].pick
            scores = self.splits.of_rule(pick)
            verdict = self.splits.verdict(scores, self.splits.best_single)
            self._suggested[rule] = ChosenTeam(self, rule, pick(self.scorer), verdict, scores)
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
    def pairs(self) -> pd.DataFrame:
        """The kappa-error diagram: each pair's agreement beyond chance, and its mean error."""
        report = self.predictions.diversity
        error = 1 - report.accuracy.to_numpy()
        matrices = {"kappa": kappa(report.counts), "error": (error + error[:, None]) / 2}
        by_pair = {
            key: pair_values(pd.DataFrame(matrix, report.names, report.names))
            for key, matrix in matrices.items()
        }
        return pd.DataFrame(by_pair).rename_axis(["first", "second"]).reset_index()


@dataclass(frozen=True)
class Standing:
    """A line of the leaderboard. Each difference is this line's score less the other's."""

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
    held_out: SplitScores | None
    """The rule's scores. A pick by eye has none."""

    def checked(self, were_seen: bool = False) -> "ChosenTeam":
        """Give the team with the verdict of the rows that were set aside, if there are any."""
        if self.review.aside is None:
            return self
        return replace(self, verdict=check(self.team, self._scorer, self.review.aside, were_seen))

    @property
    def _scorer(self) -> VoteScorer:
        return self.review.scorer

    @property
    def names(self) -> list[str]:
        return self._scorer.names_of(self.team)

    @property
    def vote(self) -> FittedVote:
        return self._scorer.fitted(self.team)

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
    def weights(self) -> pd.Series:
        return pd.Series(self.combiner.coefficients, self.names, name="weight")

    @cached_property
    def score(self) -> float:
        return self._scorer.score(self.team)

    @cached_property
    def disagreement(self) -> float:
        return float(disagreement(self._scorer, [self.team])[0])

    @cached_property
    def labels(self) -> np.ndarray:
        return self._scorer.labels(self.team, self.vote)

    @cached_property
    def diversity(self) -> DiversityReport:
        right = self.review.predictions.diversity.right
        return DiversityReport(tuple(self.names), right[:, list(self.team)])

    @cached_property
    def decomposition(self) -> Decomposition:
        predictions = self.review.predictions
        return decompose(
            self.combiner, self.names, predictions.probabilities[list(self.team)], predictions.truth
        )

    @property
    def ceiling(self) -> float:
        """The oracle's accuracy: the share of rows on which at least one member is right."""
        return float(self.diversity.right.any(axis=1).mean())

    @cached_property
    def confusion(self) -> np.ndarray:
        return self._scorer.confusion(self.team, self.vote)

    @property
    def rates(self) -> Rates:
        return rates(self.confusion, self.review.predictions.task.positive)

    @cached_property
    def leaderboard(self) -> list[Standing]:
        """Every candidate, this team, and picking the best single one, on the same splits."""
        review, splits = self.review, self.review.splits
        team_scores, single = self.held_out, splits.best_single

        def from_team(scores: SplitScores) -> Difference:
            if team_scores is None:  # A pick by eye has no held-out scores to test against.
                return Difference.untested(scores.pooled - self.score)
            return splits.difference(scores, team_scores)

        if team_scores is None:
            score, lead = self.score, Difference.untested(self.score - single.pooled)
        else:
            score, lead = team_scores.pooled, splits.difference(team_scores, single)
        lines = [
            Standing("team", "", score, from_team=None, from_best_single=lead),
            Standing("best single", "", single.pooled, from_team(single), from_best_single=None),
        ]
        for name, scores in zip(review.predictions.names, review.candidate_scores, strict=True):
            differences = from_team(scores), splits.difference(scores, single)
            lines.append(Standing("candidate", name, scores.pooled, *differences))
        merits = merit(review.aim, np.array([line.score for line in lines])).round(12)
        return [lines[at] for at in np.argsort(-merits, kind="stable")]

    @cached_property
    def moves(self) -> pd.DataFrame:
        """By candidate: what adding or removing it would do to the score and the disagreement."""
        teams = {
            name: toggled(self.team, member)
            for member, name in enumerate(self.review.predictions.names)
            if toggled(self.team, member)
        }
        others = list(teams.values())
        return pd.DataFrame(
            {
                "is_member": [name in self.names for name in teams],
                "score": [self._scorer.score(team) - self.score for team in others],
                "disagreement": disagreement(self._scorer, others) - self.disagreement,
            },
            index=list(teams),
        )

    @cached_property
    def misses(self) -> pd.DataFrame:
        """Each pattern of who is wrong, the team's vote last, and on how many rows it occurs."""
        is_vote_wrong = self.labels != self.review.predictions.truth
        wrong = np.column_stack([~self.diversity.right, is_vote_wrong])
        counts = pd.DataFrame(wrong[wrong.any(axis=1)]).value_counts()
        vote = unused_name(Message("The vote"), self.names)
        # Any other dtype would turn the message into plain English.
        headings = pd.Index([*self.names, vote], dtype=object)
        patterns = counts.index.to_frame(index=False).set_axis(headings, axis=1)
        return patterns.set_axis(pd.Index(counts.to_numpy(), name=Message("Rows")))

    def missed_rows(self, typed: pd.DataFrame) -> pd.DataFrame:
        positions = np.flatnonzero(~self.diversity.right.all(axis=1))
        return self.review.predictions.show_rows(positions, self.names, typed)
