"""The published search and the diversity measures, timed against peers in the same run.

pip install --no-deps deslib==0.3.7
python -m benchmarks.speed MADELON.csv.gz
"""

import runpy
import sys
import time
from collections.abc import Callable
from importlib.metadata import distribution
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from ensdiv_core import MCSBFSClassifier, measure_diversity, read_table
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.measures.report import MEASURES
from ensdiv_core.search.colony.ants import draw
from ensdiv_core.search.published import PublishedSearch
from ensdiv_core.search.settings import Settings
from ensdiv_core.tables.samples import SAMPLES
from ensdiv_core.tables.task import Task, make_task


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


class Subsets:
    """Random subsets of the sizes 1 to 20, with two ways to predict their folds."""

    def __init__(self, task: Task, rows: int, per_size: int) -> None:
        training = Dataset(task.X[:rows], task.y[:rows], len(task.classes))
        self._search = PublishedSearch(training, Settings(), None, (0, 0))
        rng, weights = np.random.default_rng(0), np.zeros((per_size, task.X.shape[1]))
        self._batches = [draw(weights, size, rng) for size in range(1, 21)]
        self.count = 20 * per_size
        self._search.scorer(self._batches[0][:1])  # This may compile.

    def ours(self) -> list[np.ndarray]:
        return [self._search.scorer(batch).argmax(axis=2) for batch in self._batches]

    def plain_loop(self) -> list[list[np.ndarray]]:
        data = self._search.data

        def predict(subset: np.ndarray) -> np.ndarray:
            part, svm = data.encoded.matrix[:, subset], SVC(C=100, gamma=3.125)
            fits = (svm.fit(part[a], data.y[a]).predict(part[b]) for a, b in data.folds)
            return np.concatenate(list(fits))

        with threadpool_limits(1):
            return [[predict(subset) for subset in batch] for batch in self._batches]


def one_score(name: str, subsets: Subsets) -> None:
    (ours, mine), (peer, theirs) = timed(subsets.ours), timed(subsets.plain_loop)
    print(
        f"One 5-fold score, {name}: {1000 * ours / subsets.count:.2f} ms against "
        f"{1000 * peer / subsets.count:.1f} ms, {peer / ours:.1f} times; "
        f"{np.mean(np.equal(mine, theirs)):.3%} of predictions equal"
    )


def whole_fit(task: Task) -> None:
    """The loop is timed before and after each fit, since a machine's speed drifts."""
    subsets = Subsets(task, len(task.y), 20)

    def fit(method: str, n_jobs: int, **more: int) -> tuple[float, MCSBFSClassifier]:
        model = MCSBFSClassifier(preset="published", method=method, random_state=0, n_jobs=n_jobs)
        return timed(lambda: model.set_params(**more).fit(task.X, task.y))

    def loop_seconds() -> float:
        return timed(subsets.plain_loop)[0] / subsets.count

    fit("pareto", 2, n_members=3, n_iterations=2)  # This may compile.
    after = loop_seconds()
    for method in ("weighted", "pareto"):
        before, (seconds, model), after = after, fit(method, 2), loop_seconds()
        times = model.n_candidates_ * (before + after) / 2 / seconds
        print(
            f"Whole fit, {method}, two cores: {model.n_candidates_:,} candidates in {seconds:.1f} "
            f"s, {times:.0f} times the loop ({1000 * before:.1f} and {1000 * after:.1f} ms)"
        )
    alone, twin = fit("pareto", 1)
    same = all(map(np.array_equal, model.subsets_, twin.subsets_))
    print(f"Two cores against one: {alone / seconds:.2f} times; identical subsets: {same}")


def diversity() -> None:
    # DESlib as a whole does not import with current scikit-learn, but this one file runs.
    source = distribution("deslib").locate_file("deslib/util/diversity.py")
    q_statistic = runpy.run_path(str(source))["Q_statistic"]
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=100_000)
    labels = pd.DataFrame(np.where(rng.random((len(y), 20)) < 0.8, y[:, None], 1 - y[:, None]))

    def all_ten() -> dict[str, float]:
        report = measure_diversity(y, labels)
        return {key: report.overall(key) for key in MEASURES}

    ours, values = timed(all_ten)
    pairs = list(combinations(labels.to_numpy().T, 2))
    peer, q = timed(lambda: np.mean([q_statistic(y, a, b) for a, b in pairs]))
    print(
        f"All ten measures: {1000 * ours:.0f} ms against {peer:.1f} s for DESlib's Q, "
        f"{peer / ours:.0f} times; Q differs by {abs(q - values['q']):.0e}"
    )


if __name__ == "__main__":
    sonar = make_task(read_table(SAMPLES[0].path))
    with threadpool_limits(1):
        diversity()
        one_score("sonar", Subsets(sonar, len(sonar.y), 40))
        one_score("2,000 rows", Subsets(make_task(read_table(sys.argv[1])), 2000, 1))
    whole_fit(sonar)
