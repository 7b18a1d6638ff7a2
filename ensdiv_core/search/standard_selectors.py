"""Three standard ways to pick a number of features, against which a search is measured.

Each takes a matrix of shape (rows, columns), in any scale and with no missing values. It gives the
positions of `count` features, the best first. `owners` holds each column's feature: a category is
one feature, with a column for each value. By default each column is a feature of its own.
"""

import numpy as np
from sklearn.svm import SVC, LinearSVC

_MIN_CORRELATION = 1e-3
_HALVE_ABOVE = 200
"""Elimination drops half of the features at a step while there are more, and then a fifth."""
_FEW_ROWS = 400
"""Up to so many rows, an SVM is quickest on their products, however many columns there are."""


def anova(
    matrix: np.ndarray, y: np.ndarray, count: int, owners: np.ndarray | None = None
) -> np.ndarray:
    """Pick the features with the highest F statistic. A category counts as its best column."""
    order = np.argsort(-_f_ratio(standardised(matrix), y), kind="stable")
    in_order = _owners(matrix, owners)[order]
    return in_order[np.sort(np.unique(in_order, return_index=True)[1])][:count]


def mrmr(
    matrix: np.ndarray, y: np.ndarray, count: int, owners: np.ndarray | None = None
) -> np.ndarray:
    """Pick one feature at a time, by its F statistic over its mean correlation with the picked."""
    standard, owners = standardised(matrix), _owners(matrix, owners)
    relevance, redundancy = _f_ratio(standard, y), np.zeros(len(owners))
    picked: list[int] = []
    for _ in range(min(count, owners.max() + 1)):
        merit = relevance / redundancy if picked else relevance
        column = np.where(np.isin(owners, picked), -1, merit).argmax()
        picked.append(owners[column])
        redundancy += np.abs(standard[:, column] @ standard / len(y)).clip(_MIN_CORRELATION)
    return np.array(picked)


def svm_rfe(
    matrix: np.ndarray, y: np.ndarray, count: int, owners: np.ndarray | None = None
) -> np.ndarray:
    """Train a linear SVM again and again, and drop the features that have the smallest weights."""
    standard, owners = standardised(matrix), _owners(matrix, owners)
    kept = np.unique(owners)
    while len(kept) > count and np.ptp(y):
        is_kept = np.isin(owners, kept)
        weights = np.bincount(owners[is_kept], _squared_weights(standard[:, is_kept], y))[kept]
        share = 0.5 if len(kept) > _HALVE_ABOVE else 0.8
        kept = kept[np.argsort(-weights, kind="stable")[: max(count, int(share * len(kept)))]]
    return kept[:count]


def standardised(matrix: np.ndarray) -> np.ndarray:
    """Give each column a mean of 0 and a standard deviation of 1. A constant one becomes 0."""
    varies = np.ptp(matrix, axis=0) > 0
    return (matrix - matrix.mean(axis=0)) / np.where(varies, matrix.std(axis=0), np.inf)


def _f_ratio(standard: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Give the variance between classes over that within them, which is in proportion to F."""
    between = sum(np.mean(y == each) * standard[y == each].mean(axis=0) ** 2 for each in set(y))
    return between / np.maximum(1 - between, 1e-12)


def _squared_weights(standard: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Give each column's squared weight, summed over linear SVMs of one class against the rest."""
    if len(y) > max(_FEW_ROWS, standard.shape[1]):
        return np.square(LinearSVC(dual=False).fit(standard, y).coef_).sum(axis=0)
    kernel, classes = standard @ standard.T, np.unique(y)
    duals = np.zeros((len(classes) if len(classes) > 2 else 1, len(y)))
    for dual, label in zip(duals, classes, strict=False):
        svm = SVC(kernel="precomputed").fit(kernel, y == label)
        dual[svm.support_] = svm.dual_coef_[0]
    return np.square(duals @ standard).sum(axis=0)


def _owners(matrix: np.ndarray, owners: np.ndarray | None) -> np.ndarray:
    return np.arange(matrix.shape[1]) if owners is None else owners
