"""A comparison as a run. A step is one method on one fold."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from functools import lru_cache

import msgspec

from ensdiv_core.compare.design import ComparisonDesign, Unit
from ensdiv_core.compare.methods import COMPARISON_VERSION, FitResult
from ensdiv_core.compare.results import ComparedTable, Comparison
from ensdiv_core.present.comparison import sentences as wording
from ensdiv_core.present.settings import of_design
from ensdiv_core.runs import formats, queue
from ensdiv_core.runs.countdown import Countdown
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.tables.task import Task
from ensdiv_core.workflows.comparison import locally, on_dask


class Request(msgspec.Struct, frozen=True):
    design: ComparisonDesign
    names: list[str]
    tasks: list[formats.StoredTask]
    scheduler: str | None
    command: str

    @classmethod
    def of(cls, run: Run) -> "Request":
        design = formats.with_version(run.request["design"])
        return msgspec.convert(run.request | {"design": design}, cls)


def request(
    tasks: Mapping[str, Task], design: ComparisonDesign, scheduler: str | None, command: str
) -> queue.Submission:
    written = [formats.write_task(task, []) for task in tasks.values()]
    stored_tasks = [stored for stored, _ in written]
    asked = Request(design, list(tasks), stored_tasks, scheduler, command)
    files = [data for _, both in written for data in both]
    name = ", ".join(tasks) + (f", by {design.sweep.short_name}" if design.sweep else "")
    subject = subject_of(tasks, is_sweep=design.sweep is not None)
    return queue.Submission("comparison", name, subject, asked, files)


def settings(run: Run) -> dict[str, str]:
    asked = Request.of(run)
    return {"Tables": ", ".join(asked.names)} | of_design(asked.design)


def subject_of(tasks: Mapping[str, Task], is_sweep: bool = False) -> str:
    """A sweep has its own, so that it does not take the place of a comparison on the page."""
    tables = [f"{task.digest}:{task.positive}" for task in tasks.values()]
    return " ".join([*tables, "sweep"] if is_sweep else tables)


def work(store: Store, run: Run) -> None:
    found, asked = load(store, run), Request.of(run)
    design, outcomes = found.design, {} if found.is_outdated else dict(found.outcomes)
    tasks = [formats.read_task(store.files, stored)[0] for stored in asked.tasks]
    units = design.units([table.resampling for table in found.tables.values()])
    to_do = {number: unit for number, unit in enumerate(units) if unit not in outcomes}
    done, total = len(units) - len(to_do), len(units)
    store.show(run, done / total, f"Fits done: {done:,} of {total:,}")
    if asked.scheduler:
        finished = on_dask(tasks, design, to_do, asked.scheduler)
    else:
        finished = locally(tasks, design, to_do, queue.cores_per_run())
    countdown, first_free = Countdown(len(to_do)), max(store.steps(run.id), default=-1) + 1
    for position, (number, outcome) in enumerate(finished, start=first_free):
        unit, done = units[number], done + 1
        outcomes[unit] = outcome
        headline = wording.headline(Comparison(design, found.tables, outcomes), design.settings.aim)
        store.add_step(run, position, json.dumps([unit, asdict(outcome)]).encode(), headline)
        status = f"Fits done: {done:,} of {total:,}, the last by {design.titles[unit.variant]}"
        store.show(run, done / total, status + countdown.tick())


def load(store: Store, run: Run) -> Comparison:
    asked = Request.of(run)
    tables = [_table(store, task, asked.design) for task in asked.tasks]
    steps = map(json.loads, store.steps(run.id).values())
    # The first version did not record its number.
    fits = [(Unit(*unit), FitResult(**{"version": 1} | outcome)) for unit, outcome in steps]
    # A run that is resumed after the methods have changed makes all its fits again.
    newest = max((outcome.version for _, outcome in fits), default=COMPARISON_VERSION)
    outcomes = {unit: outcome for unit, outcome in fits if outcome.version == newest}
    by_name = dict(zip(asked.names, tables, strict=True))
    return Comparison(asked.design, by_name, outcomes)


@lru_cache(maxsize=64)
def _table(store: Store, stored: formats.StoredTask, design: ComparisonDesign) -> ComparedTable:
    """Remembered, since a live run is loaded more than once a second."""
    task, _ = formats.read_task(store.files, stored)
    return ComparedTable.of(task, design)
