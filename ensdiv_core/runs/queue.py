"""From a request to a worker process. Runs wait their turn only on a shared server."""

import sys
import threading
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import msgspec
from joblib import cpu_count

from ensdiv_core.errors import InputError, first_line
from ensdiv_core.messages import Message
from ensdiv_core.runs import hosting, housekeeping, processes
from ensdiv_core.runs.kinds import check_is_current, is_automatic, renewed
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.runs.troubles import StoreError, Trouble

_SCHEDULE_SECONDS, _RETRY_SECONDS, _SWEEP_SECONDS = 0.5, 10, 300


@dataclass(frozen=True)
class Submission:
    """A run that is yet to be stored. Its request names its files by their digests."""

    kind: str
    name: str
    subject: str
    request: object
    files: Sequence[bytes] = ()


def cores_per_run() -> int:
    return 1 if hosting.limits() else cpu_count()


def submit(store: Store, submission: Submission, owner: str = "") -> Run:
    """Store a run and start or queue it. If the same run is under way, give that one."""
    _check_allowance(store, owner, submission.kind, submission.files)
    request = msgspec.to_builtins(submission.request)
    with store.storing(submission.files):
        run = store.create(submission.kind, submission.name, owner, submission.subject, request)
    try:
        return _start_or_wait(store, run)
    except StoreError as error:
        if error.trouble is Trouble.FULL and not run.started:
            housekeeping.delete(store, run)
        raise


def repeat(store: Store, run: Run) -> Run:
    """Do the work again, by today's method. What the store's owner repeats is their own."""
    run, owner = renewed(run), run.owner if hosting.limits() else ""
    return submit(store, Submission(run.kind, run.name, run.subject, run.request), owner)


def resume(store: Store, run: Run, request: object = None, files: Sequence[bytes] = ()) -> Run:
    """Go on from a run's finished steps, perhaps with another request and its further files."""
    check_is_current(run)
    if not run.is_active:
        _check_allowance(store, run.owner, run.kind, files)
    with store.storing(files):
        run = store.requeue(run.id, msgspec.to_builtins(request or run.request))
    return _start_or_wait(store, run)


def _check_allowance(store: Store, owner: str, kind: str, files: Sequence[bytes]) -> None:
    limits = hosting.limits()
    if limits is None:
        return
    housekeeping.check_room(store, limits, owner, files)
    own = [run for run in store.runs(owner=owner) if is_automatic(run.kind) == is_automatic(kind)]
    if sum(run.is_active for run in own) >= limits.waiting_runs:
        raise InputError(
            "You have {n:# run|# runs} under way. Wait for one, or stop it on the Runs page.",
            n=limits.waiting_runs,
        )


def _start_or_wait(store: Store, run: Run) -> Run:
    if hosting.limits() is None:
        _launch(store, run)
    _has_news.set()
    return store.run(run.id)


def _scheduled_here(store: Store, limits: hosting.Limits | None, state: str) -> list[Run]:
    """Give the runs in this state that this process schedules.

    A shared server schedules only visitors' runs, and any other app only the owner's.
    """
    return [run for run in store.runs(state=state) if bool(run.owner) == bool(limits)]


def waiting(store: Store, limits: hosting.Limits | None) -> list[Run]:
    """Give the queued runs in the order in which they will start.

    Visitors take turns, and the one who was served least recently is first.
    """
    queued = sorted(_scheduled_here(store, limits, "queued"), key=lambda run: run.queued)
    if not queued:
        return []
    served: dict[tuple[str, bool], float] = {}
    turns: Counter[tuple[str, bool]] = Counter()
    for run in store.runs():
        visitor = run.owner, is_automatic(run.kind)
        served[visitor] = max(served.get(visitor, 0), run.started)
        turns[visitor] += run.state == "running"
    places = {}
    for run in queued:
        visitor = run.owner, is_automatic(run.kind)
        places[run.id] = turns[visitor], max(served.get(visitor, 0), run.queued)
        turns[visitor] += 1
    return sorted(queued, key=lambda run: places[run.id])


def status(store: Store, run: Run) -> str:
    if run.state == "queued":
        line = [
            other.id
            for other in waiting(store, hosting.limits())
            if is_automatic(other.kind) == is_automatic(run.kind)
        ]
        if run.id in line:
            return Message(
                "Waiting: number {place} of {total} in the queue.",
                place=line.index(run.id) + 1,
                total=len(line),
            )
    if is_automatic(run.kind):
        return run.status or Message("Starting")
    return run.status or Message("Starting. After an installation, this also compiles code once.")


def schedule(store: Store, limits: hosting.Limits | None) -> None:
    """End the runs that are over their time, and start as many as there is room for."""
    running = [run for run in _scheduled_here(store, limits, "running") if run.is_active]
    for run in running:
        if limits and run.worked >= 60 * limits.run_minutes:
            reason = Message(
                "It reached this server's limit of {n:# minute|# minutes}.", n=limits.run_minutes
            )
            store.end(run, "stopped", reason)
    # A worker that was stopped keeps its place until it has really gone.
    working = {run.worker: run.kind for run in running} | _alive.copy()
    busy = Counter(map(is_automatic, working.values()))
    for run in waiting(store, limits):
        if limits is None or busy[is_automatic(run.kind)] < limits.workers:
            busy[is_automatic(run.kind)] += 1
            _launch(store, run)


def schedule_forever(store: Store) -> None:
    swept, reported = 0.0, ""
    while True:
        try:
            schedule(store, hosting.limits())
            processes.keep_one_ready(store)
            if time.time() - swept > _SWEEP_SECONDS:
                housekeeping.sweep(store, hosting.limits())
                swept, reported = time.time(), ""
        except InputError as error:  # The trouble may pass, and the queue must outlast it.
            if str(error) != reported:
                with suppress(OSError):  # The server's log may be on the same full disk.
                    print(error, file=sys.stderr)
            reported = str(error)
            time.sleep(_RETRY_SECONDS)
        _has_news.wait(_SCHEDULE_SECONDS)
        _has_news.clear()


_alive: dict[str, str] = {}
"""For the token of each run that this process's workers have in hand, its kind."""
_has_news = threading.Event()
"""Wakes the scheduler when a run is queued or has ended."""


def _launch(store: Store, run: Run) -> None:
    if not store.claim(run):
        return

    def note_exit(status: int) -> None:
        _alive.pop(run.worker, None)
        _has_news.set()
        if status:
            reason = Message("Its worker process ended with status {status}.", status=status)
            with suppress(InputError):  # Then its silence marks the run as interrupted.
                store.end(run, "interrupted", reason)

    _alive[run.worker] = run.kind
    try:
        processes.start_worker(store, run, note_exit)
    except InputError as error:
        _alive.pop(run.worker, None)
        store.end(run, "failed", first_line(error))
