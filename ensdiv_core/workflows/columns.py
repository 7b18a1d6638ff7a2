"""Whether a table's columns are features to train on, or the predictions of the user's models."""

from collections.abc import Collection
from typing import Literal

from ensdiv_core.models.own_predictions import looks_like_predictions, may_be_predictions
from ensdiv_core.tables.reading import Table
from ensdiv_core.tables.task import make_task

Contents = Literal["features", "predictions", "unclear"]


def contents_of(table: Table, label: str | None, unused: Collection[str | None]) -> Contents:
    """Judge before any guard has acted, since a perfect model looks like a leak."""
    left_out = [name for name in table.frame.columns if name in unused]
    task = make_task(table, label, left_out=left_out, are_predictions=True)
    if looks_like_predictions(task):
        return "predictions"
    return "unclear" if may_be_predictions(task) else "features"
