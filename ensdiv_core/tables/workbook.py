"""A sheet of a workbook, as comma-separated text."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import zip_longest
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from ensdiv_core.errors import InputError
from ensdiv_core.tables.contents import Contents
from ensdiv_core.tables.limits import check_bytes, check_shape, fits_shape

_XLSX, _XLS = MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MORE_THAN_NOTES = 20
_ROWS_WITH_OWN_FORMATS = 1000
_LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'<c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)><(?:v|is|f)\b')
# Formats that change what a number reads as: percentages, and codes with zeros in front.
_TELLING_FORMAT = re.compile(rb'numFmtId="(?:9|10)"|formatCode="(?:[^"]*%|00+[";])')
_DECIMAL_COMMA = re.compile(r"\d,\d")
_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_LITERALS = re.compile(r'"[^"]*"|\\.')


def read(data: bytes, sheet: str | None) -> Contents:
    with _opened(data) as book:
        sheets = tuple(book.sheet_names)
        if sheet is not None and sheet not in sheets:
            raise InputError(f"There is no sheet “{sheet}”. The sheets are: {', '.join(sheets)}.")
        sheet = sheet or _default_sheet(book)
        rows = book.get_sheet_by_name(sheet).to_python(skip_empty_area=False)
        formats = _number_formats(data, sheet)
    if not rows:
        raise InputError(f"The sheet “{sheet}” is empty. Choose another sheet or file.")
    first = min(next((n for n, cell in enumerate(row) if cell != ""), len(row)) for row in rows)
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(row[first:] for row in _as_shown(rows, formats))
    return Contents("workbook", text.getvalue().encode(), sheet=sheet, sheets=sheets)


def sheet_names(data: bytes) -> tuple[str, ...]:
    with _opened(data) as book:
        return tuple(book.sheet_names)


@contextmanager
def _opened(data: bytes) -> Iterator[CalamineWorkbook]:
    try:
        if data.startswith(_XLSX):
            _check_size(zipfile.ZipFile(io.BytesIO(data)))
        yield CalamineWorkbook.from_filelike(io.BytesIO(data))
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            "The file is an archive, or a workbook that is damaged or locked. "
            "Unpack it, or save it again as .xlsx or CSV."
        ) from error


def _default_sheet(book: CalamineWorkbook) -> str:
    """The first visible sheet with more rows than a page of notes has, or else the longest."""

    def length(name: str) -> int:
        sheet = book.get_sheet_by_name(name)
        return min(sheet.height, _MORE_THAN_NOTES) if sheet.width > 1 else 0

    visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    return max(visible or book.sheet_names, key=length)


def _check_size(archive: zipfile.ZipFile) -> None:
    """A sheet is loaded as a whole rectangle, so one value far out could fill the memory."""
    check_bytes(sum(part.file_size for part in archive.infolist()), "Once expanded, the workbook")
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            with archive.open(name) as part:
                declared = _LAST_CELL.findall(part.read(4096))
            # The declared size also counts cells that have a format but no value.
            if not fits_shape(*_extent(declared)):
                check_shape(*_extent(_FILLED_CELL.findall(archive.read(name))))


def _extent(cells: list[tuple[bytes, bytes]]) -> tuple[int, int]:
    """The rows and columns up to the farthest of some cells, each given as letters and a number."""
    letters = max((column for column, _ in cells), key=lambda c: (len(c), c), default=b"")
    columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
    return max((int(row) for _, row in cells), default=0), columns


def _number_formats(data: bytes, sheet: str) -> list[dict[int, str]]:
    """For each of the first rows, the formats of its numbers by column."""
    if not data.startswith(_XLSX):
        return []
    styles = zipfile.Path(zipfile.ZipFile(io.BytesIO(data)), "xl/styles.xml")
    if not (styles.exists() and _TELLING_FORMAT.search(styles.read_bytes())):
        return []
    # Calamine, which reads the values many times faster, does not give their formats.
    import openpyxl

    with closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book:
        book[sheet].reset_dimensions()
        return [
            {at: cell.number_format for at, cell in enumerate(row) if _is_number(cell.value)}
            for row in book[sheet].iter_rows(max_row=_ROWS_WITH_OWN_FORMATS)
        ]


def _as_shown(rows: list[list[Any]], formats: list[dict[int, str]]) -> Iterator[list[Any]]:
    """Below the rows whose formats are known, a column keeps the last one that it had."""
    current: dict[int, str] = {}
    texts = (cell for row in rows for cell in row if isinstance(cell, str))
    has_commas = any(map(_DECIMAL_COMMA.search, texts))
    for row, own in zip_longest(rows, formats[: len(rows)]):
        current |= {at: _LITERALS.sub("", form) for at, form in (own or {}).items()}
        row = [str(cell).upper() if isinstance(cell, bool) else cell for cell in row]
        yield [
            _number_as_shown(cell, current.get(at, ""), has_commas) if _is_number(cell) else cell
            for at, cell in enumerate(row)
        ]


def _is_number(cell: object) -> bool:
    return type(cell) in (int, float)


def _number_as_shown(number: float, form: str, has_commas: bool) -> str:
    """With all its digits, since a format's rounding is only for the eye.

    `has_commas` says that the sheet's text may have decimal commas. Beside those, 55.125 would
    pass for a whole number, and so becomes 55.1250.
    """
    if "%" in form:
        return f"{number * 100:.15g}%"
    if number % 1:
        is_ambiguous = has_commas and _LIKE_THOUSANDS.fullmatch(str(number))
        return f"{number}0" if is_ambiguous else str(number)
    digits = form.partition(";")[0]
    return str(int(number)).zfill(len(digits) if set(digits) == {"0"} else 0)
