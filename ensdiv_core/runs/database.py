"""The store's SQLite database, and its schema version."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ensdiv_core.errors import InputError
from ensdiv_core.runs.migrations import MIGRATIONS


class Database:
    def __init__(self, path: Path) -> None:
        self._path = path
        with self.reading() as db:
            current = self._version(db) == len(MIGRATIONS)
        if not current:
            self._migrate()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """A connection of its own for each use, so that any thread may call."""
        try:
            with closing(sqlite3.connect(self._path, timeout=30, isolation_level=None)) as db:
                db.row_factory = sqlite3.Row
                db.execute("PRAGMA foreign_keys = ON")
                yield db
        except sqlite3.DatabaseError as error:
            raise InputError(
                f"The store cannot be used: {error}. What is in it is kept. Free some disk space, "
                "or set ENSDIV_HOME to another folder."
            ) from error

    def size(self) -> int:
        return self._path.stat().st_size

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, with other writers locked out from its start."""
        with self.reading() as db, db:
            db.execute("BEGIN IMMEDIATE")
            yield db

    def _migrate(self) -> None:
        with self.reading() as db:
            # So that deleting a run shrinks the file. It takes effect only in an empty database.
            db.executescript("PRAGMA auto_vacuum = FULL")
        with self.writing() as db:
            for migration in MIGRATIONS[self._version(db) :]:
                migration(db)
            db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _version(self, db: sqlite3.Connection) -> int:
        version = db.execute("PRAGMA user_version").fetchone()[0]
        if version > len(MIGRATIONS):
            raise InputError(
                f"The store in {self._path.parent} was written by a newer ensdiv, and is left "
                "untouched. Upgrade ensdiv, or set ENSDIV_HOME to another folder."
            )
        return version
