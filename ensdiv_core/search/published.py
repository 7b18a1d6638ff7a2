"""The search as published: one classifier, fixed folds, every size, and a majority vote."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.ensemble import VotingClassifier

from ensdiv_core.learners.folds import stratified_sample
from ensdiv_core.learners.preparation import Encoded
from ensdiv_core.learners.trained import Trained
from ensdiv_core.models.learners import given
from ensdiv_core.search.events import Member
from ensdiv_core.search.heuristic import fisher_ratio
from ensdiv_core.search.member_search import MemberSearch, ParallelMap
from ensdiv_core.search.objectives import HardObjective, Proposal
from ensdiv_core.search.presets import PUBLISHED_SVM
from ensdiv_core.search.scoring.cache import PredictionCache
from ensdiv_core.search.scoring.scorers import scorer_for
from ensdiv_core.search.search import Dataset, Search
from ensdiv_core.search.settings import Settings

# Divided by the size: small subsets are the few that recur from one member to the next.
_CACHE_BYTES = 24_000_000


class PublishedSearch(Search):
    def __init__(
        self,
        dataset: Dataset,
        settings: Settings,
        base: BaseEstimator | None,
        stream: tuple[int, int],
    ) -> None:
        base = PUBLISHED_SVM.build(0) if base is None else base
        self._learner = given(base, "range")
        super().__init__(dataset, settings, [self._learner], stream)
        rng = self._rng()
        self.trained_rows = stratified_sample(dataset.y, settings.pool_rows, rng)
        pool = dataset.take(self.trained_rows)
        encoded = Encoded(pool.X)
        self.heuristic = fisher_ratio(encoded, pool.y)
        searched = stratified_sample(pool.y, settings.max_search_rows, rng)
        self.data = pool.scoring_data(encoded, searched, self._seed())
        self.scorer = scorer_for(self.data, "range", base, soft=False)
        self._caches = {
            size: PredictionCache(self.scorer, _CACHE_BYTES // size)
            for size in settings.sizes(len(self.heuristic))
        }

    def objective(self, team: Sequence[Member]) -> HardObjective:
        return HardObjective(self.data, team, self.settings, self._caches, self.positive)

    def member_search(self, team: Sequence[Member], parallel_map: ParallelMap) -> MemberSearch:
        objective = self.objective(team)
        sizes = [size for size in self._caches if self._has_free(size, team)]
        colonies = [self._colony(self._learner.id, size, team, objective) for size in sizes]
        return MemberSearch(len(team), self.settings.n_iterations, colonies, objective)

    def member_of(self, chosen: Proposal, number: int) -> Member:
        return Member(tuple(chosen.subset.tolist()), chosen.learner)

    def training_rows(self, member: Member, number: int) -> np.ndarray:
        return self.trained_rows

    def scores_of(self, member: Member, trained: Trained, X: pd.DataFrame) -> np.ndarray:
        return trained.votes(X)

    def team_model(
        self,
        team: Sequence[Member],
        labels: np.ndarray,
        parallel_map: ParallelMap,
        inverse_temperature: float,
    ) -> BaseEstimator:
        members = [(f"member {n + 1}", self.member_model(m, n)) for n, m in enumerate(team)]
        pool = self.dataset.take(self.trained_rows)
        return VotingClassifier(members).fit(pool.X, labels[pool.y])
