"""Which form of table a file's bytes hold."""

import gzip
import io
import re
import zlib
from contextlib import suppress
from dataclasses import replace

from ensdiv_core.errors import InputError
from ensdiv_core.tables import arff, libsvm, parquet, workbook
from ensdiv_core.tables.contents import Contents
from ensdiv_core.tables.encoding import FORMS, decode
from ensdiv_core.tables.limits import MAX_BYTES, check_bytes
from ensdiv_core.tables.options import Options

_NOT_TABLES = {
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"): "a picture",
    (b"%PDF",): "a PDF document",
}
# Lines that are each one quoted value, of which the first holds a separator.
_QUOTED_LINES = re.compile(rb'(?=[^\n]*[,;\t|])(?:"(?:[^"\n]|"")*+"(?:\n+|\Z))++')


def unpack(data: bytes, options: Options, likely_encoding: str | None = None) -> Contents:
    data = _expanded(data)
    for marks, what in _NOT_TABLES.items():
        if data.startswith(marks):
            raise InputError(f"The file is {what}. {FORMS}")
    if data.startswith(workbook.MARKS):
        sheet = workbook.read(data, options.sheet)
        return replace(sheet, data=_unquoted(bytes(sheet.data)))
    if data.startswith(parquet.MARK) and data.endswith(parquet.MARK):
        return parquet.read(data)
    text = decode(data, options.encoding, likely_encoding)
    if arff.is_arff(text.data):
        contents = arff.read(text.data.decode())
    elif options.separator is None and libsvm.is_libsvm(text.data):
        contents = libsvm.read(text.data)
    else:
        contents = Contents("text", _unquoted(text.data))
    return replace(contents, encoding=text.encoding, words=text.words)


def sheet_names(data: bytes) -> tuple[str, ...]:
    """Also of a workbook whose chosen sheet holds no table. Any other file has none."""
    with suppress(InputError):
        if (data := _expanded(data)).startswith(workbook.MARKS):
            return workbook.sheet_names(data)
    return ()


def _expanded(data: bytes) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        expanded = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError("The compressed file is damaged. Compress the table again.") from error
    check_bytes(len(expanded), "Once expanded, the file")
    return expanded


def _unquoted(text: bytes) -> bytes:
    """A spreadsheet that fails to split a file holds each line in one cell, and saves it quoted."""
    if not _QUOTED_LINES.fullmatch(text):
        return text
    return b"\n".join(line[1:-1].replace(b'""', b'"') for line in text.split(b"\n"))
