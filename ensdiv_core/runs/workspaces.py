"""Each visitor's choices, kept under a token."""

import json
import time
from collections.abc import Collection
from typing import Any

from ensdiv_core.runs.store import Store


def update(store: Store, token: str, changes: dict[str, Any], forget: Collection[str] = ()) -> None:
    """Change some choices and keep the others, which another tab may have made.

    Those named in `forget` are dropped first. It counts as a visit.
    """
    with store.db.writing() as db:
        row = db.execute("SELECT choices FROM workspaces WHERE id = ?", [token]).fetchone()
        stored = json.loads(row["choices"]) if row else {}
        kept = {name: value for name, value in stored.items() if name not in forget}
        values = (token, json.dumps(kept | changes), time.time())
        db.execute("INSERT OR REPLACE INTO workspaces VALUES (?, ?, ?)", values)


def load(store: Store, token: str) -> dict[str, Any] | None:
    with store.db.reading() as db:
        row = db.execute("SELECT choices FROM workspaces WHERE id = ?", [token]).fetchone()
    return json.loads(row["choices"]) if row else None
