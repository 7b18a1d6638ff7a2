"""A comparison as a run. A step is one method on one fold."""

import json
from collections.abc import Mapping
from dataclasses import asdict, replace
from functools import lru_cache

import msgspec

from ensdiv_core import messages
from ensdiv_core.compare.design import COMPARISON_VERSION, ComparisonDesign, Unit
from ensdiv_core.compare.methods import FitResult
from ensdiv_core.compare.results import ComparedTable, Comparison
from ensdiv_core.messages import Message
from ensdiv_core.present.comparison import sentences as wording
from ensdiv_core.present.settings import of_design
from ensdiv_core.runs import formats, queue
from ensdiv_core.runs.countdown import Countdown
from ensdiv_core.runs.request import RunRequest
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.search.settings import SEARCH_VERSION
from ensdiv_core.tables.task import Task
from ensdiv_core.workflows.comparison import locally, on_dask


class Request(RunRequest, frozen=True):
    design: ComparisonDesign
    names: list[str]
    tasks: list[formats.StoredTask]
    scheduler: str | None
    command: str


def request(
    tasks: Mapping[str, Task], design: ComparisonDesign, scheduler: str | None, command: str
) -> queue.Submission:
    written = [formats.write_task(task, []) for task in tasks.values()]
    stored_tasks = [stored for stored, _ in written]
    asked = Request(design, list(tasks), stored_tasks, scheduler, command)
    files = [data for _, both in written for data in both]
    name = ", ".join(tasks)
    if design.sweep:
        name = Message("{tables}, by {parameter}", tables=name, parameter=design.sweep.short_name)
    subject = subject_of(tasks, is_sweep=design.sweep is not None)
    return queue.Submission("comparison", name, subject, asked, files)


def settings(run: Run) -> dict[str, str]:
    asked = Request.of(run)
    return {Message("Tables"): ", ".join(asked.names)} | of_design(asked.design)


def renewed(run: Run) -> Run:
    asked = Request.of(run)
    if asked.design.is_current:
        return run
    settings = replace(asked.design.settings, version=SEARCH_VERSION)
    design = replace(asked.design, settings=settings, version=COMPARISON_VERSION)
    return replace(run, request=msgspec.to_builtins(msgspec.structs.replace(asked, design=design)))


def subject_of(tasks: Mapping[str, Task], is_sweep: bool = False) -> str:
    """Give the subject of a comparison of these tables.

    A sweep has its own, so that it does not take the place of a comparison on the page.
    """
    tables = [f"{task.digest}:{task.positive}" for task in tasks.values()]
    return " ".join([*tables, "sweep"] if is_sweep else tables)


def work(store: Store, run: Run) -> None:
    comparison, asked = load(store, run), Request.of(run)
    design, results = comparison.design, dict(comparison.outcomes)
    tasks = [formats.read_task(store.files, stored)[0] for stored in asked.tasks]
    units = design.units([table.resampling for table in comparison.tables.values()])
    to_do = {number: unit for number, unit in enumerate(units) if unit not in results}
    done, total = len(units) - len(to_do), len(units)
    store.show(
        run, done / total, Message("Fits done: {done:,} of {total:,}", done=done, total=total)
    )
    if asked.scheduler:
        finished = on_dask(tasks, design, to_do, asked.scheduler)
    else:
        finished = locally(tasks, design, to_do, queue.cores_per_run())
    countdown, first_free = Countdown(len(to_do)), max(store.steps(run.id), default=-1) + 1
    for position, (number, result) in enumerate(finished, start=first_free):
        unit, done = units[number], done + 1
        results[unit] = result
        headline = wording.headline(replace(comparison, outcomes=results), design.settings.aim)
        step = [unit, asdict(result) | {"failure": messages.to_data(result.failure)}]
        store.add_step(run, position, json.dumps(step).encode(), headline)
        status = Message(
            "Fits done: {done:,} of {total:,}, the last by {method}",
            done=done,
            total=total,
            method=design.titles[unit.variant],
        )
        store.show(run, done / total, countdown.tick(status))


def load(store: Store, run: Run) -> Comparison:
    asked = Request.of(run)
    tables = [_table(store, task, asked.design) for task in asked.tasks]
    results = {
        Unit(*unit): FitResult(**result | {"failure": messages.from_data(result["failure"])})
        for unit, result in map(json.loads, store.steps(run.id).values())
    }
    return Comparison(asked.design, dict(zip(asked.names, tables, strict=True)), results)


@lru_cache(maxsize=64)
def _table(store: Store, stored: formats.StoredTask, design: ComparisonDesign) -> ComparedTable:
    """Describe a stored table.

    This is cached, since a live run is loaded several times a second.
    """
    task, _ = formats.read_task(store.files, stored)
    return ComparedTable.of(task, design)
