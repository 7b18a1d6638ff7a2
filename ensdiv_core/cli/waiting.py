"""Follow a run from the command line."""

import time
from collections.abc import Callable

from typer import Exit

from ensdiv_core.cli.output import notify, progress_bar
from ensdiv_core.errors import InputError
from ensdiv_core.runs import queue
from ensdiv_core.runs.store import Run, Store


def follow(store: Store, run: Run, present: Callable[[Run], None]) -> None:
    """Show progress, then present what there is. Ctrl-C stops the run, and keeps its steps."""
    notify([f"Run {run.id}"])
    try:
        with progress_bar() as update:
            while (run := store.run(run.id)).is_active:
                update(run.share, queue.status(store, run))
                time.sleep(0.25)
    except KeyboardInterrupt:
        store.end(run, "stopped")
    run = store.run(run.id)
    if run.state == "failed" and not run.n_steps:
        raise InputError(run.reason)
    if run.state != "done":
        notify([f"{run.ending} To go on: ensdiv runs resume {run.id}"])
    present(run)
    if run.state != "done":
        raise Exit(1)
