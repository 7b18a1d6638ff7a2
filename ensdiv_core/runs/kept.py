"""Runs that are quickly made again, of which only the latest few are kept for each task."""

from collections.abc import Callable

from ensdiv_core.runs import housekeeping
from ensdiv_core.runs.store import Run, Store

KEPT_FOR_A_TASK = 3


def find_or_make_room(
    store: Store, owner: str, kind: str, subject: str, first_name: Callable[[Run], str]
) -> Run | None:
    """A `subject` starts with its task's digest. A run that the user has renamed is kept."""
    task = subject.split()[0]
    on_task = [r for r in store.runs(owner=owner, kind=kind) if r.subject.startswith(task)]
    for run in on_task:
        if run.subject == subject:
            return run
    for run in on_task[KEPT_FOR_A_TASK - 1 :]:
        if not run.is_active and run.name == first_name(run):
            housekeeping.delete(store, run)
    return None
