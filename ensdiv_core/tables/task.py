"""A table with a label and features chosen: what every classifier here is trained on."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.tables import guards
from ensdiv_core.tables.classes import as_labels, class_positions, first_rows_of_classes, in_order
from ensdiv_core.tables.label import default_label
from ensdiv_core.tables.predicted import constant_predictions
from ensdiv_core.tables.reading import Table


@dataclass(frozen=True, eq=False)
class Task:
    X: pd.DataFrame = field(repr=False)
    """The features. The index holds each row's position in the table."""
    y: np.ndarray = field(repr=False)
    """Each row's class, as a position in `classes`."""
    label: str
    classes: tuple[str, ...]
    """As typed."""
    positive: int | None
    """The class that precision and recall speak of. None averages over the classes."""
    notices: tuple[str, ...] = ()
    groups: np.ndarray | None = field(default=None, repr=False)
    """A whole number for each row, if rows that share one must stay in one fold."""
    times: np.ndarray | None = field(default=None, repr=False)
    """A number for each row, if training must use only earlier rows."""

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(self.X.columns)

    @property
    def labels(self) -> np.ndarray:
        """The classes as a model gives them: as whole numbers if they all are. They are sorted."""
        return as_labels(self.classes)

    @property
    def positive_class(self) -> str | None:
        return None if self.positive is None else self.classes[self.positive]

    @property
    def class_counts(self) -> dict[str, int]:
        counts = np.bincount(self.y, minlength=len(self.classes))
        return dict(zip(self.classes, counts.tolist(), strict=True))

    @cached_property
    def digest(self) -> str:
        """Equal exactly when the rows, classes and folds are. The positive class may differ."""
        rules = [self.groups is None, self.times is None]
        about = [self.label, self.labels.astype(str).tolist(), self.features, rules]
        digest = hashlib.sha256(json.dumps(about).encode())
        row_hashes = pd.util.hash_pandas_object(self.X).to_numpy()
        for part in (row_hashes, self.y, self.groups, self.times):
            digest.update(b"" if part is None else part.tobytes())
        return digest.hexdigest()

    def take(self, rows: np.ndarray) -> "Task":
        groups, times = (None if key is None else key[rows] for key in (self.groups, self.times))
        return replace(self, X=self.X.iloc[rows], y=self.y[rows], groups=groups, times=times)


def usable_features(table: Table, label: str) -> list[str]:
    return [column.name for column in table.columns if column.is_feature and column.name != label]


def make_task(
    table: Table,
    label: str | None = None,
    positive: str | None = None,
    left_out: Sequence[str] = (),
    group: str | None = None,
    time: str | None = None,
    split_copies: bool = False,
) -> Task:
    """Check the choices against the table. Of two classes, the rarer is positive by default."""
    label = default_label(table) if label is None else label
    fold_columns = [name for name in (group, time) if name is not None]
    for name in (label, *left_out, *fold_columns):
        check_column(table, name)
    if len(fold_columns) > 1 or label in fold_columns:
        raise InputError(
            "Folds can be made either by group or by time, and never by the label. Pick one "
            "column that is not the label."
        )

    frame, notices = _complete_rows(table, label, time)
    y, classes = _encode_classes(table, frame[label])
    X = frame[_features(table, frame, label, classes, unwanted={*left_out, *fold_columns})]

    notices += guards.class_notices(classes, np.bincount(y))
    ids = [c.name for c in table.columns if c.kind == "identifier" and c.name not in fold_columns]
    leaks = guards.leaks(frame[[*X.columns, *ids]], y)
    notices += [guards.leak_notice(name, name in X) for name in leaks[:3]]

    groups = times = None
    if group is not None:
        groups = _group_numbers(frame[group])
    elif time is not None:
        times = _time_numbers(table, frame[time], time)
    else:
        notices += guards.repeating_ids(frame.drop(columns=label))
        if (copies := guards.copies(X)) is not None:
            notices.append(guards.copies_notice(copies, not split_copies))
            groups = None if split_copies else copies
    return Task(
        X, y, label, classes, positive_class(positive, classes, y), tuple(notices), groups, times
    )


def _features(
    table: Table, frame: pd.DataFrame, label: str, classes: Sequence[str], unwanted: set[str]
) -> list[str]:
    features = [name for name in usable_features(table, label) if name not in unwanted]
    if not features:
        raise InputError(
            f"No feature is left to predict “{label}” from. "
            "Keep at least one column of numbers or categories besides the label."
        )
    constant = [c.name for c in table.columns if c.kind == "constant" and c.name not in unwanted]
    return features + constant_predictions(frame, features, constant, classes)


def check_column(table: Table, name: str) -> None:
    if name not in table.frame.columns:
        names = list(table.frame.columns)
        likely = get_close_matches(name, names) or names[-5:]
        raise InputError(f"The table has no column “{name}”. Did you mean {_either(likely)}?")


def _complete_rows(table: Table, label: str, time: str | None) -> tuple[pd.DataFrame, list[str]]:
    frame, about = table.frame, table.column(label)
    notices = [f"In the label: {about.note}"] if about.note and about.is_feature else []
    for what, name in {"label": label, "time": time}.items():
        if name is not None and (blanks := frame[name].isna()).any():
            notices.append(f"Rows left out because they have no {what}: {blanks.sum():,}.")
            frame = frame[~blanks]
    if about.kind == "number" and about.missing:
        notices.append("If a word such as “None” is a class, make the label a category.")
    return frame, notices


def _encode_classes(table: Table, values: pd.Series) -> tuple[np.ndarray, tuple[str, ...]]:
    """A number or date is named as it was first typed, as in 5% or +1."""
    label = str(values.name)
    codes, firsts = first_rows_of_classes(values, label)
    is_text = values.dtype.kind not in "iufM"
    names = values[firsts].tolist() if is_text else table.typed_cells(label, firsts)
    return in_order(codes, names, label)


def default_positive(y: np.ndarray, n_classes: int) -> int | None:
    """The rarer of two classes. More classes have none."""
    return int(y.mean() <= 0.5) if n_classes == 2 else None


def positive_class(chosen: str | None, classes: tuple[str, ...], y: np.ndarray) -> int | None:
    if chosen is None:
        return default_positive(y, len(classes))
    if (position := find_class(chosen, classes)) is None:
        raise InputError(f"“{chosen}” is not a class. Pick {_either(classes)} as the positive one.")
    return position


def find_class(name: str, classes: Sequence[str]) -> int | None:
    [position] = class_positions(pd.Series([name]), classes)
    return None if np.isnan(position) else int(position)


def _group_numbers(values: pd.Series) -> np.ndarray:
    """A row with no group is one of its own."""
    groups = pd.factorize(values)[0]
    return np.where(groups < 0, groups.max() + np.cumsum(groups < 0), groups)


def _time_numbers(table: Table, values: pd.Series, name: str) -> np.ndarray:
    if table.column(name).is_doubtful:
        raise InputError(
            f"The dates in “{name}” can be read day first or month first, and their order "
            "depends on it. Say which, on the Data page or with --day-first or --month-first."
        )
    if values.dtype.kind not in "iufM":
        raise InputError(
            f"“{name}” holds neither dates nor numbers, so it cannot order the rows. Pick another "
            "column for the time."
        )
    return pd.factorize(values, sort=True)[0]


def _either(names: Sequence[str]) -> str:
    return " or ".join(f"“{name}”" for name in names)
