"""Whether a difference between two methods on the same folds is more than chance."""

from collections.abc import Sequence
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

    @classmethod
    def untested(cls, mean: float) -> "Difference":
        return cls(mean, np.nan, np.nan, np.nan)

    @property
    def reversed(self) -> "Difference":
        """The second's score less the first's."""
        return Difference(0 - self.mean, 0 - self.high, 0 - self.low, self.p)

    @property
    def verdict(self) -> str:
        return "better" if self.low > 0 else "worse" if self.high < 0 else "unclear"


def corrected_t_test(
    differences: np.ndarray,
    test_to_train: float,
    rows: int,
    folds: Sequence[str] | None = None,
    units: int | None = None,
) -> Difference:
    """Run Nadeau and Bengio's test on one difference for each fold.

    Folds that share training rows vary less than new data would, and `test_to_train`, the ratio
    of the two sizes, makes up for it. `rows` is the number of different rows that were scored.
    Differences with the same name in `folds` come from one split, and count once. However often
    they are split, `units` independent rows or groups give at most `units` − 1 degrees of freedom.

    The term `test_to_train` does not shrink with more folds, so repeats cannot turn chance into a
    result.
    """
    names = np.arange(len(differences)) if folds is None else np.array(folds)
    is_known = ~np.isnan(differences)
    differences, names = differences[is_known], names[is_known]
    if not len(differences):
        return Difference(0, -np.inf, np.inf, 1)
    if not differences.any():
        return Difference(0, 0, 0, 1)
    mean = float(differences.mean())
    by_fold = np.array([differences[names == name].mean() for name in np.unique(names)])
    freedom = min(len(by_fold), units or len(by_fold)) - 1
    if freedom < 1:
        return Difference(mean, -np.inf, np.inf, 1)
    # Folds can agree by luck, but a gain that rests on a few rows is never surer than those rows.
    variance = max(by_fold.var(ddof=1) * (1 / len(by_fold) + test_to_train), abs(mean) / rows)
    if not variance:
        return Difference(0, 0, 0, 1)
    error, t = np.sqrt(variance), stats.t(freedom)
    margin = float(t.isf(0.025) * error)
    return Difference(mean, mean - margin, mean + margin, float(2 * t.sf(abs(mean) / error)))
