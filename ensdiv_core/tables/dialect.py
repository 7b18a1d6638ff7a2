"""How a text file lays out its table, judged from its first rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile, islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.tables.cells import is_missing_number, looks_like_date, to_numbers
from ensdiv_core.tables.options import SEPARATORS, Options

_ROWS_SEEN, _FEWEST_ROWS_SEEN, _CELLS_SEEN, _BYTES_SEEN = 60, 8, 50_000, 8_000_000


@dataclass(frozen=True)
class Dialect:
    separator: str
    decimal: str
    header: tuple[str, ...] | None
    header_row: int
    """The header's line, counted from 1; or 0 if there is none."""
    lines_above_data: int
    width: int
    text_columns: tuple[int, ...]
    """Positions of the columns that hold words or may hold codes, which must stay as typed."""
    doubt: str


class Row(NamedTuple):
    cells: list[str]
    first_line: int
    last_line: int


def find_dialect(data: bytes, options: Options) -> Dialect:
    """`data` is UTF-8, with line feeds for line ends."""
    head = data[:_BYTES_SEEN].decode(errors="ignore")
    separator, rows = _split_most_evenly(head, options)
    rows = rows if options.header_row else _below_titles(rows)
    # Some programs, such as R, write no header over the row names.
    names_lack_one = len(rows) > 1 and all(
        len(r.cells) == len(rows[0].cells) + 1 and r.cells[-1] for r in rows[1:]
    )
    if names_lack_one and len({row.cells[0] for row in rows[1:]}) == len(rows) - 1 > 2:
        rows[0].cells.insert(0, "")
    width = max(len(rows[0].cells), _usual_width(rows))
    cells = np.array([(row.cells + [""] * width)[:width] for row in rows], dtype=object)
    codes, distinct = pd.factorize(cells.ravel())
    text, codes = pd.Series(distinct, dtype="str"), codes.reshape(cells.shape)
    decimal, doubt = options.decimal, ""
    if decimal is None:
        decimal, doubt = _decimal_mark(_with_marks(text, head, separator), separator)
    numbers = to_numbers(text, decimal).to_numpy()[codes]
    is_word = np.isnan(numbers) & ~is_missing_number(text).to_numpy()[codes]
    if options.header_row is None:
        has_header = _has_header(cells, numbers, is_word & ~looks_like_date(text).to_numpy()[codes])
    else:
        has_header = options.header_row > 0
    may_be_code = text.str.fullmatch(r"0\d+|\d+\.\d*[1-9]0+").to_numpy()[codes].any(axis=0)
    are_few = np.array([len(set(column)) <= len(column) / 3 for column in codes.T])
    is_text = is_word[int(has_header) :].any(axis=0) | (may_be_code & are_few)
    return Dialect(
        separator=separator,
        decimal=decimal,
        header=tuple(cells[0]) if has_header else None,
        header_row=rows[0].first_line if has_header else 0,
        lines_above_data=rows[0].last_line if has_header else rows[0].first_line - 1,
        width=width,
        text_columns=tuple(np.flatnonzero(is_text).tolist()),
        doubt=doubt,
    )


def split_rows(text: str, separator: str) -> Iterator[Row]:
    """The rows that are not empty. Raises `csv.Error` at a very long value."""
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


def _split_most_evenly(text: str, options: Options) -> tuple[str, list[Row]]:
    candidates = [options.separator] if options.separator else list(SEPARATORS)
    splits = {s: _first_rows(text, s, options.header_row or 0) for s in candidates}

    def evenness(separator: str) -> float:
        rows = splits[separator]
        width = _usual_width(rows)
        share = sum(len(row.cells) == width for row in rows) / len(rows) if width > 1 else 0.0
        # Spaces also stand inside values, so they win only where nothing else splits.
        return share / 10 if separator == " " else share

    best = max(candidates, key=evenness)
    if options.header_row and not splits[best]:
        raise InputError(
            f"The file has nothing from line {options.header_row} on. Check the header row."
        )
    if not evenness(best):
        raise InputError(
            "The file has only one column. A table needs a label and at least one feature, "
            "separated by commas, semicolons, tabs, bars or spaces. For another separator, name it."
        )
    return best, splits[best]


def _first_rows(text: str, separator: str, from_line: int) -> list[Row]:
    rows: list[Row] = []
    try:
        for row in split_rows(text, separator):
            if row.first_line >= from_line:
                rows.append(row._replace(cells=[cell.strip() for cell in row.cells]))
            if len(rows) >= np.clip(_CELLS_SEEN // len(row.cells), _FEWEST_ROWS_SEEN, _ROWS_SEEN):
                break
    except csv.Error:
        pass  # With the wrong separator a long line is one value, and the rows so far must do.
    return rows


def _usual_width(rows: list[Row]) -> int:
    """The commonest width. Titles and notes of one cell count only if there is nothing else."""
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
    """The first rows' cells or, if none has a point or a comma, some later ones that do."""
    if separator == "," or cells.str.contains(r"\d[.,]\d").any():
        return cells
    later = re.finditer(r"(?<![\w.,])\d+(?:[.,]\d+)+", head)
    return pd.Series([found[0] for found in islice(later, 500)], dtype="str")


def _decimal_mark(cells: pd.Series, separator: str) -> tuple[str, str]:
    """The mark under which more cells are numbers. Where both fit, as in 1,234, custom decides."""
    with_point, with_comma = (to_numbers(cells, mark) for mark in ".,")
    if with_point.count() != with_comma.count():
        return ("," if with_comma.count() > with_point.count() else "."), ""
    # Between commas, a point is a decimal point.
    marks = "," if separator == "," else "[.,]"
    unclear = cells[with_point.notna() & with_comma.notna() & cells.str.contains(marks)]
    if unclear.empty:
        return ".", ""
    mark, read = (
        (",", with_comma) if separator == ";" and "," in unclear.iloc[0] else (".", with_point)
    )
    return mark, (
        f"The sign in “{unclear.iloc[0]}” could mark decimals or thousands. It is read as "
        f"{read[unclear.index[0]]:.10g}; if that is wrong, choose the decimal mark."
    )


def _has_header(cells: np.ndarray, numbers: np.ndarray, is_word: np.ndarray) -> bool:
    """Whether the first row is unlike the rows below it."""
    if len(cells) == 1:
        return True
    filled = cells != ""
    measured = (filled & ~is_word)[1:].sum(axis=0) > is_word[1:].sum(axis=0)
    if is_word[0, measured].any():
        return True
    # Numbers can be names: positions, years or wavelengths run in even steps.
    steps = np.diff(numbers[0, measured & filled[0]])
    if len(steps) > 1 and steps[0] and (steps == steps[0]).all():
        below = np.diff(numbers[1, measured & filled[0]])
        if not (below == below[0]).all():
            return True
    recurs = (cells[1:] == cells[0]).any(axis=0)
    repeats_below = np.array([len(set(column)) <= len(column) / 2 for column in cells[1:].T])
    categories = ~measured & repeats_below & is_word[0]
    if (
        measured.sum() > 2
        and len(set(cells[0, measured]) - {""}) > 0
        and recurs[measured].mean() > 0.5
    ):
        return False
    if categories.any():
        return not recurs[categories].any()
    return not measured.any()
