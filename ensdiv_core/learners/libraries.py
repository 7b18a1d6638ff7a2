"""Estimators whose libraries differ between versions or machines."""

from collections.abc import Iterable
from importlib import import_module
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


def lightgbm(**settings: Any) -> BaseEstimator:
    try:
        from lightgbm import LGBMClassifier
    except (ImportError, OSError) as error:
        raise InputError(
            "LightGBM cannot be loaded. On macOS, run: brew install libomp. On Linux, install the "
            "package libgomp1."
        ) from error
    # Left alone, it times two ways to build its histograms, and their sums differ in the last bit.
    repeatable = {"deterministic": True, "force_col_wise": True}
    return LGBMClassifier(n_jobs=1, verbose=-1, **repeatable, **settings)


def catboost(**settings: Any) -> BaseEstimator:
    try:
        from catboost import CatBoostClassifier
    except (ImportError, OSError, ValueError) as error:
        raise InputError(
            "CatBoost is not installed, since it takes 268 MB. To get it, run: pip install catboost"
        ) from error
    return CatBoostClassifier(
        thread_count=1,
        logging_level="Silent",
        allow_writing_files=False,  # Or each fit leaves a folder in the working directory.
        border_count=64,
        random_state=0,  # It has only the parameters that it is given.
        **settings,
    )


def can_load(package: str) -> bool:
    try:
        import_module(package)
    except (ImportError, OSError, ValueError):
        return False
    return True


def load(packages: Iterable[str]) -> None:
    """Import these before any threads start, and before any fit is timed.

    CatBoost imports polars, and scikit-learn would meet that half made in another thread.
    """
    for package in packages:
        can_load(package)
