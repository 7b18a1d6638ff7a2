"""A comparison as a run. A step is one method on one fold."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from functools import lru_cache

from ensdiv_core.compare import execution
from ensdiv_core.compare.design import METHODS, Design, Unit
from ensdiv_core.compare.methods import Outcome
from ensdiv_core.compare.results import ComparedTable, Comparison
from ensdiv_core.runs import formats, queue
from ensdiv_core.runs.clock import Clock
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.tables.task import Task


def order(
    tasks: Mapping[str, Task], design: Design, scheduler: str | None, command: str
) -> queue.Order:
    written = [formats.write_task(task, []) for task in tasks.values()]
    request = {
        "design": asdict(design),
        "names": list(tasks),
        "rows": [len(task.y) for task in tasks.values()],
        "tasks": [stored for stored, _ in written],
        "scheduler": scheduler,
        "command": command,
    }
    files = [data for _, both in written for data in both]
    return queue.Order("comparison", ", ".join(tasks), subject_of(tasks), request, files)


def subject_of(tasks: Mapping[str, Task]) -> str:
    return " ".join(f"{task.digest}:{task.positive}" for task in tasks.values())


def work(store: Store, run: Run) -> None:
    found, scheduler = look(store, run), run.request["scheduler"]
    design, outcomes = found.design, dict(found.outcomes)
    tasks = [formats.read_task(store.files, stored)[0] for stored in run.request["tasks"]]
    units = design.units([table.resampling for table in found.tables.values()])
    to_do = {number: unit for number, unit in enumerate(units) if unit not in outcomes}
    done, total = len(units) - len(to_do), len(units)
    store.show(run, done / total, f"Fits done: {done:,} of {total:,}")
    if scheduler:
        finished = execution.on_dask(tasks, design, to_do, scheduler)
    else:
        finished = execution.locally(tasks, design, to_do, queue.cores_per_run())
    clock, first_free = Clock(len(to_do)), max(store.steps(run.id), default=-1) + 1
    for position, (number, outcome) in enumerate(finished, start=first_free):
        unit, done = units[number], done + 1
        outcomes[unit] = outcome
        headline = Comparison(design, found.tables, outcomes).headline(design.settings.aim)
        store.add_step(run, position, json.dumps([unit, asdict(outcome)]).encode(), headline)
        status = f"Fits done: {done:,} of {total:,}, the last by {METHODS[unit.method]}"
        store.show(run, done / total, status + clock.tick())


def read_design(run: Run) -> Design:
    stored = run.request["design"]
    lists = {name: tuple(stored[name]) for name in ("methods", "protocols")}
    return Design(**stored | lists | {"settings": formats.read_settings(stored["settings"])})


def look(store: Store, run: Run) -> Comparison:
    design, stored = read_design(run), zip(run.request["names"], run.request["tasks"], strict=True)
    tables = {name: _table(store, json.dumps(task), design) for name, task in stored}
    steps = map(json.loads, store.steps(run.id).values())
    return Comparison(design, tables, {Unit(*unit): Outcome(**outcome) for unit, outcome in steps})


@lru_cache(maxsize=64)
def _table(store: Store, stored: str, design: Design) -> ComparedTable:
    """Remembered, since a live run is looked at more than once a second."""
    task, _ = formats.read_task(store.files, json.loads(stored))
    return ComparedTable.of(task, design)
