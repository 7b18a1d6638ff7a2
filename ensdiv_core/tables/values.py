"""A column's cells as numbers, dates or categories. Each different cell is looked at once."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from ensdiv_core.tables import cells, units
from ensdiv_core.tables.options import Options

# A column is numbers, or dates, if this share of its filled cells is.
MOSTLY = 0.9
_FEW_CODES = 10
_GLANCE = 500


class Values(NamedTuple):
    series: pd.Series
    note: str = ""
    is_doubtful: bool = False
    """The dates can be read in two ways."""
    unit: str = ""
    """What follows the numbers, such as % or kg."""


def read_values(column: pd.Series, options: Options, kind: str | None) -> Values:
    """Numbers, dates or trimmed text, as `kind` says or else as the cells look."""
    if column.dtype.kind in "iuf" and kind in (None, "number"):
        return Values(finite(column))
    if column.dtype.kind == "M" and kind in (None, "date"):
        return Values(column.dt.tz_convert(None) if column.dt.tz else column)
    codes, distinct = pd.factorize(cells.as_typed(column))
    words = _Words(pd.Series(distinct, dtype="str").str.strip(), codes)
    is_open = kind is None and not _are_codes(words)
    if (is_open or kind == "number") and (
        numbers := _as_numbers(words, options.decimal or ".", kind is not None)
    ):
        return numbers
    if kind == "date" or (kind is None and words.mostly(cells.looks_like_date)):
        return _as_dates(words, options.day_first)
    categories = _as_categories(words, options.keep_case)
    if kind is None and len(words.text) > _FEW_CODES and (note := units.mixed_note(words.text)):
        return categories._replace(note=note)
    return categories


class _Words:
    def __init__(self, text: pd.Series, codes: np.ndarray) -> None:
        self.text, self._codes = text, codes
        self.counts = np.bincount(codes[codes >= 0], minlength=len(text))

    def mostly(self, test: Callable[[pd.Series], pd.Series], share: float = MOSTLY) -> bool:
        """Judged from the first different cells, so that a million names are not all tried."""
        text, counts = self.text[:_GLANCE], self.counts[:_GLANCE]
        filled = counts[~cells.is_missing_number(text)].sum()
        return bool(filled and counts[test(text)].sum() >= share * filled)

    def for_rows(self, values: pd.Series) -> pd.Series:
        return pd.Series(values.array.take(self._codes, allow_fill=True))

    def strays(self, read: pd.Series) -> np.ndarray:
        """Which different cells could not be read, though they do not mean "missing"."""
        return (read.isna() & ~cells.is_missing_number(self.text)).to_numpy()

    def stray_note(self, strays: np.ndarray) -> str:
        if not strays.any():
            return ""
        first, others = strays.argmax(), self.counts[strays].sum() - 1
        row = (self._codes == first).argmax() + 1
        more = f", as {'is' if others == 1 else 'are'} {others:,} more" if others else ""
        return f"“{self.text[first][:40]}” in row {row:,} is read as missing{more}."


def _are_codes(words: _Words) -> bool:
    """A few values such as 01 and 02, or 1.1 and 1.10, which as numbers would not stay as typed."""
    text = words.text[words.text != ""]
    if len(text) > min(_FEW_CODES, words.counts.sum() / 3):
        return False
    fractions = text[text.str.fullmatch(r"\d+\.\d*[1-9]0*")].astype(float)
    return bool(text.str.fullmatch(r"0\d+").any() or not fractions.is_unique)


def _as_numbers(words: _Words, decimal: str, insisted: bool) -> Values | None:
    if not insisted and not words.mostly(lambda text: text.str.contains(r"^\D{0,4}\d"), 0.2):
        return None
    # A few values such as "36 months" and "60 months" are categories, and keep their spelling.
    unit = units.common_unit(words.text) if insisted or len(words.text) > _FEW_CODES else ""
    bare = units.without_unit(words.text, unit)
    numbers = cells.to_numbers(bare, decimal)
    if (strays := words.strays(numbers)).any():
        # The first rows may not have shown the decimal mark, and columns can differ in it.
        other = cells.to_numbers(bare, cells.other_mark(decimal))
        if words.strays(other).sum() < strays.sum() / 2:
            numbers, strays = other, words.strays(other)
    if not (insisted or _are_numbers(words.counts[numbers.notna()], words.counts[strays])):
        return None
    not_zero = words.text[numbers.fillna(0) != 0]
    note = words.stray_note(strays) or _percent_note(not_zero)
    return Values(words.for_rows(finite(numbers)), note, unit=unit or units.percent_sign(not_zero))


def _percent_note(numbers: pd.Series) -> str:
    has_sign = numbers.str.contains("%", regex=False)
    if has_sign.nunique() < 2:
        return ""
    signed, bare = numbers[has_sign].iloc[0], numbers[~has_sign].iloc[0]
    return f"“{signed}” has a percent sign and “{bare}” has none. The sign is ignored."


def _are_numbers(numbers: np.ndarray, strays: np.ndarray) -> bool:
    """From how often each different number occurs, and each different word."""
    if strays.sum() <= 1:
        return numbers.sum() > 2 * strays.sum()
    share = numbers.sum() / (numbers.sum() + strays.sum())
    if len(numbers) > _FEW_CODES:
        return share >= MOSTLY or len(strays) <= 3
    # A handful of codes and a word that recurs, such as 0, 1, 2 and "3+", are categories.
    return share >= MOSTLY and (strays.max() <= 2 or share > 0.98)


def finite(numbers: pd.Series) -> pd.Series:
    if not isinstance(numbers.dtype, np.dtype):
        numbers = numbers.astype(np.float64 if numbers.hasnans else numbers.dtype.numpy_dtype)
    # Past float32's range, which trees work in, a number is as good as infinite.
    beyond = np.abs(numbers.to_numpy()) > 1e38
    return numbers.mask(beyond) if beyond.any() else numbers


def _as_dates(words: _Words, day_first: bool | None) -> Values:
    day_first = cells.is_day_first(words.text) if day_first is None else day_first
    dates = cells.to_dates(words.text, bool(day_first))
    return Values(words.for_rows(dates), words.stray_note(words.strays(dates)), day_first is None)


def _as_categories(words: _Words, keep_case: bool) -> Values:
    text = words.text.mask(words.text.isin(cells.MISSING_CATEGORIES))
    folded = text.str.lower()
    clashing = (
        text[text.groupby(folded).transform("nunique") > 1]
        if folded.nunique() < text.nunique()
        else text[:0]
    )
    if keep_case or clashing.empty or _differ_on_purpose(clashing):
        return Values(words.for_rows(text))
    by_use = (
        pd.Series(words.counts)
        .groupby(text, sort=False)
        .sum()
        .sort_values(ascending=False, kind="stable")
    )
    commonest = pd.Series(by_use.index, by_use.index.str.lower())
    spelled = folded.map(commonest[~commonest.index.duplicated()]).astype("str")
    changed = ((spelled != text) & text.notna()).idxmax()
    note = f"Letter case is ignored: “{text[changed]}” is read as “{spelled[changed]}”."
    return Values(words.for_rows(spelled), note)


def _differ_on_purpose(clashing: pd.Series) -> bool:
    """Many single letters in both cases are codes, and so are words such as hid and hId."""
    are_letters = len(clashing) > 6 and clashing.str.len().max() == 1
    return bool(are_letters or (len(clashing) > 2 and clashing.str.match("[a-z]").all()))
