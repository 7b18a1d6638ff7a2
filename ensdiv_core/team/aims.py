"""The scores that a team can be chosen for."""

import numpy as np

from ensdiv_core.measures.five_scores import auc
from ensdiv_core.measures.rates import AIMS, aim_score, confusion
from ensdiv_core.measures.significance import Difference
from ensdiv_core.messages import Message

TEAM_AIMS = AIMS | {"auc": Message("AUC"), "log_loss": Message("Log loss")}
# As in scikit-learn, so that a sure mistake costs much, but not infinitely much.
MIN_PROBABILITY = np.finfo(np.float64).eps


def is_loss(aim: str) -> bool:
    return aim == "log_loss"


def merit(aim: str, scores: np.ndarray) -> np.ndarray:
    """Give the scores, turned so that higher is better. An undefined one is the worst."""
    return np.nan_to_num(-scores if is_loss(aim) else scores, nan=-1e9)


def outcome(aim: str, difference: Difference) -> str:
    """Say whether the first of the two that were compared is better, worse or unclear."""
    opposites = {"better": "worse", "worse": "better"} if is_loss(aim) else {}
    return opposites.get(difference.verdict, difference.verdict)


def score(
    aim: str, shares: np.ndarray, truth: np.ndarray, positive: int | None, class_weights: np.ndarray
) -> np.ndarray:
    """Score each team, from class shares of shape (teams, K, rows).

    It is the best score under any of the `class_weights`, which have shape (options, K).
    """
    if aim == "log_loss":
        return log_loss(shares[:, truth, np.arange(len(truth))])
    if aim == "auc":
        return auc(shares, truth, positive)
    return np.max(
        [score_of_labels(aim, shares, truth, positive, weights) for weights in class_weights],
        axis=0,
    )


def score_of_labels(
    aim: str, shares: np.ndarray, truth: np.ndarray, positive: int | None, weights: np.ndarray
) -> np.ndarray:
    """Score each team's labels.

    Each row gets the class whose share times its weight is highest, or of equals the first.
    """
    n_classes = shares.shape[1]
    weighted = shares if np.ptp(weights) == 0 else shares * weights[:, None]
    labels = weighted[:, 1] > weighted[:, 0] if n_classes == 2 else weighted.argmax(axis=1)
    return aim_score(confusion(truth, labels, n_classes), aim, positive)


def cost_of(aim: str) -> int:
    """Give the work of scoring, against that of accuracy."""
    return 10 if aim in ("auc", "f1") else 1


def log_loss(probabilities_of_truth: np.ndarray) -> np.ndarray:
    """Give the mean log loss over the last axis."""
    return -np.log(probabilities_of_truth.clip(MIN_PROBABILITY)).mean(axis=-1)
