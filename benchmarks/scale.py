"""Time and peak memory of the recommended preset on large simulated tables, on all cores.

It also gives the CPU time of a table with 2 and with 100 classes, on one core.

Each fit has a process of its own. The peer is a 100-tree random forest on the same table.

    python -m benchmarks.scale
"""

import resource
import time
from concurrent.futures import ProcessPoolExecutor

from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier

from ensdiv_core import MCSBFSClassifier

HELD_OUT = 1000


def fit(rows: int, features: int, is_peer: bool) -> tuple[float, float, float]:
    X, y = make_classification(rows + HELD_OUT, features, n_informative=15, random_state=0)
    model = (RandomForestClassifier if is_peer else MCSBFSClassifier)(n_jobs=-1, random_state=0)
    start = time.perf_counter()
    model.fit(X[:rows], y[:rows])
    seconds = time.perf_counter() - start
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return seconds, gigabytes, model.score(X[rows:], y[rows:])


def with_classes(n_classes: int) -> str:
    X, y = make_classification(
        3000 + HELD_OUT,
        20,
        n_informative=15,
        n_classes=n_classes,
        n_clusters_per_class=1,
        random_state=0,
    )
    parts = []
    for model in MCSBFSClassifier(random_state=0), RandomForestClassifier(random_state=0):
        start = time.process_time()
        model.fit(X[:3000], y[:3000])
        parts.append(
            f"{time.process_time() - start:.0f} CPU s, {model.score(X[3000:], y[3000:]):.1%}"
        )
    return f"3,000 by 20, {n_classes} classes: {parts[0]} (forest {parts[1]})"


if __name__ == "__main__":
    seconds = {}
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for shape in [(10_000, 50), (100_000, 50), (2000, 5000), (100, 2000), (100, 20_000)]:
            ours, peer = (pool.submit(fit, *shape, is_peer).result() for is_peer in (False, True))
            seconds[shape] = ours[0]
            print(
                f"{shape[0]:,} by {shape[1]:,}: {ours[0]:.0f} s ({ours[0] / peer[0]:.1f} times the "
                f"forest), {ours[1]:.2f} GB, accuracy {ours[2]:.1%} (forest {peer[2]:.1%})"
            )
    print(f"Ten times the rows: {seconds[100_000, 50] / seconds[10_000, 50]:.1f} times the time")
    print(f"Ten times the columns: {seconds[100, 20_000] / seconds[100, 2000]:.1f} times the time")
    print(with_classes(2), with_classes(100), sep="\n")
