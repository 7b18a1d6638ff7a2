"""How a text file lays out its table, judged from its first rows."""

import csv
import io
from collections import Counter
from dataclasses import dataclass
from itertools import dropwhile, islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.tables.cells import is_missing_number, to_numbers

# In order of trust: a file of decimal commas splits evenly at semicolons and at commas.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
_ROWS_SEEN = 60


@dataclass(frozen=True)
class Dialect:
    separator: str
    decimal: str
    header: tuple[str, ...] | None
    lines_above_data: int
    width: int
    text_columns: tuple[int, ...]
    """Positions of the columns that hold words, which must stay as typed."""


class _Row(NamedTuple):
    cells: list[str]
    lines_above: int
    last_line: int


def find_dialect(text: str) -> Dialect:
    separator, rows = _split_most_evenly(text)
    rows = _below_titles(rows)
    width = max(len(rows[0].cells), _usual_width(rows))
    cells = np.array([(row.cells + [""] * width)[:width] for row in rows], dtype=object)
    flat = pd.Series(cells.ravel(), dtype="str")
    decimal = _decimal_mark(flat, separator)
    numbers = to_numbers(flat, decimal).to_numpy().reshape(cells.shape)
    is_word = np.isnan(numbers) & ~is_missing_number(flat).to_numpy().reshape(cells.shape)
    has_header = _has_header(cells, numbers, is_word)
    return Dialect(
        separator=separator,
        decimal=decimal,
        header=tuple(cells[0]) if has_header else None,
        lines_above_data=rows[0].last_line if has_header else rows[0].lines_above,
        width=width,
        text_columns=tuple(np.flatnonzero(is_word[int(has_header) :].any(axis=0)).tolist()),
    )


def _split_most_evenly(text: str) -> tuple[str, list[_Row]]:
    splits = {separator: _first_rows(text, separator) for separator in SEPARATORS}

    def evenness(separator: str) -> float:
        rows = splits[separator]
        width = _usual_width(rows)
        share = sum(len(row.cells) == width for row in rows) / len(rows) if width > 1 else 0.0
        # Spaces also stand inside values, so they win only where nothing else splits.
        return share / 10 if separator == " " else share

    best = max(SEPARATORS, key=evenness)
    if not evenness(best):
        raise InputError(
            "The file has only one column. A table needs a label and at least one feature, "
            "separated by commas, semicolons, tabs, bars or spaces."
        )
    return best, splits[best]


def _first_rows(text: str, separator: str) -> list[_Row]:
    lines = (line.strip() + "\n" if separator == " " else line for line in io.StringIO(text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, lines_above = [], 0
    try:
        for cells in islice(reader, _ROWS_SEEN):
            if any(cell.strip() for cell in cells):
                rows.append(_Row([cell.strip() for cell in cells], lines_above, reader.line_num))
            lines_above = reader.line_num
    except csv.Error:
        # With the wrong separator, a long line is one field, past the csv module's limit.
        return []
    return rows


def _usual_width(rows: list[_Row]) -> int:
    widths = Counter(len(row.cells) for row in rows)
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _below_titles(rows: list[_Row]) -> list[_Row]:
    width = _usual_width(rows)

    def is_title(row: _Row) -> bool:
        alone = not any(row.cells[1:]) and (width > 2 or len(row.cells) == 1)
        return alone or len(row.cells) <= width / 2

    return list(dropwhile(is_title, rows)) or rows


def _decimal_mark(cells: pd.Series, separator: str) -> str:
    """The mark under which more cells are numbers. Where both fit, as in 1,234, custom decides."""
    if not cells.str.contains(",", regex=False).any():
        return "."
    with_point, with_comma = (to_numbers(cells, mark).count() for mark in ".,")
    if with_point == with_comma:
        return "," if separator == ";" else "."
    return "," if with_comma > with_point else "."


def _has_header(cells: np.ndarray, numbers: np.ndarray, is_word: np.ndarray) -> bool:
    """Whether the first row is unlike the rows below it."""
    if len(cells) == 1:
        return True
    numeric = (~np.isnan(numbers[1:])).sum(axis=0) > is_word[1:].sum(axis=0)
    if is_word[0, numeric].any():
        return True
    recurs = (cells[1:] == cells[0]).any(axis=0)
    # Numbers can be names: positions, years or wavelengths run in order.
    named = numbers[0, numeric & (cells[0] != "")]
    steps = np.diff(named)
    if len(named) > 2 and (steps == 1).all():
        return True
    repeats_below = np.array([len(set(column)) <= len(column) / 2 for column in cells[1:].T])
    categories = ~numeric & repeats_below & is_word[0]
    if categories.any():
        return not recurs[categories].any()
    return not numeric.any()
