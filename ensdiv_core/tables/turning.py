"""Turning a table that has its samples in columns, so that each sample is a row."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from statistics import multimode

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, listed, quoted
from ensdiv_core.tables import geo, limits
from ensdiv_core.tables.cells import is_missing_number, text_of, to_numbers
from ensdiv_core.tables.contents import Contents
from ensdiv_core.tables.dialect import (
    ROWS_SEEN,
    UNCLOSED_QUOTATION,
    find_start,
    lacks_a_name,
    split_rows,
)
from ensdiv_core.tables.limits import check_shape
from ensdiv_core.tables.options import Options

_CELLS_AT_ONCE = 1_000_000


def turned(contents: Contents, options: Options) -> Contents:
    """Give the contents as text with tabs, and with a line for each of the file's columns."""
    separator, first_line, notices = None, 1, list(contents.notices)
    rows: Iterator[list[str]]
    if isinstance(contents.data, pd.DataFrame):
        check_shape(*contents.data.shape[::-1])
        rows = _rows_of_frame(contents.data, contents.has_names)
    elif contents.form == "GEO":
        traits, rows = geo.read(contents.data.decode())
        if traits:
            notices.append(
                Message(
                    "The samples' characteristics are columns beside the probes: {names}.",
                    names=listed(quoted(traits), 10),
                )
            )
    else:
        separator, first_line = start_of(contents, options)
        rows = _rows_of_text(contents.data.decode(), separator, first_line)
    try:
        head = with_corner(list(islice(rows, ROWS_SEEN)))
        width = _width(head)
        check_shape(max(width - 1, 0), len(head))
        cells = np.array([_fitted(row, width) for row in head], object, ndmin=2)
        has_names = contents.form == "GEO" or (options.header_row != 0 and _has_names(cells))
        notes = [] if contents.form == "GEO" else columns_of_notes(cells)
        lines = _turned_lines(chain(head, rows), width)
    except csv.Error as error:
        raise InputError(UNCLOSED_QUOTATION) from error
    if notes:
        notices.append(
            Message(
                "These columns hold notes on the features, and are no samples: {columns}.",
                columns=listed(quoted(cells[0, notes])),
            )
        )
    left_out = {*notes, *(at for at, line in enumerate(lines) if at and not line.strip('\t"'))}
    text = "".join(f"{line}\n" for at, line in enumerate(lines) if at not in left_out)
    no_samples = tuple(sorted(left_out | {0} if has_names else left_out))
    return replace(
        contents,
        data=text.encode(),
        has_names=has_names,
        kinds={},
        codes={},
        notices=tuple(notices),
        packing=replace(contents.packing, width=width, no_samples=no_samples),
        turned_from=(separator if contents.form == "text" else None, first_line),
    )


def start_of(contents: Contents, options: Options) -> tuple[str, int]:
    """Give the separator of a text or a sheet, and the line on which its table starts."""
    return find_start(bytes(contents.data), contents.options_for_text(options))


def with_corner(rows: list[list[str]]) -> list[list[str]]:
    """Add the blank cell that R leaves out above the rows' names."""
    return [["", *rows[0]], *rows[1:]] if lacks_a_name(rows) else rows


def numbers_and_words(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give each cell's number or NaN, and mark the cells that are neither numbers nor missing."""
    codes, distinct = pd.factorize(cells.ravel())
    text, codes = pd.Series(distinct, dtype="str"), codes.reshape(cells.shape)
    numbers = to_numbers(text.str.replace(",", "."), ".")
    return numbers.to_numpy()[codes], (numbers.isna() & ~is_missing_number(text)).to_numpy()[codes]


def columns_of_notes(cells: np.ndarray) -> list[int]:
    """Give the columns that hold words where the samples hold numbers, as genes' titles do."""
    numbers, is_word = numbers_and_words(cells[1:, 1:])
    n_numbers = np.isfinite(numbers).sum(axis=0)
    if (most := n_numbers.max(initial=0)) <= len(numbers) / 2:
        return []
    n_words = is_word[np.isfinite(numbers[:, n_numbers.argmax()])].sum(axis=0)
    return (np.flatnonzero((n_numbers < most / 10) & (n_words > most / 4)) + 1).tolist()


def _has_names(cells: np.ndarray) -> bool:
    """Say whether the first column names the rows: with words, ids or rising wavelengths."""
    numbers, _ = numbers_and_words(cells[:, :1])
    values = numbers[np.isfinite(numbers)]
    if len(values) <= len(cells) / 2 or not cells[0, 0]:
        return True
    steps = np.diff(values)
    are_ids = not (values % 1).any() and len(set(values)) > 0.8 * len(values)
    return bool(are_ids or (len(steps) > 5 and ((steps > 0).all() or (steps < 0).all())))


def _rows_of_frame(frame: pd.DataFrame, has_names: bool) -> Iterator[list[str]]:
    if has_names:
        yield list(frame.columns)
    columns = [text_of(column).fillna("") for _, column in frame.items()]
    step = max(1, _CELLS_AT_ONCE // max(1, len(columns)))
    for start in range(0, len(frame), step):
        yield from map(list, zip(*(c[start : start + step].tolist() for c in columns), strict=True))


def _rows_of_text(text: str, separator: str, first_line: int) -> Iterator[list[str]]:
    return (row.cells for row in split_rows(text, separator) if row.first_line >= first_line)


def _turned_lines(rows: Iterator[list[str]], width: int) -> list[str]:
    """Turn a block of rows at a time, since a cell takes far more memory than its text."""
    pieces, n_rows = [list[str]() for _ in range(width)], 0
    while block := list(islice(rows, max(1, _CELLS_AT_ONCE // max(1, width)))):
        n_rows += len(block)
        if n_rows > limits.MAX_COLUMNS:
            n_rows += sum(1 for _ in rows)  # The refusal gives the whole count.
        check_shape(width - 1, n_rows)
        filled = [_fitted(row, width) for row in block]
        for line, cells in zip(pieces, zip(*filled, strict=True), strict=True):
            line.append(_joined(cells))
    return ["\t".join(line) for line in pieces]


def _width(rows: list[list[str]]) -> int:
    """Give the usual number of cells, without the empty one that a last separator makes."""
    usual = max(multimode(map(len, rows)), default=0)
    return usual - 1 if usual > 1 and not any(any(row[usual - 1 :]) for row in rows) else usual


def _fitted(row: list[str], width: int) -> list[str]:
    """Give the row `width` cells. A row with some cells too few could shift its values."""
    if any(row[width:]) or 1 < len(row) < width:
        raise InputError(
            "The row “{name}” has {n_values:,} cells, but most rows have {width:,}. Give it one "
            "cell for each sample, with quotation marks around values that hold the separator.",
            name=row[0][:40],
            n_values=len(row),
            width=width,
        )
    return row if len(row) == width else (row + [""] * width)[:width]


def _joined(cells: Iterable[str]) -> str:
    csv.writer(line := io.StringIO(), delimiter="\t", lineterminator="\n").writerow(cells)
    return line.getvalue()[:-1]
