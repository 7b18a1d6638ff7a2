"""How sure the recommended preset is on new rows, where there is nothing to learn.

python -m benchmarks.confidence
"""

import numpy as np
from joblib import Parallel, delayed

from ensdiv_core import MCSBFSClassifier

TRIALS, NEW_ROWS = 30, 1000


def one_trial(rows: int, features: int, seed: int) -> tuple[float, float]:
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(rows + NEW_ROWS, features)), rng.integers(2, size=rows + NEW_ROWS)
    model = MCSBFSClassifier(random_state=0).fit(X[:rows], y[:rows])
    probabilities = model.predict_proba(X[rows:])
    return probabilities.max(axis=1).mean(), np.mean(probabilities.argmax(axis=1) == y[rows:])


if __name__ == "__main__":
    for rows, features in [(80, 300), (200, 20)]:
        trials = Parallel(-1)(delayed(one_trial)(rows, features, seed) for seed in range(TRIALS))
        confidence, accuracy = np.transpose(trials)
        print(
            f"{rows} rows by {features}: right on {accuracy.mean():.1%}, with a mean confidence of "
            f"{confidence.mean():.1%} (at most {confidence.max():.1%} in one trial)"
        )
