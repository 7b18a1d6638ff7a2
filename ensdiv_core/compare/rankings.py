"""Two classic scores for single features. Each takes columns from 0 to 1, shape (rows, columns)."""

import numpy as np
from scipy.special import xlogy
from sklearn.metrics import pairwise_distances

BINS = 10
NEIGHBOURS = 10
MOST_ANCHORS = 500


def information_gain(matrix: np.ndarray, y: np.ndarray) -> np.ndarray:
    """In nats, with each column cut at its deciles."""
    edges = np.quantile(matrix, np.arange(1, BINS) / BINS, axis=0, method="lower")
    bins = sum((matrix > edge).astype(np.int8) for edge in edges)
    classes = np.eye(y.max() + 1, dtype=np.float32)[y].T
    joint = np.array([classes @ (bins == b) for b in range(BINS)], dtype=np.float64) / len(y)

    def entropy(shares: np.ndarray) -> np.ndarray:
        return -xlogy(shares, shares).reshape(-1, matrix.shape[1]).sum(axis=0)

    return entropy(joint.sum(axis=0)) + entropy(joint.sum(axis=1)) - entropy(joint)


def relieff(matrix: np.ndarray, y: np.ndarray) -> np.ndarray:
    """How much more a column differs from a row's nearest misses than from its nearest hits.

    On many rows, evenly spaced ones serve as the anchors, as Kononenko's method allows.
    """
    anchors = np.unique(np.linspace(0, len(y) - 1, MOST_ANCHORS).astype(int))
    shares, weights = np.bincount(y) / len(y), np.zeros(matrix.shape[1])
    matrix = np.ascontiguousarray(matrix)
    distances = pairwise_distances(matrix[anchors], matrix, metric="manhattan")
    for anchor, order in zip(anchors, np.argsort(distances, kind="stable"), strict=True):
        order = order[order != anchor]
        for label in np.unique(y[order]):
            nearest = order[y[order] == label][:NEIGHBOURS]
            weight = -1 if label == y[anchor] else shares[label] / (1 - shares[y[anchor]])
            weights += weight * np.abs(matrix[nearest] - matrix[anchor]).mean(axis=0)
    return weights / len(anchors)
