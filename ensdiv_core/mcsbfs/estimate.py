"""How long a run will take, from timing a few of its steps on this machine."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from math import comb

import numpy as np

from ensdiv_core.mcsbfs.events import Member
from ensdiv_core.mcsbfs.held_out import Plan
from ensdiv_core.mcsbfs.settings import PRESETS, Settings
from ensdiv_core.tables.task import Task

_WORKER_START = 3.0
_COLONY_STEP = 3e-4
# By about this iteration most ants repeat subsets whose scores are known.
_CONVERGED_AFTER = 25
_MOST_SIZES_TIMED = 5


@dataclass(frozen=True)
class Pace:
    """Seconds on one core, for a fit on all rows."""

    set_up: float
    sizes: list[int]
    per_subset: list[float]
    per_member: float


def to_time(plan: Plan) -> Plan:
    """The plan without the choices that do not change its pace."""
    kept = {
        name: getattr(plan.settings, name)
        for name in ("max_subset_size", "max_search_rows", "max_training_rows")
    }
    return Plan(replace(PRESETS[plan.settings.preset], **kept), plan.base)


def measure_pace(task: Task, plan: Plan) -> Pace:
    start = time.perf_counter()
    search = plan.search(task)
    set_up = time.perf_counter() - start
    every_size = plan.settings.sizes(task.X.shape[1])
    sizes = np.unique(
        np.geomspace(1, every_size[-1], _MOST_SIZES_TIMED).round().astype(int)
    ).tolist()
    best_first = np.argsort(-search.heuristic)
    judge = search.judge([])

    def per_subset(size: int) -> float:
        subset = np.sort(best_first[:size])[None]
        learners = [name for name, learner in search.learners.items() if size <= learner.widest]
        return float(np.mean([_seconds(partial(judge.measure, name, subset)) for name in learners]))

    # The first score of a process loads compiled code, so it is left out.
    for name in search.learners:
        judge.measure(name, best_first[None, -1:])
    timed = [per_subset(size) for size in sizes]
    middle = np.sort(best_first[: min(20, every_size[len(every_size) // 2])])
    member = Member(
        tuple(middle.tolist()), next(iter(search.learners)), 1, (0,) * len(task.classes)
    )
    some = task.X.iloc[:: 5 * (stride := 1 + len(task.y) // 10_000)]
    per_member = _seconds(partial(search.ballot, member, 0, some)) * (1 + stride) / 2
    return Pace(set_up, sizes, timed, per_member)


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def fit_seconds(pace: Pace, n_features: int, settings: Settings) -> float:
    """One fit on all rows, on one core."""
    members, sizes = settings.team_size(n_features), settings.sizes(n_features)
    costs = np.interp(sizes, pace.sizes, pace.per_subset)
    proposed = members * settings.n_ants * min(settings.n_iterations, _CONVERGED_AFTER)
    if settings.preset == "published":
        colonies = len(sizes)
        scoring = np.dot([min(proposed, comb(n_features, size)) for size in sizes], costs)
    else:
        colonies = settings.n_colonies
        # Besides its colonies, a member has scouts, and scores the earlier members again.
        scoring = (colonies * proposed + members * (6 * len(sizes) + members / 2)) * costs.mean()
    steps = members * colonies * settings.n_iterations * _COLONY_STEP
    return float(pace.set_up + scoring + steps + members * pace.per_member)


def estimate_seconds(pace: Pace, n_features: int, plan: Plan, cores: int) -> float:
    # A fold's fit has fewer rows, and takes about this share of the time.
    work = (1 + 0.8 * plan.n_folds) * fit_seconds(pace, n_features, plan.settings)
    # Much of scikit-learn's work on small tables holds Python's lock, so threads gain little.
    threads = 1 if plan.base and plan.base.key != "svm" else 1 + 0.7 * (cores - 1)
    return _WORKER_START + work / threads
