"""Follow a run from the command line."""

import time
from collections.abc import Callable

from typer import Exit

from ensdiv_core.cli.output import notify, progress_bar
from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, paragraph
from ensdiv_core.present.files.commands import command
from ensdiv_core.runs import queue
from ensdiv_core.runs.kinds.trainings import Training
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.time_limit import NO_DEADLINE, Deadline


def wait(store: Store, run: Run, deadline: Deadline = NO_DEADLINE) -> Run:
    """Show progress until the run has ended. Ctrl-C or the deadline stops it; its steps stay."""
    try:
        with progress_bar() as update:
            while (run := store.run(run.id)).is_active:
                update(run.share, queue.status(store, run))
                time.sleep(0.1)
                if not deadline.left:
                    store.end(run, "stopped")
    except KeyboardInterrupt:
        store.end(run, "stopped")
    run = store.run(run.id)
    if run.state == "failed" and not run.n_steps:
        raise InputError("{reason}", reason=run.reason)
    return run


def follow(store: Store, run: Run, present: Callable[[Run], None]) -> None:
    """Wait for a run, and then present what there is."""
    notify([Message("Run {run}", run=run.id)])
    run = wait(store, run)
    if run.state != "done":
        notify([how_to_resume(run)])
    present(run)
    if run.state != "done":
        raise Exit(1)


def how_to_resume(run: Run) -> Message:
    """Say how a run ended early, and which command continues it."""
    resume = command("runs", ["resume", run.id], {})
    return paragraph(run.ending, Message("To continue, run: {command}", command=resume))


def train(training: Training, table_name: str) -> None:
    """Wait until all the candidates are trained. Those that failed earlier are tried again."""
    training.forget_failures()
    while run := training.start(table_name, even_if_stopped=True):
        run = wait(training.store, run)
        if run.state == "failed":
            raise InputError("{reason}", reason=run.reason)
        if run.state != "done":
            notify([paragraph(run.ending, Message("To continue, give the same command again."))])
            raise Exit(1)
