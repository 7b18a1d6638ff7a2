"""The file inside a compressed file: gzip, bzip2, xz, or a zip archive that holds one table."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from pathlib import PurePosixPath
from typing import NamedTuple

from ensdiv_core.errors import InputError
from ensdiv_core.messages import listed
from ensdiv_core.tables.limits import MAX_BYTES, check_bytes
from ensdiv_core.tables.other_formats import refuse_other_zipped

_WORKBOOK_PART = re.compile(r"(?i)xl[/\\]workbook\.(xml|bin)|content\.xml")
# What comes with a table: its description, its licence, pictures and scripts.
_NO_TABLE = re.compile(
    r"(?i)(.*[\W_])?(read[ _-]?me|licen[cs]e|copying|citation|changelog|codebook|说明)([\W_].*)?"
    r"|index|.*\.(md|rst|pdf|docx?|rtf|html?|names|info|bib|png|jpe?g|py|ipynb|r|m|do|sps|sas)"
)
_MAX_WRAPPERS = 2
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, UnicodeError)


class Expanded(NamedTuple):
    data: bytes
    wrappers: tuple[tuple[str, str], ...]
    """As in `Packing`."""


def expanded(data: bytes) -> Expanded:
    """Give the file inside. A workbook, or a file that is not compressed, comes back as it is."""
    wrappers: list[tuple[str, str]] = []
    try:
        while len(wrappers) < _MAX_WRAPPERS and (file := _opened(data)):
            data = file.read(MAX_BYTES + 1)
            check_bytes(len(data), "expanded_file")
            member = file.name if isinstance(file, zipfile.ZipExtFile) else ""
            wrappers.append((type(file).__module__, member))
    except (*_DAMAGE, RuntimeError) as error:  # The last is for a password or an unknown method.
        raise InputError(
            "The file is compressed, and is damaged or locked. Save the table again, without "
            "a password."
        ) from error
    return Expanded(data, tuple(wrappers))


def _opened(data: bytes) -> io.BufferedIOBase | None:
    if data.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=io.BytesIO(data))
    if re.match(rb"BZh[1-9]1AY&SY", data):
        return bz2.BZ2File(io.BytesIO(data))
    if data.startswith(b"\xfd7zXZ\0"):
        return lzma.LZMAFile(io.BytesIO(data))
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _only_file(zipfile.ZipFile(io.BytesIO(data)))
    return None


def _only_file(archive: zipfile.ZipFile) -> io.BufferedIOBase | None:
    # macOS adds hidden files to each archive that it makes.
    names = [
        part.filename
        for part in archive.infolist()
        if not (part.is_dir() or PurePosixPath(part.filename).name.startswith("."))
    ]
    if any(map(_WORKBOOK_PART.fullmatch, names)):
        return None
    refuse_other_zipped(names)
    if not names:
        raise InputError("The file is a zip archive with nothing in it. Choose another file.")
    names = [name for name in names if not _NO_TABLE.fullmatch(PurePosixPath(name).name)] or names
    if len(names) > 1:
        raise InputError(
            "The file is a zip archive of several files: {files}. Unpack it, and open the "
            "table that you want.",
            files=listed(names),
        )
    return archive.open(names[0])  # type: ignore[return-value]
