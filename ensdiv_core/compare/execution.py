"""Carry out a comparison's units, on this machine's cores or on a Dask cluster."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from copy import copy

from ensdiv_core.compare.design import ComparisonDesign, Unit
from ensdiv_core.compare.methods import Outcome, carry_out
from ensdiv_core.errors import InputError
from ensdiv_core.tables.task import Task

_CONNECT_SECONDS = 5
_WORKER_SECONDS = 60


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
    try:
        import distributed
    except ImportError as error:
        raise InputError("A scheduler needs Dask. Run: pip install 'ensdiv[dask]'") from error
    try:
        client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {scheduler}. Check the address, such as "
            "tcp://127.0.0.1:8786, and that `dask scheduler` is running; or use this machine."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError as error:
            raise InputError(f"The scheduler at {scheduler} has no worker. Start one.") from error
        # A table is sent once, and a unit only names it. It is sent as a job, which the scheduler
        # can repeat: scattered data would be lost with the last worker that held it.
        placed = [client.submit(copy, task, pure=False) for task in tasks]
        jobs = {
            client.submit(carry_out, placed[u.table], design, u, pure=False, priority=-n): n
            for n, u in units.items()
        }
        for job in distributed.as_completed(jobs, loop=client.loop):
            yield jobs[job], job.result()
