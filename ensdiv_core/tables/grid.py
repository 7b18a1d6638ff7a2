"""A file's cells in named columns, before any column has a kind."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.tables.cells import text_of
from ensdiv_core.tables.contents import Contents
from ensdiv_core.tables.delimited import Delimited
from ensdiv_core.tables.dialect import Dialect, Expected
from ensdiv_core.tables.encoding import with_choices
from ensdiv_core.tables.footer import count_footer
from ensdiv_core.tables.layout import Layout
from ensdiv_core.tables.options import Options


@dataclass(frozen=True, eq=False)
class Grid:
    """Cells are read when they are asked for, since the text of each takes time and memory."""

    source: Delimited | pd.DataFrame
    layout: Layout
    notices: tuple[str, ...]
    doubt: str = ""
    """A sentence, if the decimal mark could as well be the other one."""

    @classmethod
    def of(cls, contents: Contents, options: Options, expected: Expected) -> "Grid":
        layout = Layout(
            contents.form,
            replace(options, encoding=contents.encoding, sheet=contents.sheet),
            sheets=contents.sheets,
            words=contents.words,
            codes=contents.codes,
            packing=contents.packing,
        )
        notices = contents.notices
        if options.encoding is None and (notice := layout.encoding_notice):
            notices += (with_choices(notice, contents.readings),)
        if isinstance(contents.data, pd.DataFrame):
            names = unique_names(list(contents.data.columns))
            decided = replace(layout.decided, header_row=None if contents.has_names else 0)
            layout = replace(layout, decided=decided, columns=names)
            return cls(contents.data.set_axis(range(len(names)), axis=1), layout, notices)
        if contents.turned_from:
            source, layout = _split_turned(contents, layout, *contents.turned_from)
        else:
            source = Delimited.of(contents.data, contents.options_for_text(options), expected)
            layout = _with_dialect(layout, source.dialect)
        return cls(source, layout, notices + source.notices, source.dialect.doubt)

    def parsed(self, kinds: Mapping[str, str], n_rows: int | None = None) -> pd.DataFrame:
        """Give the cells by position, with plain numbers read unless `kinds` says otherwise."""
        if isinstance(self.source, pd.DataFrame):
            return self.source.iloc[:n_rows]
        names = enumerate(self.layout.columns)
        as_text = [at for at, name in names if kinds.get(name, "number") != "number"]
        return self.source.parsed(as_text, n_rows)

    def typed(self, n_rows: int | None = None) -> pd.DataFrame:
        """Give the text of every cell, with NaN for an empty one. Columns go by position."""
        if isinstance(self.source, pd.DataFrame):
            return pd.DataFrame(
                {at: text_of(column) for at, column in self.source.iloc[:n_rows].items()}
            )
        return self.source.typed(n_rows)

    def rows_of(self, cells: pd.DataFrame) -> "Rows":
        """Check `cells`, which are either reading of the grid, and find its table's rows."""
        if cells.empty:
            raise InputError("The file has a header but no rows. Add a row for each example.")
        if isinstance(self.source, pd.DataFrame):
            return Rows(cells.index, "", ())
        filled = cells.dropna(how="all") if cells[0].hasnans else cells
        end = len(filled) - count_footer(filled, self.source.dialect.decimal)
        footer = " ".join(filled.iloc[end:].head(1).stack().dropna().astype("str"))[:60]
        return Rows(filled.index[:end], footer, tuple(self.source.check_rows(cells, end)))

    def named(self, cells: pd.DataFrame) -> pd.DataFrame:
        """Name the columns, and drop the empty one that a separator at each line's end makes."""
        names, width = self.layout.columns, len(self.layout.columns)
        while width > 1 and names[width - 1] == _unnamed(width) and not cells[width - 1].count():
            width -= 1
        return cells.iloc[:, :width].set_axis(names[:width], axis=1)


@dataclass(frozen=True, eq=False)
class Rows:
    index: pd.Index
    """Those that are neither empty nor part of a footer."""
    footer: str
    """How a note or total below them starts, if there is one."""
    notices: tuple[str, ...]


def _with_dialect(layout: Layout, dialect: Dialect) -> Layout:
    separator = None if layout.form == "workbook" else dialect.separator
    return replace(
        layout,
        decided=replace(
            layout.decided,
            separator=separator,
            decimal=dialect.decimal,
            header_row=dialect.header_row,
        ),
        columns=unique_names(dialect.names),
        lines_above_data=dialect.lines_above_data,
        n_header_rows=dialect.n_header_rows,
    )


def _split_turned(
    contents: Contents, layout: Layout, separator: str | None, first_line: int
) -> tuple[Delimited, Layout]:
    """Split the turned text into cells. The layout still describes the file as it was."""
    # Between commas, and in a stored number, a point is a decimal point.
    has_points = separator == "," or not layout.is_text_or_sheet
    decimal = layout.decided.decimal or ("." if has_points else None)
    given = Options(separator="\t", decimal=decimal, header_row=int(contents.has_names))
    source = Delimited.of(bytes(contents.data), given, Expected(may_have_two_header_rows=False))
    decided = replace(
        layout.decided,
        separator=separator,
        decimal=source.dialect.decimal,
        header_row=first_line if contents.has_names else 0,
    )
    names = unique_names(source.dialect.names)
    return source, replace(layout, decided=decided, columns=names, lines_above_data=first_line - 1)


def unique_names(header: Sequence[str]) -> tuple[str, ...]:
    header = [" ".join(name.split()) for name in header]
    names: dict[str, None] = {}
    typed_names, copies = set(header), dict[str, int]()
    for position, typed in enumerate(header, start=1):
        name = base = typed or _unnamed(position)
        while name in names or (name != typed and name in typed_names):
            copies[base] = copies.get(base, 1) + 1
            name = f"{base} ({copies[base]})"
        names[name] = None
    return tuple(names)


def _unnamed(position: int) -> str:
    return f"column {position}"
