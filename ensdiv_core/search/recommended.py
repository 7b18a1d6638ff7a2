"""The search that we recommend. Each member gets new folds, its own learner and log-odds."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from ensdiv_core.errors import InputError
from ensdiv_core.learners.folds import stratified_sample
from ensdiv_core.learners.likelihood import calibrate
from ensdiv_core.learners.preparation import Encoded
from ensdiv_core.learners.trained import Trained
from ensdiv_core.models.learners import Learner, given, learners_of
from ensdiv_core.search.events import Member
from ensdiv_core.search.heuristic import fisher_or_trees
from ensdiv_core.search.member_search import LearnerColony, MemberSearch, ParallelMap, Scored
from ensdiv_core.search.objectives import Objective, Proposal, SoftObjective
from ensdiv_core.search.pooling import offsets_for_aim, pooled_team
from ensdiv_core.search.scoring.data import ScoringData
from ensdiv_core.search.scoring.scorers import Scorer, scorer_for
from ensdiv_core.search.search import Dataset, Search
from ensdiv_core.search.settings import Settings

CALIBRATION_ROWS = 2000
# What a member's random streams are for. Those of its colonies have three numbers.
_SEARCHING, _CALIBRATING, _TRAINING = range(3)

Pair = tuple[str, int]
"""A learner's id and a subset size."""


def scout(objective: Objective, trial: LearnerColony) -> Scored:
    """A scout is one subset from a colony that has learnt nothing yet. This scores it."""
    subsets = trial.colony.ask()[:1]
    return Scored(trial.learner, subsets, objective.measure(trial.learner, subsets))


class RecommendedSearch(Search):
    objective_kind: type[SoftObjective] = SoftObjective

    def __init__(
        self,
        dataset: Dataset,
        settings: Settings,
        base: BaseEstimator | None,
        stream: tuple[int, int],
    ) -> None:
        gives_scores = hasattr(base, "predict_proba") or hasattr(base, "decision_function")
        if base is not None and not gives_scores:
            raise InputError(
                "The recommended preset needs an estimator with predict_proba or "
                'decision_function. For one without, use preset="published".'
            )
        learners = learners_of(settings.version) if base is None else [given(base, "standard")]
        super().__init__(dataset, settings, learners, stream)
        rows = stratified_sample(dataset.y, settings.pool_rows, self._rng(), True)
        self._pool = dataset.take(rows)
        self._encoded = Encoded(self._pool.X)
        self.heuristic = fisher_or_trees(self._encoded, self._pool.y, self._seed())

    def objective(self, team: Sequence[Member]) -> SoftObjective:
        data = self._sample(self.settings.max_search_rows, len(team), _SEARCHING)
        return self.objective_kind(
            data, team, self.settings, cache(partial(self._scorer, data, len(team)))
        )

    def member_search(self, team: Sequence[Member], parallel_map: ParallelMap) -> MemberSearch:
        return self._search_among(self._pairs(self.learners.values(), team), team, parallel_map)

    def _pairs(self, learners: Collection[Learner], team: Sequence[Member]) -> list[Pair]:
        return [
            (learner.id, size)
            for size in self._sizes(team)
            for learner in learners
            if size <= learner.widest
        ]

    def _search_among(
        self, pairs: Sequence[Pair], team: Sequence[Member], parallel_map: ParallelMap
    ) -> MemberSearch:
        """Score one subset for each pair, and keep the colonies of the pairs that do best."""
        objective = self.objective(team)
        colonies = [self._colony(*pair, team, objective) for pair in pairs]
        scouted = list(parallel_map(partial(scout, objective), colonies))
        ranking = np.argsort([-found.measured[0, 0] for found in scouted], kind="stable")
        kept = [colonies[at] for at in sorted(ranking[: self.settings.n_colonies])]
        # In the first version of the method, a scout's subset could not be chosen.
        may_win = self.settings.version > 1
        return MemberSearch(
            len(team), self.settings.n_iterations, kept, objective, scouted, may_win
        )

    def _sizes(self, team: Sequence[Member]) -> list[int]:
        return self.settings.sizes(len(self.heuristic))

    def member_of(self, chosen: Proposal, number: int) -> Member:
        """Calibrated on new folds, since its score is optimistic on those that chose it."""
        rows = max(CALIBRATION_ROWS, self.settings.max_search_rows)
        data = self._sample(rows, number, _CALIBRATING)
        scorer = self._scorer(data, number, chosen.learner, len(chosen.subset))
        [decision_values] = scorer(chosen.subset[None])
        scale, offsets = calibrate(decision_values, data.truth)
        for_aim = offsets_for_aim(
            scale * decision_values + offsets,
            data.truth,
            self.dataset.y,
            self.settings.aim,
            self.positive,
        )
        subset, weight = tuple(chosen.subset.tolist()), self.settings.weight_of(len(chosen.subset))
        member = Member(subset, chosen.learner, scale, tuple(offsets.tolist()), weight)
        member = self._as_trained(member, number, data.truth)
        return replace(member, offsets=tuple((for_aim + member.offsets).tolist()))

    def _as_trained(self, member: Member, number: int, sample: np.ndarray) -> Member:
        """From a calibration of its scorer on the classes `sample`, that of its own model."""
        return member

    def _sample(self, size: int, number: int, purpose: int) -> ScoringData:
        rng = self._rng(number, purpose)
        rows = stratified_sample(self._pool.y, size, rng, favour_rare=True)
        return self._pool.scoring_data(self._encoded, rows, int(rng.integers(2**31)))

    def _scorer(self, data: ScoringData, number: int, name: str, size: int) -> Scorer:
        learner = self.learners[name]
        return scorer_for(data, learner.scaling, learner.make(size, self._seed(number)), soft=True)

    def training_rows(self, member: Member, number: int) -> np.ndarray:
        most = self.settings.training_rows(self.learners[member.learner])
        return stratified_sample(self.dataset.y, most, self._rng(number, _TRAINING), True)

    def scores_of(self, member: Member, trained: Trained, X: pd.DataFrame) -> np.ndarray:
        return member.weight * (member.scale * trained.decision_values(X) + member.offsets)

    def team_model(
        self,
        team: Sequence[Member],
        labels: np.ndarray,
        parallel_map: ParallelMap,
        inverse_temperature: float,
    ) -> BaseEstimator:
        models = [trained.model for trained in parallel_map(self.train, team, range(len(team)))]
        _, one_of_each = np.unique(self.dataset.y, return_index=True)
        return pooled_team(
            team, models, self.dataset.X.iloc[one_of_each], labels, inverse_temperature
        )
