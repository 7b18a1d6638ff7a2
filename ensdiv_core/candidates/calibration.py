"""Probabilities from a candidate's out-of-fold log-odds."""

from collections.abc import Sequence

import numpy as np

from ensdiv_core.candidates.trainer import CrossValidation
from ensdiv_core.learners.folds import scored_rows
from ensdiv_core.learners.validation import Validation
from ensdiv_core.search.true_probabilities import Calibration, Scores


def cross_calibrated(
    cv: CrossValidation, by_fold: Sequence[np.ndarray], kind: Scores = "log-odds"
) -> np.ndarray:
    """Each fold's calibration comes from those other folds whose rows it was trained on."""
    parts = [
        calibration_from(cv, by_fold, fold.train, kind).probabilities(log_odds)
        for fold, log_odds in zip(cv.folds, by_fold, strict=True)
    ]
    return np.concatenate(parts)


def calibration_from(
    cv: CrossValidation, by_fold: Sequence[np.ndarray], rows: np.ndarray, kind: Scores = "log-odds"
) -> Calibration:
    """What the scored ones among `rows` give."""
    scored, n_classes = scored_rows(cv.folds), len(cv.task.classes)
    is_known = np.isin(scored, rows)
    if not is_known.any():
        # With nothing to fit on, the shift is taken to have made the classes' shares equal.
        counts = np.bincount(cv.task.y[rows], minlength=n_classes).clip(1)
        return Calibration(1.0, np.log(counts / counts.max()) * (kind == "shifted"))
    known = scored[is_known]
    clusters = Validation.of(cv.task).take(known).clusters
    log_odds = np.concatenate(by_fold)[is_known]
    return Calibration.fit(log_odds, cv.task.y[known], clusters, kind)
