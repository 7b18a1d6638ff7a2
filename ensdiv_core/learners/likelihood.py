"""The calibration that fits best, compiled, since a search fits one for every subset.

The log-odds of class k are `scale · decision_value[k] + lean · prior[k]`, where `prior` is the
log of the class's share of the rows, and `lean` is how much that counts. A learner that knows
nothing gets a scale of 0 and a lean of 1.
"""

import numpy as np
from numba import njit

_compile = njit(cache=True, nogil=True, error_model="numpy")

# A slight pull towards knowing nothing keeps the scale finite where no row is wrong.
PULL = 0.05


@_compile
def _loss(
    decision_values: np.ndarray, prior: np.ndarray, truth: np.ndarray, scale: float, lean: float
) -> tuple[float, ...]:
    """Give the log loss, its two slopes, and its three curvatures."""
    loss = PULL / 2 * (scale**2 + (lean - 1) ** 2)
    by_scale, by_lean, scale_scale, lean_lean, mixed = (
        PULL * scale,
        PULL * (lean - 1),
        PULL,
        PULL,
        0.0,
    )
    for row in range(len(truth)):
        top = -np.inf
        for k in range(len(prior)):
            top = max(top, scale * decision_values[row, k] + lean * prior[k])
        total = m = p = mm = pp = mp = 0.0
        for k in range(len(prior)):
            margin = decision_values[row, k]
            weight = np.exp(scale * margin + lean * prior[k] - top)
            total, m, p = total + weight, m + weight * margin, p + weight * prior[k]
            mm, pp = mm + weight * margin**2, pp + weight * prior[k] ** 2
            mp += weight * margin * prior[k]
        m, p, true = m / total, p / total, truth[row]
        loss += top + np.log(total) - scale * decision_values[row, true] - lean * prior[true]
        by_scale, by_lean = by_scale + m - decision_values[row, true], by_lean + p - prior[true]
        scale_scale, lean_lean = scale_scale + mm / total - m * m, lean_lean + pp / total - p * p
        mixed += mp / total - m * p
    return loss, by_scale, by_lean, scale_scale, lean_lean, mixed


@_compile
def _newton(
    decision_values: np.ndarray, prior: np.ndarray, truth: np.ndarray
) -> tuple[float, float]:
    scale, lean = 0.0, 1.0
    here = _loss(decision_values, prior, truth, scale, lean)
    for _ in range(30):
        loss, by_scale, by_lean, scale_scale, lean_lean, mixed = here
        determinant = scale_scale * lean_lean - mixed**2
        to_scale = (mixed * by_lean - lean_lean * by_scale) / determinant
        to_lean = (mixed * by_scale - scale_scale * by_lean) / determinant
        if -(to_scale * by_scale + to_lean * by_lean) < 1e-3:
            break
        for _ in range(20):
            here = _loss(decision_values, prior, truth, scale + to_scale, lean + to_lean)
            if here[0] < loss:
                break
            to_scale, to_lean = to_scale / 2, to_lean / 2
        scale, lean = scale + to_scale, lean + to_lean
    return scale, lean


def log_shares(y: np.ndarray, n_classes: int) -> np.ndarray:
    """Give the log of each class's share. It is finite also for a class that has no rows."""
    return np.log((np.bincount(y, minlength=n_classes) + 0.01) / len(y))


@_compile
def _fit(decision_values: np.ndarray, prior: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    values = decision_values.astype(np.float64)
    spread = values.std() or 1.0
    scale, lean = _newton(values / spread, prior, truth)
    # On noise, cross-validated values point the wrong way. That is no skill to be reversed.
    return (scale / spread, lean) if scale > 0 else (0.0, 1.0)


def most_likely(decision_values: np.ndarray, truth: np.ndarray) -> tuple[float, np.ndarray]:
    """Give the scale and the offsets that best fit decision values of shape (rows, K)."""
    prior = log_shares(truth, decision_values.shape[1])
    values = np.ascontiguousarray(decision_values, np.float64)
    scale, lean = _fit(values, prior, truth.astype(np.int64))
    return scale, lean * prior


@_compile
def calibrated(decision_values: np.ndarray, prior: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Give the log-odds of n learners, each calibrated by itself. Both have shape (n, rows, K)."""
    log_odds = np.empty(decision_values.shape, np.float32)
    for at in range(len(log_odds)):
        scale, lean = _fit(decision_values[at], prior, truth)
        for row in range(len(truth)):
            for k in range(len(prior)):
                log_odds[at, row, k] = scale * decision_values[at, row, k] + lean * prior[k]
    return log_odds


@_compile
def smooth_accuracy(log_odds: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Give 1 − Brier score / 2 for each learner, from log-odds of shape (n, rows, K).

    For a learner that is always certain, this is the accuracy.
    """
    n, n_rows, n_classes = log_odds.shape
    brier = np.zeros(n)
    for at in range(n):
        for row in range(n_rows):
            top = -np.inf
            for k in range(n_classes):
                top = max(top, log_odds[at, row, k])
            total = squares = true = 0.0
            for k in range(n_classes):
                odds = np.exp(log_odds[at, row, k] - top)
                total, squares = total + odds, squares + odds**2
                true = odds if k == truth[row] else true
            brier[at] += squares / total**2 - 2 * true / total + 1
    return 1 - brier / (2 * n_rows)
