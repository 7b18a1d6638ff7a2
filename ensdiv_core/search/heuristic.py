"""How promising each feature looks before any ant has tried it.

No feature is under a tenth of the mean, so that none is shut out.
"""

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier

from ensdiv_core.search.scoring.encoded import Encoded

_FLOOR = 0.1


def fisher_ratio(encoded: Encoded, y: np.ndarray, raised_by: float = 0) -> np.ndarray:
    """Give the variance between classes over that within them. A category takes its best column."""
    groups = [encoded.matrix[y == label] for label in np.unique(y)]
    centre = encoded.matrix.mean(axis=0)
    between = sum(len(group) * (group.mean(axis=0) - centre) ** 2 for group in groups)
    within = sum(len(group) * group.var(axis=0) for group in groups)
    # The small terms keep a column that splits the classes perfectly, or not at all, finite.
    by_column = np.divide(between, within + 0.01 * between + 1e-12)
    ratios = encoded.best_of_each_feature(by_column)
    return _relative(ratios + raised_by)


def fisher_or_trees(encoded: Encoded, y: np.ndarray, seed: int) -> np.ndarray:
    """Give the higher of the Fisher ratio and extra trees' importance, which sees interactions."""
    # Many columns at each split let the few that matter stand out from hundreds that do not.
    tried = int(np.clip(encoded.matrix.shape[1] / 5, 1, 100))
    trees = ExtraTreesClassifier(50, max_features=tried, min_samples_leaf=3, random_state=seed)
    importance = trees.fit(np.asfortranarray(encoded.matrix, np.float32), y).feature_importances_
    # Noise has a Fisher ratio of (K − 1) / rows on average, and often of several times that.
    # Raising every ratio keeps such luck from outweighing what the trees have found.
    fisher = fisher_ratio(encoded, y, raised_by=8 * y.max() / len(y))
    return np.maximum(fisher, _relative(np.bincount(encoded.owners, importance)))


def _relative(values: np.ndarray) -> np.ndarray:
    return np.maximum(values / (values.mean() or 1), _FLOOR)
