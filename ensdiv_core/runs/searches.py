"""A search as a run: ordering it, carrying it out, and looking at it. A step is a member."""

import time
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

from ensdiv_core.errors import InputError
from ensdiv_core.mcsbfs import explain
from ensdiv_core.mcsbfs.events import Iteration
from ensdiv_core.mcsbfs.held_out import Plan, Round, advance
from ensdiv_core.mcsbfs.result import SearchResult
from ensdiv_core.models.folds import Fold
from ensdiv_core.runs import formats, queue
from ensdiv_core.runs.clock import Clock
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.tables.layout import Layout
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.task import Task

_SHOW_SECONDS = 0.25


@dataclass(frozen=True)
class Source:
    """Where a task came from, for its saved model and for the command that repeats the work."""

    file: str
    layout: Layout = field(default_factory=Layout)
    flags: dict[str, Any] = field(default_factory=dict)


def order(source: Source, task: Task, plan: Plan) -> queue.Order:
    stored, files = formats.write_task(task, plan.folds(task))
    request = {"plan": asdict(plan), "task": stored, "source": asdict(source)}
    name = f"{source.file}: {plan.settings.preset}, {plan.settings.method}"
    return queue.Order("search", name, task.digest, request, files)


def extend(store: Store, run: Run, n_members: int) -> Run:
    """Go on from an ended run's finished members, up to `n_members`."""
    if run.kind != "search" or run.is_active or n_members <= run.n_steps:
        raise InputError("Only a search that has ended can be extended, and only to more members.")
    plan = formats.read_plan(run.request["plan"])
    plan = replace(plan, settings=replace(plan.settings, n_members=n_members))
    return queue.resume(store, run, run.request | {"plan": asdict(plan)})


def work(store: Store, run: Run) -> None:
    at_start = look(store, run.id)
    task, plan, folds, rounds = at_start.task, at_start.plan, at_start.folds, at_start.rounds
    members, iterations = plan.settings.team_size(len(task.features)), plan.settings.n_iterations
    clock, shown = Clock((members - len(rounds)) * iterations), 0.0
    for event in advance(task, plan, folds, rounds, queue.cores_per_run()):
        if isinstance(event, Round):
            rounds += (event,)
            headline = explain.in_brief(SearchResult(task, plan, folds, rounds))
            store.add_step(run, len(rounds) - 1, formats.write_round(event), headline)
            continue
        status = f"Member {event.member + 1} of {members}, iteration {event.number} of {iterations}"
        status += clock.tick()
        if time.monotonic() - shown > _SHOW_SECONDS:
            share = (event.member + event.number / iterations) / members
            store.show(run, share, status, formats.write_iteration(event))
            shown = time.monotonic()


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A search as it stands."""

    run: Run
    task: Task
    folds: list[Fold]
    rounds: tuple[Round, ...]
    iteration: Iteration | None
    """The latest one, while a member is being built."""

    @cached_property
    def plan(self) -> Plan:
        return formats.read_plan(self.run.request["plan"])

    @property
    def source(self) -> Source:
        stored = self.run.request["source"]
        if "layout" in stored:
            layout = Layout.from_json(stored["layout"])
        else:  # Schemas 1 and 2 kept only the reader's choices.
            layout = Layout.from_options(Options(**stored["read"]))
        return Source(stored["file"], layout, stored["flags"])

    @cached_property
    def result(self) -> SearchResult | None:
        return SearchResult(self.task, self.plan, self.folds, self.rounds) if self.rounds else None


def look(store: Store, run_id: str, last: Snapshot | None = None) -> Snapshot:
    """Only what is new since the `last` look at the same run is read."""
    run = store.run(run_id)
    if last and last.run.id == run_id:
        task, folds, rounds = last.task, last.folds, last.rounds
    else:
        (task, folds), rounds = formats.read_task(store.files, run.request["task"]), ()
    rounds += tuple(map(formats.read_round, store.steps(run_id, first=len(rounds)).values()))
    live = store.live(run_id) if run.is_active else None
    iteration = formats.read_iteration(live) if live else None
    # A finished member's round has its last iteration, which the live one may lag behind.
    is_current = iteration is not None and iteration.member >= len(rounds)
    return Snapshot(run, task, folds, rounds, iteration if is_current else None)
