"""What the text of a cell means: missing, a number or a date, in one of their spellings."""

import re

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

# These mean "missing" among numbers. Among categories only a blank and "?" do, because
# "None" and "NA" can be answers.
MISSING_NUMBERS = (
    *("", "?", "-", "--", "–", "—", ".", "na", "n/a", "n.a.", "nan", "nat", "null", "none", r"\n"),
    *("<na>", "#n/a", "#div/0!", "#value!", "#num!"),
)
MISSING_CATEGORIES = ("", "?")

_SIGNS = "\\s*(?:[%$€£¥￥₹₩₽]|r\\$|usd|eur|gbp|chf|元)[\\s\u00a0\u202f]*"
_GROUPING = " '’\u00a0\u202f"

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?"
_YEAR_LAST = r"(\d\d?)[-/.](\d\d?)[-/.](?:\d{4}|\d\d)"
_DAYS = (
    r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d{4}(?:-[01]\d|年\d\d?月)",
    _YEAR_LAST,
    rf"(?:\d\d?(?:st|nd|rd|th|\.)?[- ]?)?{_MONTH}[- ,]*(?:\d{{4}}|\d\d)",
    rf"{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}}",
)
_DATE = rf"(?:[a-z]{{3,9}}, )?(?:{'|'.join(_DAYS)})(?:,?[ t]+\d\d?:\d\d.*)?"


def _number_pattern(decimal: str) -> str:
    point = re.escape(decimal)
    grouping = _GROUPING + ("," if decimal == "." else ".")
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:,[0-9]{{2}})*(?:[{grouping}][0-9]{{3}})+)"
    whole = whole if decimal == "." else whole.replace("(?:,[0-9]{2})*", "")
    return rf"[-+]?(?:(?:{whole}(?:{point}[0-9]*)?|{point}[0-9]+)(?:e[-+]?[0-9]+)?|inf|infinity)"


def to_numbers(cells: pd.Series, decimal: str) -> pd.Series:
    """Read text as numbers, past thousands separators and signs such as % and $. Else NaN."""
    return plain_numbers(cells, decimal).astype(np.float64)


def plain_numbers(cells: pd.Series, decimal: str) -> pd.Series:
    """Each number as a program would write it. NaN where a cell is none."""
    is_plain = cells.str.fullmatch(rf"-?[0-9]+(?:{re.escape(decimal)}[0-9]+)?")
    plain = cells.where(is_plain).str.replace(",", ".")
    if (is_other := ~is_plain & cells.notna()).any():
        plain[is_other] = _respelled(cells[is_other], decimal)
    return plain


def _respelled(cells: pd.Series, decimal: str) -> pd.Series:
    bare = (
        cells.str.normalize("NFKC")
        .str.lower()
        .str.replace(_SIGNS, "", regex=True)
        .str.strip()
        .str.replace("−", "-")
    )
    for loss in (r"^\((.+)\)$", r"^(.*\d)-$"):  # As accountants write one.
        bare = bare.str.replace(loss, r"-\1", regex=True)
    plain = bare.where(bare.str.fullmatch(_number_pattern(decimal)))
    plain = plain.str.replace(f"[{_GROUPING}{',' if decimal == '.' else '.'}]", "", regex=True)
    return plain.str.replace(",", ".")


def other_mark(decimal: str) -> str:
    return "." if decimal == "," else ","


def is_missing_number(cells: pd.Series) -> pd.Series:
    return cells.isna() | cells.str.strip().str.lower().isin(MISSING_NUMBERS)


def looks_like_date(cells: pd.Series) -> pd.Series:
    return cells.str.lower().str.fullmatch(_DATE)


def is_day_first(cells: pd.Series) -> bool | None:
    """None if dates such as 01/02/2024 could be read both ways."""
    dates = cells[cells.str.match(_YEAR_LAST + r"\b")]
    starts = dates.str.slice(0, 6).drop_duplicates()
    first, second = (starts.str.extract(r"(\d+)\D(\d+)")[part].astype(int) for part in (0, 1))
    day_first, month_first = (first > 12).any(), (second > 12).any()
    could_be_year_first = dates.str.match(r"\d\d-\d\d-\d\d\b").any()
    if (day_first and month_first) or could_be_year_first:
        return None
    if day_first or month_first:
        return bool(day_first)
    # Those who write dates with points put the day first.
    return True if starts.str.contains(".", regex=False).any() or (first == second).all() else None


def to_dates(cells: pd.Series, day_first: bool) -> pd.Series:
    """NaT where a cell is no date. Times with a zone become UTC."""
    cells = cells.str.replace("[年月]", "-", regex=True).str.replace("-$|日", "", regex=True)
    cells = cells.where(looks_like_date(cells))
    day_first = day_first and not cells.str.match(r"\d{4}").any()
    dates = pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True).dt.as_unit("us")
    rest = cells[dates.isna()].dropna()
    # One format for the whole column is quick. The few cells that differ are read one by one.
    for form in filter(None, [_usual_format(rest, day_first), "mixed"]):
        found = pd.to_datetime(rest, format=form, dayfirst=day_first, errors="coerce", utc=True)
        dates, rest = dates.fillna(found.dt.as_unit("us")), rest[found.isna()]
    return dates.dt.tz_localize(None)


def _usual_format(dates: pd.Series, day_first: bool) -> str | None:
    if dates.empty:
        return None
    # From a date that can be read both ways, pandas takes the order that it is given, without a
    # warning.
    neutral = re.sub(r"^\d\d?([-/.])\d\d?(?=[-/.])", r"01\g<1>02", dates.iloc[0])
    is_named_month = re.search(_MONTH, neutral, re.I)
    return guess_datetime_format(neutral, dayfirst=day_first and not is_named_month)


def as_typed(values: pd.Series) -> pd.Series:
    """Values as text, with whole numbers as people write them: 2, not 2.0."""
    if not pd.api.types.is_float_dtype(values):
        return values.astype("str")
    spellings = {v: np.format_float_positional(v, trim="-") for v in values.dropna().unique()}
    return values.map(spellings).astype("str")
