"""Probabilities from a candidate's out-of-fold log-odds."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from ensdiv_core.models.folds import scored_rows
from ensdiv_core.models.temperature import inverse_temperature
from ensdiv_core.models.trainer import CrossValidation
from ensdiv_core.models.validation import Validation


def cross_calibrated(cv: CrossValidation, by_fold: Sequence[np.ndarray]) -> np.ndarray:
    """Each fold's temperature comes from those other folds whose rows it was trained on."""
    parts = [
        softmax(factor_from(cv, by_fold, fold.train) * log_odds, axis=1)
        for fold, log_odds in zip(cv.folds, by_fold, strict=True)
    ]
    return np.concatenate(parts)


def factor_from(cv: CrossValidation, by_fold: Sequence[np.ndarray], rows: np.ndarray) -> float:
    """The inverse temperature that the scored ones among `rows` give, or 1 if there are none."""
    scored = scored_rows(cv.folds)
    is_known = np.isin(scored, rows)
    if not is_known.any():
        return 1.0
    known = scored[is_known]
    clusters = Validation.of(cv.task).take(known).clusters
    return inverse_temperature(np.concatenate(by_fold)[is_known], cv.task.y[known], clusters)
