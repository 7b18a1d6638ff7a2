"""What guessing scores, and whether any candidate does better."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import norm, rankdata

from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.measures.rates import aim_score
from ensdiv_core.team.aims import log_loss
from ensdiv_core.team.row_scores import standard_error

_FALSE_HOPE = 0.005
"""The chance of finding skill in noise, for each of the two tests, over all the candidates.

Out-of-fold scores vary more than those on new rows, so the real rate is a few in a hundred.
"""


@dataclass(frozen=True)
class Guessing:
    """The scores of always giving the classes' shares."""

    score: float
    """By the aim. For a score of labels, it is that of the best class to give to every row."""
    accuracy: float

    @classmethod
    def on(cls, predictions: Predictions, aim: str) -> "Guessing":
        truth, n_classes = predictions.truth, len(predictions.task.classes)
        counts = np.bincount(truth, minlength=n_classes)
        shares = counts / len(truth)
        if aim == "log_loss":
            score = float(log_loss(shares[truth]))
        elif aim == "auc":
            score = 0.5
        else:
            always = [np.outer(counts, answer) for answer in np.eye(n_classes)]
            score = max(float(aim_score(each, aim, predictions.task.positive)) for each in always)
        return cls(score, float(shares.max()))


def beats_guessing(predictions: Predictions) -> bool:
    """Say whether some candidate, or the mean of all, clearly beats guessing by AUC or log loss.

    Accuracy cannot tell, since a model that never names a rare class may still rank it well. The
    AUC of bare labels is their balanced accuracy.
    """
    truth, groups = predictions.truth, predictions.validation.groups
    models = [predictions.probabilities.mean(axis=0), *predictions.probabilities]
    level = _FALSE_HOPE / len(models)
    n_units = len(truth if groups is None else np.unique(groups))
    loss_of_guessing = Guessing.on(predictions, "log_loss").score
    for probabilities in models:
        gain = loss_of_guessing - log_loss(probabilities[np.arange(len(truth)), truth])
        # By luck, a model makes the labels 1 / level times as likely with a chance of `level`.
        has_lower_loss = n_units * gain > -np.log(level)
        if has_lower_loss or _auc_z(probabilities, truth, groups) > norm.isf(level):
            return True
    return False


def _auc_z(probabilities: np.ndarray, truth: np.ndarray, groups: np.ndarray | None) -> float:
    """Give by how many standard errors the classes' AUCs, weighted by size, lie above one half."""
    n_rows, n_classes = probabilities.shape
    is_true = np.eye(n_classes)[truth]
    shares = is_true.mean(axis=0)
    centred_ranks = (rankdata(probabilities, axis=0) - (n_rows + 1) / 2) / n_rows
    by_row = ((is_true - shares) * centred_ranks).sum(axis=1)
    # This is Mann and Whitney's variance. Ties are not corrected for, so a few rows never decide.
    variance = (shares * (1 - shares)).sum() / 12 * n_classes / (n_classes - 1) / n_rows
    error = max(np.sqrt(variance), standard_error(by_row, groups)[0])
    return float(by_row.mean() / error) if error else 0.0
