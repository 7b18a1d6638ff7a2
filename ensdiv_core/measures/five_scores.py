"""The five scores that applied papers print. Classes are the numbers 0 to K − 1."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import rankdata

from ensdiv_core.measures.rates import RATES, confusion, rates
from ensdiv_core.messages import Message

FIVE_SCORES = {name: RATES[name].title for name in ("accuracy", "precision", "recall", "f1")}
FIVE_SCORES["auc"] = Message("AUC")


def five_scores(
    truth: np.ndarray,
    labels: np.ndarray,
    probabilities: np.ndarray,
    positive: int | None,
    parts: Sequence[np.ndarray] = (),
) -> dict[str, float]:
    """Give the scores of the positive class or, with None, their mean over the classes.

    `probabilities` has the shape (rows, K). Rows that were held out in `parts` are counted
    together, since a part may hold few of a rare class. But their AUC is a mean over the parts,
    since each part's probabilities are on a scale of their own.
    """
    of_labels = rates(confusion(truth, labels, probabilities.shape[1]), positive)
    scores = {name: getattr(of_labels, name) for name in FIVE_SCORES if name != "auc"}
    if positive is not None and positive not in truth:
        scores |= dict.fromkeys(("precision", "recall", "f1"), np.nan)
    # Rounding noise must not break a tie. Tiny probabilities keep their own twelve digits.
    mantissas, exponents = np.frexp(probabilities.astype(np.float64))
    probabilities = np.ldexp(mantissas.round(12), exponents)
    ranked = parts_with_an_auc(parts, truth, positive)
    by_part = [auc(probabilities[part].T[None], truth[part], positive) for part in ranked]
    return scores | {"auc": float(np.mean(by_part))}


def parts_with_an_auc(
    parts: Sequence[np.ndarray], truth: np.ndarray, positive: int | None
) -> list[np.ndarray]:
    """Give the parts that have rows to tell apart or, if none has, all rows as one part."""
    sides = truth if positive is None else truth == positive
    return [part for part in parts if len(np.unique(sides[part])) > 1] or [np.arange(len(truth))]


def auc(shares: np.ndarray, truth: np.ndarray, positive: int | None) -> np.ndarray:
    """Give each model's AUC, from shares of shape (models, K, rows). With one class it is NaN.

    With no positive class, it is the mean over the classes that occur, each against the rest.
    """
    classes = np.unique(truth) if positive is None else [positive]
    return np.mean([_auc_of_class(shares[:, k], truth == k) for k in classes], axis=0)


def _auc_of_class(scores: np.ndarray, is_positive: np.ndarray) -> np.ndarray:
    """Give the chance that a positive row outranks a negative one."""
    positives, negatives = is_positive.sum(), (~is_positive).sum()
    ranks = rankdata(scores, axis=1)[:, is_positive].sum(axis=1)
    return (ranks - positives * (positives + 1) / 2) / (positives * negatives or np.nan)
