"""A column's cells as numbers, dates or categories. Each different cell is looked at once."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from ensdiv_core.messages import Message, paragraph
from ensdiv_core.tables import cells
from ensdiv_core.tables.dates import Dates, DateStyle, from_stored, to_dates, to_dates_in_format
from ensdiv_core.tables.notations import find_notation, mixed_note
from ensdiv_core.tables.options import DATE_IN_FORMAT, Options
from ensdiv_core.tables.quantities import Notation, Quantities, finite
from ensdiv_core.tables.spellings import usual_spellings
from ensdiv_core.tables.units import PERCENT

# A column is numbers, or dates, if this share of its filled cells is.
MOSTLY = 0.9
FEW_CODES = 10
"""Up to so many different values may be codes, even if they look like numbers."""
GLANCE = 500
"""So many cells are tried to see what a column holds."""


class Values(NamedTuple):
    series: pd.Series
    note: str = ""
    is_doubtful: bool = False
    """The dates can be read in two ways."""
    unit: str = ""
    """What stands around the numbers, such as %, $ or kg."""
    decimal: str = ""
    """The decimal mark, if it is not the file's."""
    date_style: DateStyle | None = None


def read_values(column: pd.Series, options: Options, kind: str | None) -> Values:
    """Read numbers, dates or trimmed text, as `kind` says or else as the cells look."""
    if column.dtype.kind in "iuf" and kind in (None, "number"):
        numbers = finite(column)
        return Values(numbers, _too_large_note(column, numbers))
    if column.dtype.kind == "M" and kind in (None, "date"):
        stored = from_stored(column)
        return Values(stored.values, date_style=stored.style)
    text = cells.as_typed(column).reset_index(drop=True)
    distinct = cells.Distinct(text)
    if kind in (None, "category") and _are_a_few_plain_words(distinct.text):
        return Values(text)
    words = _Words(distinct)
    if kind is not None and kind.startswith(DATE_IN_FORMAT):
        declared = to_dates_in_format(words.text, kind.removeprefix(DATE_IN_FORMAT))
        if words.are_mostly_read(declared.values):
            return _as_dates(words, declared)
        kind = None
    if kind == "date" or (kind is None and words.mostly(cells.looks_like_date)):
        dates = to_dates(words.text, options.day_first)
        # Most rows may hold a placeholder, which is missing and yet a sign of dates.
        is_read = words.text.where(dates.values.notna() | words.text.str.contains("9999|0001"))
        if kind == "date" or dates.is_doubtful or words.are_mostly_read(is_read):
            return _as_dates(words, dates)
    if kind == "number" or (kind is None and _may_be_numbers(words)):
        return _as_numbers(words, options, insisted=kind == "number")
    return _as_categories(words, options.keep_case)


def _are_a_few_plain_words(distinct: pd.Series) -> bool:
    """Say whether the cells need no reading, which saves minutes on 20,000 genotypes."""
    words = distinct.tolist() if len(distinct) <= FEW_CODES else [""]
    are_letters = all(word.isascii() and word.isalpha() for word in words)
    return are_letters and len({word.lower() for word in words}) == len(words)


class _Words:
    """A column's different cells, trimmed, with the number of rows that hold each."""

    def __init__(self, distinct: cells.Distinct) -> None:
        self.text, self._distinct = cells.trimmed(distinct.text), distinct
        self.counts = np.bincount(distinct.codes[distinct.codes >= 0], minlength=len(self.text))

    def mostly(self, test: Callable[[pd.Series], pd.Series], share: float = MOSTLY) -> bool:
        """Say whether most cells pass. Only the first different ones are tried, to save time."""
        text, counts = self.text[:GLANCE], self.counts[:GLANCE]
        filled = counts[~cells.is_missing_number(text)].sum()
        return bool(filled and counts[test(text)].sum() >= share * filled)

    def for_rows(self, values: pd.Series) -> pd.Series:
        return self._distinct.for_rows(values)

    def strays(self, read: pd.Series) -> np.ndarray:
        """Mark the different cells that could not be read, though they do not mean "missing"."""
        return (read.isna() & ~cells.is_missing_number(self.text)).to_numpy()

    def are_mostly_read(self, read: pd.Series) -> bool:
        return bool(self.counts[read.notna()].sum() > self.counts[self.strays(read)].sum())

    def note_on(self, which: np.ndarray, values: pd.Series | None = None) -> str:
        """Say what the first of some cells is read as: its value, or else missing."""
        if not which.any():
            return ""
        first, n_others = which.argmax(), self.counts[which].sum() - 1
        row = (self._distinct.codes == first).argmax() + 1
        cell = self.text[first][:40]
        if values is None:
            note = Message("“{cell}” in row {row:,} is read as missing.", cell=cell, row=row)
        else:
            note = Message(
                "“{cell}” in row {row:,} is read as {number:,.15g}.",
                cell=cell,
                row=row,
                number=values[first],
            )
        return _with_other_cells(note, n_others)


