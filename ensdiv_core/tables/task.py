"""A table with a label and features chosen: what every classifier here is trained on."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.tables.cells import as_typed
from ensdiv_core.tables.reading import Table

MAX_CLASSES = 200
SMALL_CLASS = 5


@dataclass(frozen=True, eq=False)
class Task:
    X: pd.DataFrame
    """The features. The index holds each row's position in the table."""
    y: np.ndarray
    """Each row's class, as a position in `classes`."""
    label: str
    classes: tuple[str, ...]
    positive: int | None
    """The class that precision and recall speak of. None averages over the classes."""
    notices: tuple[str, ...] = ()
    groups: np.ndarray | None = None
    """A whole number for each row, if rows that share one must stay in one fold."""
    times: np.ndarray | None = None
    """A number for each row, if training must use only earlier rows."""

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(self.X.columns)

    @property
    def positive_class(self) -> str | None:
        return None if self.positive is None else self.classes[self.positive]

    @property
    def class_counts(self) -> dict[str, int]:
        return dict(zip(self.classes, np.bincount(self.y).tolist(), strict=True))

    @cached_property
    def digest(self) -> str:
        """Equal for two tasks exactly when a classifier would be trained on the same data."""
        names = json.dumps([self.label, self.classes, self.features]).encode()
        rows = pd.util.hash_pandas_object(self.X).to_numpy()
        return hashlib.sha256(names + rows.tobytes() + self.y.tobytes()).hexdigest()


def default_label(table: Table) -> str:
    filled = [column for column in table.columns if column.kind != "empty"]
    return (filled or table.columns)[-1].name


def usable_features(table: Table, label: str) -> list[str]:
    return [column.name for column in table.columns if column.is_feature and column.name != label]


def make_task(
    table: Table,
    label: str | None = None,
    positive: str | None = None,
    left_out: Sequence[str] = (),
) -> Task:
    """Check the choices against the table. Of two classes, the rarer is positive by default."""
    label = default_label(table) if label is None else label
    for name in (label, *left_out):
        _check_column(table, name)
    labels = table.frame[label].dropna()
    y, values = pd.factorize(labels, sort=True)
    classes = tuple(as_typed(pd.Series(values)))
    counts = np.bincount(y)
    _check_classes(label, classes, counts)
    unwanted = set(left_out)
    features = [name for name in usable_features(table, label) if name not in unwanted]
    if not features:
        raise InputError(
            f"No feature is left to predict “{label}” from. "
            "Keep at least one column of numbers or categories besides the label."
        )
    return Task(
        X=table.frame.loc[labels.index, features],
        y=y.astype(np.int64),
        label=label,
        classes=classes,
        positive=_positive_class(positive, classes, counts),
        notices=_notices(classes, counts, blanks=len(table.frame) - len(labels)),
    )


def _check_column(table: Table, name: str) -> None:
    names = list(table.frame.columns)
    if name not in names:
        likely = get_close_matches(name, names) or names[-5:]
        raise InputError(f"The table has no column “{name}”. Did you mean {_either(likely)}?")


def _check_classes(label: str, classes: tuple[str, ...], counts: np.ndarray) -> None:
    way_on = "Pick the column that holds each row's class as the label."
    if not classes:
        raise InputError(f"The label “{label}” is empty in every row. {way_on}")
    if len(classes) == 1:
        raise InputError(
            f"The label “{label}” has only one class, “{classes[0]}”, and two are needed. {way_on}"
        )
    if len(classes) > MAX_CLASSES or len(classes) > counts.sum() / 2:
        raise InputError(
            f"The label “{label}” has {len(classes):,} different values in {counts.sum():,} rows, "
            f"so it looks like a measurement or an id, not classes. {way_on}"
        )


def _positive_class(chosen: str | None, classes: tuple[str, ...], counts: np.ndarray) -> int | None:
    if chosen is None:
        return int(counts[1] <= counts[0]) if len(classes) == 2 else None
    if chosen not in classes:
        raise InputError(f"“{chosen}” is not a class. Pick {_either(classes)} as the positive one.")
    return classes.index(chosen)


def _notices(classes: tuple[str, ...], counts: np.ndarray, blanks: int) -> tuple[str, ...]:
    notices = []
    if blanks:
        notices.append(f"Rows left out because they have no label: {blanks:,}.")
    small = [f"“{name}” ({n})" for name, n in zip(classes, counts, strict=True) if n < SMALL_CLASS]
    if small:
        notices.append(
            f"Classes with too few rows to be in every fold: {', '.join(small)}. They are kept, "
            "but their scores mean little. Merge them or add rows to do better."
        )
    return tuple(notices)


def _either(names: Sequence[str]) -> str:
    return " or ".join(f"“{name}”" for name in names)
