"""Deleting, and what a shared server lets each visitor store."""

import json
import sqlite3
import time
from collections import Counter
from collections.abc import Sequence

from ensdiv_core.errors import InputError
from ensdiv_core.runs import recent_tables, workspaces
from ensdiv_core.runs.files import digest_of
from ensdiv_core.runs.hosting import Limits
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.runs.usage import digests_in, files_in_use, uses_by_token

# A file this new may be about to be named by a run or a visitor.
_GRACE_SECONDS = 60
_SECONDS_A_DAY = 86_400


def delete(store: Store, run: Run) -> None:
    """Delete a run, stop its worker, and free the files that nothing else uses.

    This works on a full disk too.
    """

    def remove(db: sqlite3.Connection) -> None:
        used_before = files_in_use(db)
        db.execute("DELETE FROM runs WHERE id = ?", [run.id])
        store.remove_unused(db, used_before | store.files.older_than(_GRACE_SECONDS))

    store.db.change_even_if_full(remove)


def sweep(store: Store, limits: Limits | None) -> None:
    """Remove files that nothing names and, on a shared server, visitors who have not come back.

    The work of the store's owner never expires. A full disk is no bar.
    """

    def remove(db: sqlite3.Connection) -> None:
        if limits:
            since = time.time() - limits.keep_days * _SECONDS_A_DAY
            idle = db.execute("SELECT id FROM workspaces WHERE used < ?", [since]).fetchall()
            for token in workspaces.visitors(db).intersection(row["id"] for row in idle):
                db.execute("DELETE FROM runs WHERE owner = ?", [token])
                db.execute("DELETE FROM workspaces WHERE id = ?", [token])
        store.remove_unused(db, store.files.older_than(_GRACE_SECONDS))

    store.db.change_even_if_full(remove)


def check_room(
    store: Store,
    limits: Limits | None,
    visitor: str,
    files: Sequence[bytes] = (),
    replaced: str | None = None,
) -> None:
    """Refuse `files` if this visitor, or all visitors together, would then store too much.

    `replaced` is the digest of a file that the visitor gives up for them. A file counts once,
    however often it is used. The work of the store's owner does not count. The visitor's recent
    tables make room, the oldest first, but only if that lets the files in.
    """
    if limits is None:
        return
    with store.db.reading() as db:
        uses, visitors = uses_by_token(db), workspaces.visitors(db)
        query = "SELECT owner, TOTAL(LENGTH(data)) FROM steps JOIN runs ON run = id GROUP BY owner"
        step_bytes = dict(db.execute(query).fetchall())
    given_up = {replaced} if replaced else set()
    uses[visitor] -= Counter(given_up)
    new_sizes = {digest_of(data): len(data) for data in files}

    def megabytes(tokens: set[str], other_files: set[str]) -> float:
        stored = other_files.union(*(uses[token] for token in tokens)) - set(new_sizes)
        steps = sum(step_bytes.get(token, 0) for token in tokens)
        return (steps + store.files.size(stored) + sum(new_sizes.values())) / 2**20

    # Uploads that were refused or replaced take up room until the next sweep.
    unused = store.files.names().difference(given_up, *uses.values())

    def fits_own_limit() -> bool:
        return megabytes({visitor}, set()) <= limits.visitor_mb

    def fits() -> bool:
        return fits_own_limit() and megabytes(visitors | {visitor}, unused) <= limits.total_mb

    if fits():
        return
    is_over_own, given_way = not fits_own_limit(), list[str]()
    for table in reversed(recent_tables.of(store, visitor)):
        given_way.append(table.file)
        uses[visitor] -= digests_in(json.dumps(table.choices))
        if fits():
            for file in given_way:
                recent_tables.forget(store, visitor, file)
            return
    if is_over_own:
        raise InputError(
            "That would exceed the {megabytes:g} MB that you can store here. Use a smaller "
            "table, or delete a run on the Runs page. Trainings and models count too.",
            megabytes=limits.visitor_mb,
        )
    raise InputError("This server's store is full. Delete a run, or ask whoever runs the server.")
