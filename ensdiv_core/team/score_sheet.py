"""The five scores of every candidate and of the team, on the same rows and for the same goal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ensdiv_core.measures.five_scores import five_scores, parts_with_an_auc
from ensdiv_core.measures.rates import confusion
from ensdiv_core.tables.task import Task
from ensdiv_core.team.decision.goals import Goal
from ensdiv_core.team.decision.outcome import decision_for, fair_labels
from ensdiv_core.team.held_out import of_team
from ensdiv_core.team.review import ChosenTeam
from ensdiv_core.team.scorer import Answers

RESAMPLES = 200
_MAX_RESAMPLED_ROWS = 5000


@dataclass(frozen=True, eq=False)
class TestFile:
    """The user's own test rows, which nothing was trained or chosen on."""

    __test__ = False  # For pytest, which goes by the name.

    name: str
    truth: np.ndarray
    probabilities: np.ndarray
    """Those of each candidate, in the shape (candidates, rows, K)."""
    notices: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class ScoreSheet:
    chosen: ChosenTeam
    goal: Goal
    truth: np.ndarray
    answers: Sequence[Answers]
    """Those of each candidate, and last the team's."""
    parts: Sequence[np.ndarray] = ()
    """The positions of the rows of each part. A test file has none, and is resampled."""
    test_file: TestFile | None = None

    @property
    def task(self) -> Task:
        return self.chosen.review.predictions.task

    @property
    def has_probabilities(self) -> bool:
        return self.chosen.review.predictions.has_probabilities

    @property
    def confusion(self) -> np.ndarray:
        return confusion(self.truth, self.answers[-1].labels, len(self.task.classes))

    @cached_property
    def scores(self) -> pd.DataFrame:
        """The scores, with a line for each of the `answers`."""
        return self._on(np.arange(len(self.truth)), self.parts)

    @property
    def ranked_parts(self) -> list[np.ndarray]:
        return parts_with_an_auc(self.parts, self.truth, self.task.positive)

    @cached_property
    def spread(self) -> pd.DataFrame:
        """The standard deviation of each score, over the parts or over bootstrap resamples."""
        by_sample = pd.concat(map(self._on, self.parts or self._resamples()))
        spread = by_sample.groupby(level=0).std()
        # The spread of a score falls with the root of the rows, so smaller resamples will do.
        return spread if self.parts else spread * np.sqrt(self._resample_size / len(self.truth))

    @property
    def n_parts_lacking_a_class(self) -> int:
        n_classes = len(np.unique(self.truth))
        return sum(len(np.unique(self.truth[part])) < n_classes for part in self.parts)

    @property
    def _resample_size(self) -> int:
        return min(len(self.truth), _MAX_RESAMPLED_ROWS)

    def _resamples(self) -> Iterator[np.ndarray]:
        rng = np.random.default_rng(0)
        return (rng.integers(len(self.truth), size=self._resample_size) for _ in range(RESAMPLES))

    def _on(self, rows: np.ndarray, parts: Sequence[np.ndarray] = ()) -> pd.DataFrame:
        truth, positive = self.truth[rows], self.task.positive
        scores = pd.DataFrame(
            five_scores(truth, labels[rows], probabilities[rows], positive, parts)
            for probabilities, labels in self.answers
        )
        return scores if self.has_probabilities else scores.drop(columns="auc")


def on_folds(chosen: ChosenTeam, goal: Goal) -> ScoreSheet:
    """Score the held-out rows, each by a team and decision that were chosen without that row."""
    answers = []
    for held_out in map(of_team, _each_alone_and_the_team(chosen)):
        answers.append(Answers(held_out.fair_answers.probabilities, fair_labels(held_out, goal)))
    return ScoreSheet(chosen, goal, held_out.truth[held_out.counted], answers, held_out.parts)


def on_test_file(chosen: ChosenTeam, goal: Goal, test_file: TestFile) -> ScoreSheet:
    """Score the test rows as the saved models would answer them."""
    answers = []
    for each in _each_alone_and_the_team(chosen):
        own_decision = None if goal.is_the_aim else decision_for(of_team(each), goal)
        combiner, decision = each.vote.deciding(own_decision)
        of_members = test_file.probabilities[list(each.team)]
        labels = decision.decide(combiner.combine(of_members))
        answers.append(Answers(combiner.with_probabilities.combine(of_members), labels))
    return ScoreSheet(chosen, goal, test_file.truth, answers, test_file=test_file)


def _each_alone_and_the_team(chosen: ChosenTeam) -> list[ChosenTeam]:
    candidates = range(chosen.review.scorer.size)
    return [*(replace(chosen, rule=None, team=(alone,)) for alone in candidates), chosen]
