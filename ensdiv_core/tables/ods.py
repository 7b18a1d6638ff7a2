"""How far the sheets of an .ods workbook reach. Calamine fills out all of them as it opens one."""

import io
import zipfile
from xml.etree import ElementTree

from ensdiv_core.errors import InputError
from ensdiv_core.tables.limits import is_too_sparse
from ensdiv_core.tables.xlsx import cell_name

_CONTENT = "content.xml"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def is_ods(data: bytes) -> bool:
    return data.startswith(b"PK") and _CONTENT in zipfile.ZipFile(io.BytesIO(data)).namelist()


def check_reach(data: bytes) -> None:
    """Refuse a sheet with a value far from all the others."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    n_rows = n_values = height = width = 0
    for _, element in ElementTree.iterparse(archive.open(_CONTENT)):
        if element.tag == f"{_TABLE}table-row":
            n_rows += int(element.get(f"{_TABLE}number-rows-repeated", 1))
            last_column, n_filled = _filled_cells(element)
            element.clear()
            if n_filled:
                height, width, n_values = n_rows, max(width, last_column), n_values + n_filled
        elif element.tag == f"{_TABLE}table":
            if is_too_sparse(height, width, n_values):
                sheet = element.get(f"{_TABLE}name")
                raise InputError(
                    "The sheet “{sheet}” reaches as far as cell {cell}, and most cells on the "
                    "way there are empty. Delete what stands so far from the table, or save "
                    "the sheet as CSV.",
                    sheet=sheet,
                    cell=cell_name(height - 1, width - 1),
                )
            n_rows = n_values = height = width = 0


def _filled_cells(row: ElementTree.Element) -> tuple[int, int]:
    """Give the last column that has a value, counted from 1, and how many have one."""
    column = last_column = n_filled = 0
    for cell in row:
        repeats = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
        column += repeats
        if cell.get(_VALUE_TYPE):
            last_column, n_filled = column, n_filled + repeats
    return last_column, n_filled
