"""Where an .xlsx sheet has values, and their number formats.

Calamine reads the values, but gives no formats. It also sets aside memory for every cell of the
rectangle around the values, so that rectangle is measured here first.
"""

import posixpath
import zipfile
from array import array
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from string import digits
from xml.etree import ElementTree
from xml.parsers import expat

import numpy as np

from ensdiv_core.errors import InputError
from ensdiv_core.tables.limits import check_shape, is_too_sparse
from ensdiv_core.tables.number_formats import BUILT_IN, is_date_or_time

_MAIN_PART = "xl/workbook.xml"
# Excel's dates end with the year 9999, on day 2,958,465. Far beyond that, calamine crashes.
_MAX_DAYS = 999_999_999


@dataclass(frozen=True, eq=False)
class Survey:
    """The arrays have one entry for each cell with a value. Rows and columns count from 0."""

    sheet: str
    rows: np.ndarray
    columns: np.ndarray
    styles: np.ndarray
    formats: list[str]
    """The number format of each style."""
    impossible_date: str | None
    """The name of a cell whose date is out of all range, if there is one."""

    @property
    def shape(self) -> tuple[int, int]:
        """Give the height and width of the rectangle around the values."""
        if not self.rows.size:
            return 0, 0
        return int(np.ptp(self.rows)) + 1, int(np.ptp(self.columns)) + 1

    def check(self) -> None:
        """Refuse a sheet that calamine could not load safely."""
        if is_too_sparse(*self.shape, n_stored=self.rows.size):
            raise InputError(
                "The sheet “{sheet}” has a value in cell {cell}, and most cells on the way "
                "there are empty. Delete what stands so far from the table. If it is a part "
                "of the table, save the sheet as CSV.",
                sheet=self.sheet,
                cell=self._farthest_cell(),
            )
        check_shape(*self.shape)
        if self.impossible_date:
            raise InputError(
                "Cell {cell} of the sheet “{sheet}” is formatted as a date or time, but its "
                "number is too large for one. Correct the cell or its format.",
                cell=self.impossible_date,
                sheet=self.sheet,
            )

    def put_formats(self, formats: np.ndarray, corner: tuple[int, int]) -> None:
        """Write each value's format into an array whose first cell is `corner` of the sheet."""
        rows, columns = self.rows - corner[0], self.columns - corner[1]
        height, width = formats.shape
        # Calamine leaves out a cell whose value is blank, so its rectangle can be smaller.
        is_inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
        known = is_inside & (self.styles >= 0) & (self.styles < len(self.formats))
        formats[rows[known], columns[known]] = np.array(self.formats, object)[self.styles[known]]

    def _farthest_cell(self) -> str:
        """Name the cell that is farthest from the middle of the values, by their usual spread."""
        distance = np.zeros(self.rows.size)
        for positions in (self.rows, self.columns):
            from_middle = np.abs(positions - np.median(positions))
            distance += from_middle / (np.median(from_middle) + 1)
        farthest = distance.argmax()
        return cell_name(int(self.rows[farthest]), int(self.columns[farthest]))


def is_xlsx(archive: zipfile.ZipFile) -> bool:
    return _MAIN_PART in _parts(archive)


def survey(archive: zipfile.ZipFile, sheet: str) -> Survey:
    """Go once through a sheet's XML. The size that the sheet declares can be absent or wrong."""
    formats = _formats_of_styles(archive)
    cells = _FilledCells({style for style, form in enumerate(formats) if is_date_or_time(form)})
    with archive.open(_part_of_sheet(archive, sheet)) as part:
        cells.parser.ParseFile(part)
    rows, columns, styles = np.frombuffer(cells.triples, np.intc).reshape(-1, 3).T
    return Survey(sheet, rows, columns, styles, formats, cells.impossible_date)


class _FilledCells:
    """Notes the row, column and style of each cell with a value, while `parser` meets them."""

    def __init__(self, date_styles: set[int]) -> None:
        self.triples = array("i")
        self.impossible_date: str | None = None
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self._start
        self._date_styles = date_styles
        self._row = self._column = -1
        self._cell: dict[str, str] = {}

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if ":" in tag:
            tag = tag.partition(":")[2]
        # A row or cell need not give its position. It then follows the one before it.
        if tag == "c":
            self._cell = attributes
            name = attributes.get("r")
            self._column = _column_number(name.rstrip(digits)) if name else self._column + 1
        elif tag in ("v", "is"):
            name, style = self._cell.get("r"), int(self._cell.get("s") or 0)
            row = int(name[len(name.rstrip(digits)) :]) - 1 if name else self._row
            self.triples.extend((row, self._column, style))
            if style in self._date_styles and self._cell.get("t", "n") == "n":
                self.parser.CharacterDataHandler = self._check_date
                self.parser.EndElementHandler = self._end_date
        elif tag == "row":
            self._row, self._column = int(attributes.get("r") or self._row + 2) - 1, -1

    def _check_date(self, value: str) -> None:
        with suppress(ValueError):
            if abs(float(value)) > _MAX_DAYS:
                self.impossible_date = cell_name(*self.triples[-3:-1])

    def _end_date(self, tag: str) -> None:
        self.parser.CharacterDataHandler = self.parser.EndElementHandler = None


@lru_cache(maxsize=2**14)
def _column_number(letters: str) -> int:
    """Give a column's position, where A is 0 and AA is 26."""
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


def cell_name(row: int, column: int) -> str:
    letters = ""
    while column >= 0:
        letters, column = chr(ord("A") + column % 26) + letters, column // 26 - 1
    return f"{letters}{row + 1}"


def _part_of_sheet(archive: zipfile.ZipFile, sheet: str) -> str:
    """Name the file in the archive that holds a sheet.

    Strict Open XML has other namespaces than the usual kind, so any namespace is taken.
    """
    sheets = _parsed(archive, _MAIN_PART).iterfind("{*}sheets/{*}sheet")
    entry = {entry.get("name"): entry for entry in sheets}[sheet]
    [link] = [value for name, value in entry.items() if name.endswith("}id")]
    links = _parsed(archive, "xl/_rels/workbook.xml.rels")
    target = {entry.get("Id"): entry.attrib["Target"] for entry in links}[link]
    path = posixpath.normpath(posixpath.join("/xl", target.removeprefix("xl/")))
    return _parts(archive)[path.lstrip("/").lower()]


def _formats_of_styles(archive: zipfile.ZipFile) -> list[str]:
    if "xl/styles.xml" not in _parts(archive):
        return []
    styles = _parsed(archive, "xl/styles.xml")
    own = styles.iterfind("{*}numFmts/{*}numFmt")
    formats = BUILT_IN | {form.get("numFmtId", ""): form.get("formatCode", "") for form in own}
    cell_styles = styles.iterfind("{*}cellXfs/{*}xf")
    return [formats.get(style.get("numFmtId", "0"), "") for style in cell_styles]


def _parsed(archive: zipfile.ZipFile, name: str) -> ElementTree.Element:
    return ElementTree.fromstring(archive.read(_parts(archive)[name]))


def _parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """Give the names of a workbook's parts, by their spelling in lower case."""
    return {name.replace("\\", "/").lower(): name for name in archive.namelist()}
