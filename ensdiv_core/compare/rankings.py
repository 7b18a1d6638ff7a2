"""Two classic scores for single features.

Each takes columns from 0 to 1, shape (rows, columns), and gives one score for each feature.
`owners` holds each column's feature: a category is one feature, with a column for each value.
By default each column is a feature of its own.
"""

import numpy as np
from scipy.special import xlogy
from scipy.stats import rankdata
from sklearn.metrics import pairwise_distances

BINS = 10
NEIGHBOURS = 10
MAX_ANCHORS = 500


def information_gain(
    matrix: np.ndarray, y: np.ndarray, owners: np.ndarray | None = None
) -> np.ndarray:
    """Give each feature's mutual information with the class, in nats."""
    owners = np.arange(matrix.shape[1]) if owners is None else owners
    n_classes, gains = y.max() + 1, []
    for feature in range(owners.max() + 1):
        columns = matrix[:, owners == feature]
        values = columns.argmax(axis=1) if columns.shape[1] > 1 else _binned(columns[:, 0])
        gains.append(_entropy(values) + _entropy(y) - _entropy(values * n_classes + y))
    return np.array(gains)


def _binned(numbers: np.ndarray) -> np.ndarray:
    """Cut numbers at their deciles. If there are few different ones, each is a bin."""
    different, positions = np.unique(numbers, return_inverse=True)
    if len(different) <= BINS:
        return positions
    # Equal numbers share their mean rank, so a very common one does not swallow its neighbours.
    ranks = rankdata(numbers) - 1
    return np.ceil(BINS * ranks / (len(numbers) - 1)).clip(1).astype(int)


def _entropy(codes: np.ndarray) -> float:
    shares = np.bincount(codes) / len(codes)
    return float(-xlogy(shares, shares).sum())


def relieff(matrix: np.ndarray, y: np.ndarray, owners: np.ndarray | None = None) -> np.ndarray:
    """Give how much more each feature differs from a row's nearest misses than from its hits.

    On many rows, evenly spaced ones serve as the anchors, as Kononenko's method allows.
    """
    owners = np.arange(matrix.shape[1]) if owners is None else owners
    # Two values of a category differ in two columns, and must be a distance of 1 apart.
    is_category = np.bincount(owners)[owners] > 1
    matrix = np.ascontiguousarray(matrix / np.where(is_category, 2, 1))
    anchors = np.unique(np.linspace(0, len(y) - 1, MAX_ANCHORS).astype(int))
    shares, weights = np.bincount(y) / len(y), np.zeros(matrix.shape[1])
    distances = pairwise_distances(matrix[anchors], matrix, metric="manhattan")
    for anchor, order in zip(anchors, np.argsort(distances, kind="stable"), strict=True):
        order = order[order != anchor]
        for label in np.unique(y[order]):
            nearest = order[y[order] == label][:NEIGHBOURS]
            weight = -1 if label == y[anchor] else shares[label] / (1 - shares[y[anchor]])
            weights += weight * np.abs(matrix[nearest] - matrix[anchor]).mean(axis=0)
    return np.bincount(owners, weights) / len(anchors)
