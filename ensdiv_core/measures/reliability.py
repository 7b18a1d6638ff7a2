"""Calibration: whether probabilities agree with the observed frequencies."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

N_BINS = 10
TOLERATED_ERROR, _TOLERATED_PART_OF_SHARE = 0.03, 0.3
_SIMULATIONS = 1000


@dataclass(frozen=True, eq=False)
class Reliability:
    bins: pd.DataFrame
    """For each tenth of the scale that has rows: `predicted`, `observed` and `rows`."""
    tolerance: float
    """Less for a rare class, whose probabilities are all small."""

    @classmethod
    def of(
        cls, probabilities: np.ndarray, truth: np.ndarray, of_class: int | None
    ) -> "Reliability":
        """Bin one class's probability or, with None, that of each row's likeliest class."""
        classes = probabilities.argmax(axis=1) if of_class is None else of_class
        predicted = probabilities[np.arange(len(truth)), classes]
        rows = pd.DataFrame({"predicted": predicted, "observed": truth == classes})
        by_bin = rows.groupby(np.minimum((predicted * N_BINS).astype(int), N_BINS - 1))
        bins = by_bin.mean().assign(rows=by_bin.size()).reset_index(drop=True)
        share = 0.5 if of_class is None else rows["observed"].mean()
        return cls(bins, min(TOLERATED_ERROR, _TOLERATED_PART_OF_SHARE * min(share, 1 - share)))

    @property
    def error(self) -> float:
        """Give the expected calibration error: the mean gap between predicted and observed."""
        return float(self._error_of(self.bins["observed"].to_numpy()))

    @cached_property
    def error_by_chance(self) -> float:
        """Give the error that true probabilities stay below on 19 of 20 tables of this size."""
        rows, predicted = self.bins["rows"].to_numpy(), self.bins["predicted"].clip(0, 1)
        counts = np.random.default_rng(0).binomial(rows, predicted, (_SIMULATIONS, len(rows)))
        return float(np.quantile(self._error_of(counts / rows), 0.95))

    @property
    def outcome(self) -> Literal["reliable", "too few rows", "unreliable"]:  # untranslated
        if self.error <= self.tolerance:
            return "reliable"
        if self.error <= self.error_by_chance:
            return "too few rows"  # untranslated
        return "unreliable"

    def _error_of(self, observed: np.ndarray) -> np.ndarray:
        gaps = np.abs(observed - self.bins["predicted"].to_numpy())
        return np.average(gaps, axis=-1, weights=self.bins["rows"])
