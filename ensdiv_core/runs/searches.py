"""Start a search in a worker process, look at it, and extend it."""

import os
import subprocess
import sys
import threading
from dataclasses import asdict, dataclass, replace

from ensdiv_core.locations import PACKAGE
from ensdiv_core.mcsbfs.events import Iteration
from ensdiv_core.mcsbfs.explain import duration
from ensdiv_core.mcsbfs.held_out import Plan
from ensdiv_core.mcsbfs.result import SearchResult
from ensdiv_core.mcsbfs.search import team_size
from ensdiv_core.runs import formats
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.tables.task import Task


def start(store: Store, name: str, task: Task, plan: Plan) -> Run:
    """Starting a search that is already under way returns that one."""
    request = formats.write_request(store.files, task, plan)
    run, is_new = store.create("search", name, task.digest, request)
    if is_new:
        _launch(store, run)
    return run


def extend(store: Store, run: Run, n_members: int) -> Run:
    """Go on from an ended run's finished members, up to `n_members`."""
    plan = formats.read_plan(run.request)
    plan = replace(plan, settings=replace(plan.settings, n_members=n_members))
    run, had_ended = store.requeue(run.id, run.request | {"plan": asdict(plan)})
    if had_ended:
        _launch(store, run)
    return run


def _launch(store: Store, run: Run) -> None:
    # The search has threads of its own, so the numerical libraries get one each.
    single_threaded = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
    with (store.folder / "workers.log").open("ab") as log:
        worker = subprocess.Popen(
            [sys.executable, "-m", "ensdiv_core.runs.worker", store.folder, run.id, run.worker],
            cwd=PACKAGE.parent,  # Finds the package in a checkout that is not installed.
            env=os.environ | single_threaded,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,  # Survives a Ctrl-C of the server.
        )

    def watch() -> None:
        if status := worker.wait():
            store.end(run, "interrupted", f"Its worker process ended with status {status}.")

    threading.Thread(target=watch, daemon=True).start()


def load_result(store: Store, run: Run) -> SearchResult | None:
    """What the run has found, or None before its first member."""
    rounds = tuple(map(formats.read_round, store.steps(run.id)))
    if not rounds:
        return None
    task, folds = formats.read_task(store.files, run.request)
    return SearchResult(task, formats.read_plan(run.request), folds, rounds)


@dataclass(frozen=True, eq=False)
class Progress:
    share: float
    text: str
    iteration: Iteration | None
    """The latest one, while a member is being built."""


def progress(store: Store, run: Run, n_features: int) -> Progress:
    settings = formats.read_plan(run.request).settings
    members = team_size(n_features, settings)
    live = store.live(run.id) if run.is_active else None
    if live is None:
        text = "Starting. The very first search also compiles its SVM, which takes a little longer."
        return Progress(min(1, run.n_steps / members), text, None)
    iteration = formats.read_iteration(live)
    text = (
        f"Member {iteration.member + 1} of {members}, "
        f"iteration {iteration.number} of {settings.n_iterations}"
    )
    if run.seconds_left is not None:
        text += f" · about {duration(run.seconds_left)} left"
    return Progress(
        (iteration.member + iteration.number / settings.n_iterations) / members, text, iteration
    )
