"""A comparison as a run. A step is one method on one fold."""

import json
from collections.abc import Mapping
from dataclasses import asdict

from ensdiv_core.compare import execution
from ensdiv_core.compare.design import METHODS, Design, Unit
from ensdiv_core.compare.methods import Outcome
from ensdiv_core.compare.results import Comparison
from ensdiv_core.mcsbfs.settings import Settings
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
    units = design.units(tasks)
    to_do = {number: unit for number, unit in enumerate(units) if unit not in outcomes}
    store.show(
        run, len(outcomes) / len(units), f"{len(outcomes):,} of {len(units):,} fits are done"
    )
    if scheduler:
        finished = execution.on_dask(tasks, design, to_do, scheduler)
    else:
        finished = execution.locally(tasks, design, to_do, queue.cores_per_run())
    clock = Clock(len(to_do))
    for number, outcome in finished:
        outcomes[units[number]] = outcome
        headline = Comparison(design, found.tables, found.rows, outcomes).headline
        store.add_step(run, number, json.dumps([units[number], asdict(outcome)]).encode(), headline)
        done = (
            f"{len(outcomes):,} of {len(units):,} fits are done, the last by "
            f"{METHODS[units[number].method]}"
        )
        store.show(run, len(outcomes) / len(units), done + clock.tick())


def look(store: Store, run: Run) -> Comparison:
    stored = run.request["design"]
    lists = {name: tuple(stored[name]) for name in ("methods", "protocols")}
    design = Design(**stored | lists | {"settings": Settings(**stored["settings"])})
    steps = map(json.loads, store.steps(run.id).values())
    outcomes = {Unit(*unit): Outcome(**outcome) for unit, outcome in steps}
    return Comparison(design, tuple(run.request["names"]), tuple(run.request["rows"]), outcomes)
