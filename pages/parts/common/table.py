"""The visitor's table and the task on it. The names of choices about it start with `table`."""

import json
from collections.abc import Mapping
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from ensdiv_core.candidates.recognising import Contents, contents_of
from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.files.commands import Flags, reading_flags
from ensdiv_core.present.glossary import explain
from ensdiv_core.tables.guards import Guard
from ensdiv_core.tables.label import default_label, default_label_notices
from ensdiv_core.tables.layout import Layout
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.reading import Table, read_with
from ensdiv_core.tables.task import (
    Task,
    find_class,
    make_task,
    usable_features,
)
from ensdiv_core.words import unused_name
from ensdiv_core.workflows.search import SearchSpec
from pages.parts.common import label_cut, reading, workspace
from pages.parts.common.choices import Select, Several, Toggle, as_options

READING = "table-read-"
_FOLD_RULES = {
    "random": Message("At random"),
    "split": Message("At random, also for copies of a row"),
    "group": Message("By group"),
    "time": Message("By time"),
}
_NO_FOLD_COLUMN = {
    "group": Message("Folds are to go by group. Pick the column that holds it."),
    "time": Message("Folds are to go by time. Pick the column that holds it."),
}
_ABOUT_FEATURES = paragraph(
    explain("feature"),
    Message("Every column of numbers, categories, text or dates is one, unless you leave it out."),
)
_ABOUT_PREDICTIONS = Message(
    "The label is the truth. Each model has a column of labels, or one for each class's "
    "probability, named like forest_cat and forest_dog. For two classes, one probability will do. "
    "Nothing is trained."
)
_ABOUT_FOLDS = paragraph(
    explain("fold"),
    Message(
        "Folds by group keep rows that belong together, such as one patient's, in one fold. Folds "
        "by time train only on earlier rows."
    ),
)
_ABOUT_THE_POSITIVE_CLASS = paragraph(
    explain("positive_class"),
    Message(
        "Precision, recall and F1 are about it. Of two classes, the default is the one named like "
        "“yes” or 1, or else the rarer one."
    ),
)
_IS_A_GUESS = Message("The label is the column to predict. This one is a guess, so check it.")
_KEPT, _COPIES_SPLIT = "table-keep", "table-copies-split"
_OF_THE_LAST_TABLE = ("table", "team-rule")


def name() -> str:
    return workspace.get("table-name")


def is_open() -> bool:
    return workspace.get("table-file") is not None


def open_file(file_name: str, data: bytes, **choices: Any) -> None:
    digest = workspace.put_file(data)
    values = {"file": digest, "name": file_name, **choices}
    reopen({f"table-{choice}": value for choice, value in values.items()})


def reopen(choices: Mapping[str, Any]) -> None:
    """Open a stored table. `choices` are all those about it, among them its file and its name."""
    workspace.change(choices, forget=workspace.names(*_OF_THE_LAST_TABLE))


def options() -> Options:
    return reading.stored_options(READING)


def reading_form(layout: Layout | None) -> reading.ReadingForm:
    data = partial(workspace.store().files.get, workspace.get("table-file"))
    return reading.ReadingForm(READING, layout, data, has_case=True)


def turn(transpose: bool) -> None:
    """Turn the table, or turn it back. The choices of columns go, since those will be others."""
    stale = workspace.names(
        "table-label", "table-left-out", "table-positive", "table-folds", _KEPT, label_cut.PREFIX
    )
    workspace.change({f"{READING}transpose": transpose}, forget=[*stale, f"{READING}kinds"])


def read(digest: str, how: Options) -> Table:
    return _read(digest, json.dumps(asdict(how)))


def current() -> Table:
    return read(workspace.get("table-file"), options())


def without_kinds() -> Table:
    """Read the table with each column of the kind that the reader finds."""
    return read(workspace.get("table-file"), replace(options(), kinds={}))


def label() -> Select:
    table = current()
    return _Label(
        "table-label",
        Message("Label"),
        _default_label(*_file_and_options()),
        as_options(list(table.frame.columns)),
        help=explain("label"),
    )


class _Label(Select):
    def keep(self, value: str) -> None:
        workspace.change(
            {self.name: value}, forget=["table-positive", _KEPT, *workspace.names(label_cut.PREFIX)]
        )


def label_values() -> pd.Series:
    return current().frame[label().value]


def label_notices() -> list[str]:
    """Say how the label was guessed, until the user picks one."""
    if workspace.get("table-label"):
        return []
    return [_IS_A_GUESS, *_label_notices(*_file_and_options())]


def left_out() -> Several:
    return Several(
        "table-left-out",
        Message("Features to leave out"),
        [],
        as_options(usable_features(current(), label().value)),
        help=_ABOUT_FEATURES,
    )


def are_predictions() -> Toggle:
    return Toggle(
        "table-predictions",
        Message("The columns are my models' predictions"),
        contents() == "predictions",
        help=_ABOUT_PREDICTIONS,
    )


def contents() -> Contents:
    if label_cut.chosen(label_values()):
        return "features"
    has_fold_column = workspace.get("table-folds") in ("group", "time")
    fold_column = workspace.get("table-folds-column") if has_fold_column else None
    return _contents(*_file_and_options(), label().value, [*left_out().value, fold_column])


def folds() -> Select:
    return _Folds(
        "table-folds",
        Message("Folds", "way"),
        "group" if _detected_group() else "random",
        _FOLD_RULES,
        help=_ABOUT_FOLDS,
    )


