"""A trained classifier. Classes are the numbers 0 to K − 1."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.base import BaseEstimator, clone
from sklearn.exceptions import ConvergenceWarning

from ensdiv_core.learners.encoders.choice import Encoder, with_encoded

Rows: TypeAlias = pd.DataFrame | np.ndarray
LOG_FLOOR = 1e-6
"""A probability is kept this far from 0 and 1, so that it has a logarithm."""


class Model(Protocol):
    """A fitted classifier, ours or a library's. Most have `predict_proba` too."""

    def predict(self, X: Any) -> np.ndarray: ...


@dataclass(frozen=True, eq=False)
class Trained:
    """A model that answers for all K classes, also if its training rows lacked some."""

    model: Any
    """A `Model` of the `classes`, which it numbers from 0. None if there was only one."""
    classes: np.ndarray
    n_classes: int
    encoders: tuple[Encoder, ...] = ()
    """These make the numbers that the model takes for text and dates."""

    @classmethod
    def by(cls, fit: Callable[[np.ndarray], Model], y: np.ndarray, n_classes: int) -> "Trained":
        """Call `fit` with the classes numbered without a gap, as XGBoost needs them."""
        classes, gapless = np.unique(y, return_inverse=True)
        return cls(fit(gapless) if len(classes) > 1 else None, classes, n_classes)

    @classmethod
    def of_all_classes(cls, model: Model, n_classes: int) -> "Trained":
        return cls(model, np.arange(n_classes), n_classes)

    @property
    def has_probabilities(self) -> bool:
        return hasattr(self.model, "predict_proba")

    def predict(self, X: Rows) -> np.ndarray:
        if self.model is None:
            n_rows = X.shape[0] if hasattr(X, "shape") else len(X)  # A sparse X has no length.
            return np.repeat(self.classes, n_rows)
        # CatBoost gives a column where there are more than two classes.
        return self.classes[np.ravel(self.model.predict(with_encoded(X, self.encoders)))]

    def votes(self, X: Rows) -> np.ndarray:
        """Give 1 for the predicted class and 0 for the others, in the shape (rows, K)."""
        return np.eye(self.n_classes, dtype=np.float32)[self.predict(X)]

    def probabilities(self, X: Rows) -> np.ndarray:
        """Give the shape (rows, K). A model that has only labels is sure of them."""
        return self.decision_values(X) if self.has_probabilities else self.votes(X)

    def decision_values(self, X: Rows) -> np.ndarray:
        """Give its probabilities if it has any, and else its decision values. Shape (rows, K)."""
        if self.model is None:
            return self.votes(X)
        known = scores_of(self.model, with_encoded(X, self.encoders))
        for_absent = 0 if self.has_probabilities else known.min(axis=1, keepdims=True) - 1
        decision_values = np.full((len(known), self.n_classes), for_absent, dtype=np.float64)
        decision_values[:, self.classes] = known
        return decision_values


def needs_calibration(model: Model | None) -> bool:
    """Say whether it gives only decision values, which calibration makes into probabilities."""
    return hasattr(model, "decision_function") and not hasattr(model, "predict_proba")


def scores_of(model: Any, X: Rows) -> np.ndarray:
    """Give a model's probabilities or decision values, with a column for each of its classes."""
    if hasattr(model, "predict_proba"):
        return model.predict_proba(X)
    values = model.decision_function(X)
    return np.column_stack([-values, values]) / 2 if values.ndim == 1 else values


def train(model: BaseEstimator, X: Rows, y: np.ndarray, n_classes: int, **more: object) -> Trained:
    """Fit a copy of any scikit-learn classifier."""
    return Trained.by(lambda gapless: clone(model).fit(X, gapless, **more), y, n_classes)


def smoothed(probabilities: np.ndarray, floor: float = LOG_FLOOR) -> np.ndarray:
    """Keep probabilities `floor` away from 0 and 1."""
    return floor + (1 - 2 * floor) * probabilities


@dataclass(frozen=True, eq=False)
class LogProbabilities:
    """A model whose decision values are the logarithms of another's probabilities."""

    model: Any

    def predict(self, X: Rows) -> np.ndarray:
        return self.model.predict(X)

    def decision_function(self, X: Rows) -> np.ndarray:
        """Of two classes, give only the second's lead over the first, as scikit-learn does."""
        probabilities = smoothed(self.model.predict_proba(X).astype(np.float64))
        return logit(probabilities[:, 1]) if probabilities.shape[1] == 2 else np.log(probabilities)


def with_log_odds(model: Model) -> Model:
    """Give a model whose decision values can be calibrated, be they its own or not."""
    return LogProbabilities(model) if hasattr(model, "predict_proba") else model


def ignore_training_limits() -> None:
    """Silence the warnings that a set number of epochs, a large batch or a tiny class gives.

    Warning filters belong to the whole process, so only its entry point calls this.
    """
    warnings.filterwarnings("ignore", category=ConvergenceWarning)
    for start in (
        "Got `batch_size`",  # untranslated
        "Number of classes in training fold",  # untranslated
        "The least populated class",  # untranslated
        "The number of unique classes",  # untranslated
    ):
        warnings.filterwarnings("ignore", message=start)
