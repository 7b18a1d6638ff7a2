"""What a file's bytes hold: text, perhaps compressed, or a workbook, Parquet or ARFF."""

import csv
import gzip
import io
import re
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass, field

import charset_normalizer
import pandas as pd
import pyarrow
import pyarrow.parquet
from python_calamine import CalamineError, CalamineWorkbook

from ensdiv_core.errors import InputError, first_line
from ensdiv_core.tables.limits import MAX_BYTES, check_bytes, check_shape

ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "gb18030": "GBK", "cp1252": "Windows-1252"}
_MORE_THAN_NOTES = 20
_FORMS = "Choose a table: CSV, .csv.gz, .xlsx, Parquet or ARFF."
_NOT_TEXT = (
    "The file is not text in UTF-8, UTF-16, GBK or Windows-1252. "
    f"If it is text, choose its encoding. {_FORMS}"
)
_NOT_TABLES = {
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"): "a picture",
    (b"%PDF",): "a PDF document",
}
_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ARFF = re.compile(rb"(?:\s*%[^\n]*\n)*\s*@relation\s", re.I)
_ATTRIBUTE = re.compile(
    r"""^\s*@attribute\s+('(?:\\.|[^'])*'|"[^"]*"|[^\s{]+)\s*(\S)""", re.I | re.M
)


@dataclass(frozen=True, eq=False)
class Contents:
    form: str
    """text, workbook, Parquet or ARFF."""
    data: bytes | pd.DataFrame
    """Text is UTF-8, with line feeds for line ends. A sheet is given as such text, with commas."""
    encoding: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    kinds: dict[str, str] = field(default_factory=dict)
    """What the file itself declares."""


def unpack(data: bytes, encoding: str | None, sheet: str | None) -> Contents:
    data = _expand(data) if data.startswith(b"\x1f\x8b") else data
    for marks, what in _NOT_TABLES.items():
        if data.startswith(marks):
            raise InputError(f"The file is {what}. {_FORMS}")
    if data.startswith(_WORKBOOK):
        return _workbook(data, sheet)
    if data.startswith(b"PAR1") and data.endswith(b"PAR1"):
        return _parquet(data)
    text, encoding = _decode(data, encoding)
    return _arff(text.decode(), encoding) if _ARFF.match(text) else Contents("text", text, encoding)


def sheet_names(data: bytes) -> tuple[str, ...]:
    """Also of a workbook whose chosen sheet holds no table. Any other file has none."""
    with suppress(InputError, CalamineError, zipfile.BadZipFile, zlib.error):
        data = _expand(data) if data.startswith(b"\x1f\x8b") else data
        if data.startswith(_WORKBOOK):
            return tuple(_open_workbook(data).sheet_names)
    return ()


def _expand(data: bytes) -> bytes:
    try:
        expanded = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError("The compressed file is damaged. Compress the table again.") from error
    check_bytes(len(expanded), "Once expanded, the file")
    return expanded


def _likeliest_encoding(data: bytes) -> str:
    """The library judges by how much the text looks like prose, which a table does not. So nothing
    is ruled out for its looks, and encodings that bytes seldom fit by chance come first."""
    matches = charset_normalizer.from_bytes(data, cp_isolation=[*ENCODINGS, "gb2312"], threshold=9)
    fitting = [name for match in matches for name in match.could_be_from_charset]
    if not fitting:
        raise InputError(_NOT_TEXT)
    best = min(fitting, key=lambda name: (name != "utf_8", name != "gb2312"))
    return "gb18030" if best == "gb2312" else best


