"""How a text file lays out its table, judged from its first rows."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import dropwhile, islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message
from ensdiv_core.tables.cells import is_missing_number, looks_like_date, other_mark, to_numbers
from ensdiv_core.tables.header import FirstRows, Header, has_header, read_header
from ensdiv_core.tables.limits import check_shape
from ensdiv_core.tables.options import SEPARATORS, Options
from ensdiv_core.words import letters_of

ROWS_SEEN = 60
_MIN_ROWS_SEEN, _CELLS_SEEN, _BYTES_SEEN = 8, 50_000, 8_000_000
UNCLOSED_QUOTATION = Message(
    "A quotation mark is opened and never closed. Close or remove it, and save again."
)


@dataclass(frozen=True)
class Dialect:
    separator: str
    decimal: str
    header: tuple[str, ...] | None
    header_row: int
    """The header's line, counted from 1; or 0 if there is none."""
    n_header_rows: int
    lines_above_data: int
    width: int
    widest: int
    """The most cells that any of the first rows has."""
    text_columns: tuple[int, ...]
    """Positions of the columns that hold words or may hold codes, which must stay as typed."""
    doubt: str
    """A sentence, if the decimal mark could as well be the other one."""
    notices: tuple[str, ...]

    @property
    def names(self) -> tuple[str, ...]:
        """Give a name for each column, as typed. With no header they are all blank."""
        return self.header or ("",) * self.width


@dataclass(frozen=True)
class Expected:
    """What is known of a file that should resemble another."""

    names: Collection[str] = ()
    """Columns that it must have."""
    may_have_two_header_rows: bool = True
    may_have_one_column: bool = False

    def count_in(self, cells: Sequence[str]) -> int:
        """Count the names that are among `cells`. Half of them or fewer count as none."""
        if not self.names:
            return 0
        n_present = len(set(map(letters_of, cells)) & self._letters)
        return n_present if n_present > len(self._letters) / 2 else 0

    @cached_property
    def _letters(self) -> set[str]:
        return set(map(letters_of, self.names))


class Row(NamedTuple):
    cells: list[str]
    first_line: int
    last_line: int


def find_separator(data: bytes, options: Options, expected: Expected) -> tuple[str, int]:
    """Give the separator, and the number of cells that it gives most of the first rows."""
    separator, rows = _split_most_evenly(_head(data), options, expected)
    return separator, _usual_width(rows)


def find_start(data: bytes, options: Options) -> tuple[str, int]:
    """Give the separator, and the first line below any titles."""
    separator, rows = _split_most_evenly(_head(data), options, Expected(may_have_one_column=True))
    return separator, (rows if options.header_row else _below_titles(rows))[0].first_line


def find_dialect(data: bytes, options: Options, expected: Expected) -> Dialect:
    """Work out the layout of `data`, which is UTF-8 with line feeds for line ends."""
    head = _head(data)
    separator, rows = _split_most_evenly(head, options, expected)
    options = replace(options, separator=separator)
    dialect = _lay_out(rows if options.header_row else _below_titles(rows), head, options, expected)
    named = max(rows, key=lambda row: expected.count_in(row.cells))
    is_better = expected.count_in(named.cells) > expected.count_in(dialect.header or ())
    if is_better and options.header_row is None:
        options = replace(options, header_row=named.first_line)
        return _lay_out(rows[rows.index(named) :], head, options, expected)
    return dialect


def _head(data: bytes) -> str:
    return data[:_BYTES_SEEN].decode(errors="ignore")


