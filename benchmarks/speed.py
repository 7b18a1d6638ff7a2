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


def one_score(name: str, task: Task, rows: int, per_size: int) -> float:
    """Prints the ratio, and returns the plain loop's seconds for one subset."""
    training = Dataset(task.X[:rows], task.y[:rows], len(task.classes))
    search, rng = PublishedSearch(training, Settings(), None, (0, 0)), np.random.default_rng(0)
    batches = [draw(np.zeros((per_size, task.X.shape[1])), size, rng) for size in range(1, 21)]
    X, y, folds = search.data.encoded.matrix, search.data.y, search.data.folds

    def plain_loop(subset: np.ndarray) -> np.ndarray:
        part, svm = X[:, subset], SVC(C=100, gamma=3.125)
        return np.concatenate([svm.fit(part[a], y[a]).predict(part[b]) for a, b in folds])

    search.scorer(batches[0][:1])
    ours, mine = timed(lambda: [search.scorer(batch).argmax(axis=2) for batch in batches])
    peer, theirs = timed(lambda: [[plain_loop(subset) for subset in batch] for batch in batches])
    count = 20 * per_size
    print(
        f"One 5-fold score, {name}: {1000 * ours / count:.2f} ms against "
        f"{1000 * peer / count:.1f} ms, {peer / ours:.1f} times; "
        f"{np.mean(np.equal(mine, theirs)):.3%} of predictions equal"
    )
    return peer / count


def whole_fit(task: Task, loop_seconds: float) -> None:
    def fit(method: str, n_jobs: int) -> tuple[float, MCSBFSClassifier]:
        model = MCSBFSClassifier(preset="published", method=method, random_state=0, n_jobs=n_jobs)
        return timed(lambda: model.fit(task.X, task.y))

    for method in ("weighted", "pareto"):
        seconds, model = fit(method, 2)
        print(
            f"Whole fit, {method}, two cores: {model.n_candidates_:,} candidates in {seconds:.1f} "
            f"s, {model.n_candidates_ * loop_seconds / seconds:.0f} times the loop"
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
        loop = one_score("sonar", sonar, len(sonar.y), 40)
        one_score("2,000 rows", make_task(read_table(sys.argv[1])), 2000, 1)
    whole_fit(sonar, loop)
