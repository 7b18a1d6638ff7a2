"""The training rows of one model, from which it also takes its settings."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.ensemble import ExtraTreesClassifier

from ensdiv_core.learners.folds import Fold, stratified_sample
from ensdiv_core.learners.preparation import by_kind, preparation
from ensdiv_core.learners.validation import Validation

# From this many rows on, a tenth of them is enough to tell when training should stop.
_ENOUGH_ROWS = 2000
_VERY_MANY_ROWS = 10_000
_MAX_STOPPING_ROWS, _MAX_RANKING_ROWS = 20_000, 4000


@dataclass(frozen=True, eq=False)
class TrainingRows:
    X: pd.DataFrame
    y: np.ndarray
    """The classes count up from 0, and each has a row."""
    validation: Validation
    seed: int
    word_scores: Collection[str] = ()
    """The columns that stand for text."""

    @property
    def n_classes(self) -> int:
        return int(self.y.max()) + 1

    def sample(self, size: float) -> "TrainingRows":
        if size >= len(self.y):
            return self
        rows = stratified_sample(self.y, int(size), np.random.default_rng(self.seed))
        return replace(
            self, X=self.X.iloc[rows], y=self.y[rows], validation=self.validation.take(rows)
        )

    def with_best_features(self, count: int) -> "TrainingRows":
        if count >= self.X.shape[1]:
            return self
        return replace(self, X=self.X[self.importance.nlargest(count).index])

    @cached_property
    def importance(self) -> pd.Series:
        """Each feature's importance to extra trees, which see features that matter together."""
        rows = self.sample(_MAX_RANKING_ROWS)
        numbers, categories = by_kind(rows.X)
        matrix = np.nan_to_num(preparation(rows.X, "trees").fit_transform(rows.X))
        width = matrix.shape[1]
        trees = ExtraTreesClassifier(
            30,
            max_features=min(width, max(10, min(width // 3, 150))),
            min_samples_leaf=5,
            random_state=self.seed,
        )
        return pd.Series(trees.fit(matrix, rows.y).feature_importances_, numbers + categories)

    def folds(self, count: int) -> list[Fold]:
        """Give inner folds. Each trains on every class, so a class's only rows are never tested."""
        complete = []
        for train, test in self.validation.inner(self.y, count, self.seed):
            is_absent = ~np.isin(self.y[test], self.y[train])
            train = np.union1d(train, test[is_absent])
            if len(np.unique(self.y[train])) == self.n_classes and not is_absent.all():
                complete.append(Fold(train, test[~is_absent]))
        return complete


Grow = Callable[[np.ndarray, np.ndarray | None, int], tuple[BaseEstimator, int]]
"""Trains on some rows for at most so many rounds, stopping early if it gets rows to watch.

Gives the model at its best round, and how many rounds that took.
"""


def with_early_stopping(rows: TrainingRows, grow: Grow, max_rounds: int) -> BaseEstimator:
    """Fit a model on all rows, for the number of rounds that inner folds set.

    Of very many rows, the model that was stopped is kept, since a tenth more would add little.
    That does not hold by time, where that tenth is the newest and the most like the rows to come.
    """
    everything, rng = np.arange(len(rows.y)), np.random.default_rng(rows.seed)
    folds = rows.folds(3) if len(everything) < _ENOUGH_ROWS else rows.folds(10)[-1:]
    if not folds:
        return grow(everything, None, max(1, max_rounds // 10))[0]
    if len(everything) < _VERY_MANY_ROWS:
        rounds = [grow(train, test, max_rounds)[1] for train, test in folds]
        return grow(everything, None, round(np.mean(rounds)))[0]
    tested = folds[0].test
    watched = tested[stratified_sample(rows.y[tested], _MAX_STOPPING_ROWS, rng)]
    stopped, best_round = grow(np.setdiff1d(everything, watched), watched, max_rounds)
    if rows.validation.times is not None:
        return grow(everything, None, best_round)[0]
    return stopped
