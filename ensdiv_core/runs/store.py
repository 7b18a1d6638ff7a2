"""Runs and their finished steps. The store holds data, never pickles."""

import json
import secrets
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from ensdiv_core import messages
from ensdiv_core.errors import InputError
from ensdiv_core.locations import data_folder
from ensdiv_core.messages import Message, paragraph
from ensdiv_core.runs import presence, steps
from ensdiv_core.runs.database import Database
from ensdiv_core.runs.files import Files, digest_of
from ensdiv_core.runs.troubles import StoreError, Trouble
from ensdiv_core.runs.usage import files_in_use
from ensdiv_core.time_limit import Deadline

State = Literal["queued", "running", "stopped", "interrupted", "failed", "done"]

# A worker that is gone, and silent for this many seconds, is dead. It has longer to start up.
PATIENCE, START_UP = 10.0, 30.0
STATES = {
    "queued": Message("queued"),
    "running": Message("running"),
    "stopped": Message("stopped"),
    "interrupted": Message("interrupted"),
    "failed": Message("failed"),
    "done": Message("done"),
}
KINDS = {
    "training": Message("training"),
    "timed_training": Message("training with a time limit"),
    "refit": Message("refit"),
    "upload": Message("uploaded model"),
    "importance": Message("importance"),
    "search": Message("search"),
    "comparison": Message("comparison"),
    "matching": Message("matching"),
}
_TEXTS = ("name", "reason", "status", "headline")
"""These columns hold messages, or what a user has typed, as JSON."""
_OWNED = "id = ? AND worker = ? AND state IN ('queued', 'running')"


@dataclass(frozen=True)
class Run:
    id: str
    kind: str
    """One of `KINDS`."""
    name: str
    owner: str
    """A visitor's token on a shared server, and otherwise empty."""
    subject: str
    """A digest of the data that it works on."""
    request: dict[str, Any]
    state: State
    reason: str
    created: float
    queued: float
    started: float
    worked: float
    """The seconds since it was last started, without those in which the machine slept."""
    worker: str
    """The token of the one worker that may write to it."""
    share: float
    status: str
    headline: str
    n_steps: int

    @property
    def is_active(self) -> bool:
        return self.state in ("queued", "running")

    @property
    def is_cut_short(self) -> bool:
        """Whether it has ended before its work was done."""
        return self.state in ("stopped", "interrupted", "failed")

    def deadline(self, time_limit: float | None) -> Deadline:
        """Count a time limit from the run's start.

        The wait for a worker's start counts, and the wait in a shared server's queue does not.
        """
        return Deadline.after(time_limit, spent=max(0, time.time() - self.started))

    @property
    def ending(self) -> str:
        """What became of a run that did not reach its end."""
        kind = KINDS[self.kind]
        happened = {
            "failed": Message("The {kind} failed.", kind=kind),
            "stopped": Message("The {kind} was stopped.", kind=kind),
            "interrupted": Message("The {kind} was interrupted.", kind=kind),
        }
        kept = Message("What it finished is kept.") if self.n_steps else ""
        return paragraph(happened.get(self.state), with_full_stop(self.reason), kept)


def with_full_stop(text: str) -> str:
    return text if not text or text.endswith(".") else Message("{text}.", text=text)


def _stored(text: str) -> str:
    return text and messages.to_json(text)


