"""A model's held-out predictions, be it a single classifier, a team or a search.

The last steps take this alone: the decision, the check of the probabilities, and the misses.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.candidates.trainer import CrossValidation
from ensdiv_core.learners.folds import Fold, scored_rows
from ensdiv_core.measures.five_scores import five_scores
from ensdiv_core.measures.reliability import Reliability
from ensdiv_core.search.result import SearchResult
from ensdiv_core.tables.task import Task
from ensdiv_core.team.baseline import Standing, vote_of_rivals
from ensdiv_core.team.review import ChosenTeam, Review
from ensdiv_core.team.row_scores import standard_error
from ensdiv_core.team.scorer import Answers, inner_folds
from ensdiv_core.team_model.decisions import Decision
from ensdiv_core.team_model.model import numbered_member


@dataclass(frozen=True, eq=False)
class HeldOut:
    members: Predictions
    answers: Answers
    aim: str
    decision: Decision
    """The decision that serves the aim."""
    is_hard_vote: bool
    picked_by: Literal["rule", "eye", "search"]
    splits: Sequence[tuple[Fold, Answers]]
    """For each, the answers on all rows of the team that is picked and weighed without its test
    rows. A pick by eye keeps its members."""

    @property
    def task(self) -> Task:
        return self.members.task

    @property
    def truth(self) -> np.ndarray:
        return self.members.truth

    @property
    def probabilities(self) -> np.ndarray:
        return self.answers.probabilities

    @property
    def has_probabilities(self) -> bool:
        return self.members.has_probabilities

    @cached_property
    def counted(self) -> np.ndarray:
        """The positions that a decision is judged on. By time, the earliest are left out."""
        return np.sort(scored_rows([fold for fold, _ in self.splits]))

    @property
    def parts(self) -> list[np.ndarray]:
        """For each split, the positions of its test rows among the `counted`."""
        return [np.searchsorted(self.counted, fold.test) for fold, _ in self.splits]

    @cached_property
    def fair_answers(self) -> Answers:
        """The answers for the `counted` rows, each by a team that was picked without that row."""
        probabilities, labels = self.probabilities.copy(), self.answers.labels.copy()
        for fold, answers in self.splits:
            probabilities[fold.test] = answers.probabilities[fold.test]
            labels[fold.test] = answers.labels[fold.test]
        return Answers(probabilities[self.counted], labels[self.counted])

    @cached_property
    def fair_scores(self) -> dict[str, float]:
        """The five scores of the `fair_answers`."""
        return self._five_scores(self.fair_answers)

    @cached_property
    def member_scores(self) -> dict[str, dict[str, float]]:
        """By name, each member's five scores on the `counted` rows."""
        # A search keeps only its members' labels, which rank the rows worse than they really do.
        unknown = {"auc": np.nan} if self.picked_by == "search" else {}
        by_member = self.members.probabilities[:, self.counted]
        return {
            name: self._five_scores(Answers(probabilities, probabilities.argmax(axis=1))) | unknown
            for name, probabilities in zip(self.members.names, by_member, strict=True)
        }

    @cached_property
    def design_effect(self) -> float:
        """How many of the `counted` rows tell as much as one independent row."""
        is_right = (self.fair_answers.labels == self.truth[self.counted]).astype(float)
        alone, _ = standard_error(is_right, None)
        together, _ = standard_error(is_right, self.members.validation.take(self.counted).clusters)
        return max(1.0, (together / alone) ** 2) if alone and np.isfinite(together) else 1.0

    def _five_scores(self, answers: Answers) -> dict[str, float]:
        truth, positive = self.truth[self.counted], self.task.positive
        return five_scores(truth, answers.labels, answers.probabilities, positive, self.parts)

    @cached_property
    def reliability(self) -> Reliability:
        of_class = self.task.positive if len(self.task.classes) == 2 else None
        return Reliability.of(self.probabilities, self.truth, of_class)


def of_team(chosen: ChosenTeam) -> HeldOut:
    scorer, everyone = chosen.review.scorer, chosen.review.predictions
    members = replace(
        everyone, names=tuple(chosen.names), probabilities=everyone.probabilities[list(chosen.team)]
    )
    return HeldOut(
        members,
        scorer.answers(chosen.team, scorer.fitted(chosen.team)),
        chosen.review.aim,
        chosen.vote.decision,
        is_hard_vote=chosen.combiner.vote == "hard",
        picked_by="rule" if chosen.rule else "eye",
        splits=chosen.answers_by_fold,
    )


def of_search(result: SearchResult, cv: CrossValidation, by_fold: Sequence[np.ndarray]) -> HeldOut:
    """Give a search's held-out predictions.

    `by_fold` is what the search gives as a candidate. Its members give only their labels.
    """
    search, task = SearchCandidate.of(result), result.task
    labels = np.array([round_.held_out for round_ in result.rounds[: result.size]])
    names = tuple(map(numbered_member, range(result.size)))
    one_hot = np.eye(len(task.classes), dtype=np.float32)[labels]
    members = Predictions(task, scored_rows(cv.folds), names, one_hot, True, cv.trainer)
    answers = Answers(search.probabilities(cv, by_fold), result.held_out_labels)
    return HeldOut(
        members,
        answers,
        result.aim,
        search.decision(search.calibration(cv, by_fold), task),
        is_hard_vote=not result.design.settings.behaviour.has_log_odds,
        picked_by="search",
        splits=[(fold, answers) for fold in inner_folds(members)],
    )


def of_best_selector(standing: Standing) -> HeldOut:
    """Give the held-out predictions of the standard selector that does best against a search."""
    assert standing.rivals is not None
    vote = vote_of_rivals(standing.result.design.settings)
    review = Review(standing.rivals.predictions, vote, standing.result.aim)
    return of_team(review.choose("single"))
