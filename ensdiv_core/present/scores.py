"""Scores and their differences, as they are written."""

import numpy as np
import pandas as pd

from ensdiv_core.measures.significance import Difference
from ensdiv_core.messages import Message, tr
from ensdiv_core.tables.task import Task
from ensdiv_core.team.aims import is_loss

UNDEFINED = Message("undefined")
SCORE_NAMES = {
    "accuracy": Message("accuracy"),
    "balanced_accuracy": Message("balanced accuracy"),
    "precision": Message("precision"),
    "recall": Message("recall"),
    "f1": Message("F1"),
    "false_alarm": Message("false alarms"),
    "miss": Message("misses"),
    "auc": Message("AUC"),
    "log_loss": Message("log loss"),
}
"""Each aim and rate as it is written within a sentence."""
PROTOCOL_NAMES = {"held-out": Message("held-out"), "optimistic": Message("optimistic")}
VERDICT_NAMES = {
    "better": Message("better"),
    "worse": Message("worse"),
    "unclear": Message("unclear"),
    "untested": Message("none: not held out"),
}


def score(aim: str, value: float) -> str:
    if np.isnan(value):
        return UNDEFINED
    return f"{value:z.3f}" if is_loss(aim) else f"{value:.1%}"


def difference(aim: str, gap: Difference, is_brief: bool = False) -> str:
    """Give “+1.2 points (95% interval −0.3 to +2.7)”, or in brief “+1.2 (−0.3 to +2.7)”."""
    factor, digits = (1, 3) if is_loss(aim) else (100, 1)
    # A bound that rounded to zero would hide on which side of zero it lies.
    bounds, max_digits = [factor * bound for bound in (gap.low, gap.high) if bound], digits + 3
    while digits < max_digits and any(round(bound, digits) == 0 for bound in bounds):
        digits += 1
    mean, low, high = (
        f"{factor * value:+z.{digits}f}".replace("-", "−")
        for value in (gap.mean, gap.low, gap.high)
    )
    if not is_brief and not is_loss(aim):
        mean = Message("{difference} points", difference=mean)
    if not np.isfinite(gap.low):
        return mean if is_brief else Message("{difference} (no interval)", difference=mean)
    values = {"difference": mean, "low": low, "high": high}
    if is_brief:
        return Message("{difference} ({low} to {high})", **values)
    return Message("{difference} (95% interval {low} to {high})", **values)


def scope_of_rates(task: Task) -> Message:
    if task.positive is None:
        return Message("Precision, recall and the rates made from them are means over the classes.")
    return Message("The positive class is “{name}”.", name=task.positive_class)


def by_class(matrix: np.ndarray, classes: tuple[str, ...]) -> pd.DataFrame:
    """Put headings on a confusion matrix."""
    headings = [tr("Predicted {name}", name=name) for name in classes]
    return pd.DataFrame(matrix, classes, headings).rename_axis(tr("True class"))
