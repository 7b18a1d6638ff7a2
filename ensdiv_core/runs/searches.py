"""Start a search in a worker process, look at it, and extend it."""

import os
import subprocess
import sys
import threading
from dataclasses import asdict, dataclass, replace
from functools import cached_property

from ensdiv_core.locations import PACKAGE
from ensdiv_core.mcsbfs.events import Iteration
from ensdiv_core.mcsbfs.explain import duration
from ensdiv_core.mcsbfs.held_out import Plan, Round
from ensdiv_core.mcsbfs.result import SearchResult
from ensdiv_core.models.folds import Fold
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


def latest(store: Store, task: Task, preferred: str | None = None) -> Run | None:
    """The search of this task to show: the preferred one, or else the newest."""
    runs = store.runs(task.digest)
    return next((run for run in runs if run.id == preferred), runs[0] if runs else None)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A search as it stands."""

    run: Run
    task: Task
    folds: list[Fold]
    plan: Plan
    rounds: tuple[Round, ...]
    iteration: Iteration | None
    """The latest one, while a member is being built."""

    @cached_property
    def result(self) -> SearchResult | None:
        return SearchResult(self.task, self.plan, self.folds, self.rounds) if self.rounds else None

    @property
    def share(self) -> float:
        done, at = float(len(self.rounds)), self.iteration
        if at:
            done = max(done, at.member + at.number / self.plan.settings.n_iterations)
        return min(1, done / self._members)

    @property
    def status(self) -> str:
        if self.iteration is None:
            return "Starting. The very first search also compiles its code, which takes longer."
        left = self.run.seconds_left
        return (
            f"Member {self.iteration.member + 1} of {self._members}, "
            f"iteration {self.iteration.number} of {self.plan.settings.n_iterations}"
        ) + ("" if left is None else f" · about {duration(left)} left")

    @property
    def _members(self) -> int:
        return self.plan.settings.team_size(len(self.task.features))


def look(store: Store, run_id: str, last: Snapshot | None = None) -> Snapshot:
    """Only what is new since the `last` look at the same run is read."""
    run = store.run(run_id)
    if last and last.run.id == run_id:
        task, folds, rounds = last.task, last.folds, last.rounds
    else:
        (task, folds), rounds = formats.read_task(store.files, run.request), ()
    rounds += tuple(map(formats.read_round, store.steps(run_id, first=len(rounds))))
    live = store.live(run_id) if run.is_active else None
    iteration = None if live is None else formats.read_iteration(live)
    return Snapshot(run, task, folds, formats.read_plan(run.request), rounds, iteration)
