"""Each candidate is made as sure as it has reason to be, before it votes."""

from dataclasses import replace

import numpy as np
from scipy.special import softmax

from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.learners.calibration import Calibration
from ensdiv_core.learners.folds import stratified_sample
from ensdiv_core.team.aims import log_loss
from ensdiv_core.team.scorer import FOLDS
from ensdiv_core.team_model.combiner import smoothed_logs, tempered

_CLEAR_GAIN = 3
"""A factor that lowers the summed log loss by this much makes the labels 20 times as likely."""
# So many rows times classes are enough to fit one number.
_MAX_CELLS, _MIN_SAMPLED_ROWS = 10_000, 1000


def calibrated(predictions: Predictions) -> tuple[Predictions, np.ndarray]:
    """Give calibrated predictions, and each candidate's inverse temperature for new rows.

    No row has a part in its own calibration, and no candidate's likeliest class changes.
    """
    probabilities = predictions.probabilities.astype(np.float64)
    factors = _inverse_temperatures(predictions, np.arange(len(predictions.truth)))
    for train, test in predictions.validation.partition(predictions.truth, FOLDS):
        for candidate, factor in enumerate(_inverse_temperatures(predictions, train)):
            # A model that is calibrated on new rows never says 0%, so it may not in any fold.
            if factor != 1 or factors[candidate] != 1:
                logs = smoothed_logs(probabilities[candidate, test])
                probabilities[candidate, test] = softmax(factor * logs, axis=1)
    return replace(predictions, probabilities=probabilities), factors


def with_temperatures(predictions: Predictions, factors: np.ndarray) -> Predictions:
    """Calibrate the predictions for other rows, with factors that are already known."""
    probabilities = np.array(list(map(tempered, predictions.probabilities, factors)))
    return replace(predictions, probabilities=probabilities)


def _inverse_temperatures(predictions: Predictions, rows: np.ndarray) -> np.ndarray:
    """Fit each candidate's factor on some rows. It stays 1 unless another is clearly better."""
    size = max(_MIN_SAMPLED_ROWS, _MAX_CELLS // len(predictions.task.classes))
    sample = stratified_sample(predictions.truth[rows], size, np.random.default_rng(0))
    known = predictions.take(rows[sample])
    truth, clusters = known.truth, known.validation.clusters

    def summed_loss(probabilities: np.ndarray) -> float:
        return len(truth) * float(log_loss(probabilities[np.arange(len(truth)), truth]))

    factors = []
    for given in known.probabilities.astype(np.float64):
        factor = Calibration.fit(smoothed_logs(given), truth, "temperature", clusters).factor
        gain = summed_loss(given) - summed_loss(tempered(given, factor))
        factors.append(factor if gain > _CLEAR_GAIN else 1.0)
    return np.array(factors)
