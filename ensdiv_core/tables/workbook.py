"""A sheet of a workbook, as comma-separated text."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from functools import cache, partial
from itertools import groupby, islice
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetVisibleEnum,
)

from ensdiv_core.errors import InputError
from ensdiv_core.tables import ods, xlsx
from ensdiv_core.tables.contents import Contents
from ensdiv_core.tables.dialect import ROWS_SEEN, Expected, find_dialect
from ensdiv_core.tables.limits import check_bytes, check_shape
from ensdiv_core.tables.merged import fill_merged
from ensdiv_core.tables.number_formats import date_as_shown, number_as_shown
from ensdiv_core.tables.options import Options

_ZIP_MARK, _XLS_MARK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MARKS = _ZIP_MARK, _XLS_MARK
_Place = tuple[int, int]
_MORE_THAN_NOTES = 20
# So many empty rows together are the way down to a stray cell, and no rows of the table.
_LONG_GAP = 1000
_DECIMAL_COMMA = re.compile(r"\d,\d")
_DAMAGE = (
    *(CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError),
    *(ExpatError, ParseError, KeyError, ValueError, OverflowError),
)


def read(data: bytes, options: Options) -> Contents:
    with _opened(data) as book:
        sheets, name = tuple(book.sheet_names), options.sheet
        if name is not None and name not in sheets:
            raise InputError(
                "There is no sheet “{sheet}”. The sheets are: {sheets}.", sheet=name, sheets=sheets
            )
        survey_of = cache(partial(_survey, data))
        name = name or _default_sheet(book, survey_of)
        if survey := survey_of(name):
            survey.check()
        can_merge = not ods.is_ods(data)  # Calamine gives no merged cells of those.
        sheet = book.get_sheet_by_name(name, load_merged_cells=can_merge)
        cells, merged = _cells(sheet), sheet.merged_cell_ranges if can_merge else None
    formats = np.full(cells.shape, "", object)
    if survey:
        survey.put_formats(formats, sheet.start or (0, 0))
    text = _as_shown(cells, formats, sheet.start or (0, 0), merged or [], options)
    return Contents("workbook", text, sheet=name, sheets=sheets)


def sheet_names(data: bytes) -> tuple[str, ...]:
    with _opened(data) as book:
        return tuple(book.sheet_names)


@contextmanager
def _opened(data: bytes) -> Iterator[CalamineWorkbook]:
    try:
        if data.startswith(_ZIP_MARK):
            parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
            check_bytes(sum(part.file_size for part in parts), "expanded_workbook")
        if ods.is_ods(data):
            ods.check_reach(data)
        yield CalamineWorkbook.from_filelike(io.BytesIO(data))
    except InputError:
        raise
    except PasswordError as error:
        raise InputError(
            "The workbook is locked with a password. Save a copy without one."
        ) from error
    except BaseException as error:
        # A crash inside calamine arrives as a PanicException, which cannot be imported.
        if not (isinstance(error, _DAMAGE) or type(error).__name__ == "PanicException"):
            raise
        raise InputError(
            "The file is no workbook, or one that is damaged or locked. Open it in a "
            "spreadsheet program, and save it again as .xlsx or CSV."
        ) from error


def _survey(data: bytes, sheet: str) -> xlsx.Survey | None:
    """Survey a sheet of an .xlsx file. Give None for other workbooks, such as .xls and .ods."""
    if not data.startswith(_ZIP_MARK):
        return None
    archive = zipfile.ZipFile(io.BytesIO(data))
    return xlsx.survey(archive, sheet) if xlsx.is_xlsx(archive) else None


def _default_sheet(book: CalamineWorkbook, survey_of: Callable[[str], xlsx.Survey | None]) -> str:
    """Name the first visible sheet with more rows than a page of notes has, or else the longest."""
    visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    lengths = {}
    for name in visible or book.sheet_names:
        if survey := survey_of(name):
            height, width = len(np.unique(survey.rows)), survey.shape[1]
        else:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            height, width = sheet.height, sheet.width
        lengths[name] = height if width > 1 else 0
        if lengths[name] >= _MORE_THAN_NOTES:
            break
    return max(lengths, key=lengths.__getitem__)


def _cells(sheet: CalamineSheet) -> np.ndarray:
    """Give the rectangle around the sheet's values. An empty cell is ""."""
    check_shape(sheet.height, sheet.width)
    cells = np.array(sheet.to_python(), object)
    if not (cells != "").any():
        raise InputError(
            "The sheet “{sheet}” is empty. Choose another sheet or file.", sheet=sheet.name
        )
    return cells


def _as_shown(
    cells: np.ndarray,
    formats: np.ndarray,
    corner: _Place,
    merged: list[tuple[_Place, _Place]],
    options: Options,
) -> bytes:
    """Give the sheet as text, from its first row and its first filled column."""
    top, left = corner
    _spell_numbers(cells, formats)
    dates = [at for at, cell in np.ndenumerate(cells[:ROWS_SEEN]) if isinstance(cell, date)]
    # In the header, a date is a name, and merged cells name a group of columns.
    n_above = _count_rows_above_data(cells, top, options) if merged or dates else 0
    for at in dates:
        if at[0] < n_above:
            cells[at] = date_as_shown(cells.item(at), formats.item(at))
    ranges = [
        (slice(first[0] - top, last[0] - top + 1), slice(first[1] - left, last[1] - left + 1))
        for first, last in merged
        if first[0] >= top + n_above and first[1] >= left
    ]
    fill_merged(cells, ranges)
    first_column = (cells != "").any(axis=0).argmax()
    return _as_text(cells[:, first_column:], top)


def _spell_numbers(cells: np.ndarray, formats: np.ndarray) -> None:
    """Turn the numbers and truth values into text, in place."""
    filled = np.flatnonzero(cells != "")
    values = cells.flat[filled].tolist()
    has_commas = any(_DECIMAL_COMMA.search(value) for value in values if isinstance(value, str))
    for at, form in enumerate(formats.flat[filled].tolist()):
        if isinstance(values[at], bool):
            values[at] = str(values[at]).upper()
        elif isinstance(values[at], int | float):
            values[at] = number_as_shown(values[at], form, has_commas)
    cells.flat[filled] = np.array(values, object)


def _count_rows_above_data(cells: np.ndarray, top: int, options: Options) -> int:
    """Count the rows of `cells` that are titles or the header. `top` empty rows stand above."""
    text = _as_text(cells[: ROWS_SEEN + (options.header_row or 0)], top)
    try:
        given = replace(options, separator=",")
        n_lines = find_dialect(text, given, Expected(may_have_one_column=True)).lines_above_data
    except InputError:
        return 0  # The reading of the whole sheet will say what is wrong.
    lines = islice(io.StringIO(text.decode()), top, max(top, n_lines))
    return sum(1 for _ in csv.reader(lines))  # A cell can hold several lines.


def _as_text(cells: np.ndarray, top: int) -> bytes:
    file = io.BytesIO()
    text = io.TextIOWrapper(file, "utf-8", newline="", write_through=True)
    writer = csv.writer(text, lineterminator="\n")
    text.write("\n" * top)
    is_filled = (cells != "").any(axis=1)
    for are_filled, run in groupby(range(len(cells)), is_filled.__getitem__):
        rows = list(run)
        if not are_filled and len(rows) >= _LONG_GAP:
            text.write("\n" * len(rows))
            continue
        for row in rows:
            writer.writerow(cells[row].tolist())
            # A text that fills many cells is stored only once.
            check_bytes(file.tell(), "expanded_workbook")
    return file.getvalue()
