"""How long a comparison will take."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from ensdiv_core.compare.design import CHOOSE_NOTHING, MCSBFS, ComparisonDesign, Unit
from ensdiv_core.compare.methods import carry_out
from ensdiv_core.mcsbfs.estimate import fit_seconds, measure_pace
from ensdiv_core.mcsbfs.held_out import SearchDesign
from ensdiv_core.models.folds import stratified_sample
from ensdiv_core.tables.task import Task

_WORKER_START = 3
_ROWS_TIMED = 200
_MOST_ROWS_TRAINED = 20_000


def unit_seconds(task: Task, design: ComparisonDesign, method: str) -> float:
    """One held-out unit on one core: a search from its pace, and others from a small trial."""
    if method in (*MCSBFS, "fsbaco"):
        search_design = SearchDesign(design.settings_of(method))
        return 0.8 * fit_seconds(
            measure_pace(task, search_design), task.X.shape[1], search_design.settings
        )
    rows = stratified_sample(task.y, _ROWS_TIMED, np.random.default_rng(0))
    small = replace(task.take(rows), groups=None, times=None)
    seconds = carry_out(small, design, Unit(0, method, "held-out", 0, 0)).seconds
    # Part of a small trial's time is overhead, which does not grow with the rows.
    return seconds * (min(len(task.y), _MOST_ROWS_TRAINED) / len(rows)) ** 0.7


def _table_seconds(per_unit: dict[str, float], design: ComparisonDesign, n_folds: int) -> float:
    """All work on one table, on one core. `per_unit` has each method's seconds."""
    # An optimistic search scores one fold where a held-out one scores five.
    passes = sum(1 if protocol == "held-out" else 0.45 for protocol in design.protocols)
    per_fold = sum(s * (1 if m in CHOOSE_NOTHING else passes) for m, s in per_unit.items())
    return per_fold * n_folds


def total_seconds(
    tasks: Iterable[Task],
    design: ComparisonDesign,
    cores: int,
    time_unit: Callable[[Task, ComparisonDesign, str], float] = unit_seconds,
) -> float:
    """`time_unit` may remember what it has timed."""
    work = sum(
        _table_seconds(
            {method: time_unit(task, design, method) for method in design.methods},
            design,
            len(design.resampling(task).places),
        )
        for task in tasks
    )
    return _WORKER_START + work / cores
