"""Ridge classification of rows scaled to unit length, with one product shared by all folds."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from ensdiv_core.learners.folds import Fold


def cross_validate(X: np.ndarray, y: np.ndarray, n_classes: int, folds: list[Fold]) -> np.ndarray:
    """Give the decision values of `Normalizer` and `RidgeClassifier`, shape (scored rows, K)."""
    length = np.sqrt(np.einsum("ij,ij->i", X, X))
    X = X / np.where(length > 0, length, 1)[:, None]
    targets = 2 * np.eye(n_classes, dtype=X.dtype)[y] - 1
    if X.shape[1] < 0.6 * len(X):
        decision_values = [_by_columns(X, targets, fold) for fold in folds]
    else:
        products = X @ X.T
        decision_values = [_by_rows(products, targets, fold) for fold in folds]
    return np.concatenate(decision_values) / (2 if n_classes == 2 else 1)


def _by_columns(X: np.ndarray, targets: np.ndarray, fold: Fold) -> np.ndarray:
    known, wanted = X[fold.train], targets[fold.train]
    centre, mean = known.mean(axis=0), wanted.mean(axis=0)
    known = known - centre
    return (X[fold.test] - centre) @ _solve(known.T @ known, known.T @ (wanted - mean)) + mean


def _by_rows(products: np.ndarray, targets: np.ndarray, fold: Fold) -> np.ndarray:
    """Make the same fit in its dual form. A column of ones gives the unpenalised intercept."""
    wanted = np.pad(targets[fold.train], ((0, 0), (0, 1)), constant_values=1)
    with_known = products.take(fold.train, axis=1)
    weights, for_ones = np.hsplit(_solve(with_known[fold.train], wanted), [-1])
    intercept = weights.sum(axis=0) / for_ones.sum()
    return with_known[fold.test] @ (weights - for_ones * intercept) + intercept


def _solve(products: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    products[np.diag_indices_from(products)] += 1
    # The matrix is symmetric, and its transpose is already in the order that LAPACK wants.
    factor = cho_factor(products.T, overwrite_a=True, check_finite=False)
    return cho_solve(factor, wanted, check_finite=False)
