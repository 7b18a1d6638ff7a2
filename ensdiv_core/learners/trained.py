"""Train on some rows and predict others. Classes are the numbers 0 to K − 1."""

import warnings
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.exceptions import ConvergenceWarning

Rows: TypeAlias = pd.DataFrame | np.ndarray


@dataclass(frozen=True, eq=False)
class Trained:
    """A fitted model that answers for all K classes, also if its training rows lacked some."""

    model: BaseEstimator | None
    classes: np.ndarray
    n_classes: int

    def predict(self, X: Rows) -> np.ndarray:
        if self.model is None:
            return np.repeat(self.classes, _count(X))
        return self.classes[self.model.predict(X)]

    def votes(self, X: Rows) -> np.ndarray:
        """Shape (rows, K): 1 for the predicted class, and 0 for the others."""
        return np.eye(self.n_classes, dtype=np.float32)[self.predict(X)]

    def decision_values(self, X: Rows) -> np.ndarray:
        """Shape (rows, K), higher for likelier classes: probabilities, or else decision values."""
        if self.model is None:
            return self.votes(X)
        if hasattr(self.model, "predict_proba"):
            known, absent = self.model.predict_proba(X), 0
        else:
            known = self.model.decision_function(X)
            if known.ndim == 1:
                known = np.column_stack([-known, known]) / 2
            absent = known.min(axis=1, keepdims=True) - 1
        decision_values = np.full((len(known), self.n_classes), absent, dtype=np.float64)
        decision_values[:, self.classes] = known
        return decision_values


def _count(X: Rows) -> int:
    """Also of a sparse matrix, which has no length."""
    return X.shape[0] if hasattr(X, "shape") else len(X)


def train(model: BaseEstimator, X: Rows, y: np.ndarray, n_classes: int, **more: object) -> Trained:
    # XGBoost accepts only classes that count up from 0 without a gap.
    classes, gapless = np.unique(y, return_inverse=True)
    fitted = clone(model).fit(X, gapless, **more) if len(classes) > 1 else None
    return Trained(fitted, classes, n_classes)


def ignore_training_limits() -> None:
    """Silence the warnings that a set number of epochs, a large batch or a tiny class gives.

    Warning filters belong to the whole process, so only its entry point calls this.
    """
    warnings.filterwarnings("ignore", category=ConvergenceWarning)
    warnings.filterwarnings("ignore", message="Got `batch_size`")
    warnings.filterwarnings("ignore", message="Number of classes in training fold")
