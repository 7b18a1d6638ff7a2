"""Estimators whose libraries differ between versions or machines."""

from typing import Any

from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression

from ensdiv_core.errors import InputError


def logistic(C: float, max_iter: int) -> LogisticRegression:
    # From scikit-learn 1.10, C gives way to its inverse, alpha.
    has_alpha = "alpha" in LogisticRegression().get_params()
    penalty = {"alpha": 1 / C} if has_alpha else {"C": C}
    return LogisticRegression(max_iter=max_iter, **penalty)


def xgboost(**settings: Any) -> BaseEstimator:
    # Imported late: on macOS it needs a system library, and the other classifiers do not.
    try:
        from xgboost import XGBClassifier
    except (ImportError, OSError, ValueError) as error:
        raise InputError("XGBoost cannot be loaded. On macOS, run: brew install libomp") from error
    return XGBClassifier(n_jobs=1, **settings)


def can_load_xgboost() -> bool:
    try:
        xgboost()
    except InputError:
        return False
    return True
