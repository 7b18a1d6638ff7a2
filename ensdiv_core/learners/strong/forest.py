"""Extremely randomised trees, whose leaves are larger where the labels are noisy."""

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.pipeline import Pipeline, make_pipeline

from ensdiv_core.learners.preparation import preparation
from ensdiv_core.learners.strong.rows import TrainingRows
from ensdiv_core.time_limit import stop_if_late

_MAX_FEATURES, _TUNING_ROWS = 150, 2000
_TREES, _TUNING_TREES = 30, 15
_LEAF_SIZES = (1, 5)
# A leaf stores a number for each class. These limits keep a saved model small.
_MAX_LEAVES, _MAX_LEAF_VALUES = 1500, 40_000


def fit(rows: TrainingRows) -> Pipeline:
    rows = rows.with_best_features(_MAX_FEATURES)
    prepare, width = preparation(rows.X, "trees").fit(rows.X), rows.X.shape[1]

    def forest(n_trees: int, leaf_size: int) -> ExtraTreesClassifier:
        return ExtraTreesClassifier(
            n_trees,
            max_features=max(1, round(min(width / 2, 2 * width**0.5))),
            min_samples_leaf=leaf_size,
            max_leaf_nodes=min(_MAX_LEAVES, _MAX_LEAF_VALUES // rows.n_classes),
            random_state=rows.seed,
        )

    tuning = rows.sample(_TUNING_ROWS)
    matrix, y, one_fold = prepare.transform(tuning.X), tuning.y, tuning.folds(3)[-1:]

    def brier_score(leaf_size: int) -> float:
        total = 0.0
        for train, test in one_fold:
            model = forest(_TUNING_TREES, leaf_size).fit(matrix[train], y[train])
            errors = model.predict_proba(matrix[test]) - np.eye(rows.n_classes)[y[test]]
            total += (errors**2).sum()
        return total

    best = forest(_TREES, min(_LEAF_SIZES, key=brier_score))
    stop_if_late()
    return make_pipeline(prepare, best.fit(prepare.transform(rows.X), rows.y))
