"""The time taken as a share of the time limit, on simulated tables. The aim is at most 1.10.

python -m benchmarks.time_limit [THREADS [team|search|tuned]]
"""

import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.datasets import make_classification

from ensdiv_core import MCSBFSClassifier, TeamClassifier
from ensdiv_core.errors import Notice
from ensdiv_core.learners.registry import DEFAULT_CLASSIFIERS

TEST_ROWS = 2000


class Case(NamedTuple):
    n_rows: int
    n_columns: int
    n_classes: int
    limits: tuple[float, ...]


CASES = (
    Case(200, 60, 2, (3, 10)),
    Case(100, 5000, 2, (10,)),
    Case(3000, 20, 30, (10, 30)),
    Case(10_000, 20, 2, (10,)),
    Case(100_000, 20, 2, (10, 30)),
    Case(1_000_000, 20, 2, (30,)),
)
MODELS: dict[str, Callable[..., BaseEstimator]] = {
    "team": TeamClassifier,
    "search": MCSBFSClassifier,
    "tuned": partial(TeamClassifier, list(DEFAULT_CLASSIFIERS), tune=True),
}


def simulated(case: Case) -> tuple[np.ndarray, np.ndarray]:
    return make_classification(
        case.n_rows + TEST_ROWS,
        case.n_columns,
        n_informative=12,
        n_classes=case.n_classes,
        n_clusters_per_class=3,
        random_state=0,
    )


def measure(name: str, case: Case, limit: float, n_threads: int) -> None:
    X, y = simulated(case)
    model = MODELS[name](time_limit=limit, random_state=0, n_jobs=n_threads)
    with warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("always", Notice)
        start = time.perf_counter()
        model.fit(X[TEST_ROWS:], y[TEST_ROWS:])
        seconds = time.perf_counter() - start
    accuracy = model.score(X[:TEST_ROWS], y[:TEST_ROWS])
    print(
        f"{name}, {case.n_rows:,} by {case.n_columns:,}, {case.n_classes} classes: {seconds:.1f} s "
        f"of {limit} s, {seconds / limit:.2f}; accuracy {accuracy:.1%}"
    )
    for notice in notices:
        if "time limit" in str(notice.message):
            print(f"    {notice.message}", flush=True)


if __name__ == "__main__":
    for name in sys.argv[2:] or MODELS:
        for case in CASES:
            for limit in case.limits:
                measure(name, case, limit, int(sys.argv[1]) if sys.argv[1:] else 1)
