"""The process that carries out one run: `python -m ensdiv_core.runs.worker FOLDER RUN TOKEN`."""

import os
import sqlite3
import sys
import threading
import time
import traceback
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from joblib import cpu_count

from ensdiv_core.errors import first_line
from ensdiv_core.mcsbfs.events import Iteration
from ensdiv_core.mcsbfs.held_out import advance
from ensdiv_core.models.training import ignore_training_limits
from ensdiv_core.runs import formats
from ensdiv_core.runs.store import Run, Store

_BEAT_SECONDS = 0.5
_SHOW_SECONDS = 0.25


def search(store: Store, run: Run) -> None:
    plan = formats.read_plan(run.request)
    task, folds = formats.read_task(store.files, run.request)
    done = [formats.read_round(step) for step in store.steps(run.id)]
    n_iterations = plan.settings.n_iterations
    clock = _Clock((plan.settings.team_size(task.X.shape[1]) - len(done)) * n_iterations)
    shown = 0.0
    for event in advance(task, plan, folds, done, cpu_count()):
        if not isinstance(event, Iteration):
            store.add_step(run, event.last_iteration.member, formats.write_round(event))
            continue
        seconds_left = clock.tick()
        if time.monotonic() - shown > _SHOW_SECONDS:
            store.show(run, formats.write_iteration(event), seconds_left)
            shown = time.monotonic()


class _Clock:
    """The time left, at the pace since the first iteration, which may include compiling."""

    def __init__(self, n_iterations: int) -> None:
        self._total, self._done, self._start = n_iterations, 0, 0.0

    def tick(self) -> float | None:
        self._done += 1
        if self._done == 1:
            self._start = time.monotonic()
            return None
        return (time.monotonic() - self._start) / (self._done - 1) * (self._total - self._done)


def _beat_until_stopped(store: Store, run: Run) -> None:
    while True:
        # A busy or full disk may pass. If it does not, the silence marks the run as interrupted.
        with suppress(sqlite3.OperationalError):
            if not store.beat(run):
                # Members are stored whole, so it is safe to leave in the middle of any work.
                os._exit(0)
        time.sleep(_BEAT_SECONDS)


def main(folder: str, run_id: str, token: str) -> None:
    ignore_training_limits()
    store = Store(Path(folder))
    run = replace(store.run(run_id), worker=token)
    threading.Thread(target=_beat_until_stopped, args=(store, run), daemon=True).start()
    try:
        search(store, run)
    except Exception as error:  # The page shows the reason, and the log has the rest.
        traceback.print_exc()
        store.end(run, "failed", first_line(error))
    else:
        store.end(run, "done")


if __name__ == "__main__":
    main(*sys.argv[1:])
