"""One fit of MCSBFS: members built one after another on a set of training rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from math import comb

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.ensemble import VotingClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler

from ensdiv_core.colony.colonies import Colony, ParetoColony
from ensdiv_core.mcsbfs.events import Iteration, Member
from ensdiv_core.mcsbfs.heuristic import fisher_heuristic
from ensdiv_core.mcsbfs.member_search import MemberSearch
from ensdiv_core.mcsbfs.objectives import Objectives
from ensdiv_core.mcsbfs.settings import Settings
from ensdiv_core.measures.voting import voting_size
from ensdiv_core.models.folds import (
    Fold,
    restrict,
    scored_rows,
    stratified_folds,
    stratified_sample,
)
from ensdiv_core.models.preparation import encode, preparation
from ensdiv_core.scoring.memory import RememberingScorer
from ensdiv_core.scoring.scorers import ScoringData, scorer_for

INNER_FOLDS = 5
# Divided by the size: small subsets are the few that recur from one member to the next.
_MEMORY_BYTES = 24_000_000


def subset_sizes(n_features: int, settings: Settings) -> range:
    return range(1, max(1, min(settings.max_subset_size, n_features - 1)) + 1)


def team_size(n_features: int, settings: Settings) -> int:
    """The members asked for, or fewer if there are not so many different subsets."""
    subsets = sum(comb(n_features, size) for size in subset_sizes(n_features, settings))
    return voting_size(min(settings.n_members, subsets))


class Search:
    """All that it learns, from the scaling to the subsets, comes from `X` and `y` alone.

    `stream` is (seed, fold), with fold 0 for a fit on all rows. `folds` are the inner folds.
    """

    def __init__(
        self,
        X: pd.DataFrame,
        y: np.ndarray,
        settings: Settings,
        base: BaseEstimator,
        stream: tuple[int, int],
        folds: list[Fold] | None = None,
    ) -> None:
        self._X, self._settings, self._base, self._stream = X, settings, base, stream
        rng = np.random.default_rng(stream)
        self.training_rows = stratified_sample(y, settings.max_training_rows, rng)
        matrix, owners = encode(X.iloc[self.training_rows], MinMaxScaler())
        self.heuristic = fisher_heuristic(matrix, owners, y[self.training_rows])

        sample = stratified_sample(y[self.training_rows], settings.max_search_rows, rng)
        rows = self.training_rows[sample]
        if folds is None:
            inner = stratified_folds(y[rows], INNER_FOLDS, int(rng.integers(2**32)))
        else:
            inner = restrict(folds, rows)
        self.data = ScoringData(matrix[sample], owners, y[rows], inner)
        self._scored_rows = rows[scored_rows(inner)]
        self.scorer = scorer_for(self.data, base)
        self._scorers = {
            size: RememberingScorer(self.scorer, _MEMORY_BYTES // size)
            for size in subset_sizes(X.shape[1], settings)
        }

    def grow(self, team: Sequence[Member], threads: Executor) -> Iterator[Iteration | Member]:
        """Build the members that `team` still lacks."""
        team = list(team)
        while len(team) < team_size(self._X.shape[1], self._settings):
            objectives = Objectives(self.data, team, self._settings)
            search = MemberSearch(self._colonies(team, objectives), self._scorers, objectives)
            yield from search.run(len(team), self._settings.n_iterations, threads)
            subset = search.best_subset()
            predictions = self._scorers[len(subset)].predict(subset[None])[0]
            team.append(Member(tuple(subset.tolist()), self._scored_rows, predictions))
            yield team[-1]

    def _colonies(self, team: list[Member], objectives: Objectives) -> list[Colony]:
        taken = [member.subset for member in team]
        used = Counter(len(subset) for subset in taken)
        kind = ParetoColony if objectives.has_front else Colony
        return [
            kind(self.heuristic, size, self._settings.rules, self._rng(len(team), size), taken)
            for size in self._scorers
            if used[size] < comb(len(self.heuristic), size)
        ]

    def _rng(self, member: int, size: int) -> np.random.Generator:
        return np.random.default_rng([*self._stream, member, size])

    def member_model(self, subset: tuple[int, ...]) -> Pipeline:
        """A member as an unfitted pipeline that picks its own columns from the table."""
        columns = self._X.iloc[:0, list(subset)]
        return make_pipeline(preparation(columns, MinMaxScaler()), clone(self._base))

    def team_model(self, team: Sequence[Member]) -> VotingClassifier:
        return VotingClassifier(
            [(f"member {n}", self.member_model(m.subset)) for n, m in enumerate(team, start=1)]
        )