def _decode(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    encoding = encoding or _likeliest_encoding(data)
    try:
        text = data.decode(encoding)
    except (LookupError, UnicodeError) as error:
        raise InputError(
            f"The file cannot be read as {encoding}. Choose another encoding."
        ) from error
    if "\0" in text:
        raise InputError(_NOT_TEXT)
    text = text.lstrip("\ufeff").rstrip("\x1a")
    if not text or text.isspace():
        raise InputError("The file is empty. Choose a table with a row for each example.")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.encode(), encoding


def _workbook(data: bytes, sheet: str | None) -> Contents:
    """By default, the first sheet with more rows than a page of notes has, or else the longest."""
    try:
        book = _open_workbook(data)
        sheets = tuple(book.sheet_names)
        if sheet is not None and sheet not in sheets:
            raise InputError(f"There is no sheet “{sheet}”. The sheets are: {', '.join(sheets)}.")
        sheet = sheet or max(sheets, key=lambda name: min(_rows_in(book, name), _MORE_THAN_NOTES))
        rows = book.get_sheet_by_name(sheet).to_python(skip_empty_area=False)
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            "The file is an archive, or a workbook that is damaged or locked. "
            "Unpack it, or save it again as .xlsx or CSV."
        ) from error
    if not rows:
        raise InputError(f"The sheet “{sheet}” is empty. Choose another sheet or file.")
    first = min(next((n for n, cell in enumerate(row) if cell != ""), len(row)) for row in rows)
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_as_text, row[first:]) for row in rows)
    return Contents("workbook", text.getvalue().encode(), sheet=sheet, sheets=sheets)


def _open_workbook(data: bytes) -> CalamineWorkbook:
    if data.startswith(b"PK"):
        _check_archive(zipfile.ZipFile(io.BytesIO(data)))
    return CalamineWorkbook.from_filelike(io.BytesIO(data))


def _rows_in(book: CalamineWorkbook, name: str) -> int:
    sheet = book.get_sheet_by_name(name)
    return sheet.height if sheet.width > 1 else 0


def _check_archive(archive: zipfile.ZipFile) -> None:
    check_bytes(sum(part.file_size for part in archive.infolist()), "Once expanded, the workbook")
    # A sheet is loaded as a whole rectangle, so one stray cell far out could fill the memory.
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            with archive.open(name) as part:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', part.read(4096))
            if corner:
                width = sum((c - 64) * 26**n for n, c in enumerate(reversed(corner[1])))
                check_shape(int(corner[2]), width)


def _as_text(cell: object) -> object:
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def _parquet(data: bytes) -> Contents:
    try:
        file = pyarrow.parquet.ParquetFile(io.BytesIO(data))
        about = file.metadata
        check_shape(about.num_rows, about.num_columns)
        sizes = [about.row_group(n).total_byte_size for n in range(about.num_row_groups)]
        check_bytes(sum(sizes), "Once expanded, the file")
        frame = file.read().to_pandas()
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(
            f"The Parquet file is damaged. Save it again. {first_line(error)}"
        ) from error
    frame = frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)
    declared = {str(name): "category" for name in frame.select_dtypes("category")}
    return Contents("Parquet", frame.rename(columns=str), kinds=declared)


def _arff(text: str, encoding: str) -> Contents:
    head, *body = re.split(r"(?im)^\s*@data[^\n]*\n?", text, maxsplit=1)
    types = {name.strip("'\""): sign for name, sign in _ATTRIBUTE.findall(head)}
    rows = re.sub(r"(?m)^\s*%.*", "", "".join(body))
    if rows.lstrip().startswith("{") or not types:
        raise InputError(
            "This ARFF file is sparse, or lacks attributes. Save it in full, or as CSV."
        )
    check_shape(rows.count("\n"), len(types))
    quote = '"' if re.search(r'(?m)(^|,)\s*"', rows) else "'"
    lines = csv.reader(io.StringIO(rows), quotechar=quote, escapechar="\\", skipinitialspace=True)
    cells = [row for row in lines if "".join(row).strip()]
    for number, row in enumerate(cells, start=1):
        if len(row) != len(types):
            raise InputError(
                f"Row {number:,} has {len(row)} values, but the file declares {len(types)} "
                "attributes. Mend or remove the row."
            )
    declared = {name: "category" for name, sign in types.items() if sign == "{"}
    return Contents(
        "ARFF", pd.DataFrame(cells, columns=list(types), dtype="str"), encoding, kinds=declared
    )
