"""One fit of MCSBFS: members built one after another on a set of training rows."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from math import comb

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.folds import MAX_SEED
from ensdiv_core.learners.learner import Learner, Values
from ensdiv_core.learners.recipe import Classifier
from ensdiv_core.learners.registry import (
    KERNEL_RIDGE,
    LEARNERS,
    SEARCH_LEARNERS,
    SEARCH_ROWS,
    SEARCH_SVMS,
)
from ensdiv_core.messages import Message
from ensdiv_core.search.colony.colonies import Colony, ParetoColony
from ensdiv_core.search.events import Joined
from ensdiv_core.search.member import Member, ParallelMap
from ensdiv_core.search.member_search import LearnerColony, MemberSearch
from ensdiv_core.search.objectives import Objective, Proposal
from ensdiv_core.search.settings import Settings

MANY_CLASSES = 30
"""An SVM has a model for every two classes. Above so many, kernel ridge takes its place."""
MIN_MEMBERS = 9
"""A search that stops by itself builds at least so many, so that its curve has a shape."""
SMALL_GAIN = 0.002
"""It stops once no number of further members could add this much smooth accuracy."""


@dataclass(frozen=True)
class Base:
    """The one classifier that every member is, where the user or the preset names one."""

    learner: Learner
    settings: Values = field(default_factory=dict)
    seed: int | None = None

    @classmethod
    def of(cls, classifier: Classifier, seed: int) -> "Base":
        learner = replace(classifier.learner, max_rows=SEARCH_ROWS, max_features=float("inf"))
        return cls(learner, classifier.values, seed)

    @classmethod
    def of_estimator(cls, estimator: BaseEstimator) -> "Base":
        name, title = Message("Base"), Message("Base classifier")
        return cls(Learner("base", name, title, lambda: clone(estimator), max_rows=SEARCH_ROWS))

    def build(self) -> BaseEstimator:
        return self.learner.build(self.settings, self.seed)


class Search(ABC):
    """`stream` is (seed, fold), with fold 0 for a fit on all rows."""

    heuristic: np.ndarray
    _unwatched_stride = 1
    """The `stride` of `MemberSearch.run`, where nobody looks at the iterations."""

    def __init__(
        self, dataset: Dataset, settings: Settings, base: Base | None, stream: tuple[int, int]
    ) -> None:
        self.dataset, self.settings, self.base, self._stream = dataset, settings, base, stream
        self.n_features = dataset.X.shape[1]
        self.learners = {base.learner.id: base.learner} if base else self._own_learners()

    def _own_learners(self) -> dict[str, Learner]:
        """Give the learners that suit any table.

        The ridge sees the values' square roots, in rows of length 1, which suits counts of words.
        """
        has_many_classes = self.dataset.n_classes > MANY_CLASSES
        kernels = (KERNEL_RIDGE,) if has_many_classes else SEARCH_SVMS
        return {id_: LEARNERS[id_] for id_ in (*kernels, "unit-ridge", "small-forest")}

    def _learner(self, id_: str) -> Learner:
        """Give any member's learner, also one that this search would not pick."""
        return self.learners.get(id_) or LEARNERS[id_]

    def grow(
        self, team: Sequence[Member], parallel_map: ParallelMap = map, stride: int = 1
    ) -> Iterator[MemberSearch | Joined]:
        """Build the members that `team` still lacks. Yield the search after each iteration."""
        team = list(team)
        while len(team) < self.settings.team_size(self.n_features):
            search = self.member_search(team, parallel_map)
            for _ in search.run(parallel_map, stride):
                yield search
            best = search.best
            team.append(self.member_of(best, len(team)))
            own, gain_left = search.objective.own_votes(best), search.objective.gain_left(best)
            is_enough = len(team) >= MIN_MEMBERS and len(team) % 2 == 1 and gain_left < SMALL_GAIN
            yield Joined(team[-1], own, search.state(), is_enough)

    def joining(self, parallel_map: ParallelMap = map) -> Iterator[Joined]:
        """Build the whole team, and yield each member as it joins."""
        for event in self.grow([], parallel_map, self._unwatched_stride):
            if isinstance(event, Joined):
                yield event
                if event.is_enough and self.settings.stops_by_itself:
                    return

    def joined(self, parallel_map: ParallelMap = map) -> list[Joined]:
        return list(self.joining(parallel_map))

    @abstractmethod
    def objective(self, team: Sequence[Member]) -> Objective:
        """Say what a subset must be good at to join `team`."""

    @abstractmethod
    def member_search(self, team: Sequence[Member], parallel_map: ParallelMap) -> MemberSearch:
        """Set up the search for the member that is to join `team`."""

    def search_again(
        self, member: Member, others: Sequence[Member], parallel_map: ParallelMap
    ) -> MemberSearch:
        """Set up the search for `member`'s place beside `others`, from its start."""
        return self.member_search(others, parallel_map)

    @abstractmethod
    def member_of(self, chosen: Proposal, number: int) -> Member:
        """Write out how the chosen subset is trained as member `number`."""

    def class_scores(self, member: Member, X: pd.DataFrame) -> np.ndarray:
        return member.class_scores(self.dataset, X, self._learner(member.learner))

    def _colony(
        self, learner: str, size: int, team: Sequence[Member], objective: Objective
    ) -> LearnerColony:
        kind = ParetoColony if objective.has_front else Colony
        rng = self._rng_of_colony(learner, size, team)
        taken = {member.subset for member in team} if self._has_free(size, team) else set()
        return LearnerColony(learner, kind(self.heuristic, size, self.settings.rules, rng, taken))

    def _has_free(self, size: int, team: Sequence[Member]) -> bool:
        """Say whether some subset of this size is not yet in the team."""
        taken = {member.subset for member in team if len(member.subset) == size}
        return len(taken) < comb(self.n_features, size)

    def _rng_of_colony(
        self, learner: str, size: int, team: Sequence[Member]
    ) -> np.random.Generator:
        return self._rng(len(team), size, 0 if self.base else SEARCH_LEARNERS.index(learner))

    def _entropy(self, *purpose: int) -> tuple[int, ...]:
        """Give the seed of a random stream. The zeros fill NumPy's pool, as `spawn` does."""
        return (*self._stream, 0, 0, *purpose)

    def _rng(self, *purpose: int) -> np.random.Generator:
        return np.random.default_rng(self._entropy(*purpose))

    def _seed(self, *purpose: int) -> int:
        return _first_number(self._entropy(*purpose))


@lru_cache(maxsize=64)
def _first_number(entropy: tuple[int, ...]) -> int:
    return int(np.random.default_rng(entropy).integers(MAX_SEED))
