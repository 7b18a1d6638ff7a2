"""The store's SQLite database, and its schema version."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ensdiv_core.errors import InputError
from ensdiv_core.runs.files import Files
from ensdiv_core.runs.migrations import MIGRATIONS, NEED_NO_ROOM
from ensdiv_core.runs.troubles import StoreError, Trouble, diagnosed

LOCK_SECONDS = 30.0


class Database:
    """Each use has a connection of its own, so that any thread may call."""

    def __init__(self, path: Path, files: Files) -> None:
        self._path, self._folder, self._files = path, path.parent, files
        self._migrated_copies: dict[tuple[int, int], bytes] = {}
        """If it cannot be migrated itself: a copy that is, by the file's time and size."""

    def open(self) -> None:
        """Create or migrate it. An older one that cannot be written to can still be read."""
        with diagnosed(self._folder):
            # It holds users' tables, so other accounts on this machine may not read a new one.
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            with closing(_connect(self._path)) as db:
                version = self._version(db)
                if version == 0:
                    self._create(db)
        if 0 < version < len(MIGRATIONS):
            try:
                with self.writing():
                    pass
            except StoreError as error:
                if error.trouble not in (Trouble.READ_ONLY, Trouble.FULL):
                    raise

    def is_blank(self) -> bool:
        """Say whether the file is there, but holds no schema."""
        with diagnosed(self._folder):
            if not self._path.is_file():
                return False
            with closing(_connect(self._path)) as db:
                return self._version(db) == 0

    def size(self) -> int:
        with diagnosed(self._folder):
            return self._path.stat().st_size

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._connected() as db:
            if self._version(db) == len(MIGRATIONS):
                yield db
                return
            with closing(_connect(":memory:")) as copy:
                copy.deserialize(self._migrated_copy(db))
                yield copy

    def _migrated_copy(self, db: sqlite3.Connection) -> bytes:
        stamp = self._path.stat().st_mtime_ns, self.size()
        if (known := self._migrated_copies.get(stamp)) is None:
            with closing(_connect(":memory:")) as copy:
                db.backup(copy)
                self._migrate(copy, self._files.with_writes_in_memory())
                known = copy.serialize()
            self._migrated_copies = {stamp: known}
        return known

    @contextmanager
    def writing(self, has_room: bool = True) -> Iterator[sqlite3.Connection]:
        """Open one transaction, with other writers locked out from its start."""
        with self._connected() as db, db:
            if not has_room:
                db.executescript("PRAGMA journal_mode = MEMORY; PRAGMA cache_spill = OFF")
            db.execute("BEGIN IMMEDIATE")
            self._migrate(db, self._files, None if has_room else NEED_NO_ROOM)
            yield db

    def change_even_if_full(self, change: Callable[[sqlite3.Connection], object]) -> None:
        """Make a change that needs no new room, such as a deletion. It may be called twice.

        SQLite's journal does need room, so on a full disk it is kept in memory. That is the last
        resort, since a power cut during such a commit could damage the database.
        """
        try:
            with self.writing() as db:
                change(db)
        except StoreError as error:
            if error.trouble is not Trouble.FULL:
                raise
            with self.writing(has_room=False) as db:
                change(db)

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        with diagnosed(self._folder):
            self._path.stat()  # SQLite would put an empty database in the place of a deleted one.
            with closing(_connect(self._path)) as db:
                if self._is_cut_short(db):
                    raise StoreError(Trouble.DAMAGED, self._folder)
                yield db

    def _is_cut_short(self, db: sqlite3.Connection) -> bool:
        """Say whether the file has lost its end.

        SQLite notices missing pages, but not an empty file or the missing end of a page.
        """
        with db:
            db.execute("BEGIN")  # No writer can change the size meanwhile.
            version, page_size = self._version(db), db.execute("PRAGMA page_size").fetchone()[0]
            return version == 0 or self.size() % page_size != 0

    def _create(self, db: sqlite3.Connection) -> None:
        # So that deleting a run shrinks the file. It takes effect only in an empty database.
        db.executescript("PRAGMA auto_vacuum = FULL")
        with db:
            db.execute("BEGIN IMMEDIATE")
            self._migrate(db, self._files)

    def _migrate(self, db: sqlite3.Connection, files: Files, up_to: int | None = None) -> None:
        first = self._version(db)
        for version, migration in enumerate(MIGRATIONS[first:up_to], start=first + 1):
            migration(db, files)
            db.execute(f"PRAGMA user_version = {version}")

    def _version(self, db: sqlite3.Connection) -> int:
        version = db.execute("PRAGMA user_version").fetchone()[0]
        if version > len(MIGRATIONS):
            raise InputError(
                "The store in {folder} was written by a newer ensdiv, and is left untouched. "
                "Upgrade ensdiv, or set ENSDIV_HOME to another folder.",
                folder=self._folder,
            )
        return version


def _connect(path: Path | str) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=LOCK_SECONDS, isolation_level=None)
    db.row_factory = sqlite3.Row
    db.execute("PRAGMA foreign_keys = ON")
    return db
