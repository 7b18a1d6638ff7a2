"""Kernel ridge regression on the classes, with an RBF kernel.

Its leave-one-out error has a closed form. So the features, the kernel's width and the penalty can
all be chosen in less time than one SVM takes to train.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.linalg import eigh
from sklearn.compose import ColumnTransformer
from sklearn.metrics.pairwise import euclidean_distances, rbf_kernel
from sklearn.utils import gen_batches

from ensdiv_core.learners.calibration import Calibration
from ensdiv_core.learners.folds import stratified_sample
from ensdiv_core.learners.preparation import preparation
from ensdiv_core.learners.strong.rows import TrainingRows
from ensdiv_core.time_limit import stop_if_late

_TUNING_ROWS, _MAX_CENTRES, _MAX_FEATURES = 500, 800, 200
_SOME_FEATURES, _FEW_FEATURES = 24, 6
_WIDTHS = (0.1, 0.5, 2.0, 6.0)
"""Gamma, times the mean squared distance between two rows."""
_PENALTIES = (0.003, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)


@dataclass(frozen=True, eq=False)
class KernelRidge:
    """A class's score is its intercept, plus a weighted sum of kernels that sit on the centres."""

    prepare: ColumnTransformer
    gamma: float
    centres: np.ndarray
    coefficients: np.ndarray
    """Shape (centres, K)."""
    intercepts: np.ndarray
    calibration: Calibration

    def predict_proba(self, X: pd.DataFrame) -> np.ndarray:
        kernel = rbf_kernel(self.prepare.transform(X), self.centres, self.gamma)
        return self.calibration.probabilities(kernel @ self.coefficients + self.intercepts)

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return self.predict_proba(X).argmax(axis=1)


class _Tuned(NamedTuple):
    error: float
    gamma: float
    penalty: float
    left_out: np.ndarray
    """Each row's scores from the model that is fitted without it."""


def fit(rows: TrainingRows) -> KernelRidge:
    rng = np.random.default_rng(rows.seed)
    tuning = stratified_sample(rows.y, _TUNING_ROWS, rng)
    shares = np.bincount(rows.y) / len(rows.y)
    targets = np.eye(rows.n_classes)[rows.y] - shares

    def tune(count: int) -> _Tuned:
        stop_if_late()
        X = rows.with_best_features(count).X.iloc[tuning]
        return _tune(preparation(X, "smooth").fit_transform(X), targets[tuning])

    # Features that tell nothing blur every distance, so ever fewer of the best are tried.
    counts = [min(rows.X.shape[1], _MAX_FEATURES)]
    while counts[-1] > (_FEW_FEATURES if rows.X.shape[1] > _MAX_FEATURES else _SOME_FEATURES):
        counts.append(counts[-1] // 2)
    tuned = {count: tune(count) for count in counts}
    # The rows that rank the features also score the choice, so fewer features must gain clearly.
    count = min(counts, key=lambda count: tuned[count].error * count**-0.03)
    best, X = tuned[count], rows.with_best_features(count).X
    prepare = preparation(X, "smooth")
    matrix = prepare.fit_transform(X)
    centres = matrix[stratified_sample(rows.y, _MAX_CENTRES, rng)]
    coefficients = _coefficients(matrix, targets, centres, best)
    calibration = Calibration.fit(best.left_out + shares, rows.y[tuning], "offsets")
    return KernelRidge(prepare, best.gamma, centres, coefficients, shares, calibration)


def _tune(matrix: np.ndarray, targets: np.ndarray) -> _Tuned:
    distances, options = euclidean_distances(matrix, squared=True), []
    for width in _WIDTHS:
        gamma = float(width / (distances.mean() or 1))
        values, vectors = eigh(np.exp(-gamma * distances).astype(np.float32), driver="evd")
        projected, squares = vectors.T @ targets, vectors**2
        for penalty in _PENALTIES:
            inverse = 1 / (values.clip(0) + penalty)
            residuals = vectors @ (inverse[:, None] * projected) / (squares @ inverse)[:, None]
            options.append(_Tuned(np.mean(residuals**2), gamma, penalty, targets - residuals))
    return min(options, key=lambda option: option.error)


def _coefficients(
    matrix: np.ndarray, targets: np.ndarray, centres: np.ndarray, tuned: _Tuned
) -> np.ndarray:
    """Give coefficients of shape (centres, K).

    All rows are fitted, by a sum of kernels that sit on the centres.
    """
    between_centres = rbf_kernel(centres, gamma=tuned.gamma) + 1e-6 * np.eye(len(centres))
    left, right = tuned.penalty * between_centres, np.zeros((len(centres), targets.shape[1]))
    for batch in gen_batches(len(matrix), 4096):
        stop_if_late()
        kernel = rbf_kernel(matrix[batch], centres, tuned.gamma)
        left += kernel.T @ kernel
        right += kernel.T @ targets[batch]
    return np.linalg.solve(left, right)
