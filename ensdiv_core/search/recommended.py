"""The search that we recommend. Each member gets new folds, its own learner and log-odds."""

from collections.abc import Collection, Sequence
from functools import cache, cached_property, partial

import numpy as np
from scipy.special import log_softmax

from ensdiv_core.errors import InputError
from ensdiv_core.learners.calibration import Calibration
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.folds import stratified_sample
from ensdiv_core.learners.learner import Learner
from ensdiv_core.learners.recipe import Recipe, RowSample
from ensdiv_core.learners.registry import SEARCH_ROWS
from ensdiv_core.search.aims import offsets_for_aim
from ensdiv_core.search.heuristic import FisherOrTrees
from ensdiv_core.search.member import Member, ParallelMap
from ensdiv_core.search.member_search import LearnerColony, MemberSearch, Scored
from ensdiv_core.search.objectives import Objective, Proposal, SoftObjective
from ensdiv_core.search.scoring.data import ScoringData
from ensdiv_core.search.scoring.encoded import Encoded
from ensdiv_core.search.scoring.scorers import SOLVERS, Scorer, scorer_for, solving_scorer
from ensdiv_core.search.search import Base, Search
from ensdiv_core.search.settings import Settings
from ensdiv_core.tables.features import of_kind

CALIBRATION_ROWS = 2000
_WAYS_TO_SCORE = ("predict_proba", "decision_function")
# What a member's random streams are for. Those of its colonies have three numbers.
_SEARCHING, _CALIBRATING, _TRAINING = range(3)
TRIAL = 1_000_000
"""Stands in a member's number for the random streams of the work that serves all members."""
_PAIRS_KEPT = 8

Pair = tuple[str, int]
"""A learner's id and a subset size."""


def _ranking(scouted: Sequence[Scored]) -> list[int]:
    return np.argsort([-each.measured[0, 0] for each in scouted], kind="stable").tolist()


def greedy_order(
    log_odds: np.ndarray, truth: np.ndarray, first: Sequence[int], count: int
) -> list[int]:
    """Pick `count` of the models in `log_odds`, of shape (models, rows, K). One may recur.

    After `first`, each is the one that gives the mean of those so far the least log loss.
    """
    order, rows = list(first), np.arange(len(truth))
    while len(order) < count:
        teams = (log_odds[order].sum(axis=0) + log_odds) / (len(order) + 1)
        order.append(int(log_softmax(teams, axis=2)[:, rows, truth].sum(axis=1).argmax()))
    return order


