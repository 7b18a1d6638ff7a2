"""Version 7 stores answers on pairs of records, and a matching names its model and its method."""

import json
import sqlite3

from ensdiv_core.runs.files import Files


def to_version_7(db: sqlite3.Connection, files: Files) -> None:
    db.execute(
        """CREATE TABLE answers (
            id INTEGER PRIMARY KEY,
            owner TEXT NOT NULL,
            tables TEXT NOT NULL,
            left_record INTEGER NOT NULL,
            right_record INTEGER NOT NULL,
            is_match INTEGER,
            purpose TEXT NOT NULL,
            UNIQUE (owner, tables, left_record, right_record, purpose)
        )"""
    )
    db.execute(
        """CREATE TRIGGER answers_go_with_their_last_matching
        AFTER DELETE ON runs WHEN OLD.kind = 'matching' BEGIN
            DELETE FROM answers WHERE owner = OLD.owner AND tables NOT IN (
                SELECT json_extract(request, '$.tables') FROM runs
                WHERE kind = 'matching' AND owner = OLD.owner
            );
        END"""
    )
    query = "SELECT id, subject, request FROM runs WHERE kind = 'matching'"
    for run_id, subject, text in db.execute(query).fetchall():
        added = {"model": "mcsbfs", "method_version": 1, "tables": subject[:32], "answers": []}
        request = json.loads(text) | added
        request["linkage"]["second_names"] = {}
        text = json.dumps(request, sort_keys=True)
        db.execute("UPDATE runs SET request = ? WHERE id = ?", [text, run_id])
    # The sample had a complete list, and defaults of its own.
    of_the_sample = {"match-input-complete": "all", "match-input-members": 5}
    for token, text in db.execute("SELECT id, choices FROM workspaces").fetchall():
        choices = json.loads(text)
        if choices.pop("match-input-is-sample", False):
            text = json.dumps(of_the_sample | choices)
            db.execute("UPDATE workspaces SET choices = ? WHERE id = ?", [text, token])
