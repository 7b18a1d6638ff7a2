"""Which form of table a file's bytes hold."""

import re
from contextlib import suppress
from dataclasses import replace

from ensdiv_core.errors import InputError
from ensdiv_core.tables import (
    arff,
    geo,
    json_files,
    libsvm,
    matlab,
    parquet,
    statistics_files,
    workbook,
)
from ensdiv_core.tables.compression import expanded
from ensdiv_core.tables.contents import Contents
from ensdiv_core.tables.encoding import Readings, decode, readings
from ensdiv_core.tables.layout import Layout
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.other_formats import refuse_other_binary, refuse_other_text
from ensdiv_core.tables.turning import turned

# Lines that are each one quoted value, of which the first holds a separator.
_QUOTED_LINES = re.compile(rb'(?=[^\n]*[,;\t|])(?:"(?:[^"\n]|"")*+"(?:\n+|\Z))++')


def unpack(data: bytes, options: Options, like: Layout | None = None) -> Contents:
    """Give a file's table, turned if `options` ask. `like` is of a file that it should resemble."""
    data, wrappers = expanded(data)
    contents = _contents(data, options, like or Layout())
    contents = replace(contents, packing=replace(contents.packing, wrappers=wrappers))
    is_to_turn = options.transpose and contents.form != "MATLAB"  # Its reader turns only X.
    return turned(contents, options) if is_to_turn else contents


def _contents(data: bytes, options: Options, like: Layout) -> Contents:
    refuse_other_binary(data)
    if data.startswith(workbook.MARKS):
        sheet = workbook.read(data, options)
        return replace(sheet, data=_unquoted(bytes(sheet.data)))
    if data.startswith(parquet.MARK) and b"\0" in data:
        return parquet.read(data)
    if data.startswith(matlab.MARK):
        return matlab.read(data, options.transpose)
    if variant := statistics_files.variant_of(data):
        inherited = like.decided.encoding if like.packing.variant == variant else None
        return statistics_files.read(data, variant, options.encoding or inherited, options.kinds)
    text = decode(data, options.encoding, like.decided.encoding)
    refuse_other_text(text.data)
    if json_files.is_json(text.data):
        contents = json_files.read(text.data.decode(), like.columns)
    elif geo.is_series(text.data):
        contents = Contents("GEO", text.data)
    elif arff.is_arff(text.data):
        contents = arff.read(text.data.decode())
    elif options.separator is None and libsvm.is_libsvm(text.data):
        contents = libsvm.read(text.data)
    else:
        contents = Contents("text", _unquoted(text.data))
    return replace(contents, encoding=text.encoding, words=text.words, readings=text.readings)


def sheet_names(data: bytes) -> tuple[str, ...]:
    """Name a workbook's sheets, even if the chosen one holds no table. Other files have none."""
    with suppress(InputError):
        if (data := expanded(data).data).startswith(workbook.MARKS):
            return workbook.sheet_names(data)
    return ()


def encoding_readings(data: bytes) -> Readings:
    """Give the readings of text that is not Unicode, even if the file could not be read."""
    with suppress(InputError):
        refuse_other_binary(data := expanded(data).data)
        is_binary = data.startswith((*workbook.MARKS, parquet.MARK, matlab.MARK))
        if not (is_binary or statistics_files.variant_of(data)):
            return readings(data)
    return {}


def _unquoted(text: bytes) -> bytes:
    """Remove the quotation marks around whole lines, if every line has them.

    A spreadsheet that fails to split a file holds each line in one cell, and saves it quoted.
    """
    if not _QUOTED_LINES.fullmatch(text):
        return text
    return b"\n".join(line[1:-1].replace(b'""', b'"') for line in text.split(b"\n"))
