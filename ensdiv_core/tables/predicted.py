"""In a table of models' predictions, the columns that hold one model's class probabilities."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from ensdiv_core.words import unused_name

SUM_TOLERANCE = 0.03
"""Probabilities in a file are often rounded."""
_FILLER = re.compile(
    r"(?<![^\W_])(p|pr|prob|proba|probability|pred|predict|prediction|class)(?![^\W_])[\W_]*", re.I
)


@dataclass(frozen=True)
class ProbabilityColumns:
    model: str
    columns: tuple[str, ...]
    """One for each class, in the classes' order."""
    are_numbered: bool
    """Whether their names hold the classes' positions instead of the classes."""


def probability_columns(frame: pd.DataFrame, classes: Sequence[str]) -> list[ProbabilityColumns]:
    """Columns whose names differ only in the class, as rf_cat and rf_dog, and that sum to 1."""
    free = [name for name, dtype in frame.dtypes.items() if dtype.kind in "iuf"]
    found: dict[str, ProbabilityColumns] = {}
    for are_numbered in (False, True):
        labels = list(map(str, range(len(classes)))) if are_numbered else classes
        for rest, columns in _named_alike(free, labels).items():
            if set(columns) <= set(free) and _sum_to_one(frame[columns]):
                model = unused_name(_model_name(rest), found)
                found[model] = ProbabilityColumns(model, tuple(columns), are_numbered)
                free = [name for name in free if name not in columns]
    return list(found.values())


def _named_alike(names: Sequence[str], labels: Sequence[str]) -> dict[tuple[str, str], list[str]]:
    """By what stands before and after the label, the names that exist for every label."""
    by_rest: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for label in labels:
        # A number may follow a letter directly, as in p0.
        start = r"(?<!\d)" if label[:1].isdigit() else r"(?<![^\W_])"
        pattern = re.compile(rf"{start}{re.escape(label)}(?![^\W_])", re.I)
        for name in names:
            for match in pattern.finditer(name):
                by_rest[name[: match.start()], name[match.end() :]][label] = name
    return {rest: list(each.values()) for rest, each in by_rest.items() if len(each) == len(labels)}


def _sum_to_one(columns: pd.DataFrame) -> bool:
    is_one = (columns.sum(axis=1) - 1).abs() <= SUM_TOLERANCE
    return bool(is_one.mean() > 0.5)


def _model_name(rest: tuple[str, str]) -> str:
    parts = [_FILLER.sub("", part).strip(" _-.:=()[]") for part in rest]
    return " ".join(filter(None, parts)) or "model"
