"""How well predictions match the truth. Classes are the numbers 0 to K − 1."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ensdiv_core.messages import Message


class Rate(NamedTuple):
    title: Message
    meaning: Message


RATES = {
    "accuracy": Rate(
        Message("Accuracy"), Message("The share of rows that are predicted correctly.")
    ),
    "balanced_accuracy": Rate(
        Message("Balanced accuracy"), Message("The mean of the recalls of all classes.")
    ),
    "precision": Rate(
        Message("Precision"),
        Message("The share of the rows predicted positive that really are positive."),
    ),
    "recall": Rate(
        Message("Recall"), Message("The share of the positive rows that are predicted positive.")
    ),
    "f1": Rate(Message("F1"), Message("The harmonic mean of precision and recall.")),
    "false_alarm": Rate(
        Message("False alarms"),
        Message(
            "The share of the negative rows that are predicted positive (the false positive rate)."
        ),
    ),
    "miss": Rate(
        Message("Misses"),
        Message(
            "The share of the positive rows that are predicted negative (the false negative rate)."
        ),
    ),
}
AIMS = {aim: RATES[aim].title for aim in ("accuracy", "balanced_accuracy", "f1")}


@dataclass(frozen=True)
class Rates:
    accuracy: float
    balanced_accuracy: float
    precision: float
    recall: float
    f1: float
    false_alarm: float
    miss: float


def confusion(y: np.ndarray, predicted: np.ndarray, n_classes: int) -> np.ndarray:
    """Count rows by true and predicted class: (..., K, K) for predictions of (..., rows)."""
    cells = np.atleast_2d(predicted) + y.astype(np.int64) * n_classes
    cells += np.arange(len(cells))[:, None] * n_classes**2
    counts = np.bincount(cells.ravel(), minlength=len(cells) * n_classes**2)
    return counts.reshape(*predicted.shape[:-1], n_classes, n_classes)


def distribution(counts: np.ndarray) -> np.ndarray:
    """Give the output distribution matrix: each row of a confusion matrix over its sum."""
    return share(counts, counts.sum(axis=-1, keepdims=True))


def rates(counts: np.ndarray, positive: int | None) -> Rates:
    """Give the rates of the positive class or, with None, their mean over the classes that occur.

    As in scikit-learn, a class that is never predicted has a precision of 0.
    """
    hits, actual, called = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    chosen = actual + called > 0 if positive is None else [positive]
    recall = float(share(hits, actual)[chosen].mean())
    return Rates(
        accuracy=float(hits.sum() / counts.sum()),
        balanced_accuracy=float(aim_score(counts, "balanced_accuracy")),
        precision=float(share(hits, called)[chosen].mean()),
        recall=recall,
        f1=float(share(2 * hits, actual + called)[chosen].mean()),
        false_alarm=float(share(called - hits, counts.sum() - actual)[chosen].mean()),
        miss=1 - recall,
    )


def aim_score(counts: np.ndarray, aim: str, positive: int | None = None) -> np.ndarray:
    """Give one of `AIMS` for each confusion matrix of shape (..., K, K)."""
    hits, actual = counts.diagonal(axis1=-2, axis2=-1), counts.sum(axis=-1)
    if aim == "accuracy":
        return hits.sum(axis=-1) / actual.sum(axis=-1)
    if aim == "balanced_accuracy":
        return share(hits, actual).sum(axis=-1) / (actual > 0).sum(axis=-1)
    involved = actual + counts.sum(axis=-2)
    f1 = share(2 * hits, involved)
    return f1.sum(axis=-1) / (involved > 0).sum(axis=-1) if positive is None else f1[..., positive]


def share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """Give a part over its whole, or 0 where the whole is empty."""
    return part / np.where(whole > 0, whole, 1)
