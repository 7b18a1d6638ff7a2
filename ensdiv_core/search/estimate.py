"""How long a run will take, from timing a few of its steps on this machine."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ensdiv_core.learners.registry import BOOSTED
from ensdiv_core.search.held_out import SearchDesign
from ensdiv_core.search.objectives import Proposal
from ensdiv_core.search.settings import Settings, settings_for
from ensdiv_core.tables.task import Task

_WORKER_START = 3.0
_COLONY_STEP = 3e-4
# By about this iteration most ants repeat subsets whose scores are known.
_CONVERGED_AFTER = 25
_MAX_SIZES_TIMED = 5
_MEMBERS_IF_AUTOMATIC = 11


@dataclass(frozen=True)
class Pace:
    """Seconds on one core, for a fit on all rows."""

    set_up: float
    sizes: list[int]
    per_subset: list[float]
    per_member: float


def to_time(design: SearchDesign) -> SearchDesign:
    """Give the design without the choices that do not change its pace."""
    kept = {
        name: getattr(design.settings, name)
        for name in ("max_subset_size", "max_features", "max_search_rows", "max_training_rows")
    }
    return SearchDesign(replace(settings_for(design.settings.preset), **kept), design.base)


def measure_pace(task: Task, design: SearchDesign) -> Pace:
    start = time.perf_counter()
    search = design.search(task)
    set_up = time.perf_counter() - start
    every_size = design.settings.sizes(task.X.shape[1])
    sizes = np.unique(
        np.geomspace(1, every_size[-1], _MAX_SIZES_TIMED).round().astype(int)
    ).tolist()
    best_first = np.argsort(-search.heuristic)
    objective = search.objective([])

    def per_subset(size: int) -> float:
        subset = np.sort(best_first[:size])[None]
        learners = [
            name for name, learner in search.learners.items() if size <= learner.max_features
        ]
        return float(
            np.mean([_seconds(partial(objective.measure, name, subset)) for name in learners])
        )

    # The first score of a process loads compiled code, so it is left out.
    for name in search.learners:
        objective.measure(name, best_first[None, -1:])
    timed = [per_subset(size) for size in sizes]
    middle = np.sort(best_first[: min(20, every_size[len(every_size) // 2])])
    # Boosting takes about as long as an SVM, but with no limit that keeps this timing short.
    learner = next(name for name in search.learners if name != BOOSTED)
    member = search.member_of(Proposal(learner, middle), 0)
    stride = 1 + len(task.y) // 10_000
    some = task.X.iloc[:: 5 * stride]
    per_member = _seconds(partial(search.class_scores, member, some)) * (1 + stride) / 2
    return Pace(set_up, sizes, timed, per_member)


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def fit_seconds(pace: Pace, n_features: int, settings: Settings) -> float:
    """Estimate the seconds of one fit on all rows, on one core."""
    members, sizes = settings.team_size(n_features), settings.sizes(n_features)
    members = _MEMBERS_IF_AUTOMATIC if settings.stops_by_itself else members
    costs = np.interp(sizes, pace.sizes, pace.per_subset)
    proposed = members * settings.n_ants * min(settings.n_iterations, _CONVERGED_AFTER)
    preset = settings.behaviour
    colonies = preset.n_colonies(settings.n_colonies, sizes)
    proposed_of_a_size = proposed * colonies / len(sizes)
    scoring = np.dot(preset.subsets_scored(members, n_features, sizes, proposed_of_a_size), costs)
    steps = members * colonies * settings.n_iterations * _COLONY_STEP
    return float(pace.set_up + scoring + steps + members * pace.per_member)


def estimate_seconds(pace: Pace, n_features: int, design: SearchDesign, cores: int) -> float:
    # A fold's fit has fewer rows, and takes about this share of the time.
    work = (1 + 0.8 * design.n_folds) * fit_seconds(pace, n_features, design.settings)
    # Much of scikit-learn's work on small tables holds Python's lock, so threads gain little.
    threads = 1 if design.base and design.base.key != "svm" else 1 + 0.7 * (cores - 1)
    return _WORKER_START + work / threads
