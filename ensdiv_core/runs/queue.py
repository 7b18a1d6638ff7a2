"""From a request to a worker process. Runs wait their turn only on a shared server."""

import sys
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from joblib import cpu_count

from ensdiv_core.errors import InputError
from ensdiv_core.runs import hosting, housekeeping, processes
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.words import counted

_TEND_SECONDS, _RETRY_SECONDS, _SWEEP_SECONDS = 0.5, 10, 300


@dataclass(frozen=True)
class Order:
    """A run that is yet to be stored. Its request names its files by their digests."""

    kind: str
    name: str
    subject: str
    request: dict[str, Any]
    files: Sequence[bytes] = ()


def cores_per_run() -> int:
    return 1 if hosting.limits() else cpu_count()


def submit(store: Store, order: Order, owner: str = "") -> Run:
    """Ordering a run that is already under way returns that one."""
    _check_allowance(store, owner, sum(map(len, order.files)))
    for data in order.files:
        store.files.put(data)
    run = store.create(order.kind, order.name, owner, order.subject, order.request)
    for data in order.files:  # A twin that was deleted meanwhile took its files with it.
        store.files.put(data)
    return _start_or_wait(store, run)


def repeat(store: Store, run: Run) -> Run:
    return submit(store, Order(run.kind, run.name, run.subject, run.request), run.owner)


def resume(store: Store, run: Run, request: dict[str, Any] | None = None) -> Run:
    """Go on from a run's finished steps."""
    _check_allowance(store, run.owner, 0)
    return _start_or_wait(store, store.requeue(run.id, request or run.request))


def _check_allowance(store: Store, owner: str, size: int) -> None:
    limits = hosting.limits()
    housekeeping.check_room(store, limits, owner, size)
    if limits and sum(run.is_active for run in store.runs(owner=owner)) >= limits.waiting_runs:
        raise InputError(
            f"You have {counted(limits.waiting_runs, 'run')} under way. Wait for one, or stop it "
            "on the Runs page."
        )


def _start_or_wait(store: Store, run: Run) -> Run:
    if hosting.limits() is None:
        _launch(store, run)
    return store.run(run.id)


def waiting(store: Store) -> list[Run]:
    """In the order in which they will start: visitors take turns, the least lately served first."""
    queued = sorted(store.runs(state="queued"), key=lambda run: run.queued)
    if not queued:
        return []
    served: dict[str, float] = {}
    turns: Counter[str] = Counter()
    for run in store.runs():
        served[run.owner] = max(served.get(run.owner, 0), run.started)
        turns[run.owner] += run.state == "running"
    places = {}
    for run in queued:
        places[run.id] = turns[run.owner], max(served.get(run.owner, 0), run.queued)
        turns[run.owner] += 1
    return sorted(queued, key=lambda run: places[run.id])


def status(store: Store, run: Run) -> str:
    if run.state == "queued" and run.id in (line := [other.id for other in waiting(store)]):
        return f"Waiting: number {line.index(run.id) + 1} of {len(line)} in the queue."
    return run.status or "Starting. After an installation, this also compiles code once."


def tend(store: Store, limits: hosting.Limits | None) -> None:
    """End the runs that are over their time, and start as many as there is room for."""
    running = [run for run in store.runs(state="running") if run.is_active]
    for run in running:
        if limits and run.owner and run.worked >= 60 * limits.run_minutes:
            store.end(
                run,
                "stopped",
                f"It reached this server's limit of {counted(limits.run_minutes, 'minute')}.",
            )
    # A worker that was stopped keeps its place until it has really gone.
    busy = len({run.worker for run in running} | _alive)
    for run in waiting(store)[: max(0, limits.workers - busy) if limits else None]:
        _launch(store, run)


def tend_forever(store: Store) -> None:
    swept, reported = 0.0, ""
    while True:
        try:
            tend(store, hosting.limits())
            if time.time() - swept > _SWEEP_SECONDS:
                housekeeping.sweep(store, hosting.limits())
                swept, reported = time.time(), ""
        except InputError as error:  # The trouble may pass, and the queue must outlast it.
            if str(error) != reported:
                with suppress(OSError):  # The server's log may be on the same full disk.
                    print(error, file=sys.stderr)
            reported = str(error)
            time.sleep(_RETRY_SECONDS)
        time.sleep(_TEND_SECONDS)


_alive: set[str] = set()
"""The tokens of this process's workers."""


def _launch(store: Store, run: Run) -> None:
    if not store.claim(run):
        return

    def note_exit(status: int) -> None:
        _alive.discard(run.worker)
        if status:
            with suppress(InputError):  # Then its silence marks the run as interrupted.
                store.end(run, "interrupted", f"Its worker process ended with status {status}.")

    _alive.add(run.worker)
    try:
        processes.start_worker(store, run, note_exit)
    except InputError as error:
        _alive.discard(run.worker)
        store.end(run, "failed", str(error))
