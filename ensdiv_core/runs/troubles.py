"""What can be wrong with a store, each with its true cause and the way on."""

import errno
import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto
from pathlib import Path

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message
from ensdiv_core.runs.disk import try_writing_beside

_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_LARGEST_CHANGE_BYTES = 2**21
_FORBIDDEN = (errno.EACCES, errno.EPERM, errno.EROFS)


class Trouble(Enum):
    FULL = auto()
    READ_ONLY = auto()
    UNREADABLE = auto()
    LOCKED = auto()
    DAMAGED = auto()
    DELETED = auto()
    OTHER = auto()


def _message(trouble: Trouble, folder: Path, detail: str) -> Message:
    return {
        Trouble.FULL: Message(
            "There is no room for the store in {folder}: the disk is full, or your share of it. "
            "What is stored is kept. Delete a run, free some space, or set ENSDIV_HOME to another "
            "folder.",
            folder=folder,
        ),
        Trouble.READ_ONLY: Message(
            "The store in {folder} is read-only. Get permission to write to that folder and its "
            "files, or set ENSDIV_HOME to another folder.",
            folder=folder,
        ),
        Trouble.UNREADABLE: Message(
            "You have no permission to read the store in {folder}. Get it, or set ENSDIV_HOME to "
            "another folder.",
            folder=folder,
        ),
        Trouble.LOCKED: Message(
            "The store in {folder} is locked by another program, such as a backup, a database "
            "viewer or a suspended ensdiv. Close that program or let it finish, and try again.",
            folder=folder,
        ),
        Trouble.DAMAGED: Message(
            "The store in {folder} is damaged: store.sqlite is cut short or overwritten. Restore "
            "it from a backup, or move the folder away to start with an empty store.",
            folder=folder,
        ),
        Trouble.DELETED: Message(
            "The store in {folder} was deleted or moved while ensdiv was running. Put it back, or "
            "reload the page or give the command again to start with an empty store.",
            folder=folder,
        ),
        Trouble.OTHER: Message(
            "The store in {folder} cannot be used: {detail}. Check that folder and its disk, or "
            "set ENSDIV_HOME to another folder.",
            folder=folder,
            detail=detail,
        ),
    }[trouble]


class StoreError(InputError):
    def __init__(self, trouble: Trouble, folder: Path, detail: str = "") -> None:
        super().__init__(_message(trouble, folder, detail))
        self.trouble = trouble


@contextmanager
def diagnosed(folder: Path) -> Iterator[None]:
    """Turn an error of SQLite or of the file system into the trouble of the store in `folder`."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise StoreError(_of_database(error, folder), folder, str(error)) from error
    except json.JSONDecodeError as error:
        raise StoreError(Trouble.DAMAGED, folder) from error
    except OSError as error:
        raise StoreError(_of_files(error, folder), folder, str(error)) from error


def _of_files(error: OSError, folder: Path) -> Trouble:
    if error.errno in _FULL:
        return Trouble.FULL
    if error.errno in _FORBIDDEN:
        return _lack_of_permission(Path(error.filename or folder))
    return Trouble.DELETED if isinstance(error, FileNotFoundError) else Trouble.OTHER


def _of_database(error: sqlite3.DatabaseError, folder: Path) -> Trouble:
    # Only text that cannot be decoded gives an error with no code.
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT)
    if code == sqlite3.SQLITE_READONLY_DBMOVED:
        return Trouble.DELETED
    match code & 0xFF:  # The higher bits tell one case of a kind from another.
        case sqlite3.SQLITE_FULL:
            return Trouble.FULL
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return Trouble.LOCKED
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return Trouble.DAMAGED
        case sqlite3.SQLITE_READONLY:
            return Trouble.READ_ONLY
        case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_IOERR:
            return _of_folder(folder)
    return Trouble.OTHER


def _of_folder(folder: Path) -> Trouble:
    """Find the trouble by a trial write.

    SQLite does not pass on the system's reason, such as a quota.
    """
    database = folder / "store.sqlite"
    if os.access(database, os.F_OK) and not os.access(database, os.R_OK):
        return Trouble.UNREADABLE
    try:
        try_writing_beside(database, database.stat().st_size + _LARGEST_CHANGE_BYTES)
    except OSError as error:
        return _of_files(error, folder)
    return Trouble.OTHER


def _lack_of_permission(path: Path) -> Trouble:
    is_unreadable = os.access(path, os.F_OK) and not os.access(path, os.R_OK)
    is_hidden = os.access(path.parent, os.F_OK) and not os.access(path.parent, os.X_OK)
    return Trouble.UNREADABLE if is_unreadable or is_hidden else Trouble.READ_ONLY