class RecommendedSearch(Search):
    def __init__(
        self, dataset: Dataset, settings: Settings, base: Base | None, stream: tuple[int, int]
    ) -> None:
        if base and not any(hasattr(base.build(), name) for name in _WAYS_TO_SCORE):
            raise InputError(
                "The recommended preset needs an estimator with predict_proba or "
                'decision_function. For one without, use preset="published".'
            )
        super().__init__(dataset, settings, base, stream)
        n_rows = min(settings.pool_rows, max(SEARCH_ROWS, settings.max_search_rows))
        rows = stratified_sample(dataset.y, n_rows, self._rng(), favour_rare=True)
        self._pool = dataset.take(rows)
        self._encoded = Encoded(self._pool, with_gaps=self._has_room_for_all_dates)
        self._heuristic = FisherOrTrees(self._encoded, self._pool.y, self._seed())
        self.heuristic = self._heuristic.on_rows()

    @property
    def objective_kind(self) -> type[SoftObjective]:
        return SoftObjective

    @property
    def _has_room_for_all_dates(self) -> bool:
        """A gap needs two dates, so it counts only where a member that takes one can take all."""
        is_limited = self.settings.max_features or self.settings.max_subset_size < len(self._dates)
        return not is_limited

    @cached_property
    def _dates(self) -> np.ndarray:
        return self.dataset.X.columns.get_indexer(of_kind(self.dataset.X, "date"))

    def _with_other_dates(self, subset: np.ndarray) -> np.ndarray:
        """Add the other dates to a subset that has one. A full subset loses its weakest."""
        if not (self._has_room_for_all_dates and np.isin(subset, self._dates).any()):
            return subset
        others = np.setdiff1d(subset, self._dates)
        room = max(len(subset), self.settings.max_subset_size) - len(self._dates)
        strongest = others[np.argsort(-self.heuristic[others], kind="stable")[:room]]
        return np.union1d(strongest, self._dates)

    def objective(self, team: Sequence[Member]) -> SoftObjective:
        data = self._sample_to_search(len(team))
        return self.objective_kind(
            data, team, self.settings, cache(partial(self._scorer, data, len(team)))
        )

    def member_search(self, team: Sequence[Member], parallel_map: ParallelMap) -> MemberSearch:
        return self._search_among(self._pairs_for(team), team, parallel_map)

    def _pairs_for(self, team: Sequence[Member]) -> list[Pair]:
        """Give the learners and sizes that the next member may have."""
        return self._best_pairs if team else self._all_pairs

    @property
    def _all_pairs(self) -> list[Pair]:
        return self._pairs(self.learners.values(), self.settings.sizes(self.n_features))

    @cached_property
    def _best_pairs(self) -> list[Pair]:
        """The pairs whose scouts do best. The later members scout only these, to save time."""
        data = self._sample_to_search(TRIAL)
        objective = SoftObjective(data, [], self.settings, partial(self._scorer, data, TRIAL))
        pairs = self._all_pairs
        scouted = [self._colony(*pair, [], objective).scout(objective) for pair in pairs]
        return [pairs[at] for at in sorted(_ranking(scouted)[:_PAIRS_KEPT])]

    def _pairs(self, learners: Collection[Learner], sizes: Sequence[int]) -> list[Pair]:
        return [
            (learner.id, size)
            for size in sizes
            for learner in learners
            if size <= learner.max_features
        ]

    def _search_among(
        self, pairs: Sequence[Pair], team: Sequence[Member], parallel_map: ParallelMap
    ) -> MemberSearch:
        objective = self.objective(team)
        colonies, scouted = self._best_colonies(pairs, team, objective, parallel_map)
        return MemberSearch(len(team), self.settings.n_iterations, colonies, objective, scouted)

    def _best_colonies(
        self,
        pairs: Sequence[Pair],
        team: Sequence[Member],
        objective: Objective,
        parallel_map: ParallelMap,
    ) -> tuple[list[LearnerColony], list[Scored]]:
        """Scout each pair. Give the best pairs' colonies, the best first, and all the scouts."""
        colonies = [self._colony(*pair, team, objective) for pair in pairs]
        scouted = list(parallel_map(lambda colony: colony.scout(objective), colonies))
        return [colonies[at] for at in _ranking(scouted)[: self.settings.n_colonies]], scouted

    def member_of(self, chosen: Proposal, number: int) -> Member:
        subset = self._with_other_dates(chosen.subset)
        size, recipe = len(subset), self._recipe(chosen.learner, number)
        decision_values, truth = self._scored_anew(Proposal(chosen.learner, subset), number)
        of_scorer = Calibration.fit(decision_values, truth, "likelihood")
        for_aim = offsets_for_aim(
            of_scorer.log_odds(decision_values),
            truth,
            self.dataset.y,
            self.settings.aim,
            self.dataset.validation.positive,
        )
        calibration = self._calibration(recipe, of_scorer, truth).shifted(for_aim)
        return Member(
            tuple(subset.tolist()), recipe, calibration, self.objective_kind.weight_of(size)
        )

    def _scored_anew(self, chosen: Proposal, number: int) -> tuple[np.ndarray, np.ndarray]:
        """Give decision values to calibrate a member on, and their true classes.

        They come from new folds, since its score is optimistic on those that chose it.
        """
        data = self._sample(
            max(CALIBRATION_ROWS, self.settings.max_search_rows), number, _CALIBRATING
        )
        scorer = self._scorer(data, number, chosen.learner, len(chosen.subset))
        return scorer(chosen.subset[None])[0], data.truth

    def _calibration(self, recipe: Recipe, of_scorer: Calibration, y: np.ndarray) -> Calibration:
        """Give the calibration of a member's own model, for rows with the classes `y`.

        That model is what scored its subset, so the scorer's calibration holds for it too.
        """
        return of_scorer

    def _recipe(self, learner_id: str, number: int) -> Recipe:
        learner = self._learner(learner_id)
        max_rows = self.settings.max_training_rows or learner.max_rows
        max_rows = max_rows if self.base else min(max_rows, learner.max_rows)
        sample = RowSample(max_rows, self._entropy(number, _TRAINING), favours_rare=True)
        if self.base:
            return Recipe(learner_id, self.base.settings, learner.scaling, self.base.seed, sample)
        return Recipe(learner_id, learner.values({}), learner.scaling, self._seed(number), sample)

    def _sample_to_search(self, number: int) -> ScoringData:
        """Give the rows and folds on which member `number` is chosen."""
        return self._sample(self.settings.max_search_rows, number, _SEARCHING)

    def _sample(self, size: int, number: int, purpose: int) -> ScoringData:
        rng = self._rng(number, purpose)
        rows = stratified_sample(self._pool.y, size, rng, favour_rare=True)
        return ScoringData.of(self._pool, self._encoded, rows, int(rng.integers(2**31)))

    def _scorer(self, data: ScoringData, number: int, learner_id: str, size: int) -> Scorer:
        scaling = self._learner(learner_id).scaling
        if learner_id in SOLVERS:
            return solving_scorer(data, scaling, SOLVERS[learner_id])
        recipe = self._recipe(learner_id, number)
        estimator = self._learner(learner_id).build(recipe.settings, recipe.seed, size)
        return scorer_for(data, scaling, estimator, soft=True)
