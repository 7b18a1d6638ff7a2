"""A table's dates as numbers from 0 to 1."""

import hashlib
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.preprocessing import MinMaxScaler

from ensdiv_core.tables.date_parts import DatePart, varying_parts

_FAR = 3
"""A far outlier lies this many widths of the middle 80% of the values outside them."""


@dataclass(frozen=True, eq=False)
class DateNumbers:
    """A date later than any in training counts as the latest, so that no trend is carried on."""

    parts: list[DatePart]
    scaler: MinMaxScaler
    id: str
    """Equal for two that give the same numbers."""

    @classmethod
    def fit(cls, dates: pd.DataFrame) -> "DateNumbers | None":
        """Give None if no date varies."""
        if not (parts := varying_parts(dates)):
            return None
        scaler = MinMaxScaler(clip=True).set_output(transform="default")
        scaler.fit(_without_far_outliers(_of(parts, dates)))
        ranges = repr((parts, scaler.data_min_.tolist(), scaler.data_max_.tolist()))
        return cls(parts, scaler, hashlib.sha256(ranges.encode()).hexdigest()[:16])

    @property
    def sources(self) -> dict[str, str]:
        """By the name of each number that it gives, the column that it comes from."""
        return {f"{part.name} :: {self.id}": part.column for part in self.parts}

    @property
    def gaps(self) -> list[str]:
        """Name the numbers that need two columns."""
        return [name for name, part in zip(self.sources, self.parts, strict=True) if part.since]

    def transform(self, X: pd.DataFrame) -> np.ndarray:
        return self.scaler.transform(_of(self.parts, X))


def _of(parts: list[DatePart], X: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({part.name: part.of(X) for part in parts})


def _without_far_outliers(numbers: pd.DataFrame) -> pd.DataFrame:
    """One date of 1900 among those of this year would squeeze all the others into one value."""
    low, high = numbers.quantile(0.1), numbers.quantile(0.9)
    margin = (_FAR * (high - low)).replace(0, np.inf)
    return numbers.clip(low - margin, high + margin, axis=1)
