"""Whether a worker still exists, whatever the clock says.

The worker holds a lock on an empty file, and so does the process that waits for it. The system
keeps a lock through any sleep, and drops it at any death. SQLite takes the locks, since it does so
alike on every system.
"""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from ensdiv_core.runs.troubles import diagnosed

# A file this new may be about to be locked.
_GRACE_SECONDS = 60


@contextmanager
def shown(store_folder: Path, token: str) -> Iterator[None]:
    """Vouch for the worker with this token. Another thread may end the block."""
    path = store_folder / "locks" / f"{token}.{os.getpid()}"
    with diagnosed(store_folder):
        path.parent.mkdir(exist_ok=True)
        _remove_abandoned(path.parent)
        lock = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    try:
        yield
    finally:
        lock.close()
        with suppress(OSError):
            path.unlink()


def is_shown(store_folder: Path, token: str) -> bool:
    return any(map(_is_locked, (store_folder / "locks").glob(f"{token}.*")))


def _is_locked(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path, timeout=0)) as db:
            db.execute("PRAGMA user_version")
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


def _remove_abandoned(folder: Path) -> None:
    for path in folder.iterdir():
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _GRACE_SECONDS and not _is_locked(path):
                path.unlink()
