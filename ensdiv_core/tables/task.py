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
from ensdiv_core.messages import Message, either, paragraph, quoted
from ensdiv_core.tables import groups, guards, strings
from ensdiv_core.tables.class_notices import class_notices
from ensdiv_core.tables.classes import (
    as_labels,
    class_positions,
    first_rows_of_classes,
    in_order,
    say_missing,
)
from ensdiv_core.tables.copies import find_copies
from ensdiv_core.tables.cuts import cut_label
from ensdiv_core.tables.features import TEXT, of_kind
from ensdiv_core.tables.frames import FrameTable
from ensdiv_core.tables.guards import Guard
from ensdiv_core.tables.label import default_label
from ensdiv_core.tables.positive import default_positive
from ensdiv_core.tables.predicted import constant_predictions
from ensdiv_core.tables.reading import Table

AnyTable = Table | FrameTable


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
    guards: tuple[Guard, ...] = ()
    """What was chosen for the user, and can be undone. Their sentences are among the notices."""
    cuts: tuple[float, ...] = ()
    """If the label is a measurement, the values at which it is cut into classes."""

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(self.X.columns)

    @property
    def labels(self) -> np.ndarray:
        """Give the classes as a model does: sorted, and as whole numbers if they all are."""
        return as_labels(self.classes)

    @property
    def positive_class(self) -> str | None:
        return None if self.positive is None else self.classes[self.positive]

    @property
    def guard_notices(self) -> list[str]:
        """Say what the guards did. That is settled, so it needs no warning."""
        return [guard.sentence for guard in self.guards]

    @property
    def other_notices(self) -> list[str]:
        return [notice for notice in self.notices if notice not in self.guard_notices]

    @property
    def date_for_folds(self) -> str | None:
        """Name a feature by which the folds could go by time, unless they do already.

        Of the dates with the fewest blanks it is the latest, by when a label is likeliest known.
        """
        dates = self.X[of_kind(self.X, "date") if self.times is None else []]
        return max(
            dates, key=lambda name: (dates[name].count(), dates[name].median()), default=None
        )

    @property
    def class_counts(self) -> dict[str, int]:
        counts = np.bincount(self.y, minlength=len(self.classes))
        return dict(zip(self.classes, counts.tolist(), strict=True))

    @cached_property
    def digest(self) -> str:
        """Give a hash of the rows, classes and folds. The positive class plays no part."""
        rules = [self.groups is None, self.times is None]
        about = [self.label, self.labels.astype(str).tolist(), self.features, rules]
        if texts := of_kind(self.X, "text"):  # As categories, their cells would hash the same.
            about.append(texts)
        digest = hashlib.sha256(json.dumps(about).encode())
        row_hashes = pd.util.hash_pandas_object(self.X).to_numpy()
        for part in (row_hashes, self.y, self.groups, self.times):
            digest.update(b"" if part is None else part.tobytes())
        return digest.hexdigest()

    def take(self, rows: np.ndarray) -> "Task":
        groups, times = (None if key is None else key[rows] for key in (self.groups, self.times))
        return replace(self, X=self.X.iloc[rows], y=self.y[rows], groups=groups, times=times)


def usable_features(table: AnyTable, label: str) -> list[str]:
    return [column.name for column in table.columns if column.is_feature and column.name != label]


