"""The numbers that stand for dates: each date's parts, and the gaps between dates.

Nothing here is fitted, and a row's numbers depend on that row alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np
import pandas as pd

from ensdiv_core.messages import Message
from ensdiv_core.tables.features import of_kind

_JOINT = " :: "
_EPOCH, _DAY = pd.Timestamp("1970-01-01"), pd.Timedelta(days=1)
_MAX_DATES_FOR_ALL_GAPS = 8
"""Of more dates, only neighbouring columns get a gap."""
POSITION, GAP = "days", "gap"
"""The first is the date itself, in days since 1970."""
_OF_THE_CALENDAR = ("month", "day", "day_of_week", "hour")


@dataclass(frozen=True)
class DatePart:
    column: str
    part: str
    """`POSITION`, `GAP`, or the name of one of pandas' `dt` properties."""
    since: str = ""
    """The column from which a gap is counted."""

    @property
    def name(self) -> str:
        return _JOINT.join(filter(None, [self.column, self.part, self.since]))

    @classmethod
    def named(cls, name: str) -> "DatePart | None":
        """Undo `name`. Any other feature gives None."""
        match name.split(_JOINT):
            case [column, part] if part in (POSITION, *_OF_THE_CALENDAR):
                return cls(column, part)
            case [column, part, since] if part == GAP:
                return cls(column, part, since)
        return None

    @property
    def title(self) -> str:
        titles = {
            POSITION: self.column,
            GAP: Message("days from {first} to {second}", first=self.since, second=self.column),
            "month": Message("month of {column}", column=self.column),
            "day": Message("day of the month of {column}", column=self.column),
            "day_of_week": Message("weekday of {column} (Monday is 0)", column=self.column),
            "hour": Message("hour of {column}", column=self.column),
        }
        return titles[self.part]

    def of(self, X: pd.DataFrame) -> pd.Series:
        """Give its numbers. `X` has the dates, or else already has this part."""
        if self.name in X:
            return X[self.name]
        dates = X[self.column]
        if self.part == GAP:
            return _days_between(X[self.since], dates)
        if self.part == POSITION:
            return (dates - _EPOCH) / _DAY
        return getattr(dates.dt, self.part).astype(np.float64)


def _days_between(start: pd.Series, end: pd.Series) -> pd.Series:
    """Count whole days if either date has no time, so that one day never comes before itself."""
    first_day, last_day = start.dt.normalize(), end.dt.normalize()
    has_both_times = (start != first_day) & (end != last_day)
    return (end - start).where(has_both_times, last_day - first_day) / _DAY


def parts_of(dates: Sequence[str]) -> list[DatePart]:
    """Give every part of the columns `dates`, which are in the table's order."""
    own = [DatePart(name, part) for name in dates for part in (POSITION, *_OF_THE_CALENDAR)]
    pairs = combinations(dates, 2) if len(dates) <= _MAX_DATES_FOR_ALL_GAPS else pairwise(dates)
    return own + [DatePart(second, GAP, first) for first, second in pairs]


def varying_parts(X: pd.DataFrame) -> list[DatePart]:
    """Give the parts of the dates in `X` that differ between its rows."""
    return [part for part in parts_of(of_kind(X, "date")) if part.of(X).nunique(False) > 1]


def with_parts(X: pd.DataFrame, parts: Sequence[DatePart]) -> pd.DataFrame:
    return X.assign(**{part.name: part.of(X) for part in parts}) if parts else X


def in_place_of_dates(X: pd.DataFrame, parts: Sequence[DatePart]) -> pd.DataFrame:
    """Give `X` as stock parts take it: with these `parts` for its dates, and NaN for any blank."""
    dates, texts = of_kind(X, "date"), of_kind(X, "text")
    if not dates and not texts:
        return X
    return with_parts(X, parts).drop(columns=dates).astype(dict.fromkeys(texts, "str"))


def feature_title(name: str) -> str:
    """Give what users see for the name of a column, or of a part of a date."""
    part = DatePart.named(name)
    return str(part.title) if part else name


def as_date(days: float) -> str:
    """Write a date's `POSITION` as its day."""
    return (_EPOCH + days * _DAY).date().isoformat()
