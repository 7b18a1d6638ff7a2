"""Which column is the label, where the user has not said."""

import re

import pandas as pd

from ensdiv_core.messages import Message, listed, quoted
from ensdiv_core.tables.classes import can_be_classes
from ensdiv_core.tables.columns import Column
from ensdiv_core.tables.limits import MAX_MODELS
from ensdiv_core.tables.orientation import names_classes
from ensdiv_core.tables.reading import Table
from ensdiv_core.tables.roles import is_bookkeeping
from ensdiv_core.tables.truth import are_probabilities, find_truth, may_be_the_truth
from ensdiv_core.words import letters_of

_NEARLY_EMPTY = 0.75
_FEW_CLASSES = 20
"""More whole numbers than this are as often counts or ages as classes."""
_OTHER_LABEL_NAME = re.compile(r"diagnosis|species|category|类别|标签|分类|诊断")
_DISEASE = re.compile(r"(?i)disease|diagnos|诊断")
_BACKGROUND = re.compile(r"(?i)\b(sex|gender|age|race|ethnicity|batch|platform|性别)\b")


def default_label(table: Table) -> str:
    """Guess the label: the column that the others predict, or else one that holds classes."""
    if row := _row_of_classes(table):
        return row
    guess = _column_of_classes(table)
    return _predicted_column(table, guess) or guess


def default_label_notices(table: Table) -> list[str]:
    """Say why the default label is not simply the last column."""
    if row := _row_of_classes(table):
        return [Message("The classes are taken from the row “{label}”.", label=row)]
    guess = _column_of_classes(table)
    label = _predicted_column(table, guess) or guess
    if table.layout.form == "MATLAB" and table.frame.columns[-1].startswith("f"):
        return [
            Message(
                "The MATLAB file has no classes named Y, gnd or labels, so the label is “{label}”, "
                "a column of its matrix.",
                label=label,
            )
        ]
    if label != guess:
        return [Message("The label is “{label}”, which the other columns predict.", label=label)]
    later = table.columns[table.frame.columns.get_loc(label) + 1 :]
    passed_over = [column for column in later if column.kind != "empty"]
    if not passed_over:
        return []
    if any(_is_possible(table, c) and _has_few_classes(table.frame[c.name]) for c in passed_over):
        return [Message("“{label}” is taken as the label, and not the last column.", label=label)]
    names = listed(quoted(column.name for column in passed_over))
    return [
        Message(
            "The label is “{label}”, because the columns after it are nearly empty or hold no "
            "classes: {columns}.",
            label=label,
            columns=names,
        )
    ]


def _row_of_classes(table: Table) -> str | None:
    """In a turned table, name the row that is named most like classes, or else holds words."""
    if not table.layout.decided.transpose:
        return None

    def promise(column: Column) -> tuple[bool, ...]:
        name = column.name
        return (
            _is_named_as_a_label(name),
            not _BACKGROUND.search(name),
            column.kind == "category",
            bool(_DISEASE.search(name)),
            names_classes(name),
        )

    rows = [c for c in table.columns if c.kind == "category" or names_classes(c.name)]
    # Of equals the last comes first, as in any other table.
    for column in sorted(rows, key=promise)[::-1]:
        values = table.frame[column.name]
        repeats = values.nunique() <= values.count() / 2
        if repeats and _is_possible(table, column) and _has_few_classes(values):
            return column.name
    return None


def _predicted_column(table: Table, guess: str) -> str | None:
    features = [column.name for column in table.columns if column.is_plain]
    if len(features) > 2 * MAX_MODELS and not are_probabilities(table.frame[features[-1]]):
        return None
    return find_truth(table.frame[features], guess)


def _column_of_classes(table: Table) -> str:
    """Name the last column if it holds classes.

    Otherwise name one with a label's name, or the first, or any other that holds classes.
    """
    filled = [column for column in table.columns if column.kind != "empty"] or table.columns
    names = [column.name for column in filled if _is_possible(table, column)]
    if not names:
        return filled[-1].name
    frame, last = table.frame, names[-1]
    # "class" or "outcome" can name a feature, but these hardly do.
    named = [name for name in names if letters_of(name) in ("label", "target", "标签")]
    for name in [last] if _is_named_as_a_label(last) else [*named[-1:], last]:
        if _has_few_classes(frame[name]):
            return name
    for name in filter(_is_named_as_a_label, reversed(names)):
        if can_be_classes(frame[name]):
            return name
    # A target of measurements makes a regression problem, which no other label would solve.
    is_coordinate = letters_of(last) == "y" and "x" in map(letters_of, names)
    if (may_be_the_truth(last) and not is_coordinate) or _numbers_many_classes(frame[last]):
        return last
    by_custom = [names[0], *reversed(names)]
    for holds_classes in (_has_few_classes, _numbers_many_classes):
        if label := next((name for name in by_custom if holds_classes(frame[name])), None):
            return label
    return next((name for name in reversed(names) if can_be_classes(frame[name])), last)


def _is_possible(table: Table, column: Column) -> bool:
    """Say whether it can be a label, unlike comments, ids, dates, constants, weights and folds."""
    if may_be_the_truth(column.name):
        return True
    is_nearly_empty = column.missing > _NEARLY_EMPTY * len(table.frame)
    is_usable = column.is_plain and not is_nearly_empty
    return is_usable and not is_bookkeeping(column.name, table.frame[column.name])


def _is_named_as_a_label(name: str) -> bool:
    return may_be_the_truth(name) or bool(_OTHER_LABEL_NAME.fullmatch(letters_of(name)))


def _has_few_classes(values: pd.Series) -> bool:
    """Say whether it holds words that can be classes, or a few whole numbers."""
    if values.dtype.kind in "iuf":
        distinct = values.dropna().unique()
        if len(distinct) > _FEW_CLASSES or (distinct % 1 > 0).any():
            return False
    return can_be_classes(values)


def _numbers_many_classes(values: pd.Series) -> bool:
    """Say whether it counts up from 0 or 1 without a gap, as the codes of 26 letters do."""
    if values.dtype.kind not in "iuf" or values.min() not in (0, 1):
        return False
    has_no_gap = values.max() - values.min() + 1 == values.nunique()
    return bool(has_no_gap) and not (values % 1 > 0).any() and can_be_classes(values)