def make_task(
    table: AnyTable,
    label: str | None = None,
    positive: str | None = None,
    left_out: Sequence[str] = (),
    group: str | None = None,
    time: str | None = None,
    split_copies: bool = False,
    keep: Sequence[str] = (),
    no_groups: bool = False,
    are_predictions: bool = False,
    cut_at: Sequence[float] = (),
) -> Task:
    """Make the task of a file's or a frame's table. Every door comes through here.

    Ids, recodings of the label and labels such as NA are left out, unless `keep` has their column.
    Rows of one individual share a fold unless `no_groups` is set, and so do copies of a row unless
    `split_copies` is. Among models' predictions, a column that equals the label is a perfect model
    and no leak. `cut_at` makes classes of a label that is a measurement.
    """
    if label is None:
        assert isinstance(table, Table)
        label = default_label(table)
    for name in (label, *left_out, *keep, group, time):
        if name is not None:
            check_column(table, name)
    if (group is not None and time is not None) or label in (group, time):
        raise InputError(
            "Folds can be made either by group or by time, and never by the label. Pick one "
            "column that is not the label."
        )

    frame, notices = _complete_rows(table, label, time)
    applied = list[Guard]()
    # A program's labels are settled before they come here, and a model's own classes are real.
    may_drop_rows = isinstance(table, Table) and not are_predictions and label not in keep
    if may_drop_rows and (is_missing := say_missing(frame[label])).any():
        applied.append(guards.for_missing_labels(frame[label][is_missing]))
        frame = frame[~is_missing]
    cuts = tuple(sorted(set(map(float, cut_at))))
    y, classes = cut_label(frame[label], cuts) if cuts else _encode_classes(table, frame[label])
    unwanted = {label, *left_out, *_never_features(table, group, time, are_predictions)}
    X = _features(table, frame, classes, unwanted, keep)
    copies = find_copies(X, y)
    if not are_predictions and (leaks := guards.against_leaks(X, y, keep, copies)):
        applied += leaks
        X = X.drop(columns=[leak.column for leak in leaks])
        copies = find_copies(X, y)
    notices += [*class_notices(classes, np.bincount(y)), *(guard.sentence for guard in applied)]
    upper_class_is_positive = len(cuts) == 1 and positive is None
    task = Task(
        X,
        y,
        label,
        classes,
        positive=1 if upper_class_is_positive else _positive_class(positive, classes, y),
        notices=tuple(notices),
        groups=None if group is None else groups.numbered(frame[group]),
        times=None if time is None else _time_numbers(table, frame[time], time),
        guards=tuple(applied),
        cuts=cuts,
    )
    may_hold_groups = _may_hold_groups(table, frame, label, are_predictions)
    task = _with_related_rows_together(task, may_hold_groups, copies, keep, no_groups, split_copies)
    if isinstance(table, Table):  # A program's own classifiers may need no feature of ours.
        check_features(task, table.left_out())
    separation = [] if are_predictions else guards.separation_notices(task.X, y)
    return _with_notices(task, *separation)


def _never_features(
    table: AnyTable, group: str | None, time: str | None, are_predictions: bool
) -> list[str]:
    """Name the column that only makes the folds, and those that cannot be predictions."""
    names = [] if group is None else [group]
    # A date that orders the folds still has its weekday, and its gap to other dates.
    if time is not None and table.column(time).kind != "date":
        names.append(time)
    if are_predictions:
        names += [column.name for column in table.columns if column.kind in ("text", "date")]
    return names


def _features(
    table: AnyTable,
    frame: pd.DataFrame,
    classes: Sequence[str],
    unwanted: set[str],
    keep: Sequence[str],
) -> pd.DataFrame:
    wanted = [column for column in table.columns if column.name not in unwanted]
    kept = {name for name in keep if not table.column(name).is_doubtful}
    names = [column.name for column in wanted if column.is_feature or column.name in kept]
    constant = [c.name for c in wanted if c.kind == "constant" and c.name not in kept]
    X = frame[names + constant_predictions(frame, names, constant, classes) if names else []]
    for column in wanted:
        if column.name in X and column.date_style and column.date_style.hours_ahead:
            X[column.name] = column.date_style.on_its_clock(X[column.name])
    return _as_text(X, [column.name for column in wanted if column.kind == "text"])