def _lay_out(rows: list[Row], head: str, options: Options, expected: Expected) -> Dialect:
    """Give the dialect of `rows`, which start at the header if there is one."""
    separator = options.separator or ","
    rows, notices = _with_name_for_each_column(rows, options)
    width = max(len(rows[0].cells), _usual_width(rows))
    check_shape(len(rows), width)
    cells = np.array([(row.cells + [""] * width)[:width] for row in rows], dtype=object)
    codes, distinct = pd.factorize(cells.ravel())
    text, codes = pd.Series(distinct, dtype="str"), codes.reshape(cells.shape)
    decimal, doubt = options.decimal, ""
    if decimal is None:
        decimal, doubt = _decimal_mark(_with_marks(text, head, separator), separator, cells)
    numbers = to_numbers(text, decimal).to_numpy()[codes]
    is_missing, is_date = (
        test(text).to_numpy()[codes] for test in (is_missing_number, looks_like_date)
    )
    is_text = np.isnan(numbers) & ~is_missing
    first_rows = FirstRows(cells, numbers, is_text & ~is_date, is_missing)
    header = Header((), 0)
    if has_header(first_rows) if options.header_row is None else options.header_row:
        header = read_header(first_rows, expected.may_have_two_header_rows)
    may_be_code = text.str.fullmatch(r"0\d+|\d+\.\d*[1-9]0+").to_numpy()[codes].any(axis=0)
    are_few = np.array([len(set(column)) <= len(column) / 3 for column in codes.T])
    stays_text = is_text[header.n_rows :].any(axis=0) | (may_be_code & are_few)
    return Dialect(
        separator=separator,
        decimal=decimal,
        header=header.names or None,
        header_row=rows[0].first_line if header.names else 0,
        n_header_rows=header.n_rows,
        lines_above_data=(
            rows[header.n_rows - 1].last_line if header.names else rows[0].first_line - 1
        ),
        width=width,
        widest=max(len(row.cells) for row in rows),
        text_columns=tuple(np.flatnonzero(stays_text).tolist()),
        doubt=doubt,
        notices=tuple(filter(None, [*notices, header.notice])),
    )


def lacks_a_name(rows: Sequence[list[str]]) -> bool:
    """Say whether the first row has one cell fewer than every row below it.

    Some programs, such as R, write no name over the row names.
    """
    is_one_short = all(len(row) == len(rows[0]) + 1 for row in rows[1:])
    return is_one_short and any(row[-1] for row in rows[1:])


def _with_name_for_each_column(rows: list[Row], options: Options) -> tuple[list[Row], list[str]]:
    """Add a blank name to a header that is one short, and give the rows and a notice."""
    if options.header_row == 0 or not lacks_a_name([row.cells for row in rows]):
        return rows, []
    first, below = rows[0], rows[1:]
    starts, ends = (pd.Series([row.cells[at] for row in below], dtype="str") for at in (0, -1))
    start_is_words, end_is_words = (to_numbers(cells, ".").isna().all() for cells in (starts, ends))
    are_row_names = (
        starts.is_unique and len(below) > 2 and not starts.str.contains(r"^-?\d*[.,]\d+$").any()
    )
    are_names_with_numbers = starts.is_unique and starts.str.fullmatch(r"\D+\d+").all()
    is_first = are_row_names or are_names_with_numbers or (start_is_words and not end_is_words)
    named = ["", *first.cells] if is_first else [*first.cells, ""]
    if is_first:
        notice = Message(
            "The header has one name fewer than the rows have values. The first column is taken "
            "as the one without a name. If it is another, add the name to the file."
        )
    else:
        notice = Message(
            "The header has one name fewer than the rows have values. The last column is taken as "
            "the one without a name. If it is another, add the name to the file."
        )
    return [first._replace(cells=named), *below], [notice]


def split_rows(text: str, separator: str) -> Iterator[Row]:
    """Yield the rows that are not empty. Raise `csv.Error` at a very long value."""
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))  # Lazy, where StringIO copies.
    spaced = (line.strip().replace("\t", " ") + "\n" for line in lines)
    reader = csv.reader(
        spaced if separator == " " else lines, delimiter=separator, skipinitialspace=True
    )
    first_line = 1
    for cells in reader:
        if "".join(cells).strip():
            yield Row(cells, first_line, reader.line_num)
        first_line = reader.line_num + 1


