"""The file inside a compressed file: gzip, bzip2, xz, or a zip archive that holds one file."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from pathlib import PurePosixPath

from ensdiv_core.errors import InputError
from ensdiv_core.messages import listed
from ensdiv_core.tables.limits import MAX_BYTES, check_bytes
from ensdiv_core.tables.other_formats import refuse_other_zipped

_WORKBOOK_PART = re.compile(r"(?i)xl[/\\]workbook\.(xml|bin)|content\.xml")
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, UnicodeError)


def expanded(data: bytes) -> bytes:
    """Give the file inside. A workbook, or a file that is not compressed, comes back as it is."""
    try:
        if (file := _opened(data)) is None:
            return data
        inner = file.read(MAX_BYTES + 1)
    except (*_DAMAGE, RuntimeError) as error:  # The last is for a password or an unknown method.
        raise InputError(
            "The file is compressed, and is damaged or locked. Save the table again, without "
            "a password."
        ) from error
    check_bytes(len(inner), "expanded_file")
    return inner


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
    if len(names) > 1:
        raise InputError(
            "The file is a zip archive of several files: {files}. Unpack it, and open the "
            "table that you want.",
            files=listed(names),
        )
    return archive.open(names[0])  # type: ignore[return-value]
