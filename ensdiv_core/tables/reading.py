"""From a file's bytes to a table."""

import gzip
import io
import os
import re
import warnings
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

import charset_normalizer
import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.tables.columns import Column, interpret
from ensdiv_core.tables.dialect import SEPARATORS, Dialect, find_dialect

_ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "gb18030": "GBK", "cp1252": "Windows-1252"}
_GZIP = b"\x1f\x8b"


@dataclass(frozen=True, eq=False)
class Table:
    """A file as it was read. `frame` holds numbers as numbers and all else as trimmed text."""

    frame: pd.DataFrame = field(repr=False)
    columns: tuple[Column, ...]
    encoding: str
    dialect: Dialect = field(repr=False)

    def overview(self) -> pd.DataFrame:
        """One row for each column: its name, kind, counts and note."""
        return pd.DataFrame(self.columns).rename(columns=str.capitalize)

    def describe(self) -> str:
        dialect = self.dialect
        return (
            f"{len(self.frame):,} rows and {len(self.columns):,} columns, read as "
            f"{_ENCODINGS[self.encoding]} with {SEPARATORS[dialect.separator]} between values, "
            f"decimal {'points' if dialect.decimal == '.' else 'commas'} "
            f"and {'a' if dialect.header else 'no'} header row."
        )


def read_table(source: str | os.PathLike[str] | BinaryIO) -> Table:
    """Read a CSV file, plain or gzipped, from a path or an open binary file.

    The encoding, separator, decimal mark, header and each column's kind are found from
    the content. Raises `InputError` if the file holds no table.
    """
    text, encoding = _decode(read_bytes(source))
    dialect = find_dialect(text)
    cells = _parse(text, dialect)
    names = _unique_names(dialect.header or ("",) * dialect.width)
    read = [interpret(name, cells[at], dialect.decimal) for at, name in enumerate(names)]
    frame = pd.DataFrame({column.name: values for column, values in read})
    return Table(frame, tuple(column for column, _ in read), encoding, dialect)


def read_bytes(source: str | os.PathLike[str] | BinaryIO) -> bytes:
    try:
        data = Path(source).read_bytes() if isinstance(source, str | os.PathLike) else source.read()
    except OSError as error:
        raise InputError(f"Cannot open {source}: {error.strerror}. Check the path.") from error
    if not isinstance(data, bytes):
        raise InputError("The file is open as text. Open it with mode 'rb', or pass its path.")
    return data


def _decode(data: bytes) -> tuple[str, str]:
    try:
        data = gzip.decompress(data) if data.startswith(_GZIP) else data
    except (OSError, EOFError, zlib.error) as error:
        raise InputError("The compressed file is damaged. Compress the CSV again.") from error
    match = charset_normalizer.from_bytes(data, cp_isolation=list(_ENCODINGS)).best()
    if match is None or "\0" in str(match):
        raise InputError(
            "The file is not text in UTF-8, UTF-16, GBK or Windows-1252. "
            "If it is a spreadsheet, save it as “CSV UTF-8” first."
        )
    if not str(match).strip():
        raise InputError("The file is empty. Choose a CSV file with a row for each example.")
    return io.StringIO(str(match), newline=None).read(), match.encoding


def _parse(text: str, dialect: Dialect) -> pd.DataFrame:
    # Blank lines stand in for the header, so that pandas reports the file's own line numbers.
    lines = text.split("\n", dialect.lines_above_data)
    body = lines[-1] if len(lines) > dialect.lines_above_data else ""
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            cells = pd.read_csv(
                io.StringIO("\n" * dialect.lines_above_data + body),
                sep=r"\s+" if dialect.separator == " " else dialect.separator,
                decimal=dialect.decimal,
                names=range(dialect.width),
                index_col=False,
                dtype=dict.fromkeys(dialect.text_columns, "str"),
                keep_default_na=False,
                na_values=[""],
                skipinitialspace=True,
                low_memory=False,
                float_precision="round_trip",
            )
    except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
        raise InputError(_explain(str(error), dialect)) from error
    cells = cells.dropna(how="all").reset_index(drop=True)
    if cells.empty:
        raise InputError("The file has a header but no rows. Add a row for each example.")
    return cells


def _explain(problem: str, dialect: Dialect) -> str:
    if "EOF inside string" in problem:
        return "A quotation mark is opened and never closed. Close or remove it, and save again."
    ragged = re.search(r"in line (\d+), saw (\d+)", problem)
    where = f"Line {ragged[1]} has {ragged[2]} values" if ragged else "A line has more values"
    return (
        f"{where}, but the table has {dialect.width} columns. "
        "Put quotation marks around values that hold the separator, or remove the line."
    )


def _unique_names(header: tuple[str, ...]) -> list[str]:
    names: dict[str, None] = {}
    for position, typed in enumerate(header, start=1):
        name = base = typed or f"column {position}"
        copy = 1
        while name in names or (name != typed and name in header):
            copy += 1
            name = f"{base} ({copy})"
        names[name] = None
    return list(names)
