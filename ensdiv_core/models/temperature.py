"""Temperature scaling: one factor on a model's log-odds, which changes none of its predictions."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

# Above zero, so that the likeliest class stays the likeliest.
LEAST_FACTOR, _MOST_FACTOR = 1e-3, 1e3


def inverse_temperature(
    log_odds: np.ndarray, truth: np.ndarray, clusters: np.ndarray | None = None
) -> float:
    """The factor that makes log-odds of shape (rows, K) as sure as these rows can justify.

    The rows must have had no part in training the model or in choosing it.
    """
    log_odds = log_odds.astype(np.float64)
    centred = log_odds - log_odds.mean(axis=1, keepdims=True)
    of_truth = centred[np.arange(len(truth)), truth]
    return max(LEAST_FACTOR, _best_factor(centred, truth) * _shrinkage(of_truth, clusters))


def _best_factor(log_odds: np.ndarray, truth: np.ndarray) -> float:
    # As in Platt's method, the targets fall short of certainty, so that no error gives no infinity.
    doubt = 1 / (len(truth) + 2)

    def log_loss(log_factor: float) -> float:
        logs = log_softmax(np.exp(log_factor) * log_odds, axis=1)
        return -(1 - doubt) * logs[np.arange(len(truth)), truth].mean() - doubt * logs.mean()

    return float(np.exp(minimize_scalar(log_loss, bounds=np.log([LEAST_FACTOR, _MOST_FACTOR])).x))


def _shrinkage(of_truth: np.ndarray, clusters: np.ndarray | None) -> float:
    """1 − 1/t², where t tests whether the log-odds favour the true class at all.

    On few rows a model with no skill can look skilled by luck. This takes such luck back, and is
    close to 1 for real skill. The rows of a group or period count as one observation.
    """
    mean = of_truth.mean()
    deviations = of_truth - mean
    if clusters is not None and len(np.unique(clusters)) > 1:
        deviations = np.bincount(np.unique(clusters, return_inverse=True)[1], deviations)
    count = len(deviations)
    if mean <= 0 or count < 2:
        return 0.0
    variance = (deviations**2).sum() * count / (count - 1) / len(of_truth) ** 2
    return float(max(0, 1 - variance / mean**2))