def _split_most_evenly(text: str, options: Options, expected: Expected) -> tuple[str, list[Row]]:
    candidates = [options.separator] if options.separator else list(SEPARATORS)
    splits = {s: _first_rows(text, s, options.header_row or 0) for s in candidates}

    def evenness(separator: str) -> float:
        rows = splits[separator]
        width = _usual_width(rows)
        share = sum(len(row.cells) == width for row in rows) / len(rows) if width > 1 else 0.0
        if separator == " " and options.holds_records and (width < 3 or share < 1):
            return 0.0
        # Spaces also stand inside values, so they win only where nothing else splits.
        return share / 10 if separator == " " else share

    def fit_of_names(separator: str) -> tuple[int, int]:
        """Give the most expected names in one row, and how many rows are as wide as that one."""
        rows = splits[separator]
        n_names, width = max(
            ((expected.count_in(r.cells), len(r.cells)) for r in rows), default=(0, 0)
        )
        return n_names, sum(len(row.cells) == width for row in rows) if n_names else 0

    best = max(candidates, key=lambda separator: (fit_of_names(separator), evenness(separator)))
    if options.header_row and not splits[best]:
        raise InputError(
            "The file has nothing from line {line} on. Check the header row.",
            line=options.header_row,
        )
    may_have_one_column = expected.may_have_one_column or options.holds_records
    if not evenness(best) and not (may_have_one_column and splits[best]):
        raise InputError(
            "The file has only one column. A table needs a label and at least one feature, "
            "separated by commas, semicolons, tabs, bars or spaces. If the file uses another "
            "separator, choose it."
        )
    return best, splits[best]


def _first_rows(text: str, separator: str, from_line: int) -> list[Row]:
    rows: list[Row] = []
    try:
        for row in split_rows(text, separator):
            if row.first_line >= from_line:
                rows.append(row._replace(cells=[cell.strip() for cell in row.cells]))
            if len(rows) >= np.clip(_CELLS_SEEN // len(row.cells), _MIN_ROWS_SEEN, ROWS_SEEN):
                break
    except csv.Error:
        pass  # With the wrong separator a long line is one value, and the rows so far must do.
    return rows


def _usual_width(rows: list[Row]) -> int:
    """Give the commonest width. Titles and notes of one cell count only if nothing else does."""
    widths = Counter(len(row.cells) for row in rows)
    return max(widths, key=lambda w: (widths[w] * (4 if w > 1 else 1), w), default=0)


def _below_titles(rows: list[Row]) -> list[Row]:
    width = _usual_width(rows)

    def is_title(row: Row) -> bool:
        if row.cells[0].lower() == "sep=":  # Excel's hint.
            return True
        filled = sum(map(bool, row.cells))
        if len(row.cells) < width:
            is_short = filled == 1 or len(row.cells) <= max(width / 2, width - 2)
            return is_short or row.cells[0].startswith("#")
        return (filled == 1 and width > 2) or filled <= min(2, width / 3)

    return list(dropwhile(is_title, rows)) or rows


def _with_marks(cells: pd.Series, head: str, separator: str) -> pd.Series:
    """Give the first rows' cells or, if none has a point or a comma, some later ones that do."""
    if separator == "," or cells.str.contains(r"\d[.,]\d").any():
        return cells
    later = re.finditer(r"(?<![\w.,])\d+(?:[.,]\d+)+", head)
    return pd.Series([match[0] for match in islice(later, 500)], dtype="str")


def _decimal_mark(cells: pd.Series, separator: str, first_rows: np.ndarray) -> tuple[str, str]:
    """Give the mark under which more cells are numbers, and a sentence if both fit, as in 1,234."""
    with_point, with_comma = (to_numbers(cells, mark) for mark in ".,")
    if with_point.count() != with_comma.count():
        return ("," if with_comma.count() > with_point.count() else "."), ""
    # Between commas, a point is a decimal point.
    marks = "," if separator == "," else "[.,]"
    unclear = cells[with_point.notna() & with_comma.notna() & cells.str.contains(marks)]
    if unclear.empty:
        return ".", ""
    seen = "," if "," in unclear.iloc[0] else "."
    if any(_counts_thousands(column, seen) for column in first_rows.T):
        mark = other_mark(seen)
    else:
        # Semicolons are the custom where the comma is the decimal mark.
        mark = seen if separator == ";" else "."
    read = with_comma if mark == "," else with_point
    return mark, Message(
        "The mark in “{cell}” could mark decimals or thousands. It is read as {number:.10g}; if "
        "that is wrong, choose the decimal mark.",
        cell=unclear.iloc[0],
        number=read[unclear.index[0]],
    )


def _counts_thousands(column: np.ndarray, mark: str) -> bool:
    """Say whether a column has both 980 and 1.250.

    A program that writes the decimal 1.250 would also write 980.000.
    """
    has_hundreds = any(re.fullmatch(r"[1-9]\d\d", cell) for cell in column)
    return has_hundreds and any(re.fullmatch(rf"\d+[{mark}]\d\d0", cell) for cell in column)
