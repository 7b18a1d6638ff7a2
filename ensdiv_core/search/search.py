"""One fit of MCSBFS: members built one after another on a set of training rows."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import comb

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline, make_pipeline

from ensdiv_core.learners.folds import MAX_SEED
from ensdiv_core.learners.preparation import Encoded, preparation
from ensdiv_core.learners.trained import Trained, train
from ensdiv_core.learners.validation import Validation
from ensdiv_core.models.learners import Learner
from ensdiv_core.search.colony.colonies import Colony, ParetoColony
from ensdiv_core.search.events import Joined, Member
from ensdiv_core.search.member_search import LearnerColony, MemberSearch, ParallelMap
from ensdiv_core.search.objectives import Objective, Proposal
from ensdiv_core.search.scoring.data import ScoringData
from ensdiv_core.search.settings import Settings
from ensdiv_core.tables.task import Task

INNER_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Dataset:
    """All that a search may learn from, from the scaling to the subsets."""

    X: pd.DataFrame
    y: np.ndarray
    n_classes: int
    validation: Validation = field(default_factory=Validation)
    taken_from: int = 0
    """How many rows the whole table has, if these are only some of them."""

    @property
    def table_rows(self) -> int:
        return self.taken_from or len(self.y)

    @classmethod
    def of(cls, task: Task) -> "Dataset":
        return cls(task.X, task.y, len(task.classes), Validation.of(task))

    def take(self, rows: np.ndarray) -> "Dataset":
        validation = self.validation.take(rows)
        return Dataset(self.X.iloc[rows], self.y[rows], self.n_classes, validation, self.table_rows)

    def scoring_data(self, encoded: Encoded, rows: np.ndarray, seed: int) -> ScoringData:
        """Some of the rows, already `encoded`, with inner folds of their own."""
        folds = self.validation.take(rows).inner(self.y[rows], INNER_FOLDS, seed)
        return ScoringData(encoded, rows, self.y[rows], self.n_classes, folds)


class Search(ABC):
    """`stream` is (seed, fold), with fold 0 for a fit on all rows."""

    heuristic: np.ndarray

    def __init__(
        self,
        dataset: Dataset,
        settings: Settings,
        learners: Sequence[Learner],
        stream: tuple[int, int],
    ) -> None:
        self.dataset, self.settings, self._stream = dataset, settings, stream
        # The first version of the method sought the mean F1 over the classes in every case.
        self.positive = dataset.validation.positive if settings.version > 1 else None
        self.learners = {learner.id: learner for learner in learners}

    def grow(
        self, team: Sequence[Member], parallel_map: ParallelMap = map
    ) -> Iterator[MemberSearch | Joined]:
        """Build the members that `team` still lacks. A search is given after each iteration."""
        team = list(team)
        while len(team) < self.settings.team_size(len(self.heuristic)):
            search = self.member_search(team, parallel_map)
            for _ in search.run(parallel_map):
                yield search
            best = search.best
            team.append(self.member_of(best, len(team)))
            yield Joined(team[-1], search.objective.own_score(best), search.state())

    @abstractmethod
    def objective(self, team: Sequence[Member]) -> Objective:
        """What a subset must be good at to join `team`."""

    @abstractmethod
    def member_search(self, team: Sequence[Member], parallel_map: ParallelMap) -> MemberSearch:
        """The search for the member that is to join `team`."""

    def search_again(
        self, member: Member, others: Sequence[Member], parallel_map: ParallelMap
    ) -> MemberSearch:
        """The search for `member`'s place beside `others`, from its start."""
        return self.member_search(others, parallel_map)

    @abstractmethod
    def member_of(self, chosen: Proposal, number: int) -> Member: ...

    @abstractmethod
    def training_rows(self, member: Member, number: int) -> np.ndarray:
        """The rows that a member is trained on once it is chosen."""

    def class_scores(self, member: Member, number: int, X: pd.DataFrame) -> np.ndarray:
        """Train a member, and score new rows."""
        return self.scores_of(member, self.train(member, number), X)

    @abstractmethod
    def scores_of(self, member: Member, trained: Trained, X: pd.DataFrame) -> np.ndarray:
        """Shape (rows, K): the member's log-odds times its weight, or 1 for its label.

        The team predicts the class with the highest sum.
        """

    @abstractmethod
    def team_model(
        self,
        team: Sequence[Member],
        labels: np.ndarray,
        parallel_map: ParallelMap,
        inverse_temperature: float,
    ) -> BaseEstimator:
        """The trained team, in stock scikit-learn parts. It predicts the sorted `labels`.

        Its log-odds, if it has any, are multiplied by `inverse_temperature`.
        """

    def member_model(self, member: Member, number: int) -> Pipeline:
        """An unfitted pipeline that picks its own columns from the table."""
        learner = self.learners[member.learner]
        columns = self.dataset.X.iloc[:0, list(member.subset)]
        model = learner.make(len(member.subset), self._seed(number))
        return make_pipeline(preparation(columns, learner.scaling), model)

    def train(self, member: Member, number: int) -> Trained:
        return self._train_on(self.training_rows(member, number), member, number)

    def _train_on(self, rows: np.ndarray, member: Member, number: int) -> Trained:
        X, y = self.dataset.X.iloc[:, list(member.subset)].iloc[rows], self.dataset.y[rows]
        return train(self.member_model(member, number), X, y, self.dataset.n_classes)

    def _colony(
        self, learner: str, size: int, team: Sequence[Member], objective: Objective
    ) -> LearnerColony:
        kind = ParetoColony if objective.has_front else Colony
        rng = self._rng(len(team), size, self.learners[learner].stream)
        taken = {member.subset for member in team} if self._has_free(size, team) else set()
        return LearnerColony(learner, kind(self.heuristic, size, self.settings.rules, rng, taken))

    def _has_free(self, size: int, team: Sequence[Member]) -> bool:
        """Whether some subset of this size is not yet in the team."""
        taken = {member.subset for member in team if len(member.subset) == size}
        return len(taken) < comb(len(self.heuristic), size)

    def _rng(self, *purpose: int) -> np.random.Generator:
        return _rng(self._stream, purpose)

    def _seed(self, *purpose: int) -> int:
        return _seed(self._stream, purpose)


def _rng(stream: tuple[int, int], purpose: tuple[int, ...]) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(stream, spawn_key=purpose))


@lru_cache(maxsize=64)
def _seed(stream: tuple[int, int], purpose: tuple[int, ...]) -> int:
    return int(_rng(stream, purpose).integers(MAX_SEED))
