"""How promising each feature looks before any ant has tried it.

No feature is under a tenth of the mean, so that none is shut out.
"""

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier

from ensdiv_core.search.scoring.encoded import Encoded

_FLOOR = 0.1
_ROWS_FOR_TREES = 300
"""With fewer rows than this and than features, the trees would find only luck."""


def between_and_within(matrix: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give each column's sum of squares between the classes, and that within them."""
    groups = [matrix[y == label] for label in np.unique(y)]
    centre = matrix.mean(axis=0)
    between = sum(len(group) * (group.mean(axis=0) - centre) ** 2 for group in groups)
    within = sum(len(group) * group.var(axis=0) for group in groups)
    return np.asarray(between), np.asarray(within)


def fisher_ratio(
    encoded: Encoded, y: np.ndarray, raised_by: float = 0, rows: np.ndarray | slice = slice(None)
) -> np.ndarray:
    """Give the variance between classes over that within them. A category takes its best column."""
    between, within = between_and_within(encoded.matrix[rows], y[rows])
    # The small terms keep a column that splits the classes perfectly, or not at all, finite.
    by_column = np.divide(between, within + 0.01 * between + 1e-12)
    ratios = encoded.best_of_each_feature(by_column)
    return _relative(ratios + raised_by)


class FisherOrTrees:
    """The higher of the Fisher ratio and extra trees' importance, which sees interactions."""

    def __init__(self, encoded: Encoded, y: np.ndarray, seed: int) -> None:
        self._encoded, self._y = encoded, y
        has_trees = len(y) >= min(_ROWS_FOR_TREES, encoded.owners[-1] + 1)
        self._importance = _importance(encoded, y, seed) if has_trees else _FLOOR
        # Noise has a Fisher ratio of (K − 1) / rows on average, and often of several times that.
        # Raising every ratio keeps such luck from outweighing what the trees have found.
        self._raised_by = 8 * y.max() / len(y) if has_trees else 0

    def on_rows(self, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Give each feature's value. Only the Fisher ratio is worked out again for some rows."""
        fisher = fisher_ratio(self._encoded, self._y, self._raised_by, rows)
        return np.maximum(fisher, self._importance)


def _importance(encoded: Encoded, y: np.ndarray, seed: int) -> np.ndarray:
    # Many columns at each split let the few that matter stand out from hundreds that do not.
    tried = int(np.clip(encoded.matrix.shape[1] / 5, 1, 100))
    trees = ExtraTreesClassifier(50, max_features=tried, min_samples_leaf=3, random_state=seed)
    importance = trees.fit(np.asfortranarray(encoded.matrix, np.float32), y).feature_importances_
    return _relative(np.bincount(encoded.owners, importance))


def _relative(values: np.ndarray) -> np.ndarray:
    return np.maximum(values / (values.mean() or 1), _FLOOR)
