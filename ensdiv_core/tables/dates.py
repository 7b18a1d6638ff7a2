"""A column's cells as dates, with one order of day, month and year for the whole column."""

import re
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from ensdiv_core.messages import Message
from ensdiv_core.tables.cells import MONTH, looks_like_date, normalized

_THREE_NUMBERS = r"^(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)"
_DAY_FIRST, _MONTH_FIRST, _YEAR_FIRST = "day", "month", "year"
_AS_ISO = {_DAY_FIRST: r"\3-\2-\1", _MONTH_FIRST: r"\3-\1-\2", _YEAR_FIRST: r"\1-\2-\3"}
# What stands before a year of two digits, the year, and the time. Day and month are in order.
_SHORT_YEAR = (
    r"^()(\d\d)(-\d\d?-\d\d?(?:[, T].*)?)$",
    rf"(?i)^(.*{MONTH}(?: \d\d?(?:st|nd|rd|th)?,? |[-/ ,]*))(\d\d)((?:,? \d\d?:.*)?)$",
)
# No table plans ahead for every year until 2050, so a run of years that reaches 50 is of the past.
_SURELY_PAST = 50
_SHORTEST_MONTH = 28

_HOURS_AHEAD_OF_UTC = {
    **{"UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2},
    **{"EET": 2, "EEST": 3, "MSK": 3, "HKT": 8, "SGT": 8, "AWST": 8, "JST": 9, "KST": 9},
    **{"AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "HST": -10, "AKST": -9, "AKDT": -8},
    **{"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
}
_AMERICAN_ZONE = r"[EMP]ST$|[ECMP]DT$"
_TIME = r"(:\d\d(?:\.\d+)?(?: ?[AaPp]\.?[Mm]\.?)?)"
_REAL_YEARS = 1000, 2900
_ZONE_NAME = r"([A-Z]{3,5}|[ECMP]T|[A-Z][a-z]+/[\w/]+)"

Zones = tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class DateStyle:
    """What a training column settles for the dates of new rows."""

    first: str | None = None
    """Whether 01/02/03 starts with the day, the month or the year. None if it had no such date."""
    middle_year: int | None = None
    """A year of two digits is read as the one nearest to this."""
    hours_ahead: float = 0
    """How far its clock is ahead of UTC, if all its times come from one place.

    It is one offset for the whole year, so a date's hour does not follow summer time.
    """
    zones: Zones = ()
    """The names of zones that it had, each with its hours ahead of UTC."""

    def for_years_of(self, dates: pd.Series) -> "DateStyle":
        years = dates.dt.year.dropna()
        return (
            replace(self, middle_year=int(years.min() + years.max()) // 2) if len(years) else self
        )

    def on_its_clock(self, in_utc: pd.Series) -> pd.Series:
        return in_utc + _hours(self.hours_ahead)


class Dates(NamedTuple):
    values: pd.Series
    """NaT where a cell is no date. Times with a zone are in UTC."""
    notes: tuple[str, ...]
    is_doubtful: bool
    """Nothing tells whether the day or the month comes first."""
    style: DateStyle


def to_dates(cells: pd.Series, day_first: bool | None, style: DateStyle | None = None) -> Dates:
    """Read dates. `day_first` is the user's choice, which holds unless the dates rule it out.

    So does the `style` of the training rows, if these are new ones.
    """
    are_new, style = style is not None, style or DateStyle()
    text = normalized(cells)
    # Unix and Java write the year last: Tue Jan 03 09:30:00 EST 2023.
    text = text.str.replace(r"^(.* \d\d?) (\d\d:\d\d.*) (\d{4})$", r"\1 \3 \2", regex=True)
    text = text.where(looks_like_date(text))
    text = text.str.replace("[年月]", "-", regex=True).str.replace("-$|日", "", regex=True)
    if day_first is None and style.first in (_DAY_FIRST, _MONTH_FIRST):
        day_first = style.first == _DAY_FIRST
    first, order_note, is_doubtful = _find_order(text, day_first, style.first == _YEAR_FIRST)
    text = text.str.replace(_THREE_NUMBERS, _AS_ISO[first or _DAY_FIRST], regex=True)
    text, century_note = _with_centuries(text, style.middle_year)
    text, zones, zone_note = _with_offsets(text, style.zones if are_new else None)
    offsets = _hours_ahead(text)
    hours_ahead = style.hours_ahead if are_new else _of_one_place(offsets.dropna())
    dates = _parsed(text)
    # A time with no zone is on the clock of the others.
    dates = _without_placeholders(dates.where(offsets.notna(), dates - _hours(hours_ahead)))
    found = DateStyle(first, None, hours_ahead, zones).for_years_of(dates)
    return Dates(dates, (order_note, century_note, zone_note), is_doubtful, found)


def from_stored(column: pd.Series) -> Dates:
    """Read a column whose dtype is that of dates, with a zone or with none."""
    in_utc = pd.to_datetime(column, utc=True).dt.tz_localize(None).astype("datetime64[us]")
    dates = _without_placeholders(in_utc)
    on_its_clock = column.dt.tz_localize(None) if has_zone(column) else dates
    hours = (on_its_clock - dates).dropna() / pd.Timedelta(hours=1)
    return Dates(dates, (), False, DateStyle(hours_ahead=_of_one_place(hours)).for_years_of(dates))


def has_zone(dates: pd.Series) -> bool:
    return getattr(getattr(dates.dtype, "pyarrow_dtype", dates.dtype), "tz", None) is not None


def _hours(count: float) -> pd.Timedelta:
    return pd.Timedelta(hours=count).as_unit("us")


def _hours_ahead(text: pd.Series) -> pd.Series:
    """Give each time's offset from UTC, or NaN if it has none."""
    zoned = text[text.str.contains(r":\d\d.*(?:[Zz]|[-+]\d\d:?\d\d)$")]
    digits = zoned.str.replace(r".*([-+]\d\d):?(\d\d)$|.*", r"\1\2", regex=True)
    as_number = digits.replace("", "0").astype(float)
    return (np.trunc(as_number / 100) + np.fmod(as_number, 100) / 60).reindex(text.index)


def _of_one_place(hours_ahead: pd.Series) -> float:
    """Give the usual offset if only summer time changes it, and otherwise 0, which is UTC."""
    return float(hours_ahead.mode()[0]) if hours_ahead.max() - hours_ahead.min() <= 1 else 0.0


def _without_placeholders(dates: pd.Series) -> pd.Series:
    """Databases write 9999-12-31 or 0001-01-01 where there is no date."""
    return dates.where(dates.dt.year.between(*_REAL_YEARS))


def to_dates_in_format(cells: pd.Series, form: str) -> Dates:
    """Read dates in the format that their file declares."""
    dates = pd.to_datetime(cells, format=form, errors="coerce", utc=True).dt.tz_localize(None)
    # A year of four digits cannot be mistaken, wherever it stands.
    order = re.match(r"%([dmy])\W%[dm]", form)
    first = order and {"d": _DAY_FIRST, "m": _MONTH_FIRST, "y": _YEAR_FIRST}[order[1]]
    if "%y" in form:
        years = dates.dt.year % 100
        last = _last_year_of_this_century(set(years.dropna().astype(int)))
        century_late = (years > last) & (dates.dt.year >= 2000)
        dates = dates.mask(century_late, dates - pd.DateOffset(years=100))
    dates = _without_placeholders(dates)
    return Dates(dates, (), False, DateStyle(first).for_years_of(dates))


def _find_order(
    text: pd.Series, day_first: bool | None, was_year_first: bool
) -> tuple[str | None, str, bool]:
    """Return what stands first in dates such as 01/02/24, a note, and whether that is in doubt."""
    days = text[text.str.match(_THREE_NUMBERS)].str.replace(r"[, Tt].*", "", regex=True)
    days = days.drop_duplicates()
    if days.empty:
        return None, "", False
    parts = days.str.extract(_THREE_NUMBERS).astype(int)
    first, second, third = parts[0], parts[1], parts[2]
    as_day_first = (first.between(1, 31) & second.between(1, 12)).sum()
    as_month_first = (first.between(1, 12) & second.between(1, 31)).sum()
    has_short_years = days.str.fullmatch(r"\d\d\D\d\d?\D\d\d")
    as_year_first = (has_short_years & second.between(1, 12) & third.between(1, 31)).sum()
    as_year_last = max(as_day_first, as_month_first)

    if was_year_first and day_first is None and as_year_first >= as_year_last:
        return _YEAR_FIRST, "", False
    may_be_year_first = day_first is None and as_month_first < as_year_first == len(days)
    if as_year_first > as_year_last or (may_be_year_first and _starts_with_year(parts)):
        return _YEAR_FIRST, Message("The dates are read with the year first."), False
    if day_first is not None:
        chosen = as_day_first if day_first else as_month_first
        other = as_month_first if day_first else as_day_first
        if chosen < other == len(days):
            note = Message(
                "These dates cannot have the day and the month in the expected order, and are "
                "read in the other."
            )
            return (_MONTH_FIRST if day_first else _DAY_FIRST), note, False
        return (_DAY_FIRST if day_first else _MONTH_FIRST), "", False
    # Those who write dates with points put the day first.
    has_points = days.str.contains(".", regex=False).any()
    if (has_points and as_day_first >= as_month_first) or (first == second).all():
        return _DAY_FIRST, "", False
    is_mixed = ((first > 12) & (second <= 12)).any() and ((second > 12) & (first <= 12)).any()
    order = _DAY_FIRST if as_day_first > as_month_first else _MONTH_FIRST
    if as_day_first != as_month_first and not is_mixed:
        return order, "", False
    note = Message(
        "The dates could start with the day or the month. They are not used until you say which."
    )
    return order, note, True


def _starts_with_year(parts: pd.DataFrame) -> bool:
    """Decide between yy/mm/dd and dd/mm/yy, where every date fits both."""
    by_first, by_third = (
        pd.MultiIndex.from_frame(parts[order]) for order in ([0, 1, 2], [2, 1, 0])
    )
    in_order = [
        i.is_monotonic_increasing or i.is_monotonic_decreasing for i in (by_first, by_third)
    ]
    if in_order[0] != in_order[1]:
        return in_order[0]
    # A table holds more days of the month than years, unless they are all the ends of months.
    return parts[0].min() < _SHORTEST_MONTH and 2 * parts[0].nunique() <= parts[2].nunique()


def _with_centuries(text: pd.Series, middle_year: int | None) -> tuple[pd.Series, str]:
    """Write years of two digits in full, and return a note if any is not of this century."""
    years = pd.Series(None, text.index, "str")
    for pattern in _SHORT_YEAR:
        years = years.fillna(text[text.str.match(pattern)].str.replace(pattern, r"\2", regex=True))
    if not years.count():
        return text, ""
    if middle_year is None:
        last_year = _last_year_of_this_century(set(map(int, years.dropna().unique())))
    else:
        last_year = middle_year + 50 - 2000
    is_past = years.astype(float) > last_year
    for century, rows in (("19", is_past), ("20", years.notna() & ~is_past)):
        for pattern in _SHORT_YEAR:
            # The sign @ keeps the century's digits apart from the number of a group.
            marked = text[rows].str.replace(pattern, r"\1@\2\3", regex=True)
            text = text.mask(rows, marked.str.replace("@", century))
    if not is_past.any():
        return text, ""
    return text, Message("The year {year} is read as 19{year}.", year=years[is_past].min())


def _last_year_of_this_century(years: set[int]) -> int:
    """Give the last year of two digits that is read as 20xx.

    Years are not in the future, unless they run on from the present as due dates do.
    """
    last = present = date.today().year % 100
    while following := years & {last + 1, last + 2}:
        last = max(following)
    return present if last >= _SURELY_PAST else last


def _with_offsets(text: pd.Series, trained_on: Zones | None) -> tuple[pd.Series, Zones, str]:
    """Replace the names of time zones with offsets.

    Also return the known names that it had, and a note on any that is unknown.
    """
    if not text.str.contains(r":\d\d.*[A-Za-z]{2}").any():
        return text, (), ""
    # Where there is an offset, as in GMT+8 or +0800 (CST), a name adds nothing.
    text = text.str.replace(rf"{_TIME} ?(?:UTC|GMT) ?([-+])", r"\1\2", regex=True)
    text = text.str.replace(rf"{_TIME} ?([-+][\d:]+) ?[A-Z(\[].*", r"\1\2", regex=True)
    text = text.str.replace(rf"{_TIME}([-+])(\d)(:\d\d)?$", r"\1\2@\3\4", regex=True)
    text = text.str.replace("@", "0").str.replace(rf"{_TIME}([-+]\d\d)$", r"\1\2:00", regex=True)
    named = rf"^(.*{_TIME}) \(?{_ZONE_NAME}\)?$"
    zones = text[text.str.match(named)].str.replace(named, r"\3", regex=True)
    hours = _HOURS_AHEAD_OF_UTC | dict(trained_on or ())
    # CST is also China's time, so it is known only beside another American zone.
    if trained_on is None and zones.str.match(_AMERICAN_ZONE).any():
        hours["CST"] = -6
    offsets = zones.map({zone: f"{ahead:+03}:00" for zone, ahead in hours.items()}).astype("str")
    times = text[zones.index].str.replace(named, r"\1", regex=True)
    unknown = zones[offsets.isna()]
    note = (
        Message("Times in the zone {zone} are read as they stand.", zone=unknown.iloc[0])
        if len(unknown)
        else ""
    )
    known = tuple((zone, hours[zone]) for zone in sorted(set(zones) & set(hours)))
    return (times + offsets.fillna("")).reindex(text.index).fillna(text), known, note


def _parsed(text: pd.Series) -> pd.Series:
    """Parse dates that start with the year or name their month, so that no order is open."""
    dates = pd.to_datetime(text, format="ISO8601", errors="coerce", utc=True).dt.as_unit("us")
    # pandas would swap the parts of 2024-25-03, and would warn of a name that it does not know.
    is_impossible = text.str.match(r"\d{4}\D(?:1[3-9]|[2-9]\d)|.*:\d\d.*[A-Z]{3}")
    rest = text[dates.isna() & ~is_impossible].dropna()
    # One format for the whole column is quick. The few cells that differ are read one by one.
    usual = guess_datetime_format(rest.iloc[0]) if len(rest) else None
    for form in filter(None, [usual, "mixed"]):
        parsed = pd.to_datetime(rest, format=form, errors="coerce", utc=True)
        dates, rest = dates.fillna(parsed.dt.as_unit("us")), rest[parsed.isna()]
    return dates.dt.tz_localize(None)
