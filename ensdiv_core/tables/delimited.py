"""The cells of a text file with separators between its values."""

import csv
import io
import re
import warnings
from collections.abc import Collection

import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.tables.dialect import Dialect, split_rows
from ensdiv_core.tables.limits import check_shape
from ensdiv_core.words import counted

_WAY_ON = "Put quotation marks around values that hold the separator, or mend or remove the line."


def parse(
    data: bytes, dialect: Dialect, as_text: Collection[int]
) -> tuple[pd.DataFrame, list[str]]:
    """Columns by position, with numbers read where pandas can, and notices about the rows."""
    check_shape(data.count(b"\n") - dialect.lines_above_data, dialect.width)
    # Blank lines stand in for the header, so that pandas reports the file's own line numbers.
    lines = data.split(b"\n", dialect.lines_above_data)
    body = b"\n" * dialect.lines_above_data + b"".join(lines[dialect.lines_above_data :])
    if dialect.header:
        # Files that were joined end to end repeat their header.
        body = body.replace(b"\n" + lines[dialect.header_row - 1] + b"\n", b"\n\n")
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            cells = pd.read_csv(
                io.BytesIO(body),
                sep=r"\s+" if dialect.separator == " " else dialect.separator,
                decimal=dialect.decimal,
                names=range(dialect.width),
                index_col=False,
                dtype=dict.fromkeys({*dialect.text_columns, *as_text}, "str"),
                keep_default_na=False,
                na_values=[""],
                skipinitialspace=True,
                low_memory=False,
            )
    except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
        raise InputError(_explain(str(error), body, dialect)) from error
    notices = _swallowed_lines(cells, body, dialect)
    if not cells[0].hasnans and not cells[dialect.width - 1].hasnans:
        return cells, notices
    cells, footer = _without_footer(cells.dropna(how="all"))
    notices += footer
    filled = cells.columns[cells.notna().any()]
    if len(filled) and cells[filled[-1]].hasnans:
        notices += _check_short_rows(body, dialect, filled[-1] + 1, len(cells))
    return cells.reset_index(drop=True), notices


def _swallowed_lines(cells: pd.DataFrame, body: bytes, dialect: Dialect) -> list[str]:
    """Two stray quotation marks make one value of all the rows between them."""
    if b'"' not in body or body.count(b"\n") <= len(cells) + dialect.lines_above_data:
        return []
    for _, column in cells.select_dtypes(exclude="number").items():
        for row, value in column[column.astype("str").str.contains("\n", regex=False)].items():
            if value.count(dialect.separator) >= (dialect.width - 1) * (lines := value.count("\n")):
                return [
                    f"A quoted value in row {row + 1:,} runs over {lines + 1:,} lines "
                    "that look like "
                    "rows. If they are rows, they are lost: remove the stray quotation marks."
                ]
    return []


def _without_footer(cells: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """A few last lines with nothing but some words in the first cell are notes, not rows."""
    tail = cells.tail(6).iloc[::-1]
    is_note = tail.iloc[:, 1:].isna().all(axis=1) & tail[0].astype("str").str.contains(r"[^\d.,-]")
    count = int(is_note.cummin().sum())
    if not 0 < count < len(tail):
        return cells, []
    return cells.iloc[:-count], [
        f"A note below the table is left out: “{cells[0].iloc[-count][:60]}”."
    ]


def _check_short_rows(body: bytes, dialect: Dialect, width: int, n_rows: int) -> list[str]:
    """pandas fills a short row from the left, which is wrong if a value is lost in its middle."""
    if b'"' not in body and body.count(dialect.separator.encode()) == n_rows * (dialect.width - 1):
        return []
    try:
        rows = zip(range(n_rows), split_rows(body.decode(), dialect.separator), strict=False)
        short = [(row.first_line, len(row.cells)) for _, row in rows if len(row.cells) < width]
    except csv.Error:
        return []  # A value is too long for the csv module to count past.
    if not short:
        return []
    line, count = short[0]
    # Some programs leave off a row's last cells whenever they are empty.
    if len(short) > max(2, n_rows / 50):
        return [
            f"{len(short):,} lines, from line {line:,} on, end early. Their last values "
            "are read as missing."
        ]
    raise InputError(
        f"Line {line:,} has {count} of the table's {dialect.width} values, and it is not clear "
        "which are lacking. Add a separator for each empty value, or remove the line."
    )


def _explain(problem: str, body: bytes, dialect: Dialect) -> str:
    if "EOF inside string" in problem:
        return "A quotation mark is opened and never closed. Close or remove it, and save again."
    if ragged := re.search(r"in line (\d+), saw (\d+)", problem):
        line, count = int(ragged[1]), int(ragged[2])
    else:  # It is the first row that is too long.
        first = next(split_rows(body[: 2**23].decode(errors="ignore"), dialect.separator))
        line, count = first.first_line, len(first.cells)
    values, columns = counted(count, "value"), counted(dialect.width, "column")
    return f"Line {line:,} has {values}, but the table has {columns}. {_WAY_ON}"
