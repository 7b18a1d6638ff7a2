"""Carry out a comparison's units, on this machine's cores or on a Dask cluster."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

from ensdiv_core.compare.design import ComparisonDesign, Unit
from ensdiv_core.compare.methods import Outcome, carry_out
from ensdiv_core.models.cluster import on_cluster
from ensdiv_core.tables.task import Task


def locally(
    tasks: Sequence[Task], design: ComparisonDesign, units: Mapping[int, Unit], cores: int
) -> Iterator[tuple[int, Outcome]]:
    """Each unit's number and outcome, as they finish."""
    with ThreadPoolExecutor(cores) as threads:
        jobs = {threads.submit(carry_out, tasks[u.table], design, u): n for n, u in units.items()}
        for job in as_completed(jobs):
            yield jobs[job], job.result()


def on_dask(
    tasks: Sequence[Task], design: ComparisonDesign, units: Mapping[int, Unit], scheduler: str
) -> Iterator[tuple[int, Outcome]]:
    jobs = {number: (unit.table, design, unit) for number, unit in units.items()}
    return on_cluster(scheduler, carry_out, tasks, jobs)
