"""The fast twin of `shrunken.discriminant`."""

import numpy as np
from scipy.special import softmax

from ensdiv_core.learners.folds import Fold
from ensdiv_core.learners.shrunken import NUDGE, SHRINKAGE
from ensdiv_core.learners.trained import smoothed


def cross_validate(X: np.ndarray, y: np.ndarray, n_classes: int, folds: list[Fold]) -> np.ndarray:
    """Give the logarithms of its probabilities, in the shape (scored rows, K)."""
    is_class = np.eye(n_classes)[y]
    log_odds = np.concatenate([_log_odds(X[a], is_class[a], X[b]) for a, b in folds])
    logs = np.log(smoothed(softmax(log_odds, axis=1)))
    return logs - logs.mean(axis=1, keepdims=True) if n_classes == 2 else logs


def _log_odds(known: np.ndarray, is_class: np.ndarray, new: np.ndarray) -> np.ndarray:
    counts = is_class.sum(axis=0)
    centres = known.T @ is_class / counts.clip(1)
    within = known - is_class @ centres.T
    covariance = (1 - SHRINKAGE) * (within.T @ within / len(known) + NUDGE**2)
    covariance.flat[:: len(covariance) + 1] += SHRINKAGE * (np.mean(within**2) + NUDGE**2)
    weights = np.linalg.solve(covariance, centres)
    log_odds = new @ weights - (centres * weights).sum(axis=0) / 2 + np.log(counts.clip(1))
    return np.where(counts > 0, log_odds, -np.inf)
