"""From a file to a table. One reader serves the app, the command line and predictions."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from ensdiv_core.errors import InputError, cause_of, warn
from ensdiv_core.messages import Message, listed, paragraph
from ensdiv_core.tables.cells import text_of
from ensdiv_core.tables.columns import KIND_TITLES, Column, describe
from ensdiv_core.tables.containers import unpack
from ensdiv_core.tables.contents import Contents
from ensdiv_core.tables.delimited import Delimited
from ensdiv_core.tables.dialect import Expected
from ensdiv_core.tables.grid import Grid
from ensdiv_core.tables.layout import Layout
from ensdiv_core.tables.limits import MAX_BYTES, check_bytes
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.orientation import TURN_NOTICE, UnturnedError, seems_turned
from ensdiv_core.tables.values import read_values

Source = str | os.PathLike[str] | BinaryIO


@dataclass(frozen=True, eq=False)
class Table:
    """A file as it was read. `frame` holds numbers, dates, and all else as trimmed text."""

    frame: pd.DataFrame = field(repr=False)
    columns: tuple[Column, ...] = field(repr=False)
    notices: tuple[str, ...]
    layout: Layout = field(repr=False)
    _grid: Grid = field(repr=False)
    _rows: pd.Index = field(repr=False)
    """For each row of `frame`, its row in the grid."""

    @cached_property
    def typed(self) -> pd.DataFrame:
        """Give the rows and columns of `frame`, with each cell's text as the file has it."""
        return self._as_frame(self._grid.typed().loc[self._rows])

    def typed_head(self, n_rows: int) -> pd.DataFrame:
        """Give the first rows of `typed`, without the time that all the others take."""
        rows = self._rows[:n_rows]
        return self._as_frame(self._grid.typed(rows.max() + 1).loc[rows])

    def typed_cells(self, name: str, rows: pd.Index) -> list[str]:
        """Give a few cells of `typed`, trimmed."""
        in_grid = self._rows[rows]
        cells = self._grid.parsed({name: "text"}, in_grid.max() + 1)
        return text_of(cells[self.frame.columns.get_loc(name)][in_grid]).str.strip().tolist()

    def _as_frame(self, cells: pd.DataFrame) -> pd.DataFrame:
        names = self.frame.columns
        return cells.iloc[:, : len(names)].set_axis(names, axis=1).reset_index(drop=True)

    def column(self, name: str) -> Column:
        return self.columns[self.frame.columns.get_loc(name)]

    def left_out(self) -> list[str]:
        """Give a sentence on the columns that are no features, if there are any."""
        unused = [
            Message("{column} ({kind})", column=column.name, kind=KIND_TITLES[column.kind])
            for column in self.columns
            if not column.is_feature
        ]
        if not unused:
            return []
        return [
            Message("These columns are not used as features: {columns}.", columns=listed(unused))
        ]

    def oddities(self, but: str = "") -> list[str]:
        """Say what was odd in the first few features, apart from the column `but`."""
        odd = [c for c in self.columns if c.note and c.is_feature and c.name != but]
        shown, others = odd[:4], odd[4:]
        sentences: list[str] = [
            Message("In “{column}”: {note}", column=column.name, note=column.note)
            for column in shown
        ]
        if others:
            sentences.append(
                Message(
                    "There are similar notes on {n:# more column|# more columns}.", n=len(others)
                )
            )
        return sentences

    def describe(self) -> Message:
        return Message(
            "{n_rows:# row|# rows} and {n_columns:# column|# columns}, {how_read}.",
            n_rows=len(self.frame),
            n_columns=len(self.columns),
            how_read=self.layout.describe(),
        )


def read_table(
    source: Source,
    *,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
    sheet: str | None = None,
    day_first: bool | None = None,
    keep_case: bool = False,
    kinds: Mapping[str, str] | None = None,
    transpose: bool = False,
) -> Table:
    """Read a table from a path or a binary file, which may be compressed.

    It may be CSV, a workbook, Parquet, JSON, SPSS, Stata, SAS, MATLAB, ARFF or LIBSVM.
    Whatever is None is decided from the content. `separator=" "` is any run of spaces.
    `header_row` is a line number from 1, or 0 for no header. `keep_case` keeps categories apart
    that differ only in letter case. `kinds` maps a column's name to number, category, date,
    identifier or text. `transpose` turns a table that has its samples in columns, such as a GEO
    series file. Each notice is a warning. Raises `InputError` if the file holds no table.
    """
    options = Options(
        encoding=encoding,
        separator=separator,
        decimal=decimal,
        header_row=header_row,
        sheet=sheet,
        day_first=day_first,
        keep_case=keep_case,
        kinds=kinds or {},
        transpose=transpose,
    )
    table = read_with(read_bytes(source), options)
    warn([*table.notices, *table.oddities()])
    return table


