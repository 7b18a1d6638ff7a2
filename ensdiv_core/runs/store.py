"""Runs and their finished steps. The store holds data, never pickles."""

import json
import secrets
import sqlite3
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from ensdiv_core.errors import InputError
from ensdiv_core.locations import data_folder
from ensdiv_core.runs.database import Database
from ensdiv_core.runs.files import Files

State = Literal["queued", "running", "stopped", "interrupted", "failed", "done"]

# A worker that is silent for this many seconds is taken for dead. It has longer to start up.
PATIENCE, START_UP = 10.0, 30.0
_OWNED = "id = ? AND worker = ? AND state IN ('queued', 'running')"


@dataclass(frozen=True)
class Run:
    id: str
    kind: str
    """search, comparison or matching."""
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
    def ending(self) -> str:
        """What became of a run that did not reach its end."""
        happened = "failed" if self.state == "failed" else f"was {self.state}"
        kept = "What it finished is kept." if self.n_steps else ""
        reason = self.reason and f"{self.reason.rstrip('.')}."
        return " ".join(filter(None, [f"The {self.kind} {happened}.", reason, kept]))


class Store:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or data_folder()
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self.db = Database(self.folder / "store.sqlite")
            self.files = Files(self.folder / "files")
        except OSError as error:
            raise InputError(
                f"Cannot open the store in {self.folder}: {error}. "
                "Set ENSDIV_HOME to a folder that you can write to."
            ) from error

    def create(
        self, kind: str, name: str, owner: str, subject: str, request: dict[str, Any]
    ) -> Run:
        """Queue a run. If the same one is under way, that is returned instead."""
        text, run_id, now = json.dumps(request, sort_keys=True), secrets.token_hex(6), time.time()
        with self.db.writing() as db:
            for twin in _select(db, "owner = ? AND request = ?", owner, text):
                if twin.is_active:
                    return twin
            db.execute(
                "INSERT INTO runs (id, kind, name, owner, subject, request, created, "
                "queued, worker) "
                "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (run_id, kind, name, owner, subject, text, now, now, secrets.token_hex(8)),
            )
        return self.run(run_id)

    def requeue(self, run_id: str, request: dict[str, Any]) -> Run:
        """Queue an ended run again, with its steps kept."""
        with self.db.writing() as db:
            if not any(run.is_active for run in _select(db, "id = ?", run_id)):
                db.execute(
                    "UPDATE runs SET request = ?, state = 'queued', reason = '', status = '', "
                    "worker = ?, queued = ?, live = NULL WHERE id = ?",
                    (
                        json.dumps(request, sort_keys=True),
                        secrets.token_hex(8),
                        time.time(),
                        run_id,
                    ),
                )
        return self.run(run_id)

    def claim(self, run: Run) -> bool:
        """Take a run from the queue. Of several who try, one succeeds."""
        with self.db.writing() as db:
            return (
                db.execute(
                    f"UPDATE runs SET state = 'running', started = ?, heartbeat = ? WHERE {_OWNED} "
                    "AND state = 'queued'",
                    (time.time(), time.time() + START_UP, run.id, run.worker),
                ).rowcount
                > 0
            )

    def run(self, run_id: str) -> Run:
        with self.db.reading() as db:
            found = _select(db, "id = ?", run_id)
        if not found:
            raise InputError(f"There is no run “{run_id}”. It may have been deleted.")
        return found[0]

    def runs(self, **equal: str | None) -> list[Run]:
        """The runs with these values of owner, kind, subject or state, newest first."""
        wanted = {column: value for column, value in equal.items() if value is not None}
        condition = " AND ".join(["TRUE", *(f"{column} = ?" for column in wanted)])
        with self.db.reading() as db:
            return _select(db, condition, *wanted.values())

    def steps(self, run_id: str, first: int = 0) -> dict[int, bytes]:
        query = "SELECT position, data FROM steps WHERE run = ? AND position >= ? ORDER BY position"
        with self.db.reading() as db:
            return {row["position"]: row["data"] for row in db.execute(query, [run_id, first])}

    def live(self, run_id: str) -> bytes | None:
        with self.db.reading() as db:
            row = db.execute("SELECT live FROM runs WHERE id = ?", [run_id]).fetchone()
        return row and row["live"]

    def beat(self, run: Run) -> bool:
        """Say that the run's worker is alive. False if it should give up."""
        return self._update(run, heartbeat=time.time())

    def show(self, run: Run, share: float, status: str, live: bytes | None = None) -> None:
        self._update(run, share=share, status=status, live=live)

    def add_step(self, run: Run, position: int, data: bytes, headline: str = "") -> None:
        with self.db.writing() as db:
            mine = run.id, run.worker
            db.execute(
                f"INSERT INTO steps SELECT id, ?, ? FROM runs WHERE {_OWNED}",
                (position, data, *mine),
            )
            db.execute(f"UPDATE runs SET headline = ? WHERE {_OWNED}", (headline, *mine))

    def end(self, run: Run, state: State, reason: str = "") -> None:
        """End a run that is under way. Its worker can write nothing more, and soon exits."""
        self._update(run, state=state, reason=reason, live=None, status="")

    def rename(self, run: Run, name: str) -> None:
        with self.db.writing() as db:
            db.execute("UPDATE runs SET name = ? WHERE id = ?", (name.strip() or run.name, run.id))

    def _update(self, run: Run, **values: object) -> bool:
        columns = ", ".join(f"{column} = ?" for column in values)
        with self.db.writing() as db:
            arguments = (*values.values(), run.id, run.worker)
            return db.execute(f"UPDATE runs SET {columns} WHERE {_OWNED}", arguments).rowcount > 0


def _select(db: sqlite3.Connection, condition: str, *arguments: str) -> list[Run]:
    rows = db.execute(
        "SELECT id, kind, name, owner, subject, request, state, reason, created, queued, started, "
        "worker, heartbeat, share, status, headline, "
        "(SELECT COUNT(*) FROM steps WHERE run = id) AS n_steps "
        f"FROM runs WHERE {condition} ORDER BY created DESC",
        arguments,
    )
    return [_as_run(dict(row)) for row in rows]


def _as_run(row: dict[str, Any]) -> Run:
    if time.time() - row.pop("heartbeat") > PATIENCE and row["state"] == "running":
        row |= {"state": "interrupted", "reason": "Its worker process stopped answering."}
    return Run(**row | {"request": json.loads(row["request"])})
