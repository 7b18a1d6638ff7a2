"""How long a run will take, from timing a few of its steps on this machine."""

import time
from dataclasses import dataclass
from math import comb

import numpy as np

from ensdiv_core.colony.ants import draw
from ensdiv_core.mcsbfs.held_out import Plan
from ensdiv_core.mcsbfs.search import subset_sizes, team_size
from ensdiv_core.models.training import fit_predict
from ensdiv_core.scoring.scorers import CompiledScorer
from ensdiv_core.tables.task import Task

_SECONDS_PER_SIZE = 0.03
_WORKER_START = 3.0
_COLONY_STEP = 3e-4
# By about this iteration most ants repeat subsets whose scores are known.
_CONVERGED_AFTER = 30


@dataclass(frozen=True)
class Pace:
    """Seconds on one core, for a fit on all rows."""

    sizes: list[int]
    per_subset: list[float]
    per_member: float
    uses_every_core: bool


def measure_pace(task: Task, plan: Plan) -> Pace:
    search = plan.search(task, np.arange(len(task.y)), 0)
    rng = np.random.default_rng(0)
    log_weights = plan.settings.beta * np.log(search.heuristic)[None]
    largest = subset_sizes(task.X.shape[1], plan.settings)[-1]
    compiled = isinstance(search.scorer, CompiledScorer)
    sizes = np.unique(np.geomspace(1, largest, 6).round()) if compiled else [(largest + 1) // 2]
    if compiled:
        search.scorer.predict(np.empty((0, 1)))  # Loads the compiled code, outside the timing.

    def seconds_per_subset(size: int) -> float:
        start, scored = time.perf_counter(), 0
        while time.perf_counter() - start < _SECONDS_PER_SIZE:
            scored += len(search.scorer.predict(draw(log_weights, size, rng)))
        return (time.perf_counter() - start) / scored

    per_subset = [seconds_per_subset(int(size)) for size in sizes]
    subset = tuple(draw(log_weights, (largest + 1) // 2, rng)[0].tolist())
    X, y = task.X.iloc[search.training_rows], task.y[search.training_rows]
    start = time.perf_counter()
    fit_predict(search.member_model(subset), X, y, task.X.iloc[::5])
    return Pace([int(size) for size in sizes], per_subset, time.perf_counter() - start, compiled)


def estimate_seconds(pace: Pace, n_features: int, plan: Plan, cores: int) -> float:
    settings = plan.settings
    members, sizes = team_size(n_features, settings), subset_sizes(n_features, settings)
    proposed = members * settings.n_ants * min(settings.n_iterations, _CONVERGED_AFTER)
    new_subsets = [min(proposed, comb(n_features, size)) for size in sizes]
    scoring = float(np.dot(new_subsets, np.interp(sizes, pace.sizes, pace.per_subset)))
    steps = members * len(sizes) * settings.n_iterations * _COLONY_STEP
    # A fold's fit has fewer rows, and takes about this share of the time.
    fits = 1 + 0.75 * plan.n_folds
    work = fits * scoring + plan.n_folds * members * pace.per_member
    return (
        _WORKER_START + (1 + plan.n_folds) * steps + work / (cores if pace.uses_every_core else 1)
    )
