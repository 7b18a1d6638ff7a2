"""Boosted trees, with XGBoost's own handling of categories and missing values."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline, make_pipeline

from ensdiv_core.learners.libraries import xgboost
from ensdiv_core.learners.preparation import by_kind, preparation
from ensdiv_core.learners.strong.rows import TrainingRows, with_early_stopping
from ensdiv_core.learners.trained import LogProbabilities
from ensdiv_core.time_limit import stop_if_late

_MAX_FEATURES = 150
_MAX_ROUNDS, _MAX_TREES, _PATIENCE = 1000, 4000, 20
_FEW_ROWS, _MANY_ROWS = 2000, 200_000
_MAX_ROUNDS_ON_MANY_ROWS = 200
_LEVELS_OF_A_SCORE = 32


def by_leaf(rows: TrainingRows) -> Pipeline:
    """Fit trees that grow where they gain most, on a sample of the rows and columns."""
    return _fit(
        rows,
        learning_rate=0.06,
        grow_policy="lossguide",
        max_leaves=int(np.clip(len(rows.y) // 2000, 32, 256)),
        max_depth=10,
        max_bin=64 if len(rows.y) < _FEW_ROWS else 256,
        colsample_bynode=0.5,
        subsample=0.9,
        min_child_weight=0.5,
    )


def by_depth(rows: TrainingRows) -> Pipeline:
    """Fit trees that grow level by level, on all rows. Their fine bins find exact cut-offs."""
    has_few_rows = len(rows.y) < _FEW_ROWS
    return _fit(
        rows,
        learning_rate=0.09,
        max_depth=3 if has_few_rows else 7,
        max_bin=64 if has_few_rows else 256 if len(rows.y) > _MANY_ROWS else 1024,
        colsample_bynode=0.8,
    )


def as_one_of_many(rows: TrainingRows) -> LogProbabilities:
    """Grow the trees in fewer and larger steps. The mean over a searched team evens that out."""
    trees = _fit(
        rows,
        learning_rate=0.15,
        grow_policy="lossguide",
        max_leaves=24,
        max_depth=8,
        colsample_bynode=0.5,
        subsample=0.9,
        min_child_weight=0.5,
    )
    return LogProbabilities(trees)


def _fit(rows: TrainingRows, learning_rate: float, **settings: float | str) -> Pipeline:
    rows = rows.with_best_features(_MAX_FEATURES)
    prepare = preparation(rows.X, "trees")
    matrix, y = prepare.fit_transform(rows.X).astype(np.float32), rows.y
    numbers, categories = by_kind(rows.X)
    for at in (at for at, name in enumerate(numbers) if name in rows.word_scores):
        matrix[:, at] = _rounded_down(matrix[:, at])
    # Each round grows a tree for each class, so more classes get fewer and larger steps.
    trees_a_round = rows.n_classes if rows.n_classes > 2 else 1
    learning_rate *= trees_a_round**0.5 * (3 if len(y) > _MANY_ROWS else 1)

    def grow(
        train: np.ndarray, watched: np.ndarray | None, rounds: int
    ) -> tuple[BaseEstimator, int]:
        model = xgboost(
            n_estimators=rounds,
            learning_rate=min(0.4, learning_rate),
            enable_categorical=True,
            feature_types=["q"] * len(numbers) + ["c"] * len(categories),
            max_cat_to_onehot=8,
            random_state=rows.seed,
            **settings,
        )
        if watched is None:
            return _fit_in_time(model, matrix[train], y[train]), rounds
        model.set_params(early_stopping_rounds=_PATIENCE if trees_a_round == 1 else _PATIENCE // 2)
        _fit_in_time(model, matrix[train], y[train], eval_set=[(matrix[watched], y[watched])])
        return model, model.get_booster().best_iteration + 1

    limit = _MAX_ROUNDS_ON_MANY_ROWS if len(y) > _MANY_ROWS else _MAX_ROUNDS
    max_rounds = int(np.clip(_MAX_TREES // trees_a_round, 20, limit))
    return make_pipeline(prepare, with_early_stopping(rows, grow, max_rounds))


def _fit_in_time(model: BaseEstimator, X: np.ndarray, y: np.ndarray, **more: Any) -> BaseEstimator:
    """Fit XGBoost so that a deadline can stop it after any round."""
    from xgboost.callback import TrainingCallback  # XGBoost is slow to import.

    class StopIfLate(TrainingCallback):
        def after_iteration(self, model: Any, epoch: int, evals_log: Any) -> bool:
            stop_if_late()
            return False

    model.callbacks = [StopIfLate()]
    model.fit(X, y, verbose=False, **more)
    model.callbacks = None  # A saved model must not hold our code.
    return model


def _rounded_down(scores: np.ndarray) -> np.ndarray:
    """Round word scores down to a few of their quantiles, since finer bins only cost time.

    A split asks whether a value is below one of these, so it also holds for scores as they are.
    """
    levels = np.quantile(scores, np.arange(_LEVELS_OF_A_SCORE) / _LEVELS_OF_A_SCORE, method="lower")
    return levels[np.searchsorted(levels, scores, side="right") - 1]
