"""A task from a program's arrays. It passes the same guards as that of a file."""

from collections.abc import Collection, Container
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, listed, paragraph
from ensdiv_core.tables.columns import KIND_TITLES
from ensdiv_core.tables.frames import FrameTable
from ensdiv_core.tables.task import Task, make_task
from ensdiv_core.words import unused_name

_WAY_BACK = Message("To take X as it is, pass guards=False.")


def table_and_task(
    features: pd.DataFrame,
    truth: np.ndarray,
    classes: np.ndarray,
    groups: ArrayLike | None,
    pos_label: Any,
    guards: bool = True,
    index: object = None,
) -> tuple[FrameTable, Task]:
    """Give a table that starts with the features, and its task.

    `index` is that of the user's frame, if any.
    """
    if len(classes) < 2:
        raise InputError("y has only one class, and a classifier needs at least two.")
    if groups is not None and np.shape(groups) != truth.shape:
        raise InputError(
            "groups must hold one value for each of the {n:# row|# rows}.", n=len(truth)
        )
    if pos_label is not None and pos_label not in classes.tolist():
        raise InputError(
            "pos_label must be one of {classes}; got {pos_label}.",
            classes=str(classes.tolist()),
            pos_label=repr(pos_label),
        )
    label, group = unused_name("y", features), unused_name("groups", features)
    labels = pd.Categorical.from_codes(np.searchsorted(classes, truth), list(map(str, classes)))
    added, choices = {label: labels}, dict[str, Any]()
    if groups is not None:
        added[group], choices["group"] = pd.Categorical(np.asarray(groups)), group
    if not guards:
        choices |= {"keep": list(features), "no_groups": True, "split_copies": True}
    elif groups is None:
        in_index = _repeating_levels(index, [*features, label])
        added, choices["left_out"] = added | in_index, list(in_index)
    elif (source := getattr(groups, "name", None)) in features:
        choices["left_out"] = [source]
    table = FrameTable.of(pd.concat([features, pd.DataFrame(added)], axis=1))
    task = make_task(table, label, **choices)
    if pos_label is not None:
        task = replace(task, positive=classes.tolist().index(pos_label))
    return table, task


def _repeating_levels(index: object, taken: Collection[str]) -> dict[str, pd.Categorical]:
    """Give the levels of the index whose values repeat.

    An index such as the patient's id is no feature, but its rows may belong together.
    """
    if not isinstance(index, pd.Index):
        return {}
    levels = {
        str(name or "index"): index.get_level_values(at) for at, name in enumerate(index.names)
    }
    return {
        name: pd.Categorical(level)
        for name, level in levels.items()
        if name not in taken and level.has_duplicates
    }


def left_out_notices(
    table: FrameTable, task: Task, among: Container[str] | None = None
) -> list[str]:
    """Name the columns whose kind makes them no features. A constant one is no loss."""
    told = {*task.features, *(guard.column for guard in task.guards)}
    unused = [c for c in table.columns if c.name not in told and (among is None or c.name in among)]
    notices = [
        Message(
            "The dates in “{column}” can be read day first or month first, so they are not used. "
            "Convert them with pandas.to_datetime.",
            column=column.name,
        )
        for column in unused
        if column.is_doubtful
    ]
    if ids := [column for column in unused if column.kind == "identifier"]:
        columns = listed(
            Message("{column} ({kind})", column=column.name, kind=KIND_TITLES[column.kind])
            for column in ids
        )
        notice = Message("These columns are not used as features: {columns}.", columns=columns)
        notices.append(paragraph(notice, _WAY_BACK))
    return list(notices)


def task_notices(task: Task) -> list[str]:
    return [*task.other_notices, *(paragraph(guard.sentence, _WAY_BACK) for guard in task.guards)]
