"""The cells of a text file with separators between its values."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, paragraph
from ensdiv_core.tables.dialect import (
    ROWS_SEEN,
    UNCLOSED_QUOTATION,
    Dialect,
    Expected,
    Row,
    find_dialect,
    find_separator,
    split_rows,
)
from ensdiv_core.tables.limits import MAX_CELLS_IF_SPARSE, check_shape, is_too_sparse
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.raw_rows import check_quotation_marks, without_spare_cells

_WAY_ON = Message(
    "Put quotation marks around values that hold the separator, or correct or remove the line."
)
_CELLS_AT_ONCE = 1_000_000


@dataclass(frozen=True, eq=False)
class Delimited:
    """Both readings have a row for each line that is not blank. Columns go by position."""

    data: bytes
    dialect: Dialect
    notices: tuple[str, ...]

    @classmethod
    def of(cls, data: bytes, options: Options, expected: Expected) -> "Delimited":
        separator, usual_width = find_separator(data, options, expected)
        data, notices = without_spare_cells(data, separator, usual_width)
        dialect = find_dialect(data, replace(options, separator=separator), expected)
        data, repeats = _without_repeated_headers(data, dialect)
        if repeats:
            notices.append(
                Message("Lines left out because they repeat the header: {n:,}.", n=repeats)
            )
        table = cls(data, dialect, (*dialect.notices, *notices))
        table._check_size()
        return table

    def parsed(self, as_text: Collection[int], n_rows: int | None) -> pd.DataFrame:
        """Give the cells, with numbers read where pandas can. An empty cell is NaN."""
        as_text = dict.fromkeys({*self.dialect.text_columns, *as_text}, "str")
        with self._explained():
            cells = self._read(dtype=as_text, nrows=n_rows, skipinitialspace=True, low_memory=False)
        return self._without_surplus(cells)

    def typed(self, n_rows: int | None) -> pd.DataFrame:
        """Give each cell's own text. An empty cell is NaN."""
        # Spaces before a quotation mark belong to no value.
        padded_quote = rb'(?m)(^|%b) +"' % re.escape(self.dialect.separator.encode())
        skips_spaces = b' "' in self.data and bool(re.search(padded_quote, self.data))
        rows_at_once = max(1000, _CELLS_AT_ONCE // self.dialect.width)
        with self._explained():
            chunks = self._read(
                dtype="str", nrows=n_rows, skipinitialspace=skips_spaces, chunksize=rows_at_once
            )
            return pd.concat(map(self._without_surplus, chunks), ignore_index=True)

    def check_rows(self, cells: pd.DataFrame, n_rows: int) -> list[str]:
        """Give notices on rows that may be misread. `n_rows` leaves out blank rows and notes."""
        may_have_joined_lines = b'"' in self.data and self._n_lines > len(cells)
        if may_have_joined_lines and self.dialect.width > 1:
            check_quotation_marks(self.data, self.dialect.separator, self.dialect.width)
        last = next((at for at in reversed(cells.columns) if cells[at].count()), 0)
        return self._short_rows(last + 1, n_rows) if last and cells[last].hasnans else []

    def _check_size(self) -> None:
        """Refuse a table that would not fit in memory.

        pandas makes every row as long as the longest of the first rows.
        """
        width, widest = self.dialect.width, self.dialect.widest
        n_lines = self._n_lines
        check_shape(n_lines, width)
        if widest > width and any(
            _has_surplus(row, width) for row in islice(self._rows(), ROWS_SEEN)
        ):
            raise self._too_long()
        if n_lines * widest <= MAX_CELLS_IF_SPARSE:
            return
        separators = b" \t" if self.dialect.separator == " " else self.dialect.separator.encode()
        n_stored = n_lines + sum(map(self.data.count, separators))
        if is_too_sparse(n_lines, widest, n_stored):
            raise InputError(
                "One of the first lines has {n_cells:,} cells, but most of the {n_lines:,} "
                "lines below have far fewer. Shorten that line, or choose the header row.",
                n_cells=widest,
                n_lines=n_lines,
            )

    @cached_property
    def _start(self) -> int:
        return _start_of_line(self.data, self.dialect.lines_above_data + 1)

    @cached_property
    def _n_lines(self) -> int:
        return self.data.count(b"\n", self._start, -1) + 1

    def _read(self, **how: Any) -> Any:
        dialect, file = self.dialect, io.BytesIO(self.data)
        file.seek(self._start)
        return pd.read_csv(
            file,
            sep=r"\s+" if dialect.separator == " " else dialect.separator,
            decimal=dialect.decimal,
            # pandas cuts a first row to the number of names, so there is room for a surplus.
            names=range(dialect.widest + 1),
            index_col=False,
            keep_default_na=False,
            na_values=[""],
            # In a table of one column, a blank line is a row with an empty cell.
            skip_blank_lines=dialect.width > 1,
            **how,
        )

    def _without_surplus(self, cells: pd.DataFrame) -> pd.DataFrame:
        width = self.dialect.width
        surplus = cells.iloc[:, width:].dropna(how="all").stack().dropna()
        if any(str(cell).strip() for cell in surplus):
            raise self._too_long()
        return cells.iloc[:, :width]

    def _rows(self) -> Iterator[Row]:
        """Yield the rows with their line numbers, up to a value too long for the csv module."""
        body = "\n" * self.dialect.lines_above_data + self.data[self._start :].decode()
        with suppress(csv.Error):
            yield from split_rows(body, self.dialect.separator)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except pd.errors.ParserError as error:
            if "EOF inside string" not in str(error):  # untranslated
                raise self._too_long() from error
            raise InputError(UNCLOSED_QUOTATION) from error

    def _too_long(self) -> InputError:
        width = self.dialect.width
        long_rows = (row for row in self._rows() if len(row.cells) > width)
        row = max(long_rows, key=lambda row: _has_surplus(row, width), default=None)
        if row is None:
            problem = Message(
                "A line has too many values, but the table has {n_columns:# column|# columns}.",
                n_columns=width,
            )
        else:
            problem = Message(
                "Line {line:,} has {n_values:# value|# values}, but the table has "
                "{n_columns:# column|# columns}.",
                line=row.first_line,
                n_values=len(row.cells),
                n_columns=width,
            )
        return InputError(paragraph(problem, _WAY_ON))

    def _short_rows(self, width: int, n_rows: int) -> list[str]:
        """Give a notice if many rows are short, and refuse the file if only a few are.

        pandas fills a short row from the left, which is wrong if it lacks a middle value.
        """
        separators = self.data.count(self.dialect.separator.encode(), self._start)
        if b'"' not in self.data and separators == n_rows * (self.dialect.width - 1):
            return []
        rows = islice(self._rows(), n_rows)
        short = [(row.first_line, len(row.cells)) for row in rows if len(row.cells) < width]
        if not short:
            return []
        line, count = short[0]
        # Some programs leave off a row's last cells whenever they are empty.
        if len(short) > max(2, n_rows / 50):
            return [
                Message(
                    "{n_lines:,} lines, from line {line:,} on, end early. Their last values are "
                    "read as missing.",
                    n_lines=len(short),
                    line=line,
                )
            ]
        raise InputError(
            "Line {line:,} has {n_values} of the table's {n_columns} values, and it is not "
            "clear which are missing. Add a separator for each empty value, or remove the "
            "line.",
            line=line,
            n_values=count,
            n_columns=self.dialect.width,
        )


def _has_surplus(row: Row, width: int) -> bool:
    return bool("".join(row.cells[width:]).strip())


def _without_repeated_headers(data: bytes, dialect: Dialect) -> tuple[bytes, int]:
    """Blank the lines that repeat the header, as in joined files. Give the text and their count."""
    if not dialect.header or dialect.width == 1:
        return data, 0
    start, end = (_start_of_line(data, dialect.header_row + later) for later in (0, 1))
    header = b"\n" + data[start:end].rstrip(b"\n") + b"\n"
    repeats = data.count(header, end - 1)
    return data.replace(header, b"\n\n") if repeats else data, repeats


def _start_of_line(data: bytes, line: int) -> int:
    """Give the offset of a line, counted from 1. One past the last starts at the end."""
    start = 0
    for _ in range(line - 1):
        start = data.find(b"\n", start) + 1 or len(data)
    return start
