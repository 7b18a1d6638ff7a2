"""`TeamClassifier()` on a million simulated rows by 20, beside XGBoost on all of those rows.

python -m benchmarks.team_at_size
"""

import resource
import time

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.datasets import make_classification
from xgboost import XGBClassifier

from benchmarks.everyday import scores
from ensdiv_core import TeamClassifier

ROWS, TEST_ROWS = 1_000_000, 100_000


def simulated(n_rows: int) -> tuple[pd.DataFrame, np.ndarray]:
    """Fifteen numbers, three of them with gaps, and five categories of 3 to 50 values."""
    numbers, y = make_classification(
        n_rows, 20, n_informative=12, n_clusters_per_class=6, flip_y=0.05, random_state=0
    )
    rng, X = np.random.default_rng(0), pd.DataFrame(numbers).add_prefix("x")
    for name, n_values in zip(X.columns[:5], (3, 5, 10, 20, 50), strict=True):
        codes = pd.qcut(X[name], n_values, labels=False)
        X[name] = pd.Categorical.from_codes(codes, [f"v{n}" for n in rng.permutation(n_values)])
    for name in X.columns[5:8]:
        X[name] = X[name].mask(rng.random(n_rows) < 0.1)
    return X, y


if __name__ == "__main__":
    X, y = simulated(ROWS + TEST_ROWS)
    models: dict[str, BaseEstimator] = {
        "XGBoost": XGBClassifier(enable_categorical=True),
        "ensdiv": TeamClassifier(random_state=0, n_jobs=-1),
    }
    seconds = {}
    for name, model in models.items():
        start = time.perf_counter()
        model.fit(X[:ROWS], y[:ROWS])
        seconds[name] = time.perf_counter() - start
        found = scores(model.predict_proba(X[ROWS:]), y[ROWS:], seconds[name])
        print(
            f"{name}: {seconds[name]:.0f} s ({seconds[name] / seconds['XGBoost']:.0f} times), "
            f"accuracy {found['accuracy']:.2f}%, log loss {found['log loss']:.4f}"
        )
    print(models["ensdiv"].weights_.round(2).to_dict())
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB")
