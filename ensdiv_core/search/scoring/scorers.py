"""Scorers under one contract: any scikit-learn classifier, and fast twins of some."""

from collections.abc import Callable
from functools import cache, partial
from numbers import Real
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import Normalizer
from sklearn.svm import SVC

from ensdiv_core.learners.folds import Fold
from ensdiv_core.learners.preparation import Scaling
from ensdiv_core.learners.registry import DISCRIMINANT, KERNEL_RIDGE, WIDE_RIDGE
from ensdiv_core.learners.trained import train
from ensdiv_core.search.scoring import discriminant, ridge, svm_kernels, tree_kernels
from ensdiv_core.search.scoring.data import ScoringData

Scorer = Callable[[np.ndarray], np.ndarray]
"""From subsets of shape (n, size) to cross-validated decision values: (n, scored rows, K).

A subset's values never depend on what was scored before it or beside it. A scorer that is
not `soft` promises only that the predicted class has the first of the highest values.
"""

Solver = Callable[[np.ndarray, np.ndarray, int, list[Fold]], np.ndarray]
"""From one subset's matrix, the classes, their number and the folds to its decision values."""
SOLVERS: dict[str, Solver] = {
    WIDE_RIDGE: ridge.shrunken,
    DISCRIMINANT: discriminant.cross_validate,
    KERNEL_RIDGE: ridge.with_kernel,
}
"""The twins of the learners that have no estimator, by their ids."""

# The fast scorers hold a value for every two rows, in each thread: 144 MB at this many.
MAX_FAST_ROWS = 6000


def scorer_for(data: ScoringData, scaling: Scaling, model: BaseEstimator, soft: bool) -> Scorer:
    fast = fast_scorer(data, scaling, model, soft)
    return fast or library_scorer(data, scaling, model, soft)


def library_scorer(data: ScoringData, scaling: Scaling, model: BaseEstimator, soft: bool) -> Scorer:
    def score(subset: np.ndarray) -> np.ndarray:
        X, parts = data.matrix(subset, scaling).astype(np.float64), []
        for fold in data.folds:
            trained = train(model, X[fold.train], data.y[fold.train], data.n_classes)
            parts.append((trained.decision_values if soft else trained.votes)(X[fold.test]))
        return np.concatenate(parts)

    return partial(_one_by_one, score)


def fast_scorer(
    data: ScoringData, scaling: Scaling, model: BaseEstimator, soft: bool
) -> Scorer | None:
    """Give a fast scorer, or None unless one supports every setting of `model`."""
    layout = data.layout
    repeats_rows = layout.trains.sum() != sum(len(fold.train) for fold in data.folds)
    if repeats_rows or len(data.y) > MAX_FAST_ROWS:
        return None
    if _is(model, SVC, "C", "gamma", "random_state", "cache_size") and all(
        isinstance(value, Real) and 0 < float(value) <= 1e4 for value in (model.C, model.gamma)
    ):
        settings = data.columns(scaling), layout, float(model.C), float(model.gamma), soft
        return lambda subsets: svm_kernels.cross_validate(
            np.ascontiguousarray(subsets, np.int64), *settings
        )
    if soft and _is_small_forest(model, len(data.y)):

        def grow(subset: np.ndarray) -> np.ndarray:
            columns, seed = data.columns_of(subset), model.random_state
            return tree_kernels.cross_validate(
                data.columns(scaling), layout, columns, model.n_estimators, seed
            )

        return partial(_one_by_one, grow)
    if soft and _is_unit_ridge(model):
        return solving_scorer(data, scaling, ridge.of_unit_rows)
    return None


def solving_scorer(data: ScoringData, scaling: Scaling, solver: Solver) -> Scorer:
    def solve(subset: np.ndarray) -> np.ndarray:
        return solver(data.matrix(subset, scaling), data.y, data.n_classes, data.folds)

    return partial(_one_by_one, solve)


def _one_by_one(score: Callable[[np.ndarray], np.ndarray], subsets: np.ndarray) -> np.ndarray:
    return np.array([score(subset) for subset in subsets])


def _is(model: BaseEstimator, kind: Any, *may_differ: str) -> bool:
    """Say whether `model` is of this very class, with its defaults but for the named settings."""
    fixed = ((name, value) for name, value in _defaults(kind).items() if name not in may_differ)
    return type(model) is kind and all(getattr(model, name) == value for name, value in fixed)


@cache
def _defaults(kind: Any) -> dict[str, object]:
    return kind().get_params(deep=False)


def _is_small_forest(model: BaseEstimator, rows: int) -> bool:
    return (
        _is(model, ExtraTreesClassifier, "n_estimators", "max_leaf_nodes", "random_state")
        and isinstance(model.random_state, int)
        and (model.max_leaf_nodes or rows) >= rows
    )


def _is_unit_ridge(model: BaseEstimator) -> bool:
    return (
        type(model) is Pipeline
        and len(model) == 2
        and _is(model[0], Normalizer)
        and _is(model[1], RidgeClassifier, "random_state")
    )
