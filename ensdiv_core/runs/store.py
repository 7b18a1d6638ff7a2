"""Runs, their finished steps, and users' choices. The store holds data, never pickles."""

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

# A worker that is silent for this many seconds is taken for dead. Starting up may take long.
PATIENCE = {"queued": 90.0, "running": 15.0}
_OWNED = "id = ? AND worker = ? AND state IN ('queued', 'running')"


@dataclass(frozen=True)
class Run:
    id: str
    name: str
    task: str
    """The digest of the task that it works on."""
    request: dict[str, Any]
    state: State
    reason: str
    created: float
    worker: str
    """The token of the one worker that may write to it."""
    seconds_left: float | None
    n_steps: int

    @property
    def is_active(self) -> bool:
        return self.state in PATIENCE


class Store:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or data_folder()
        try:
            self.files = Files(self.folder / "files")
            self._db = Database(self.folder / "store.sqlite")
        except (OSError, sqlite3.Error) as error:
            raise InputError(
                f"Cannot open the store in {self.folder}: {error}. "
                "Set ENSDIV_HOME to a folder that you can write to."
            ) from error

    def create(self, kind: str, name: str, task: str, request: dict[str, Any]) -> tuple[Run, bool]:
        """Queue a run, unless the same one is under way. Also says whether it is new."""
        text, run_id, now = json.dumps(request, sort_keys=True), secrets.token_hex(6), time.time()
        with self._db.writing() as db:
            for twin in _select(db, "task = ? AND request = ?", task, text):
                if twin.is_active:
                    return twin, False
            db.execute(
                "INSERT INTO runs (id, kind, name, task, request, state, created, worker, "
                "heartbeat) VALUES (?, ?, ?, ?, ?, 'queued', ?, ?, ?)",
                (run_id, kind, name, task, text, now, secrets.token_hex(8), now),
            )
        return self.run(run_id), True

    def requeue(self, run_id: str, request: dict[str, Any]) -> tuple[Run, bool]:
        """Queue an ended run again, with its steps kept. Also says whether it had ended."""
        with self._db.writing() as db:
            ended = not any(run.is_active for run in _select(db, "id = ?", run_id))
            if ended:
                db.execute(
                    "UPDATE runs SET request = ?, state = 'queued', reason = '', worker = ?, "
                    "heartbeat = ?, seconds_left = NULL, live = NULL WHERE id = ?",
                    (
                        json.dumps(request, sort_keys=True),
                        secrets.token_hex(8),
                        time.time(),
                        run_id,
                    ),
                )
        return self.run(run_id), ended

    def run(self, run_id: str) -> Run:
        with self._db.reading() as db:
            found = _select(db, "id = ?", run_id)
        if not found:
            raise InputError(f"There is no run “{run_id}” in {self.folder}.")
        return found[0]

    def runs(self, task: str | None = None) -> list[Run]:
        """All runs, or those of one task, newest first."""
        with self._db.reading() as db:
            return _select(db, "TRUE") if task is None else _select(db, "task = ?", task)

    def steps(self, run_id: str, first: int = 0) -> list[bytes]:
        query = "SELECT arrays FROM steps WHERE run = ? AND position >= ? ORDER BY position"
        with self._db.reading() as db:
            return [row["arrays"] for row in db.execute(query, [run_id, first])]

    def live(self, run_id: str) -> bytes | None:
        with self._db.reading() as db:
            return db.execute("SELECT live FROM runs WHERE id = ?", [run_id]).fetchone()["live"]

    def beat(self, run: Run) -> bool:
        """Say that the run's worker is alive. False if it should give up."""
        return self._update(run, state="running", heartbeat=time.time())

    def show(self, run: Run, live: bytes, seconds_left: float | None) -> None:
        self._update(run, live=live, seconds_left=seconds_left)

    def add_step(self, run: Run, position: int, arrays: bytes) -> None:
        with self._db.writing() as db:
            db.execute(
                f"INSERT INTO steps SELECT id, ?, ? FROM runs WHERE {_OWNED}",
                (position, arrays, run.id, run.worker),
            )

    def end(self, run: Run, state: State, reason: str = "") -> None:
        """End a run that is under way. Its worker can write nothing more, and soon exits."""
        self._update(run, state=state, reason=reason, live=None, seconds_left=None)

    def _update(self, run: Run, **values: object) -> bool:
        columns = ", ".join(f"{column} = ?" for column in values)
        with self._db.writing() as db:
            arguments = (*values.values(), run.id, run.worker)
            return db.execute(f"UPDATE runs SET {columns} WHERE {_OWNED}", arguments).rowcount > 0

    def save_choices(self, workspace: str, choices: dict[str, Any]) -> None:
        with self._db.writing() as db:
            row = (workspace, json.dumps(choices), time.time())
            db.execute("INSERT OR REPLACE INTO workspaces VALUES (?, ?, ?)", row)

    def choices(self, workspace: str) -> dict[str, Any] | None:
        with self._db.reading() as db:
            row = db.execute("SELECT choices FROM workspaces WHERE id = ?", [workspace]).fetchone()
        return json.loads(row["choices"]) if row else None


def _select(db: sqlite3.Connection, condition: str, *arguments: str) -> list[Run]:
    rows = db.execute(
        "SELECT id, name, task, request, state, reason, created, worker, heartbeat, seconds_left, "
        "(SELECT COUNT(*) FROM steps WHERE run = id) AS n_steps "
        f"FROM runs WHERE {condition} ORDER BY created DESC",
        arguments,
    )
    return [_as_run(dict(row)) for row in rows]


def _as_run(row: dict[str, Any]) -> Run:
    silence = time.time() - row.pop("heartbeat")
    if silence > PATIENCE.get(row["state"], float("inf")):
        row |= {"state": "interrupted", "reason": "Its worker process stopped answering."}
    return Run(**row | {"request": json.loads(row["request"])})
