"""The one calibrator: it turns any model's scores into probabilities that can be believed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from msgspec import Struct
from scipy.special import softmax

from ensdiv_core.learners.folds import Fold, scored_rows
from ensdiv_core.learners.likelihood import most_likely
from ensdiv_core.learners.temperature import MIN_FACTOR, factor_and_offsets, inverse_temperature
from ensdiv_core.learners.trained import Rows, scores_of
from ensdiv_core.learners.validation import Validation

Method = Literal["temperature", "offsets", "likelihood", "class shares"]
"""How the factor and the offsets are fitted.

- "temperature" fits the factor alone, and so changes no label.
- "offsets" also moves the classes towards their shares, where that clearly helps.
- "likelihood" fits both as well as these rows allow. A search scores its subsets in this way.
- "class shares" does that for log-odds that an aim has moved towards the rare classes.

The first two take back the skill that few rows can show by luck.
"""
CALIBRATION_FOLDS = 3


class Calibration(Struct, frozen=True):
    """The true log-odds are `factor` times a model's scores, plus an offset for each class."""

    factor: float
    offsets: tuple[float, ...]

    @classmethod
    def of(cls, factor: float, offsets: np.ndarray) -> "Calibration":
        return cls(float(factor), tuple(offsets.tolist()))

    @classmethod
    def temperature(cls, factor: float, n_classes: int) -> "Calibration":
        return cls.of(factor, np.zeros(n_classes))

    @classmethod
    def fit(
        cls,
        scores: np.ndarray,
        truth: np.ndarray,
        method: Method,
        clusters: np.ndarray | None = None,
    ) -> "Calibration":
        """Fit it to scores of shape (rows, K), for rows that the model was not trained on."""
        if method == "temperature":
            return cls.temperature(inverse_temperature(scores, truth, clusters), scores.shape[1])
        if method == "offsets":
            return cls.of(*factor_and_offsets(scores, truth, clusters))
        if method == "likelihood":
            return cls.of(*most_likely(scores, truth))
        factor, offsets = most_likely(scores - scores.mean(axis=1, keepdims=True), truth)
        return cls.of(max(factor, MIN_FACTOR), offsets - offsets.max())

    @classmethod
    def on_rows(
        cls,
        scores: np.ndarray,
        rows: np.ndarray,
        y: np.ndarray,
        validation: Validation,
        method: Method,
    ) -> "Calibration":
        """Fit it to the scores of some `rows`. A group's or a period's rows count as one."""
        return cls.fit(scores, y[rows], method, validation.take(rows).clusters)

    @classmethod
    def by_inner_folds(
        cls,
        score_fold: Callable[[Fold], np.ndarray],
        y: np.ndarray,
        validation: Validation,
        seed: int,
        method: Method,
    ) -> "Calibration":
        """Fit it for a model that has no held-out scores yet. `score_fold` trains and scores it."""
        folds = validation.inner(y, CALIBRATION_FOLDS, seed)
        scores = np.concatenate([score_fold(fold) for fold in folds])
        return cls.on_rows(scores, scored_rows(folds), y, validation, method)

    @property
    def has_offsets(self) -> bool:
        return any(self.offsets)

    def shifted(self, offsets: np.ndarray | Sequence[float]) -> "Calibration":
        return self.of(self.factor, np.add(offsets, self.offsets))

    def log_odds(self, scores: np.ndarray) -> np.ndarray:
        return self.factor * scores + self.offsets

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return softmax(self.log_odds(scores), axis=-1)


@dataclass(frozen=True, eq=False)
class Calibrated:
    """A model whose probabilities come from another's decision values."""

    model: Any
    calibration: Calibration

    def predict_proba(self, X: Rows) -> np.ndarray:
        return self.calibration.probabilities(scores_of(self.model, X))

    def predict(self, X: Rows) -> np.ndarray:
        return self.predict_proba(X).argmax(axis=1)