class _Folds(Select):
    def keep(self, value: str) -> None:
        workspace.change({self.name: value}, forget=[_COPIES_SPLIT])


def folds_column() -> Select:
    chosen = label().value
    usable = [c for c in current().columns if c.kind not in ("empty", "constant")]
    names = [column.name for column in usable if column.name != chosen]
    detected = _detected_group() if folds().value == "group" else None
    return Select("table-folds-column", Message("Column"), detected, as_options(names))


def _detected_group() -> str | None:
    try:
        guards = _task_with(_columns()).guards
    except InputError:  # The page shows the cause once it asks for the task itself.
        return None
    return next((guard.column for guard in guards if guard.kind == "groups"), None)


def undo(guard: Guard) -> None:
    if guard.kind in ("label", "leak"):
        workspace.keep(_KEPT, [*workspace.get(_KEPT, []), guard.column])
    elif guard.kind == "groups":
        folds().keep("random")
    elif folds().value == "group":
        workspace.keep(_COPIES_SPLIT, True)
    else:
        folds().keep("split")


def positive() -> Select:
    default_task = _default_task()
    mean = {None: unused_name(tr("Average over the classes"), default_task.classes)}
    return _Positive(
        "table-positive",
        Message("Positive class"),
        default_task.positive_class,
        (mean if default_task.positive is None else {}) | as_options(default_task.classes),
        help=_ABOUT_THE_POSITIVE_CLASS,
    )


def given_positive() -> str | None:
    """Give the positive class that the user picked, or None while it is left to its default."""
    stored, classes = workspace.get("table-positive"), _default_task().classes
    position = None if stored is None else find_class(stored, classes)
    return None if position is None else classes[position]


class _Positive(Select):
    @property
    def value(self) -> str | None:
        return given_positive() or self.default


def aim(
    page: str, options: Mapping[str, str], help: str | None = None, default: str = SearchSpec.aim
) -> Select:
    """Give a page's aim. A table that brings its own keeps it, and any change, to itself."""
    if own := workspace.get("table-aim"):
        return Select(f"table-{page}-aim", Message("Aim"), own, options, help=help)
    return Select(f"{page}-aim", Message("Aim"), default, options, help=help)


def set_every_aim(aim: str) -> None:
    """Give the table an aim of its own, in place of any that a page had for it."""
    of_pages = [name for name in workspace.names("table-") if name.endswith("-aim")]
    workspace.change({"table-aim": aim}, forget=of_pages)


def choices() -> dict[str, Any]:
    """Give what makes a task of the table, under the names of the command line's flags."""
    rule, column, detected = folds().value, folds_column().value, _detected_group()
    of_folds = {
        "group": column if rule == "group" and column != detected else None,
        "time": column if rule == "time" else None,
        "split_copies": rule == "split" or workspace.get(_COPIES_SPLIT),
        "no_groups": detected is not None and rule in ("random", "split"),
    }
    return _columns() | {name: value for name, value in of_folds.items() if value}


def _columns() -> dict[str, Any]:
    usable = {label().value, *left_out().options}
    kept = [name for name in workspace.get(_KEPT, []) if name in usable]
    cut = {"cut_at": cuts} if (cuts := label_cut.chosen(label_values())) else {}
    return {"label": label().value, "leave_out": left_out().value, "keep": kept, **cut}


def flags() -> Flags:
    return choices() | {"positive": given_positive()} | reading_flags(options())


def task() -> Task:
    default_task, chosen = _default_task(), positive().value
    if chosen == default_task.positive_class:
        return default_task
    return replace(default_task, positive=default_task.classes.index(chosen))


def _default_task() -> Task:
    """Give the task with its default positive class."""
    rule = folds().value
    if rule in _NO_FOLD_COLUMN and folds_column().value is None:
        raise InputError(_NO_FOLD_COLUMN[rule])
    return _task_with(choices())


def _task_with(chosen: Mapping[str, Any]) -> Task:
    return _task(*_file_and_options(), are_predictions=are_predictions().value, **chosen)


def _file_and_options() -> tuple[str, str]:
    return workspace.get("table-file"), json.dumps(asdict(options()))


@st.cache_resource(max_entries=12, ttl="1h", show_spinner=Message("Reading the file"))
def _read(digest: str, how: str) -> Table:
    data = workspace.store().files.get(digest)
    return read_with(data, Options(**json.loads(how)), skip_absent_kinds=True)


@st.cache_resource(max_entries=12, ttl="1h", show_spinner=False)
def _default_label(digest: str, how: str) -> str:
    return default_label(_read(digest, how))


@st.cache_resource(max_entries=12, ttl="1h", show_spinner=False)
def _label_notices(digest: str, how: str) -> list[str]:
    return default_label_notices(_read(digest, how))


@st.cache_resource(max_entries=12, ttl="1h", show_spinner=Message("Checking the label"))
def _contents(digest: str, how: str, label: str, unused: list[str | None]) -> Contents:
    return contents_of(_read(digest, how), label, unused)


@st.cache_resource(max_entries=24, ttl="1h", show_spinner=Message("Checking the label"))
def _task(digest: str, how: str, label: str, leave_out: list[str], **guards: Any) -> Task:
    return make_task(_read(digest, how), label, None, leave_out, **guards)
