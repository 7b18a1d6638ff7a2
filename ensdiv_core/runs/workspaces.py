"""Each visitor's choices, kept under a token."""

import json
import time
from typing import Any

from ensdiv_core.runs.store import Store


def save(store: Store, token: str, choices: dict[str, Any]) -> None:
    with store.db.writing() as db:
        row = (token, json.dumps(choices), time.time())
        db.execute("INSERT OR REPLACE INTO workspaces VALUES (?, ?, ?)", row)


def load(store: Store, token: str) -> dict[str, Any] | None:
    with store.db.reading() as db:
        row = db.execute("SELECT choices FROM workspaces WHERE id = ?", [token]).fetchone()
    return json.loads(row["choices"]) if row else None