def _with_other_cells(note: Message, n_others: int) -> Message:
    if not n_others:
        return note
    return paragraph(note, Message("The same holds for {n:# more cell|# more cells}.", n=n_others))


def _may_be_numbers(words: _Words) -> bool:
    starts_like_number = words.mostly(lambda text: text.str.contains(r"^\D{0,5}[\d０-９]"), 0.2)
    return starts_like_number and not _are_codes(words)


def _are_codes(words: _Words) -> bool:
    """Return whether the cells would not stay as typed if they were numbers.

    That holds for a few values such as 01 and 02, or 1.1 and 1.10, and for ids with more digits
    than a float keeps.
    """
    if words.mostly(lambda text: text.str.fullmatch(r"\d{16,}")):
        return True
    text = words.text[words.text != ""]
    if len(text) > min(FEW_CODES, words.counts.sum() / 3):
        return False
    fractions = text[text.str.fullmatch(r"\d+\.\d*[1-9]0*")].astype(float)
    return bool(text.str.fullmatch(r"0\d+").any() or not fractions.is_unique)


def _as_numbers(words: _Words, options: Options, insisted: bool) -> Values:
    """Read numbers or, if too many cells are none, categories."""
    quantities, decimal = Quantities.of(words.text), options.decimal or "."
    # A few values such as "36 months" or "<=50K" are categories, and keep their spelling.
    are_many = insisted or len(words.text) > FEW_CODES
    notation = find_notation(quantities, decimal, may_have_unit=are_many)
    numbers = quantities.values(notation)
    sure = numbers if are_many else numbers.mask(quantities.is_bound)
    if not (insisted or _are_numbers(words.counts[sure.notna()], words.counts[words.strays(sure)])):
        categories = _as_categories(words, options.keep_case)
        note = mixed_note(quantities) if are_many else ""
        return categories._replace(note=note or categories.note)
    in_rows = words.for_rows(numbers)
    usable = finite(in_rows)
    notes = [
        words.note_on(words.strays(numbers)),
        _too_large_note(in_rows, usable),
        words.note_on((quantities.is_bound & numbers.notna()).to_numpy(), numbers),
        words.note_on(_unlike_the_others(quantities, notation, numbers), numbers),
    ]
    own_decimal = notation.decimal if notation.decimal != decimal else ""
    return Values(usable, paragraph(*notes), unit=str(notation.unit), decimal=own_decimal)


def _unlike_the_others(cells: Quantities, notation: Notation, numbers: pd.Series) -> np.ndarray:
    """Return which cells were scaled, or else which lack the column's unit or percent sign."""
    own, is_read = notation.unit, numbers.fillna(0) != 0
    scaled = [text for text, unit in cells.units.items() if notation.scale_of(unit) != 1]
    unlike = cells.around.isin(scaled) & is_read & ~cells.is_bound
    if not unlike.any() and (own.name or own.sign == PERCENT):
        unlike = (cells.around == "") & is_read
    return unlike.to_numpy()


def _too_large_note(numbers: pd.Series, usable: pd.Series) -> str:
    if usable is numbers:
        return ""
    rows = np.flatnonzero(usable.isna() & numbers.notna())
    if not len(rows):
        return ""
    note = Message(
        "{number:g} in row {row:,} is too large to compute with, and is read as missing.",
        number=numbers.iloc[rows[0]],
        row=rows[0] + 1,
    )
    return _with_other_cells(note, len(rows) - 1)


def _are_numbers(numbers: np.ndarray, strays: np.ndarray) -> bool:
    """Say whether a column holds numbers, from how often each number and each word occurs."""
    if strays.sum() <= 1:
        return numbers.sum() > 2 * strays.sum()
    share = numbers.sum() / (numbers.sum() + strays.sum())
    if len(numbers) > FEW_CODES:
        return share >= MOSTLY or len(strays) <= 3
    # A handful of codes and a word that recurs, such as 0, 1, 2 and "3+", are categories.
    return share >= MOSTLY and (strays.max() <= 2 or share > 0.98)


def _as_dates(words: _Words, dates: Dates) -> Values:
    notes = [*dates.notes, words.note_on(words.strays(dates.values))]
    in_rows = words.for_rows(dates.values)
    return Values(in_rows, paragraph(*notes), dates.is_doubtful, date_style=dates.style)


def _as_categories(words: _Words, keep_case: bool) -> Values:
    text = cells.without_missing(words.text)
    spelled = usual_spellings(text, words.counts, keep_case)
    changed = (spelled != text) & text.notna()
    if not changed.any():
        return Values(words.for_rows(text))
    typed, usual = text[changed].iloc[0], spelled[changed].iloc[0]
    note = Message(
        "Spellings of one value are joined: “{typed}” is read as “{usual}”.",
        typed=typed,
        usual=usual,
    )
    return Values(words.for_rows(spelled), note)
