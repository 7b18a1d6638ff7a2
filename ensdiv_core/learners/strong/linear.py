"""Logistic regression, with its penalty and its form of the features from inner folds."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import Normalizer

from ensdiv_core.learners.libraries import logistic
from ensdiv_core.learners.preparation import preparation
from ensdiv_core.learners.strong.rows import TrainingRows
from ensdiv_core.time_limit import stop_if_late

_TUNING_ROWS, _MANY_FEATURES = 3000, 200


class _Form(NamedTuple):
    prepare: BaseEstimator
    costs: tuple[float, ...]
    """The values of C to try, from the strongest penalty on."""
    tolerance: float = 1e-3

    def model(self, cost: float) -> LogisticRegression:
        return logistic(cost, max_iter=2000).set_params(tol=self.tolerance)


def fit(rows: TrainingRows) -> Pipeline:
    tuning = rows.sample(_TUNING_ROWS)
    form, (_, cost) = min(
        ((form, _best_cost(form, tuning)) for form in _forms(rows.X)), key=lambda pair: pair[1]
    )
    matrix = form.prepare.fit_transform(rows.X)
    return make_pipeline(form.prepare, form.model(cost).fit(matrix, rows.y))


def _forms(X: pd.DataFrame) -> list[_Form]:
    if X.shape[1] <= _MANY_FEATURES:
        return [
            _Form(preparation(X, "smooth"), (0.003, 0.03, 0.3, 3, 30)),
            _Form(preparation(X, "piecewise"), (0.03, 0.3, 3)),
        ]
    # Rows of unit length suit counts, such as those of words.
    as_counts = make_pipeline(preparation(X, "root"), Normalizer().set_output(transform="default"))
    return [_Form(preparation(X, "smooth"), (0.001, 0.01, 0.1)), _Form(as_counts, (30, 300), 1e-5)]


def _best_cost(form: _Form, rows: TrainingRows) -> tuple[float, float]:
    """Give the least log loss and its C. The search ends when the loss rises."""
    matrix, y = form.prepare.fit_transform(rows.X).astype(np.float32), rows.y
    folds = rows.folds(3)[-1:] if matrix.size > 30_000 else rows.folds(3)
    best = np.inf, form.costs[0]
    for cost in form.costs:
        loss = 0.0
        for train, test in folds:
            stop_if_late()
            probabilities = (
                form.model(cost).fit(matrix[train], y[train]).predict_proba(matrix[test])
            )
            loss -= np.log(probabilities[np.arange(len(test)), y[test]].clip(1e-6)).sum()
        if loss > best[0]:
            break
        best = loss, cost
    return best
