"""Each visitor's choices, kept under a token."""

import json
import time
from collections.abc import Collection, Mapping
from typing import Any

from ensdiv_core.runs.store import Store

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
        values = (token, json.dumps(choices), time.time())
        db.execute("INSERT OR REPLACE INTO workspaces VALUES (?, ?, ?)", values)


def load(store: Store, token: str) -> dict[str, Any] | None:
    with store.db.reading() as db:
        row = db.execute("SELECT choices FROM workspaces WHERE id = ?", [token]).fetchone()
        return json.loads(row["choices"]) if row else None
