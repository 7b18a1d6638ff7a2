"""Train on some rows and predict others."""

import warnings

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.exceptions import ConvergenceWarning


def fit_predict(
    model: BaseEstimator,
    X_train: pd.DataFrame | np.ndarray,
    y_train: np.ndarray,
    X_test: pd.DataFrame | np.ndarray,
) -> np.ndarray:
    """The classes that a fresh copy of `model` predicts, also if training lacks some class."""
    # XGBoost accepts only classes that count up from 0 without a gap.
    classes, gapless = np.unique(y_train, return_inverse=True)
    if len(classes) == 1:
        return np.repeat(classes, len(X_test))
    return classes[clone(model).fit(X_train, gapless).predict(X_test)]


def ignore_training_limits() -> None:
    """Silence the warnings that a set number of epochs or a large batch always gives.

    Warning filters belong to the whole process, so only its entry point calls this.
    """
    warnings.filterwarnings("ignore", category=ConvergenceWarning)
    warnings.filterwarnings("ignore", message="Got `batch_size`")
