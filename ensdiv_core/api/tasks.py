"""A task from a program's arrays. It passes the same guards as that of a file."""

import inspect
import warnings
from collections.abc import Container, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ensdiv_core.errors import InputError, Notice
from ensdiv_core.tables.frames import FrameTable
from ensdiv_core.tables.task import Task, make_task
from ensdiv_core.words import counted, listed, unused_name

_WAY_BACK = "To take X as it is, pass guards=False."
_KINDS_LEFT_OUT = ("identifier", "date", "text")


def table_of(
    features: pd.DataFrame, truth: np.ndarray, classes: np.ndarray, groups: ArrayLike | None
) -> FrameTable:
    """Put the groups, if there are any, and then the label after the features."""
    if len(classes) < 2:
        raise InputError("y has only one class, and a classifier needs at least two.")
    if groups is not None and np.shape(groups) != truth.shape:
        raise InputError(
            f"groups must hold one value for each of the {counted(len(truth), 'row')}."
        )
    added = {} if groups is None else {"groups": pd.Categorical(np.asarray(groups))}
    added["y"] = pd.Categorical.from_codes(np.searchsorted(classes, truth), list(map(str, classes)))
    named = pd.DataFrame({unused_name(name, features): column for name, column in added.items()})
    return FrameTable.of(pd.concat([features, named], axis=1))


def task_of(
    table: FrameTable, classes: np.ndarray, has_groups: bool, pos_label: Any, guards: bool = True
) -> Task:
    names = list(table.frame.columns)
    label, group = names[-1], names[-2] if has_groups else None
    if pos_label is not None and pos_label not in classes.tolist():
        raise InputError(f"pos_label must be one of {classes.tolist()}; got {pos_label!r}.")
    unguarded = {} if guards else {"keep": names, "no_groups": True, "split_copies": True}
    task = make_task(table, label, group=group, **dict[str, Any](unguarded))
    return task if pos_label is None else replace(task, positive=classes.tolist().index(pos_label))


def left_out_notices(
    table: FrameTable, task: Task, among: Container[str] | None = None
) -> list[str]:
    """Name the columns whose kind makes them no features. A constant one is no loss."""
    told = {*task.features, *(guard.column for guard in task.guards)}
    unused = [c for c in table.columns if c.kind in _KINDS_LEFT_OUT and c.name not in told]
    unused = [column for column in unused if among is None or column.name in among]
    names = listed([f"{column.name} ({column.kind})" for column in unused])
    return [f"These columns are not used as features: {names}. {_WAY_BACK}"] if unused else []


def task_notices(task: Task) -> list[str]:
    return [*task.other_notices, *(f"{guard.sentence} {_WAY_BACK}" for guard in task.guards)]


def warn(notices: Iterable[str]) -> None:
    """Give each notice as a warning that points at the user's own line."""
    package = str(Path(__file__).parents[1])
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_code.co_filename.startswith(package):
        frame, level = frame.f_back, level + 1
    for notice in notices:
        warnings.warn(notice, Notice, stacklevel=level)
