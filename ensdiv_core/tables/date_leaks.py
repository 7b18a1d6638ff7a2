"""Dates from which the label can be read off, or that only follow the order of the rows.

Unlike a measurement, a date that decides the class alone is never a true marker: it was either
written down after the outcome, or tells in which batch a row was collected.
"""

import numpy as np
import pandas as pd
from scipy.stats import chi2_contingency
from scipy.stats.contingency import crosstab

from ensdiv_core.tables import leaks
from ensdiv_core.tables.date_parts import GAP, POSITION, DatePart, varying_parts
from ensdiv_core.tables.features import of_kind

_MIN_SHARE_OF_STEPS = 0.9
"""A date numbers the rows if it moves on in this share of them, and never back."""
_BINS = 8
_ENOUGH_DATES, _MAX_SLIPS = 15, 0.02


def giving_away(X: pd.DataFrame, y: np.ndarray) -> list[str]:
    """Name the dates that tell the class alone, by being empty, or with another date.

    Of two dates whose gap tells it, the later one is named, since it is known last.
    """
    dates = of_kind(X, "date")
    names = [name for name in dates if _tells(DatePart(name, POSITION).of(X), y)]
    for part in varying_parts(X[dates]):
        is_open = part.part == GAP and not {part.column, part.since} & set(names)
        if is_open and _tells(gap := part.of(X), y):
            names.append(part.column if gap.median() >= 0 else part.since)
    return names


def _tells(days: pd.Series, y: np.ndarray) -> bool:
    # All empty cells count as one day, after the others.
    in_blocks = leaks.lie_in_blocks_along(days.fillna(np.inf).to_numpy(), y)
    return in_blocks or _is_filled_by_class(days.notna(), y)


def _is_filled_by_class(is_filled: pd.Series, y: np.ndarray) -> bool:
    """Say whether one class has it and another never does, as with a date of cancelling."""
    by_class = is_filled.groupby(y)
    n_filled, sizes = by_class.sum(), by_class.size()
    highest_share = (n_filled / sizes)[n_filled >= _ENOUGH_DATES].max()
    n_expected = highest_share * sizes
    return bool(((n_expected >= _ENOUGH_DATES) & (n_filled <= _MAX_SLIPS * n_expected)).any())


def following_the_rows(X: pd.DataFrame, y: np.ndarray) -> list[str]:
    """Name the dates that count up with the rows, and of which no part bears on the label."""
    dates = X[of_kind(X, "date")]
    return [name for name in dates if _counts_up(dates[name]) and not _matters(name, dates, y)]


def _counts_up(dates: pd.Series) -> bool:
    is_in_order = dates.is_monotonic_increasing or dates.is_monotonic_decreasing
    return is_in_order and dates.nunique() >= _MIN_SHARE_OF_STEPS * len(dates)


def _matters(name: str, dates: pd.DataFrame, y: np.ndarray) -> bool:
    for part in varying_parts(dates):
        if name in (part.column, part.since):
            bins = np.ceil(part.of(dates).rank(pct=True) * _BINS).fillna(0)
            if chi2_contingency(crosstab(bins, y).count).pvalue < leaks.SIGNIFICANCE_LEVEL:
                return True
    return False
