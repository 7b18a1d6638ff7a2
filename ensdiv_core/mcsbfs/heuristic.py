"""How promising each feature looks before any ant has tried it."""

import numpy as np

_FLOOR = 0.1


def fisher_heuristic(matrix: np.ndarray, owners: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Each feature's variance between classes over its variance within them.

    A category takes its best column. No feature is under a tenth of the mean, so that one
    which matters only in combination can still be drawn.
    """
    groups = [matrix[y == label] for label in np.unique(y)]
    centre = matrix.mean(axis=0)
    between = sum(len(group) * (group.mean(axis=0) - centre) ** 2 for group in groups)
    within = sum(len(group) * group.var(axis=0) for group in groups)
    # The small terms keep a column that splits the classes perfectly, or not at all, finite.
    ratios = np.zeros(owners.max() + 1)
    np.maximum.at(ratios, owners, between / (within + 0.01 * between + 1e-12))
    return np.maximum(ratios, _FLOOR * ratios.mean() + 1e-12)
