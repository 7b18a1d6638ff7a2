"""How the training rows spread over each column's values, and how far new rows differ."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.stats import chi2_contingency

from ensdiv_core.tables.date_parts import POSITION, DatePart

_N_RANGES, _MIN_SHARE_OF_A_VALUE = 10, 0.02
_MIN_SHARE = 0.001
"""An empty bin counts as this share, since 0 has no logarithm."""
_NOTABLE_INDEX, _FALSE_ALARM = 0.1, 0.05
_CHANGE_WITH_TIME = (POSITION, "month", "day")
"""These parts of a date differ in any later rows, so their shift is no news."""


@dataclass(frozen=True)
class Profile:
    """A column's bins: its ranges, or its values, the rare and the new. The last is for blanks."""

    kind: str
    """number, category, or text, whose lengths count."""
    edges: tuple[float, ...] = ()
    """A number on an edge belongs to the range below it."""
    values: tuple[str, ...] = ()
    counts: tuple[int, ...] = ()

    @classmethod
    def of(cls, cells: pd.Series, kind: str) -> "Profile":
        repeated = cells[cells.duplicated()]  # Values are new about as often as they occur once.
        if kind == "category":
            shares = cells.value_counts(normalize=True)
            bins = cls(kind, values=tuple(shares.index[shares >= _MIN_SHARE_OF_A_VALUE]))
        else:
            steps = np.arange(1, _N_RANGES) / _N_RANGES
            edges = _numbers(cells, kind).quantile(steps, "lower").dropna().unique()
            bins = cls(kind, edges=tuple(edges.tolist()))
        return replace(bins, counts=tuple(bins.count(cells, repeated).tolist()))

    @property
    def n_bins(self) -> int:
        return len(self.values) + 3 if self.kind == "category" else len(self.edges) + 2

    def count(self, cells: pd.Series, known: Collection[str]) -> np.ndarray:
        """Count the cells in each bin. A category's value is new unless it is `known`."""
        rare, new, blank = range(self.n_bins - 3, self.n_bins)
        if self.kind == "category":
            bins = pd.Index(self.values, dtype="str").get_indexer(cells.astype("str"))
            bins = np.where(bins >= 0, bins, np.where(cells.isin(known), rare, new))
        else:
            bins = np.searchsorted(self.edges, _numbers(cells, self.kind))
        return np.bincount(np.where(cells.isna(), blank, bins), minlength=self.n_bins)


def _numbers(cells: pd.Series, kind: str) -> pd.Series:
    """Give them with few digits, so that no file's rounding moves a value across an edge."""
    numbers = cells.astype("str").str.len() if kind == "text" else cells
    return numbers.astype(np.float32).astype(float)


def is_worth_watching(name: str) -> bool:
    part = DatePart.named(name)
    return part is None or part.part not in _CHANGE_WITH_TIME


@dataclass(frozen=True)
class Shift:
    column: str
    index: float
    """The population stability index."""
    bin: int
    """Of the bins that have grown, the one that adds most to it."""
    share_before: float
    share_now: float


def shifts(
    profiles: Mapping[str, Profile],
    X: pd.DataFrame,
    known: Mapping[str, Collection[str]],
    design_effect: float,
) -> list[Shift]:
    """Give the columns whose shift is notable and more than chance, the largest first.

    `known` has the values that each category had in training.
    """
    found = []
    for name, profile in profiles.items():
        counts = np.array([profile.counts, profile.count(X[name], known.get(name, ()))])
        shares = counts / counts.sum(axis=1, keepdims=True)
        before, now = shares.clip(_MIN_SHARE)
        by_bin = (now - before) * np.log(now / before)
        filled = counts[:, counts.any(axis=0)] / design_effect
        p = chi2_contingency(filled, correction=False, lambda_="log-likelihood").pvalue
        if by_bin.sum() >= _NOTABLE_INDEX and p < _FALSE_ALARM / len(profiles):
            at = int((by_bin * (now > before)).argmax())
            found.append(Shift(name, float(by_bin.sum()), at, *shares[:, at].tolist()))
    return sorted(found, key=lambda shift: -shift.index)
