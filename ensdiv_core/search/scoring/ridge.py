"""Ridge classifiers that are cross-validated with one product shared by all folds.

Each function gives the decision values of its scikit-learn twin, in the shape (scored rows, K).
"""

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from ensdiv_core.learners.folds import Fold
from ensdiv_core.learners.shrunken import KERNEL_PENALTY, ridge_penalty


def of_unit_rows(X: np.ndarray, y: np.ndarray, n_classes: int, folds: list[Fold]) -> np.ndarray:
    """Cross-validate `Normalizer` and `RidgeClassifier`."""
    length = np.sqrt(np.einsum("ij,ij->i", X, X))
    return _linear(X / np.where(length > 0, length, 1)[:, None], y, n_classes, folds, penalty=1)


def shrunken(X: np.ndarray, y: np.ndarray, n_classes: int, folds: list[Fold]) -> np.ndarray:
    """Cross-validate `shrunken.ridge`."""
    return _linear(X, y, n_classes, folds, ridge_penalty(X.shape[1]))


def with_kernel(X: np.ndarray, y: np.ndarray, n_classes: int, folds: list[Fold]) -> np.ndarray:
    """Cross-validate `shrunken.kernel_ridge`."""
    products = X @ X.T
    squares = products.diagonal()
    kernel = np.exp((2 * products - squares - squares[:, None]).clip(max=0) / X.shape[1])
    targets = _targets(y, n_classes)
    return np.concatenate([_by_rows(kernel, targets, fold, KERNEL_PENALTY) for fold in folds])


def _linear(
    X: np.ndarray, y: np.ndarray, n_classes: int, folds: list[Fold], penalty: float
) -> np.ndarray:
    targets = _targets(y, n_classes)
    if X.shape[1] < 0.6 * len(X):
        return np.concatenate([_by_columns(X, targets, fold, penalty) for fold in folds])
    products = X @ X.T
    return np.concatenate([_by_rows(products, targets, fold, penalty) for fold in folds])


def _targets(y: np.ndarray, n_classes: int) -> np.ndarray:
    """Give 1 for a row's class and −1 for the others. Two classes share one decision value."""
    return (2 * np.eye(n_classes, dtype=np.float32)[y] - 1) / (2 if n_classes == 2 else 1)


def _by_columns(X: np.ndarray, targets: np.ndarray, fold: Fold, penalty: float) -> np.ndarray:
    known, wanted = X[fold.train], targets[fold.train]
    centre, mean = known.mean(axis=0), wanted.mean(axis=0)
    known = known - centre
    weights = _solve(known.T @ known, known.T @ (wanted - mean), penalty)
    return (X[fold.test] - centre) @ weights + mean


def _by_rows(products: np.ndarray, targets: np.ndarray, fold: Fold, penalty: float) -> np.ndarray:
    """Make the same fit in its dual form. A column of ones gives the unpenalised intercept."""
    wanted = np.ones((len(fold.train), targets.shape[1] + 1), targets.dtype)
    wanted[:, :-1] = targets[fold.train]
    with_known = products.take(fold.train, axis=1)
    solved = _solve(with_known[fold.train], wanted, penalty)
    weights, for_ones = solved[:, :-1], solved[:, -1:]
    intercept = weights.sum(axis=0) / for_ones.sum()
    return with_known[fold.test] @ (weights - for_ones * intercept) + intercept


def _solve(products: np.ndarray, wanted: np.ndarray, penalty: float) -> np.ndarray:
    products.flat[:: len(products) + 1] += penalty
    # The matrix is symmetric, and its transpose is already in the order that LAPACK wants.
    factor = cho_factor(products.T, overwrite_a=True, check_finite=False)
    return cho_solve(factor, wanted, check_finite=False)
