"""How long a comparison will take."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from ensdiv_core.compare.design import ComparisonDesign, Unit, Variant
from ensdiv_core.compare.keys import MCSBFS
from ensdiv_core.learners.folds import stratified_sample
from ensdiv_core.search.estimate import fit_seconds, measure_pace
from ensdiv_core.search.held_out import SearchDesign
from ensdiv_core.search.settings import Settings
from ensdiv_core.tables.task import Task
from ensdiv_core.workflows.comparison import carry_out

_WORKER_START = 3
_ROWS_TIMED = 200
_MAX_ROWS_TRAINED = 20_000


def unit_seconds(task: Task, method: str, settings: Settings) -> float:
    """Estimate the seconds of one held-out unit on one core.

    A search is estimated from its pace, and other methods from a small trial.
    """
    if method in (*MCSBFS, "fsbaco"):
        pace = measure_pace(task, SearchDesign(settings))
        return 0.8 * fit_seconds(pace, task.X.shape[1], settings)
    rows = stratified_sample(task.y, _ROWS_TIMED, np.random.default_rng(0))
    small = replace(task.take(rows), groups=None, times=None)
    alone = ComparisonDesign((method,), settings)
    seconds = carry_out(small, alone, Unit(0, method, "held-out", 0, 0)).seconds
    # Part of a small trial's time is overhead, which does not grow with the rows.
    return seconds * (min(len(task.y), _MAX_ROWS_TRAINED) / len(rows)) ** 0.7


def _passes(design: ComparisonDesign, variant: Variant) -> float:
    """Give the variant's work on one fold, in held-out units."""
    # An optimistic search scores one fold where a held-out one scores five.
    protocols = sum(1 if protocol == "held-out" else 0.45 for protocol in design.protocols)
    return design.n_seeds * (protocols if variant.has_protocols else 1)


def total_seconds(
    tasks: Iterable[Task],
    design: ComparisonDesign,
    cores: int,
    time_unit: Callable[[Task, str, Settings], float] = unit_seconds,
) -> float:
    """Estimate the seconds of the whole comparison. `time_unit` may remember what it has timed."""
    work = 0.0
    for task in tasks:
        per_fold = sum(
            _passes(design, variant) * time_unit(task, variant.method, design.settings_of(variant))
            for variant in design.variants.values()
        )
        work += per_fold * len(design.resampling(task).places)
    return _WORKER_START + work / cores
