"""Carry out a comparison's units, on this machine's cores or on a Dask cluster."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from functools import partial

from threadpoolctl import threadpool_limits

from ensdiv_core.compare import methods, software
from ensdiv_core.compare.design import ComparisonDesign, Unit
from ensdiv_core.compare.keys import CANDIDATES, MCSBFS, TEAMS
from ensdiv_core.compare.methods import FitResult, Trial
from ensdiv_core.compare.rankings import information_gain, relieff
from ensdiv_core.errors import first_line
from ensdiv_core.learners import libraries
from ensdiv_core.learners.registry import LEARNERS
from ensdiv_core.tables.task import Task
from ensdiv_core.workflows.cluster import on_cluster
from ensdiv_core.workflows.compared_teams import team_labels


def _team(trial: Trial) -> FitResult:
    labels = team_labels(trial.method, trial.task, trial.fold, trial.settings.aim, trial.stream[0])
    return FitResult(trial.score(labels), trial.task.X.shape[1])


_METHODS: dict[str, Callable[[Trial], FitResult]] = {
    **dict.fromkeys(MCSBFS, methods.mcsbfs),
    "fsbaco": methods.fsbaco,
    "ig": partial(methods.ranked, information_gain),
    "relieff": partial(methods.ranked, relieff),
    "tuned-svm": methods.tuned_svm,
    **dict.fromkeys(CANDIDATES, methods.candidate),
    **dict.fromkeys(TEAMS, _team),
}


def carry_out(task: Task, design: ComparisonDesign, unit: Unit) -> FitResult:
    """Fit and score one unit. It needs nothing but its arguments, so it can run on any machine."""
    start = time.perf_counter()
    try:
        with threadpool_limits(1):
            trial = Trial(task, design, unit)
            result = _METHODS[trial.method](trial)
    except Exception as error:  # Whatever stops one method, the others go on.
        return FitResult(failure=first_line(error))
    versions = software.versions(*_packages(design))
    return replace(result, seconds=time.perf_counter() - start, software=versions)


def _packages(design: ComparisonDesign) -> list[str]:
    return [name for key in design.methods if key in CANDIDATES for name in LEARNERS[key].packages]


def locally(
    tasks: Sequence[Task], design: ComparisonDesign, units: Mapping[int, Unit], cores: int
) -> Iterator[tuple[int, FitResult]]:
    """Yield each unit's number and result, as they finish."""
    libraries.load(_packages(design))
    with ThreadPoolExecutor(cores) as threads:
        jobs = {threads.submit(carry_out, tasks[u.table], design, u): n for n, u in units.items()}
        for job in as_completed(jobs):
            yield jobs[job], job.result()


def on_dask(
    tasks: Sequence[Task], design: ComparisonDesign, units: Mapping[int, Unit], scheduler: str
) -> Iterator[tuple[int, FitResult]]:
    jobs = {number: (unit.table, design, unit) for number, unit in units.items()}
    return on_cluster(scheduler, carry_out, tasks, jobs)
