"""In a table of models' predictions, the columns that hold one model's class probabilities."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from ensdiv_core.tables.classes import class_positions
from ensdiv_core.tables.limits import MAX_MODELS
from ensdiv_core.tables.roles import is_bookkeeping, is_named_as_a_model
from ensdiv_core.words import unused_name

SUM_TOLERANCE = 0.03
"""Probabilities in a file are often rounded."""
_FILLER = re.compile(
    r"(?<![^\W_])(p|pr|prob|proba|probability|pred|predict|prediction|class)(?![^\W_])[\W_]*", re.I
)
_PARTS = "oof|cv|train|test|val|valid|validation|holdout|sub|submission"
_PART = re.compile(rf"(?<![^\W_])({_PARTS})(?![^\W_])[\W_]*", re.I)
_FORM = re.compile(
    r"(?<![^\W_])(preds?|predicted|predictions?|proba?s?|probability|probabilities)(?![^\W_])[\W_]*",
    re.I,
)
_CAPITAL_AFTER_SMALL = r"(?-i:(?<=[a-z])(?=[A-Z]))"


@dataclass(frozen=True)
class ProbabilityColumns:
    model: str
    columns: tuple[str, ...]
    """One for each class, in the classes' order."""
    are_numbered: bool
    """Whether their names hold the classes' positions instead of the classes."""
    are_percentages: bool


def probability_columns(frame: pd.DataFrame, classes: Sequence[str]) -> list[ProbabilityColumns]:
    """Find columns whose names differ only in the class, as rf_cat and rf_dog, and that sum to 1.

    Percentages sum to 100.
    """
    free = [name for name, dtype in frame.dtypes.items() if dtype.kind in "iuf"]
    by_model: dict[str, ProbabilityColumns] = {}
    for are_numbered in (False, True):
        labels = list(map(str, range(len(classes)))) if are_numbered else classes
        for rest, columns in _named_alike(free, labels).items():
            are_percentages = _sum_to_one(frame[columns] / 100)
            if set(columns) <= set(free) and (are_percentages or _sum_to_one(frame[columns])):
                model = unused_name(_model_name(rest), by_model)
                by_model[model] = ProbabilityColumns(
                    model, tuple(columns), are_numbered, are_percentages
                )
                free = [name for name in free if name not in columns]
    return list(by_model.values())


def constant_predictions(
    frame: pd.DataFrame, features: list[str], constant: list[str], classes: Sequence[str]
) -> list[str]:
    """Name the constant columns that are a model's predictions.

    A model that always gives one answer, or gives some class no chance, is still a model.
    """
    if not constant:
        return []
    models = [name for name in features if not is_bookkeeping(name, frame[name])]
    if could_be_predictions(frame[models], classes):
        return [name for name in constant if could_be_predictions(frame[[name]], classes)]
    groups = probability_columns(frame[[*features, *constant]], classes)
    grouped = {name for group in groups for name in group.columns}
    # Without its constant label, a model's probability of that label would be misread.
    n_of_models = len(grouped) + sum(map(is_named_as_a_model, models))
    is_among_models = n_of_models >= max(2, len(models) / 2)
    return [
        name
        for name in constant
        if name in grouped or (is_among_models and is_named_as_a_model(name))
    ]


def could_be_predictions(X: pd.DataFrame, classes: Sequence[str]) -> bool:
    return X.shape[1] <= MAX_MODELS and all(_names_only_classes(X[name], classes) for name in X)


def _names_only_classes(column: pd.Series, classes: Sequence[str]) -> bool:
    values = column.drop_duplicates()
    return len(values) <= len(classes) and bool(class_positions(values, classes).notna().all())


def in_class_order(names: Sequence[str], classes: Sequence[str]) -> list[str] | None:
    """Give one model's headings, ordered by the classes, or else the positions, that they name."""
    for labels in (classes, list(map(str, range(len(classes))))):
        if orders := list(_named_alike(names, labels).values()):
            return orders[0]
    return None


def class_of_probability(name: str, classes: Sequence[str]) -> int | None:
    """Give the class that a heading such as prob_0 or p_yes names, if it names one."""
    match = re.fullmatch(r"(?i)(?:probability|proba?|pr?)[\W_]*(?:class[\W_]*)?(.+?)\W*", name)
    by_name = {label.casefold(): position for position, label in enumerate(classes)}
    return by_name.get(match[1].casefold()) if match else None


def without_part(name: str) -> str:
    """Remove words for a part of the data, so that oof_rf and rf_test are both rf."""
    return _PART.sub("", name).strip(" _-.:")


def without_form(name: str) -> str:
    """Remove words for a form of prediction, so that rf_pred and rf_proba are both rf."""
    return _FORM.sub("", name).strip(" _-.:")


def bare_name(name: str) -> str:
    return without_form(without_part(name))


def _named_alike(names: Sequence[str], labels: Sequence[str]) -> dict[tuple[str, str], list[str]]:
    """Give the names that exist for every label, by what stands before and after the label."""
    by_rest: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for label in labels:
        pattern = _label_in_a_name(label)
        for name in names:
            for match in pattern.finditer(name):
                named = by_rest[name[: match.start()], name[match.end() :]]
                if label not in named or match[0] == label:
                    named[label] = name
    return {
        rest: list(named.values())
        for rest, named in by_rest.items()
        if len(set(named.values())) == len(labels)
    }


def _label_in_a_name(label: str) -> re.Pattern[str]:
    """Give a pattern that finds “High risk” in p_high_risk and in probHighRisk."""
    words = re.split(r"(?<=[^\W_])[ _-]+(?=[^\W_])", label)
    spelled = "[ _.-]*".join(map(re.escape, words))
    # A number may follow a letter directly, as in p0.
    start = r"(?<!\d)" if label[:1].isdigit() else rf"(?:(?<![^\W_])|{_CAPITAL_AFTER_SMALL})"
    return re.compile(rf"{start}{spelled}(?:(?![^\W_])|{_CAPITAL_AFTER_SMALL})", re.I)


def _sum_to_one(columns: pd.DataFrame) -> bool:
    is_one = (columns.sum(axis=1) - 1).abs() <= SUM_TOLERANCE
    return bool(is_one.mean() > 0.5)


def _model_name(rest: tuple[str, str]) -> str:
    parts = [_FILLER.sub("", part).strip(" _-.:=()[]") for part in rest]
    return " ".join(filter(None, parts)) or "model"
