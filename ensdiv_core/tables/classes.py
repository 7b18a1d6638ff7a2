"""The label's classes: as typed, in a fixed order."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.tables.cells import as_typed
from ensdiv_core.tables.limits import MAX_CLASSES
from ensdiv_core.tables.spellings import find_spellings

_MAX_FRACTIONAL_CLASSES = 20
_WHOLE_NUMBER = re.compile(r"([-+]?(?:0|[1-9][0-9]{0,17}))(?:\.0*)?")
_WORDS_FOR_MISSING = frozenset(("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "\\N"))
_WAY_ON = "Pick the column that holds each row's class as the label."


def say_missing(labels: pd.Series) -> pd.Series:
    """Mark the labels that are a program's word for "missing", such as R's NA.

    Beside other codes of two capitals, NA is North America or Namibia. With only one other class,
    it must be a class too.
    """
    names = set() if labels.dtype.kind in "iufbM" else set(labels.dropna().unique())
    others = names - _WORDS_FOR_MISSING
    are_codes = all(re.fullmatch("[A-Z]{2,5}", str(name)) for name in others)
    is_a_class = len(others) < 2 or (are_codes and len(others) > 2)
    return labels.isin([] if is_a_class else list(names - others))


def first_rows_of_classes(values: pd.Series, label: str) -> tuple[np.ndarray, pd.Index]:
    """A number for each row's class, and the index of the row in which each first stands."""
    codes, distinct = pd.factorize(values)
    is_fractional = distinct.dtype.kind == "f" and (distinct % 1 > 0).any()
    most = _MAX_FRACTIONAL_CLASSES if is_fractional else MAX_CLASSES
    if len(distinct) > min(most, max(2, len(values) / 2)):
        if len(distinct) <= most:
            why = "Each class needs at least two rows on average."
        else:
            kind = "classes that are fractions" if is_fractional else "classes"
            why = f"There can be at most {most} {kind}."
        raise InputError(
            f"The label “{label}” has {len(distinct):,} different values in {len(values):,} rows, "
            f"so it looks like a measurement or an id, not classes. {why} {_WAY_ON}"
        )
    if not len(distinct):
        raise InputError(f"The label “{label}” is empty in every row. {_WAY_ON}")
    return codes, values.drop_duplicates().index


def in_order(codes: np.ndarray, names: list[str], label: str) -> tuple[np.ndarray, tuple[str, ...]]:
    """Each row's class as a position, and the classes sorted as a model sorts its labels."""
    if len(names) == 1:
        raise InputError(
            f"The label “{label}” has only one class, “{names[0]}”, and two are needed. {_WAY_ON}"
        )
    order = np.argsort(as_whole_numbers(names) or names)
    return np.argsort(order)[codes].astype(np.int64), tuple(names[at] for at in order)


def as_whole_numbers(classes: Sequence[str]) -> list[int] | None:
    """None unless each class is a different whole number, such as 1, +1 or 1.0, but not 01."""
    numbers = [int(found[1]) for found in map(_WHOLE_NUMBER.fullmatch, classes) if found]
    return numbers if len(set(numbers)) == len(classes) else None


def as_labels(classes: Sequence[str]) -> np.ndarray:
    """The classes as a model gives them, which must be in ascending order."""
    numbers = as_whole_numbers(classes)
    return np.array(numbers if numbers and numbers == sorted(numbers) else classes)


def class_positions(column: pd.Series, classes: Sequence[str]) -> pd.Series:
    """The class that each cell names, in whichever spelling. NaN where it names none."""
    return find_spellings(as_typed(column), classes)
