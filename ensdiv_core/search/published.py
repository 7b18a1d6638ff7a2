"""The search as published: one classifier, fixed folds, every size, and a majority vote.

Where the study is silent, these choices are ours: all subsets are scored on the same five inner
folds, the heuristic has a floor, no subset is taken twice, and a team of even size leaves out its
last member.
"""

from collections.abc import Sequence

import numpy as np

from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.folds import stratified_sample
from ensdiv_core.learners.recipe import Recipe, RowSample
from ensdiv_core.measures.rates import aim_score, confusion
from ensdiv_core.search.heuristic import fisher_ratio
from ensdiv_core.search.member import Member, ParallelMap
from ensdiv_core.search.member_search import MemberSearch
from ensdiv_core.search.objectives import Objective, Proposal
from ensdiv_core.search.presets import PUBLISHED_SVM
from ensdiv_core.search.scoring.cache import PredictionCache
from ensdiv_core.search.scoring.data import ScoringData
from ensdiv_core.search.scoring.encoded import Encoded
from ensdiv_core.search.scoring.scorers import scorer_for
from ensdiv_core.search.search import Base, Search
from ensdiv_core.search.settings import Settings

_CACHE_BYTES = 80_000_000
"""For all sizes together."""


class HardObjective(Objective):
    """As published: rows right or wrong, and the distance from the nearest earlier member."""

    def __init__(
        self,
        data: ScoringData,
        team: Sequence[Member],
        settings: Settings,
        caches: dict[int, PredictionCache],
        positive: int | None,
    ) -> None:
        self._caches, self._positive = caches, positive
        self._by_confusion: dict[tuple[int, int], np.ndarray] = {}
        self._truth_as_bits = int.from_bytes(np.packbits(data.truth == 1).tobytes())
        super().__init__(data, team, settings)

    def measure(self, learner: str, subsets: np.ndarray) -> np.ndarray:
        """Measure each confusion matrix once, where that is all that both objectives depend on.

        Only two classes have so few matrices that they recur.
        """
        if self._settings.dissimilarity != "sc" or self._data.n_classes > 2:
            return super().measure(learner, subsets)
        known, truth = self._by_confusion, self._truth_as_bits
        predictions = map(int.from_bytes, self._caches[subsets.shape[1]].as_bytes(subsets))
        # The rows predicted to be of the second class, and those among them that are.
        keys = [(bits.bit_count(), (bits & truth).bit_count()) for bits in predictions]
        if new := {key: position for position, key in enumerate(keys) if key not in known}:
            measured = super().measure(learner, subsets[list(new.values())])
            known.update(zip(new, measured, strict=True))
        return np.array([known[key] for key in keys])

    def class_scores(self, proposal: Proposal) -> np.ndarray:
        predicted = self._caches[len(proposal.subset)].predict(proposal.subset[None])[0]
        return np.eye(self._data.n_classes)[predicted]

    def _score(self, learner: str, subsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        predictions, data = self._caches[subsets.shape[1]].predict(subsets), self._data
        counts = confusion(data.truth, predictions, data.n_classes)
        return aim_score(counts, self._settings.aim, self._positive), predictions

    def _dissimilarity(self, from_each: np.ndarray) -> np.ndarray:
        return from_each.min(axis=1)


class PublishedSearch(Search):
    _unwatched_stride = 10

    def __init__(
        self, dataset: Dataset, settings: Settings, base: Base | None, stream: tuple[int, int]
    ) -> None:
        base = base or Base.of(PUBLISHED_SVM, seed=0)
        super().__init__(dataset, settings, base, stream)
        sample, rng = RowSample(settings.pool_rows, self._entropy()), self._rng()
        self.recipe = Recipe(base.learner.id, base.settings, "range", base.seed, sample)
        self.trained_rows = stratified_sample(dataset.y, sample.size, rng)
        pool = dataset.take(self.trained_rows)
        encoded = Encoded(pool)
        self.heuristic = fisher_ratio(encoded, pool.y)
        searched = stratified_sample(pool.y, settings.max_search_rows, rng)
        self.data = ScoringData.of(pool, encoded, searched, self._seed())
        self.scorer = scorer_for(self.data, "range", base.build(), soft=False)
        sizes = settings.sizes(self.n_features)
        self._caches = {n: PredictionCache(self.scorer, _CACHE_BYTES // len(sizes)) for n in sizes}

    def objective(self, team: Sequence[Member]) -> HardObjective:
        positive = self.dataset.validation.positive
        return HardObjective(self.data, team, self.settings, self._caches, positive)

    def member_search(self, team: Sequence[Member], parallel_map: ParallelMap) -> MemberSearch:
        objective = self.objective(team)
        sizes = [size for size in self._caches if self._has_free(size, team)]
        colonies = [self._colony(self.recipe.learner, size, team, objective) for size in sizes]
        return MemberSearch(len(team), self.settings.n_iterations, colonies, objective)

    def member_of(self, chosen: Proposal, number: int) -> Member:
        return Member(tuple(chosen.subset.tolist()), self.recipe)
