"""Two scorers under one contract: the compiled SVM, and any scikit-learn classifier."""

from dataclasses import dataclass
from numbers import Real
from typing import Protocol

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.svm import SVC

from ensdiv_core.models.folds import Fold, scored_rows
from ensdiv_core.models.training import fit_predict
from ensdiv_core.scoring.svm_kernels import LANES, cross_validate

# The compiled SVM holds a whole kernel matrix for each thread: 144 MB at this many rows.
MAX_COMPILED_ROWS = 6000


@dataclass(frozen=True, eq=False)
class ScoringData:
    matrix: np.ndarray
    """Prepared numbers, shape (rows, columns)."""
    owners: np.ndarray
    """For each column, its feature. A category owns several columns."""
    y: np.ndarray
    folds: list[Fold]

    @property
    def truth(self) -> np.ndarray:
        """The true classes, in the order of a scorer's predictions."""
        return self.y[scored_rows(self.folds)]


class Scorer(Protocol):
    def predict(self, subsets: np.ndarray) -> np.ndarray:
        """Cross-validated classes, shape (n, scored rows), for subsets of shape (n, size).

        A subset's predictions never depend on what was scored before it or beside it.
        """


class LibraryScorer:
    def __init__(self, data: ScoringData, estimator: BaseEstimator) -> None:
        self._data, self._estimator = data, estimator

    def predict(self, subsets: np.ndarray) -> np.ndarray:
        return np.array([self._predict_one(subset) for subset in subsets], dtype=np.int16)

    def _predict_one(self, subset: np.ndarray) -> np.ndarray:
        X, y = self._data.matrix[:, np.isin(self._data.owners, subset)], self._data.y
        return np.concatenate(
            [fit_predict(self._estimator, X[a], y[a], X[b]) for a, b in self._data.folds]
        )


class CompiledScorer:
    def __init__(self, data: ScoringData, estimator: SVC) -> None:
        rows = len(data.y)
        by_feature = data.matrix.T[np.argsort(data.owners, kind="stable")]
        padded = np.pad(by_feature, ((0, 0), (0, -rows % LANES)))
        self._columns = np.ascontiguousarray(padded, dtype=np.float32)
        self._starts = np.concatenate([[0], np.bincount(data.owners).cumsum()])
        self._y = data.y.astype(np.int64)
        self._trains = np.array([np.isin(np.arange(rows), fold.train) for fold in data.folds])
        self._tests = np.array([(k, row) for k, f in enumerate(data.folds) for row in f.test])
        self._cost, self._gamma = float(estimator.C), float(estimator.gamma)

    @staticmethod
    def supports(data: ScoringData, estimator: BaseEstimator) -> bool:
        if type(estimator) is not SVC or len(data.y) > MAX_COMPILED_ROWS:
            return False
        plain, given = SVC().get_params(), estimator.get_params()
        changed = {name for name in plain if given[name] != plain[name]}
        return (
            changed <= {"C", "gamma", "random_state", "cache_size"}
            and all(isinstance(given[n], Real) and 0 < given[n] <= 1e4 for n in ("C", "gamma"))
            and all(len(np.unique(fold.train)) == len(fold.train) for fold in data.folds)
        )

    def predict(self, subsets: np.ndarray) -> np.ndarray:
        return cross_validate(
            self._columns,
            self._starts,
            np.ascontiguousarray(subsets, dtype=np.int64),
            self._y,
            self._trains,
            self._tests,
            self._cost,
            self._gamma,
        )


def scorer_for(data: ScoringData, estimator: BaseEstimator) -> Scorer:
    compiled = CompiledScorer.supports(data, estimator)
    return CompiledScorer(data, estimator) if compiled else LibraryScorer(data, estimator)
