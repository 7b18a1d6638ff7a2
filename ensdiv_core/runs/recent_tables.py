"""The tables that someone last worked on, each with the choices about it.

A visitor's list is hidden in their workspace. The owner's is in a workspace with an empty token,
which no link opens, so that all of the owner's browsers share it.
"""

import json
import sqlite3
import time
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ensdiv_core.runs.store import Store

KEY = "recent-tables"
_MAX_TABLES = 5


class RecentTable(NamedTuple):
    choices: dict[str, Any]
    used: float

    @property
    def file(self) -> str:
        return self.choices["table-file"]


def of(store: Store, owner: str) -> list[RecentTable]:
    """Give the tables, the latest first."""
    with store.db.reading() as db:
        return [RecentTable(*table) for table in _workspace(db, owner).get(KEY, [])]


def note(db: sqlite3.Connection, owner: str, choices: Mapping[str, Any]) -> None:
    """Put the table that these choices have open at the top of the list."""
    about = {name: value for name, value in choices.items() if name.startswith("table-")}
    latest = RecentTable(about, time.time())
    _change(db, owner, lambda tables: [latest, *(t for t in tables if t.file != latest.file)])


def forget(store: Store, owner: str, file: str) -> None:
    """Take a table off the list. Its file goes with the next sweep, unless it is still in use."""
    store.db.change_even_if_full(
        lambda db: _change(db, owner, lambda tables: [t for t in tables if t.file != file])
    )


def _workspace(db: sqlite3.Connection, owner: str) -> dict[str, Any]:
    row = db.execute("SELECT choices FROM workspaces WHERE id = ?", [owner]).fetchone()
    return json.loads(row["choices"]) if row else {}


def _change(
    db: sqlite3.Connection, owner: str, change: Callable[[list[RecentTable]], list[RecentTable]]
) -> None:
    workspace = _workspace(db, owner)
    workspace[KEY] = change([RecentTable(*table) for table in workspace.get(KEY, [])])[:_MAX_TABLES]
    values = (owner, json.dumps(workspace), time.time())
    db.execute("INSERT OR REPLACE INTO workspaces VALUES (?, ?, ?)", values)