class Store:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or data_folder()
        self.files = Files(self.folder / "files")
        self.db = Database(self.folder / "store.sqlite", self.files)
        self.open()

    def open(self) -> None:
        """Create the store if there is none, and bring an older one up to date."""
        # SQLite would take a database that is cut down to nothing for a new one.
        if self.db.is_blank() and self.files.names():
            raise StoreError(Trouble.DAMAGED, self.folder)
        self.db.open()
        self.files.open()

    def check_writable(self) -> None:
        with self.db.writing() as db:
            version = db.execute("PRAGMA user_version").fetchone()[0]
            db.execute(f"PRAGMA user_version = {version}")

    @contextmanager
    def storing(self, files: Sequence[bytes]) -> Iterator[None]:
        """Store the files that the block is to name. If that fails, the new ones are removed."""
        new = set(map(digest_of, files)) - self.files.names() if files else set()
        try:
            for data in files:
                self.files.put(data)
            yield
        except BaseException:  # Ctrl-C must not leave them behind either.
            with suppress(StoreError):  # The first error is the one that says what is wrong.
                if written := new & self.files.names():
                    self.db.change_even_if_full(lambda db: self.remove_unused(db, written))
            raise
        for data in files:  # A run that was deleted meanwhile may have taken the same files along.
            self.files.put(data)

    def remove_unused(self, db: sqlite3.Connection, digests: set[str]) -> None:
        """Remove those of these files that nothing names, while `db` locks other writers out."""
        for digest in digests - files_in_use(db):
            self.files.remove(digest)

    def create(
        self, kind: str, name: str, owner: str, subject: str, request: dict[str, Any]
    ) -> Run:
        """Queue a run. If the same one is under way, that is returned instead."""
        text, run_id, now = json.dumps(request, sort_keys=True), secrets.token_hex(6), time.time()
        with self.db.writing() as db:
            for twin in self._select(db, "owner = ? AND request = ?", owner, text):
                if twin.is_active:
                    return twin
            db.execute(
                "INSERT INTO runs (id, kind, name, owner, subject, request, created, "
                "queued, worker) "
                "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (run_id, kind, _stored(name), owner, subject, text, now, now, secrets.token_hex(8)),
            )
        return self.run(run_id)

    def requeue(self, run_id: str, request: dict[str, Any]) -> Run:
        """Queue an ended run again, with its steps kept. One under way only gets the request."""
        with self.db.writing() as db:
            text = json.dumps(request, sort_keys=True)
            db.execute("UPDATE runs SET request = ? WHERE id = ?", (text, run_id))
            if not any(run.is_active for run in self._select(db, "id = ?", run_id)):
                db.execute(
                    "UPDATE runs SET state = 'queued', reason = '', status = '', worker = ?, "
                    "queued = ?, live = NULL WHERE id = ?",
                    (secrets.token_hex(8), time.time(), run_id),
                )
        return self.run(run_id)

    def claim(self, run: Run) -> bool:
        """Take a run from the queue. Of several who try, one succeeds."""
        with self.db.writing() as db:
            return (
                db.execute(
                    f"UPDATE runs SET state = 'running', started = ?, heartbeat = ?, worked = 0 "
                    f"WHERE {_OWNED} AND state = 'queued'",
                    (time.time(), time.time() + START_UP, run.id, run.worker),
                ).rowcount
                > 0
            )

    def run(self, run_id: str) -> Run:
        with self.db.reading() as db:
            runs = self._select(db, "id = ?", run_id)
        if not runs:
            raise InputError("There is no run “{run_id}”. It may have been deleted.", run_id=run_id)
        return runs[0]

    def runs(self, **equal: str | None) -> list[Run]:
        """Give the runs with these values of owner, kind, subject or state, newest first."""
        wanted = {column: value for column, value in equal.items() if value is not None}
        condition = " AND ".join(["TRUE", *(f"{column} = ?" for column in wanted)])
        with self.db.reading() as db:
            return self._select(db, condition, *wanted.values())

    def steps(self, run_id: str, first: int = 0) -> dict[int, bytes]:
        """Give the run's steps by position. One that is not as it was written is refused."""
        query = "SELECT * FROM steps WHERE run = ? AND position >= ? ORDER BY position"
        with self.db.reading() as db:
            rows = db.execute(query, [run_id, first]).fetchall()
        return {row["position"]: steps.read(self.files, row) for row in rows}

    def positions(self, run_id: str) -> set[int]:
        with self.db.reading() as db:
            return {
                at for (at,) in db.execute("SELECT position FROM steps WHERE run = ?", [run_id])
            }

    def steps_at(self, run_id: str, positions: Sequence[int]) -> dict[int, bytes]:
        query = "SELECT * FROM steps WHERE run = ? AND position IN (SELECT value FROM json_each(?))"
        with self.db.reading() as db:
            rows = db.execute(query, [run_id, json.dumps(positions)]).fetchall()
        return {row["position"]: steps.read(self.files, row) for row in rows}

    def drop_steps(self, run: Run, positions: Sequence[int]) -> None:
        if positions:
            with self.db.writing() as db:
                query = "DELETE FROM steps WHERE run = ? AND position = ?"
                db.executemany(query, [(run.id, position) for position in positions])

    def live(self, run_id: str) -> bytes | None:
        with self.db.reading() as db:
            row = db.execute("SELECT live FROM runs WHERE id = ?", [run_id]).fetchone()
        return row and row["live"]

    def beat(self, run: Run, worked: float = 0) -> bool:
        """Say that the run's worker is alive. False if it should give up."""
        return self._update(run, heartbeat=time.time(), worked=worked)

    def show(self, run: Run, share: float, status: str, live: bytes | None = None) -> None:
        self._update(run, share=share, status=_stored(status), live=live)

    def add_step(self, run: Run, position: int, data: bytes, headline: str = "") -> None:
        """Store a finished step, whose data may be of any size."""
        columns, mine = steps.columns_for(data), (run.id, run.worker)
        with self.storing([data] if columns.is_file else []), self.db.writing() as db:
            db.execute(
                "INSERT INTO steps (run, position, data, digest, is_file) "
                f"SELECT id, ?, ?, ?, ? FROM runs WHERE {_OWNED}",
                (position, *columns, *mine),
            )
            db.execute(f"UPDATE runs SET headline = ? WHERE {_OWNED}", (_stored(headline), *mine))

    def end(self, run: Run, state: State, reason: str = "") -> None:
        """End a run that is under way. Its worker can write nothing more, and soon exits."""
        query = f"UPDATE runs SET state = ?, reason = ?, live = NULL, status = '' WHERE {_OWNED}"
        self.db.change_even_if_full(
            lambda db: db.execute(query, (state, _stored(reason), run.id, run.worker))
        )

    def rename(self, run: Run, name: str) -> None:
        with self.db.writing() as db:
            new_name = _stored(name.strip() or run.name)
            db.execute("UPDATE runs SET name = ? WHERE id = ?", (new_name, run.id))

    def amend(self, run: Run, request: dict[str, Any]) -> None:
        """Change a request in a way that makes no difference to the run's work."""
        with self.db.writing() as db:
            text = json.dumps(request, sort_keys=True)
            db.execute("UPDATE runs SET request = ? WHERE id = ?", (text, run.id))

    def _update(self, run: Run, **values: object) -> bool:
        columns = ", ".join(f"{column} = ?" for column in values)
        with self.db.writing() as db:
            arguments = (*values.values(), run.id, run.worker)
            return db.execute(f"UPDATE runs SET {columns} WHERE {_OWNED}", arguments).rowcount > 0

    def _select(self, db: sqlite3.Connection, condition: str, *arguments: str) -> list[Run]:
        rows = db.execute(
            "SELECT id, kind, name, owner, subject, request, state, reason, created, queued, "
            "started, worked, worker, heartbeat, share, status, headline, "
            "(SELECT COUNT(*) FROM steps WHERE run = id) AS n_steps "
            f"FROM runs WHERE {condition} ORDER BY created DESC",
            arguments,
        )
        return [self._as_run(dict(row)) for row in rows]

    def _as_run(self, row: dict[str, Any]) -> Run:
        row |= {column: row[column] and messages.from_json(row[column]) for column in _TEXTS}
        silence = time.time() - row.pop("heartbeat")
        # After the machine has slept, or its clock was set, a living worker also seems silent.
        is_silent = row["state"] == "running" and not -START_UP <= silence <= PATIENCE
        if is_silent and not presence.is_shown(self.folder, row["worker"]):
            row |= {
                "state": "interrupted",
                "reason": Message("Its worker process stopped answering."),
            }
        return Run(**row | {"request": json.loads(row["request"])})