def read_bytes(source: Source) -> bytes:
    if not (isinstance(source, str | os.PathLike) or hasattr(source, "read")):
        raise InputError("Give a path or a binary file; got {type}.", type=type(source).__name__)
    try:
        if isinstance(source, str | os.PathLike):
            check_bytes(Path(source).stat().st_size)
            data = Path(source).read_bytes()
        else:
            data = source.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(
            "Cannot open {file}: {reason}. Check the path.",
            file=str(source),
            reason=cause_of(error),
        ) from error
    if not isinstance(data, bytes):
        raise InputError("The file is open as text. Open it with mode 'rb', or pass its path.")
    check_bytes(len(data))
    return data


def read_with(
    data: bytes,
    options: Options,
    skip_absent_kinds: bool = False,
    may_have_one_column: bool = False,
) -> Table:
    """Unpack the file, find its grid of cells, and read each column's values and kind."""
    contents = unpack(data, options)
    if contents.form == "GEO" and not options.transpose:
        raise UnturnedError(paragraph(Message("The file is a GEO series."), TURN_NOTICE))
    is_to_turn = seems_turned(contents, options)
    try:
        table = _read_contents(contents, options, skip_absent_kinds, may_have_one_column)
    except InputError as error:
        if is_to_turn:
            raise UnturnedError(paragraph(error.args[0], TURN_NOTICE)) from error
        raise
    return replace(table, notices=(TURN_NOTICE, *table.notices)) if is_to_turn else table


def _read_contents(
    contents: Contents, options: Options, skip_absent_kinds: bool, may_have_one_column: bool
) -> Table:
    grid = Grid.of(contents, options, Expected(may_have_one_column=may_have_one_column))
    absent = set(options.kinds) - set(grid.layout.columns)
    if absent and not skip_absent_kinds:
        raise InputError(
            "A kind is given for “{column}”, but there is no such column. Check the name.",
            column=min(absent),
        )
    cells = grid.parsed(options.kinds)
    rows = grid.rows_of(cells)
    if rows.index.empty:
        raise InputError("Every row of the file is empty. Add a row for each example.")
    if len(rows.index) < len(cells):
        cells = cells.loc[rows.index]
    cells = grid.named(cells.reset_index(drop=True))
    values, columns = _read_columns(cells, contents, grid.layout)
    is_text = isinstance(grid.source, Delimited)
    frame = pd.DataFrame(values) if is_text else _as_one_frame(values, cells)
    footer = rows.footer and Message(
        "A note or total below the table is left out: “{text}”.", text=rows.footer
    )
    notices = tuple(filter(None, [*grid.notices, *rows.notices, footer, grid.doubt]))
    return Table(frame, columns, notices, _with_columns(grid.layout, columns), grid, rows.index)


def _read_columns(
    cells: pd.DataFrame, contents: Contents, layout: Layout
) -> tuple[dict[str, pd.Series], tuple[Column, ...]]:
    """Give each column's values by its name, and its kind."""
    read, columns = dict[str, pd.Series](), list[Column]()
    for name, column in cells.items():
        chosen_kind, options = layout.decided.kinds.get(name), layout.decided
        if name in contents.case_sensitive:
            options = replace(options, keep_case=True)
        values = read_values(column, options, chosen_kind or contents.kinds.get(name))
        may_be_index = not columns and layout.has_names  # It is first, under a header.
        columns.append(describe(name, values, chosen_kind, may_be_index))
        read[name] = values.series
    return read, tuple(columns)


def _with_columns(layout: Layout, columns: Sequence[Column]) -> Layout:
    """Record how each column was written, so that new rows can be read in the same way."""
    # A model is passed on, and needs no labels of ids, which may be people's names.
    features = [column.name for column in columns if column.is_feature]
    return replace(
        layout,
        columns=tuple(column.name for column in columns),
        units={column.name: column.unit for column in columns if column.unit},
        decimals={column.name: column.decimal for column in columns if column.decimal},
        codes={name: layout.codes[name] for name in features if name in layout.codes},
        date_styles={column.name: column.date_style for column in columns if column.date_style},
    )


def _as_one_frame(read: Mapping[str, pd.Series], stored: pd.DataFrame) -> pd.DataFrame:
    """Join the columns as they were read. Those that did not change share `stored`'s memory."""
    frame = stored.copy(deep=False)
    for name, column in stored.items():
        if not read[name].equals(column):
            frame[name] = read[name]
    return frame
