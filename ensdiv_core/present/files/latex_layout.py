"""How a table is wrapped and cut into parts that each fit a page. Widths are in digits."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import pandas as pd
import regex

from ensdiv_core.messages import tr
from ensdiv_core.present.result_table import MISSING
from ensdiv_core.words import width_of, wrapped

# A part of this width is scaled to about 80% on a line of 16 cm, which still reads well.
MAX_WIDTH, MAX_LINES = 112, 36
WIDEST_TEXT, WIDEST_HEADING, COLUMN_GAP = 40, 14, 2.4
_MAX_LINES_IN_A_CELL = 15

_DIGITS = r"[-+−<>≤≥]? ?(?:\d[\d,]*(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?%?"
# A number may have its spread, its interval or a mark of significance after it.
_NUMBER = regex.compile(rf"{_DIGITS}(?: ?± ?{_DIGITS})?(?: \(.*\)|（.*）)?(?: ?[^\w\s]+)?")


@dataclass(frozen=True)
class Column:
    heading: list[str]
    """The lines of the heading."""
    cells: list[str]
    is_numeric: bool
    is_wrapped: bool
    width: float

    @classmethod
    def of(cls, name: str, cells: Sequence[str]) -> "Column":
        placeholders = {"", MISSING, tr("undefined"), tr("n/a")}
        values = [cell for cell in cells if cell not in placeholders]
        widest = max(map(width_of, cells), default=0)
        is_wrapped = widest > WIDEST_TEXT
        is_numeric = not is_wrapped and all(map(_NUMBER.fullmatch, values))
        width = min(widest, WIDEST_TEXT)
        heading = wrapped(name, max(width, WIDEST_HEADING), WIDEST_TEXT)
        return cls(
            heading, list(cells), is_numeric, is_wrapped, max(width, *map(width_of, heading))
        )

    def n_lines(self, row: int) -> int:
        return len(wrapped(self.cells[row], WIDEST_TEXT, WIDEST_TEXT)) if self.is_wrapped else 1


def with_tall_rows_cut(text: pd.DataFrame) -> pd.DataFrame:
    """Let a cell that is taller than a page run on in further rows with the same index."""
    rows, index = [], []
    for name, *cells in text.itertuples(name=None):
        for row in zip_longest(*map(_pieces, cells), fillvalue=""):
            rows.append(row)
            index.append(name)
    return pd.DataFrame(rows, index, text.columns)


def _pieces(cell: str) -> list[str]:
    room = WIDEST_TEXT * _MAX_LINES_IN_A_CELL
    return wrapped(cell, room, room) if width_of(cell) > room else [cell]


def column_groups(columns: Sequence[Column]) -> list[list[int]]:
    """Give the positions of each part's columns. Every part starts with the rows' names."""
    names, *widths = (column.width + COLUMN_GAP for column in columns)
    return [[0, *(at + 1 for at in run)] for run in _runs(widths, MAX_WIDTH - names)]


def row_groups(columns: Sequence[Column]) -> list[list[int]]:
    """Give the positions of each part's rows."""
    rows = range(len(columns[0].cells))
    heights = [max(column.n_lines(row) for column in columns) for row in rows]
    return _runs(heights, MAX_LINES - max(len(column.heading) for column in columns))


def _runs(sizes: Sequence[float], room: float) -> list[list[int]]:
    """Split the positions into runs of about equal size that each fit the room."""
    even_share = sum(sizes) / max(1, math.ceil(sum(sizes) / max(1, room)))
    runs: list[list[int]] = [[]]
    used = 0.0
    for position, size in enumerate(sizes):
        if runs[-1] and (used + size > room or used >= even_share):
            runs.append([])
            used = 0
        runs[-1].append(position)
        used += size
    return runs
