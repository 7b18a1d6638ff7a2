"""Whether a difference between two methods on the same folds is more than chance."""

from dataclasses import dataclass

import numpy as np
from scipy import stats


@dataclass(frozen=True)
class Difference:
    mean: float
    low: float
    high: float
    """The 95% interval."""
    p: float

    @property
    def verdict(self) -> str:
        return "better" if self.low > 0 else "worse" if self.high < 0 else "unclear"

    def __str__(self) -> str:
        mean, low, high = (round(100 * v, 1) + 0.0 for v in (self.mean, self.low, self.high))
        interval = f"95% interval {low:+.1f} to {high:+.1f}" if np.isfinite(low) else "no interval"
        return f"{mean:+.1f} points ({interval})".replace("-", "−")


def corrected_t_test(differences: np.ndarray, test_to_train: float, rows: int) -> Difference:
    """Nadeau and Bengio's test, on one difference for each fold.

    Folds that share training rows vary less than new data would, and `test_to_train`, the ratio
    of the two sizes, makes up for it. `rows` is the number of different rows that were scored.
    """
    differences = differences[~np.isnan(differences)]
    count, mean = len(differences), float(differences.mean()) if len(differences) else 0.0
    if count and not differences.any():
        return Difference(0, 0, 0, 1)
    if count < 2:
        return Difference(mean, -np.inf, np.inf, 1)
    # Folds can agree by luck, but a gain that rests on a few rows is never surer than those rows.
    variance = max(differences.var(ddof=1) * (1 / count + test_to_train), abs(mean) / rows)
    error, t = np.sqrt(variance), stats.t(count - 1)
    margin = float(t.isf(0.025) * error)
    return Difference(mean, mean - margin, mean + margin, float(2 * t.sf(abs(mean) / error)))
