"""The label's classes: as typed, in a fixed order."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, paragraph
from ensdiv_core.tables.cells import as_typed
from ensdiv_core.tables.limits import MAX_CLASSES
from ensdiv_core.tables.spellings import find_spellings

_MAX_FRACTIONAL_CLASSES = 20
_MIN_VALUES_TO_CUT = 5
_WHOLE_NUMBER = re.compile(r"([-+]?(?:0|[1-9][0-9]{0,17}))(?:\.0*)?")
WORDS_FOR_MISSING = frozenset(("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "\\N"))
_WAY_ON = Message("Pick the column that holds each row's class as the label.")
_CUT = Message(
    "ensdiv predicts classes, so you can also cut this label into some: on the Data page, or with "
    "--cut-at VALUE or --cut-into N."
)


def say_missing(labels: pd.Series) -> pd.Series:
    """Mark the labels that are a program's word for "missing", such as R's NA.

    Beside other codes of two capitals, NA is North America or Namibia. With only one other class,
    it must be a class too.
    """
    names = set() if labels.dtype.kind in "iufbM" else set(labels.dropna().unique())
    others = names - WORDS_FOR_MISSING
    are_codes = all(re.fullmatch("[A-Z]{2,5}", str(name)) for name in others)
    is_a_class = len(others) < 2 or (are_codes and len(others) > 2)
    return labels.isin([] if is_a_class else list(names - others))


def may_be_cut(values: pd.Series) -> bool:
    """Say whether a label holds enough different numbers that they could lie on a scale."""
    return values.dtype.kind in "iuf" and values.nunique() >= _MIN_VALUES_TO_CUT


def is_a_measurement(values: pd.Series) -> bool:
    """Say whether a label holds too many different numbers for each to be a class."""
    return may_be_cut(values) and _are_too_many(values)


def can_be_classes(values: pd.Series) -> bool:
    """Say whether a column has two values or more, and few enough for each to be a class."""
    return values.nunique() > 1 and not _are_too_many(values)


def _max_classes(distinct: pd.Index) -> int:
    is_fractional = distinct.dtype.kind == "f" and (distinct % 1 > 0).any()
    return _MAX_FRACTIONAL_CLASSES if is_fractional else MAX_CLASSES


def _are_too_many(values: pd.Series) -> bool:
    distinct = pd.Index(values.dropna().unique())
    return len(distinct) > min(_max_classes(distinct), max(2, values.count() / 2))


def first_rows_of_classes(values: pd.Series, label: str) -> tuple[np.ndarray, pd.Index]:
    """Give a number for each row's class, and the index of the row in which each first stands."""
    codes, distinct = pd.factorize(values)
    if _are_too_many(values):
        max_classes = _max_classes(distinct)
        problem = Message(
            "The label “{label}” has {n_values:,} different values in {n_rows:,} rows, so it "
            "looks like a measurement or an id, not classes.",
            label=label,
            n_values=len(distinct),
            n_rows=len(values),
        )
        if len(distinct) <= max_classes:
            rule = Message("Each class needs at least two rows on average.")
        elif max_classes == _MAX_FRACTIONAL_CLASSES:
            rule = Message("There can be at most {n} classes that are fractions.", n=max_classes)
        else:
            rule = Message("There can be at most {n} classes.", n=max_classes)
        raise InputError(paragraph(problem, rule, _WAY_ON, _CUT if may_be_cut(values) else None))
    if not len(distinct):
        raise InputError(
            paragraph(Message("The label “{label}” is empty in every row.", label=label), _WAY_ON)
        )
    return codes, values.drop_duplicates().index


def in_order(codes: np.ndarray, names: list[str], label: str) -> tuple[np.ndarray, tuple[str, ...]]:
    """Give each row's class as a position, and the classes sorted as a model sorts its labels."""
    if len(names) == 1:
        raise InputError(
            paragraph(
                Message(
                    "The label “{label}” has only one class, “{name}”, and two are needed.",
                    label=label,
                    name=names[0],
                ),
                _WAY_ON,
            )
        )
    order = np.argsort(as_whole_numbers(names) or names)
    return np.argsort(order)[codes].astype(np.int64), tuple(names[at] for at in order)


def as_whole_numbers(classes: Sequence[str]) -> list[int] | None:
    """Give the classes as numbers, or None unless each is a different whole number.

    1, +1 and 1.0 count as whole numbers, but 01 does not.
    """
    numbers = [int(match[1]) for match in map(_WHOLE_NUMBER.fullmatch, classes) if match]
    return numbers if len(set(numbers)) == len(classes) else None


def as_labels(classes: Sequence[str]) -> np.ndarray:
    """Give the classes as a model gives them, which must be in ascending order."""
    numbers = as_whole_numbers(classes)
    return np.array(numbers if numbers and numbers == sorted(numbers) else classes)


def class_positions(column: pd.Series, classes: Sequence[str]) -> pd.Series:
    """Give the class that each cell names, in whichever spelling. NaN where it names none."""
    return find_spellings(as_typed(column), classes)
