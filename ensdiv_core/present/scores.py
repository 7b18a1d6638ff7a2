"""Scores and their differences, as they are written."""

import numpy as np
import pandas as pd

from ensdiv_core.measures.significance import Difference
from ensdiv_core.tables.task import Task
from ensdiv_core.team.aims import is_loss


def in_a_sentence(title: str) -> str:
    """A score's title as it is written after the first word."""
    return title if title.isupper() else title.lower()


def score(aim: str, value: float) -> str:
    if np.isnan(value):
        return "undefined"
    return f"{value:.3f}" if is_loss(aim) else f"{value:.1%}"


def difference(aim: str, gap: Difference, is_brief: bool = False) -> str:
    """“+1.2 points (95% interval −0.3 to +2.7)”, or in brief “+1.2 (−0.3 to +2.7)”."""
    factor, unit, digits = (1, "", 3) if is_loss(aim) else (100, " points", 1)
    # A bound that rounded to zero would hide on which side of zero it lies.
    bounds, most_digits = [factor * bound for bound in (gap.low, gap.high) if bound], digits + 3
    while digits < most_digits and any(round(bound, digits) == 0 for bound in bounds):
        digits += 1
    mean, low, high = (
        f"{factor * value:+z.{digits}f}".replace("-", "−")
        for value in (gap.mean, gap.low, gap.high)
    )
    if not np.isfinite(gap.low):
        return mean if is_brief else f"{mean}{unit} (no interval)"
    return (
        f"{mean} ({low} to {high})" if is_brief else f"{mean}{unit} (95% interval {low} to {high})"
    )


def scope_of_rates(task: Task) -> str:
    if task.positive is None:
        return "Precision, recall and the rates made from them are means over the classes."
    return f"The positive class is “{task.positive_class}”."


def by_class(matrix: np.ndarray, classes: tuple[str, ...]) -> pd.DataFrame:
    """A confusion matrix with its headings."""
    table = pd.DataFrame(matrix, classes, classes)
    return table.add_prefix("Predicted ").rename_axis("True class")
