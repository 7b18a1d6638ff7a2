"""Replace a file whole, or not at all."""

import os
import secrets
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_BLOCK_BYTES = 2**20
_RENAME_PAUSES = (0.05, 0.2, 0.5, 1.0)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write beside `path`, and rename at the end. Until then the old file is untouched.

    A symbolic link stays a link, and an existing file keeps its permissions.
    """
    target = path.resolve()
    partial = _partial_beside(target)
    try:
        with partial.open("xb") as file:
            _copy_permissions(target, partial)
            yield file
            file.flush()
            # Some disks report only now that they are full.
            os.fsync(file.fileno())
        _rename(partial, target)
    finally:
        with suppress(OSError):
            partial.unlink()


def try_writing_beside(path: Path, size: int = 1) -> None:
    """Raise the OSError that `replacing` would meet with `size` bytes, and leave no file."""
    partial = _partial_beside(path.resolve())
    try:
        with partial.open("xb") as file:
            for start in range(0, size, _BLOCK_BYTES):
                file.write(bytes(min(_BLOCK_BYTES, size - start)))
    finally:
        with suppress(OSError):
            partial.unlink()


def _partial_beside(target: Path) -> Path:
    """Give a free name in the same folder. It is short, since the target's may be at the limit."""
    return target.with_name(f".ensdiv-{secrets.token_hex(4)}.partial")


def _copy_permissions(source: Path, partial: Path) -> None:
    """Copy the owner and the mode, as far as the user and the file system allow."""
    try:
        old = source.stat()
    except FileNotFoundError:
        return
    if sys.platform != "win32":
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):
                os.chown(partial, owner, group)
    with suppress(OSError):
        partial.chmod(stat.S_IMODE(old.st_mode))


def _rename(partial: Path, target: Path) -> None:
    """Rename the file, and try again if that is refused.

    Windows refuses while either file is open, and a virus scanner opens each new one.
    """
    for pause in _RENAME_PAUSES if sys.platform == "win32" else ():
        with suppress(PermissionError):
            partial.replace(target)
            return
        time.sleep(pause)
    partial.replace(target)
