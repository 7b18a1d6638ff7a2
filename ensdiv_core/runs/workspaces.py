"""Choices, kept under a token. A workspace is the store's owner's, or a visitor's."""

import json
import sqlite3
import time
from collections.abc import Collection, Mapping
from typing import Any

from ensdiv_core.runs import hosting, recent_tables
from ensdiv_core.runs.store import Store

# A shared server stores this beside the choices of each visitor.
_VISITOR_MARK = "is-visitor"
_NO_CHOICES = (_VISITOR_MARK, recent_tables.KEY)
# For the choice that names a file, how the names of all choices about that file start.
_ABOUT_A_FILE = {
    "table-file": ("table-",),
    "match-files": ("match-files", "match-input-id", "match-input-fields"),
}


def update(
    store: Store,
    token: str,
    changes: Mapping[str, Any],
    forget: Collection[str] = (),
    in_tab: Mapping[str, Any] | None = None,
) -> None:
    """Change some choices and keep the others, which another tab may have made.

    Those named in `forget` are dropped first. `in_tab` is all that the changing tab holds after
    the change. It counts as a visit.
    """
    with store.db.writing() as db:
        row = db.execute("SELECT choices FROM workspaces WHERE id = ?", [token]).fetchone()
        stored = json.loads(row["choices"]) if row else {}
        choices = {name: value for name, value in stored.items() if name not in forget}
        choices.update(changes)
        for file, prefixes in _ABOUT_A_FILE.items():
            is_touched = any(name.startswith(prefixes) for name in [*changes, *forget])
            if in_tab is not None and is_touched and stored.get(file) != in_tab.get(file):
                # Another tab has opened another file, and the choices about the two must not mix.
                choices = {name: v for name, v in choices.items() if not name.startswith(prefixes)}
                choices |= {name: v for name, v in in_tab.items() if name.startswith(prefixes)}
        if hosting.limits():
            choices[_VISITOR_MARK] = True
        values = (token, json.dumps(choices), time.time())
        db.execute("INSERT OR REPLACE INTO workspaces VALUES (?, ?, ?)", values)
        if "table-file" in choices and any(
            name.startswith("table-") for name in [*changes, *forget]
        ):
            recent_tables.note(db, token if hosting.limits() else "", choices)


def load(store: Store, token: str) -> dict[str, Any] | None:
    with store.db.reading() as db:
        row = db.execute("SELECT choices FROM workspaces WHERE id = ?", [token]).fetchone()
        if row is None or not token:
            return None
        choices = json.loads(row["choices"])
    return {name: value for name, value in choices.items() if name not in _NO_CHOICES}


def visitors(db: sqlite3.Connection) -> set[str]:
    """Give the tokens that a shared server has marked, or under which it has started a run.

    Every other workspace counts as the owner's, since that never shows or deletes their work.
    """
    with_runs = {owner for (owner,) in db.execute("SELECT DISTINCT owner FROM runs") if owner}
    rows = db.execute("SELECT id, choices FROM workspaces")
    return with_runs | {token for token, choices in rows if _VISITOR_MARK in json.loads(choices)}


def is_visitor(store: Store, token: str) -> bool:
    with store.db.reading() as db:
        return token in visitors(db)
