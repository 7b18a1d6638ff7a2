"""The steps up to version 5, which change tables and choices, but no run's data."""

import json
import sqlite3
from typing import Any

from ensdiv_core.runs.files import Files


def create(db: sqlite3.Connection, files: Files) -> None:
    for statement in (
        """CREATE TABLE runs (
            id TEXT PRIMARY KEY,
            kind TEXT NOT NULL,
            name TEXT NOT NULL,
            owner TEXT NOT NULL,
            subject TEXT NOT NULL,
            request TEXT NOT NULL,
            state TEXT NOT NULL DEFAULT 'queued',
            reason TEXT NOT NULL DEFAULT '',
            created REAL NOT NULL,
            queued REAL NOT NULL,
            started REAL NOT NULL DEFAULT 0,
            worker TEXT NOT NULL,
            heartbeat REAL NOT NULL DEFAULT 0,
            share REAL NOT NULL DEFAULT 0,
            status TEXT NOT NULL DEFAULT '',
            headline TEXT NOT NULL DEFAULT '',
            live BLOB
        )""",
        """CREATE TABLE steps (
            run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
            position INTEGER NOT NULL,
            data BLOB NOT NULL,
            PRIMARY KEY (run, position)
        )""",
        "CREATE TABLE workspaces (id TEXT PRIMARY KEY, choices TEXT NOT NULL, used REAL NOT NULL)",
    ):
        db.execute(statement)


def to_version_2(db: sqlite3.Connection, files: Files) -> None:
    """Searches record their method's version, and choices record which rows were seen."""
    for run_id, request, headline in db.execute(
        "SELECT id, request, headline FROM runs"
    ).fetchall():
        # The list of runs no longer repeats a lead or a precision that version 1 got wrong.
        kept = headline.partition(" It is clearly ahead of ")[0]  # untranslated
        if json.loads(request).get("linkage", {}).get("is_complete") is False:
            kept = headline.partition(" Held out, ")[0]  # untranslated
        db.execute("UPDATE runs SET headline = ? WHERE id = ?", [kept, run_id])
    for token, text in db.execute("SELECT id, choices FROM workspaces").fetchall():
        choices = _with_seen_rows(_with_tutorial_apart(json.loads(text)))
        db.execute("UPDATE workspaces SET choices = ? WHERE id = ?", [json.dumps(choices), token])


def _with_tutorial_apart(choices: dict[str, Any]) -> dict[str, Any]:
    """While the tutorial's recipe was on, its classifiers stood in the place of the user's own."""
    if not choices.get("tutorial"):
        return choices
    return {
        f"tutorial-{name}" if name.startswith("classifiers") else name: value
        for name, value in choices.items()
    }


def _with_seen_rows(choices: dict[str, Any]) -> dict[str, Any]:
    """Version 1 did not record which rows were in view, so every earlier pick counts as seen."""
    checked = [name for name in choices if name.startswith("table-checked-")]
    checks = [repr(check) for name in checked for check in choices[name]]
    teams = choices.get("table-teams-tried", [])
    kept = {name: value for name, value in choices.items() if name not in checked}
    if not (checks or teams):
        return kept
    return kept | {
        f"seen-{choices.get('table-file', '')[:16]}": {"checks": checks, "in_view": bool(teams)}
    }


def to_version_3(db: sqlite3.Connection, files: Files) -> None:
    """A step has a digest, and a large one is a file. A run counts the seconds that it worked."""
    db.execute("ALTER TABLE steps ADD COLUMN digest TEXT")
    db.execute("ALTER TABLE steps ADD COLUMN is_file INTEGER NOT NULL DEFAULT 0")
    db.execute("ALTER TABLE runs ADD COLUMN worked REAL NOT NULL DEFAULT 0")


def to_version_4(db: sqlite3.Connection, files: Files) -> None:
    """A comparison may hold a sweep, several seeds and versions."""


def to_version_5(db: sqlite3.Connection, files: Files) -> None:
    """Visitors' workspaces are marked, and layouts and outcomes hold more.

    The search's method became version 4, so every matching until then used 3 at the latest.
    """
    db.execute(
        "UPDATE runs SET request = json_set(request, '$.version', 3) WHERE kind = 'matching'"
    )
