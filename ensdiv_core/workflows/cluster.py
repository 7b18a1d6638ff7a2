"""Fits on a Dask cluster."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from typing import Any

from threadpoolctl import threadpool_limits

from ensdiv_core.errors import InputError

_CONNECT_SECONDS = 5
_WORKER_SECONDS = 60


def on_cluster(
    scheduler: str,
    function: Callable[..., Any],
    tables: Sequence[object],
    jobs: Mapping[int, tuple[Any, ...]],
) -> Iterator[tuple[int, Any]]:
    """Yield each job's number and result, as they finish. The earlier jobs have priority.

    A job is the position of its table, and then the function's other arguments.
    """
    try:
        import distributed
    except ImportError as error:
        raise InputError("A scheduler needs Dask. Run: pip install 'ensdiv[dask]'") from error
    try:
        client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            "No Dask scheduler answers at {scheduler}. Check the address, such as "
            "tcp://127.0.0.1:8786, and that `dask scheduler` is running; or use this machine.",
            scheduler=scheduler,
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError as error:
            raise InputError(
                "The scheduler at {scheduler} has no worker. Start one with `dask worker`.",
                scheduler=scheduler,
            ) from error
        # A table is sent once, and a job only names it. It is sent as a job, which the scheduler
        # can repeat: scattered data would be lost with the last worker that held it.
        placed = [client.submit(copy, table, pure=False) for table in tables]
        numbers = {
            client.submit(
                _on_one_core, function, placed[table], *arguments, pure=False, priority=-turn
            ): number
            for turn, (number, (table, *arguments)) in enumerate(jobs.items())
        }
        for job in distributed.as_completed(numbers, loop=client.loop):
            yield numbers[job], job.result()


def _on_one_core(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call it on one core, as a run's own worker does, so that sums have the same order."""
    with threadpool_limits(1):
        return function(*arguments)
