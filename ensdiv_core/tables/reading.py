"""From a file to a table. One reader serves the app, the command line and predictions."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.tables import containers, delimited
from ensdiv_core.tables.columns import Column, describe
from ensdiv_core.tables.dialect import find_dialect
from ensdiv_core.tables.limits import MAX_BYTES, check_bytes
from ensdiv_core.tables.options import SEPARATORS, Options
from ensdiv_core.tables.values import read_values
from ensdiv_core.words import counted

Source = str | os.PathLike[str] | BinaryIO


@dataclass(frozen=True, eq=False)
class Table:
    """A file as it was read. `frame` holds numbers, dates, and all else as trimmed text."""

    frame: pd.DataFrame = field(repr=False)
    columns: tuple[Column, ...] = field(repr=False)
    notices: tuple[str, ...]
    form: str
    decided: Options
    """The choices that the file was read with. None is one that does not apply to its form."""
    sheets: tuple[str, ...]
    doubts_decimal: bool

    def column(self, name: str) -> Column:
        return self.columns[self.frame.columns.get_loc(name)]

    def left_out(self) -> list[str]:
        """A sentence on the columns that are no features, if there are any."""
        unused = [f"{c.name} ({c.kind})" for c in self.columns if not c.is_feature]
        more = f" and {len(unused) - 4:,} more" if len(unused) > 4 else ""
        return [f"Not features: {', '.join(unused[:4])}{more}."] if unused else []

    def oddities(self, but: str = "") -> list[str]:
        """What was odd in the features, for the first few."""
        odd = [c for c in self.columns if c.note and c.is_feature and c.name != but]
        more = (
            [f"Such notes stand on {counted(len(odd) - 4, 'more column')}."] if len(odd) > 4 else []
        )
        return [f"In “{column.name}”: {column.note}" for column in odd[:4]] + more

    def describe(self) -> str:
        size, how = (
            f"{counted(len(self.frame), 'row')} and {counted(len(self.columns), 'column')}",
            self.decided,
        )
        if self.form in ("Parquet", "ARFF"):
            return f"{size}, read as {self.form}."
        header = {0: "no header row", 1: "a header row"}.get(
            how.header_row or 0, f"a header on line {how.header_row}"
        )
        if how.sheet is not None:
            return (
                f"{size}, read from “{how.sheet}”, sheet {self.sheets.index(how.sheet) + 1} "
                f"of {len(self.sheets)}, with {header}."
            )
        return (
            f"{size}, read as {containers.ENCODINGS.get(how.encoding or '', how.encoding)} with "
            f"{SEPARATORS.get(how.separator or '', how.separator)} between values, "
            f"decimal {'points' if how.decimal == '.' else 'commas'} and {header}."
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
) -> Table:
    """Read CSV (plain or gzipped), .xlsx, Parquet or ARFF, from a path or an open binary file.

    Whatever is None is decided from the content. `separator=" "` is any run of spaces.
    `header_row` is a line number from 1, or 0 for no header. `keep_case` keeps categories apart
    that differ only in letter case. `kinds` maps a column's name to number, category, date,
    identifier or text. Raises `InputError` if the file holds no table.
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
    )
    return read_with(read_bytes(source), options)


def read_bytes(source: Source) -> bytes:
    try:
        if isinstance(source, str | os.PathLike):
            check_bytes(Path(source).stat().st_size)
            data = Path(source).read_bytes()
        else:
            data = source.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot open {source}: {error.strerror}. Check the path.") from error
    if not isinstance(data, bytes):
        raise InputError("The file is open as text. Open it with mode 'rb', or pass its path.")
    check_bytes(len(data))
    return data


def read_with(data: bytes, options: Options, skip_absent_kinds: bool = False) -> Table:
    contents = containers.unpack(data, options.encoding, options.sheet)
    decided = replace(options, encoding=contents.encoding, sheet=contents.sheet)
    notices: list[str] = []
    doubt = ""
    if isinstance(contents.data, pd.DataFrame):
        cells, names = contents.data, unique_names(list(contents.data.columns))
    else:
        is_sheet = contents.form == "workbook"
        dialect = find_dialect(
            contents.data, replace(options, separator=",") if is_sheet else options
        )
        names = unique_names(dialect.header or ("",) * dialect.width)
        as_text = [
            at for at, name in enumerate(names) if options.kinds.get(name, "number") != "number"
        ]
        cells, notices = delimited.parse(contents.data, dialect, as_text)
        doubt = dialect.doubt
        decided = replace(
            decided,
            separator=None if is_sheet else dialect.separator,
            decimal=dialect.decimal,
            header_row=dialect.header_row,
        )
    if cells.empty:
        raise InputError("The file has a header but no rows. Add a row for each example.")
    if (absent := set(options.kinds) - set(names)) and not skip_absent_kinds:
        raise InputError(f"A kind is given for “{min(absent)}”, but there is no such column.")
    frame, columns = {}, list[Column]()
    for name, (_, column) in zip(names, cells.items(), strict=True):
        chosen = options.kinds.get(name)
        values = read_values(
            column, decided.decimal or ".", options, chosen or contents.kinds.get(name)
        )
        columns.append(describe(name, values, chosen, not columns and decided.header_row != 0))
        frame[name] = values.series.array
    return Table(
        pd.DataFrame(frame),
        tuple(columns),
        tuple(filter(None, [*notices, doubt])),
        contents.form,
        decided,
        contents.sheets,
        bool(doubt),
    )


def unique_names(header: Sequence[str]) -> list[str]:
    header = [" ".join(name.split()) for name in header]
    names: dict[str, None] = {}
    typed_names = set(header)
    for position, typed in enumerate(header, start=1):
        name = base = typed or f"column {position}"
        copy = 1
        while name in names or (name != typed and name in typed_names):
            copy += 1
            name = f"{base} ({copy})"
        names[name] = None
    return list(names)