def _as_text(X: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    return X.astype(dict.fromkeys(names, TEXT)) if names else X


def check_features(task: Task, left_out: Sequence[str] = ()) -> None:
    if not task.features:
        problem = Message("No feature is left to predict “{label}” from.", label=task.label)
        causes = [guard.sentence for guard in task.guards if guard.column]
        way_on = Message(
            "Keep a column of numbers, categories, text or dates besides the label. If a column's "
            "kind is wrong, change it on the Data page or with --kind."
        )
        raise InputError(paragraph(problem, *causes, *left_out, way_on))


def _may_hold_groups(
    table: AnyTable, frame: pd.DataFrame, label: str, are_predictions: bool
) -> pd.DataFrame:
    """Give the columns in which groups are sought.

    A column that the user leaves out counts too, since its rows still belong together.
    """
    names = [c.name for c in table.columns if c.kind not in ("constant", "empty")]
    names = [name for name in names if name != label]
    # Rows to which a good model gives the same probability share their label too.
    names = list(filter(groups.names_an_individual, names)) if are_predictions else names
    return frame.drop(columns=frame.columns.difference(names))  # Unlike a selection, no copy.


def _with_related_rows_together(
    task: Task,
    columns: pd.DataFrame,
    copies: np.ndarray | None,
    keep: Sequence[str],
    no_groups: bool,
    split_copies: bool,
) -> Task:
    """Put an individual's rows, and copies, in one fold. Folds that the user has chosen hold."""
    group_column = groups.find_group_column(columns, task.y, copies)
    are_folds_chosen = no_groups or task.groups is not None or task.times is not None
    if group_column and are_folds_chosen:
        task = _with_groups_split(task, group_column)
    elif group_column:
        task = _with_found_groups(task, group_column, keep)
        copies = find_copies(task.X, task.y)  # They may have differed only in that column.
    if copies is None or task.times is not None:
        return task
    return _with_copies_together(task, copies, split_copies)


def _with_found_groups(task: Task, group_column: groups.GroupColumn, keep: Sequence[str]) -> Task:
    name = group_column.name
    if name not in task.features or name in keep or group_column.may_be_measured:
        X = task.X
    elif not group_column.is_named and strings.have_words(strings.sample_of(task.X[name])):
        # No value recurs in another fold, but its words do.
        X = _as_text(task.X, [name])
    else:
        X = task.X.drop(columns=name)
    grouped = replace(task, X=X, groups=group_column.groups)
    return _guarded(grouped, guards.by_group(group_column, name in X))


def _with_groups_split(task: Task, group_column: groups.GroupColumn) -> Task:
    """Add a notice if the folds that the user has chosen part the rows of one individual."""
    chosen = task.times if task.groups is None else task.groups
    if chosen is not None and groups.lie_within(group_column.groups, chosen):
        return task
    return _with_notices(task, guards.split_groups_notice(group_column))


def _with_copies_together(task: Task, copies: np.ndarray, split_copies: bool) -> Task:
    merged = copies if task.groups is None else groups.merged_by_copies(task.groups, copies)
    if merged is None or (task.groups is not None and merged.max() == task.groups.max()):
        return task
    if split_copies:
        return _with_notices(task, guards.split_copies_notice(copies))
    return _guarded(replace(task, groups=merged), guards.for_copies(copies))


def _guarded(task: Task, guard: Guard) -> Task:
    return replace(_with_notices(task, guard.sentence), guards=(*task.guards, guard))


def _with_notices(task: Task, *notices: str) -> Task:
    return replace(task, notices=(*task.notices, *notices))


def check_column(table: AnyTable, name: str) -> None:
    if name not in table.frame.columns:
        names = list(table.frame.columns)
        likely = get_close_matches(name, names) or names[-5:]
        raise InputError(
            "The table has no column “{column}”. Did you mean {names}?",
            column=name,
            names=either(quoted(likely)),
        )


def _complete_rows(table: AnyTable, label: str, time: str | None) -> tuple[pd.DataFrame, list[str]]:
    frame, about = table.frame, table.column(label)
    notices = list[str]()
    if about.note and about.is_feature:
        notices.append(Message("In the label: {note}", note=about.note))
    if n_blank := frame[label].isna().sum():
        notices.append(Message("Rows left out because they have no label: {n:,}.", n=n_blank))
        frame = frame[frame[label].notna()]
    if time is not None and (n_blank := frame[time].isna().sum()):
        notices.append(Message("Rows left out because they have no time: {n:,}.", n=n_blank))
        frame = frame[frame[time].notna()]
    if about.kind == "number" and about.missing:
        notices.append(Message("If a word such as “None” is a class, make the label a category."))
    return frame, notices


def _encode_classes(table: AnyTable, values: pd.Series) -> tuple[np.ndarray, tuple[str, ...]]:
    """Give each row's class, and the classes. A number is named as first typed, as in 5% or +1."""
    if isinstance(table, FrameTable):
        return values.cat.codes.to_numpy(np.int64), tuple(values.cat.categories)
    label = str(values.name)
    codes, firsts = first_rows_of_classes(values, label)
    is_text = values.dtype.kind not in "iufM"
    names = values[firsts].tolist() if is_text else table.typed_cells(label, firsts)
    return in_order(codes, names, label)


def _positive_class(chosen: str | None, classes: tuple[str, ...], y: np.ndarray) -> int | None:
    if chosen is None:
        return default_positive(classes, y)
    if (position := find_class(chosen, classes)) is None:
        raise InputError(
            "“{name}” is not a class. Pick {classes} as the positive one.",
            name=chosen,
            classes=either(quoted(classes)),
        )
    return position


def find_class(name: str, classes: Sequence[str]) -> int | None:
    [position] = class_positions(pd.Series([name]), classes)
    return None if np.isnan(position) else int(position)


def _time_numbers(table: AnyTable, values: pd.Series, name: str) -> np.ndarray:
    if table.column(name).is_doubtful:
        raise InputError(
            "The dates in “{column}” can be read day first or month first, and their order "
            "depends on it. Say which, on the Data page or with --day-first or --month-first.",
            column=name,
        )
    if values.dtype.kind not in "iufM":
        raise InputError(
            "“{column}” holds neither dates nor numbers, so it cannot order the rows. Pick "
            "another column for the time.",
            column=name,
        )
    return pd.factorize(values, sort=True)[0]
