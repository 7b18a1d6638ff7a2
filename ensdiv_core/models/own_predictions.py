"""Predictions that the user's own models made, read from a table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu

from ensdiv_core.errors import InputError
from ensdiv_core.models import notices
from ensdiv_core.models.predictions import Predictions
from ensdiv_core.tables.classes import class_positions
from ensdiv_core.tables.limits import MAX_MODELS
from ensdiv_core.tables.predicted import (
    FOLD_NAME,
    SUM_TOLERANCE,
    could_be_predictions,
    probability_columns,
    without_form,
)
from ensdiv_core.tables.task import Task
from ensdiv_core.tables.truth import (
    are_names,
    are_probabilities,
    could_be_probabilities,
    is_surely_the_truth,
    may_be_the_truth,
)

_FORM_WORDS = {"y", "p", "hat", "label", "labels", "class", "score"}


@dataclass(frozen=True)
class ModelColumns:
    """Where a table holds one model's predictions: labels, or else probabilities."""

    name: str
    columns: tuple[str, ...]
    probability_of: int | None = None
    """The class that its one column gives the probability of, if there are two classes."""
    are_numbered: bool = False

    @property
    def has_probabilities(self) -> bool:
        return len(self.columns) > 1 or self.probability_of is not None

    def read(self, frame: pd.DataFrame, classes: Sequence[str]) -> np.ndarray:
        """Shape (rows, K): probabilities, or else 1 for the predicted class."""
        if not self.has_probabilities:
            labels = frame[self.columns[0]]
            positions = class_positions(labels, classes)
            self._check(labels, positions.notna(), "which is not a class of the label")
            return np.eye(len(classes))[positions.astype(int)]
        numbers = frame[list(self.columns)].apply(pd.to_numeric, errors="coerce").astype(float)
        for name, column in numbers.items():
            self._check(frame[name], column.between(0, 1), "which is not a probability")
        if self.probability_of is not None:
            given = numbers.to_numpy()
            return np.hstack([1 - given, given] if self.probability_of else [given, 1 - given])
        sums = numbers.sum(axis=1)
        self._check(sums.round(3), (sums - 1).abs() <= SUM_TOLERANCE, "in sum instead of 1")
        return numbers.div(sums, axis=0).to_numpy()

    def _check(self, values: pd.Series, is_usable: pd.Series, trouble: str) -> None:
        if is_usable.all():
            return
        row = is_usable.idxmin()
        what = "nothing" if pd.isna(values[row]) else f"“{values[row]}”, {trouble},"
        raise InputError(
            f"“{self.name}” predicts {what} in row {row + 1:,}. Correct the row, or leave the "
            "model out."
        )


def looks_like_predictions(task: Task) -> bool:
    """Not so columns of 0 and 1, or of yes and no, which may be features."""
    models = probability_columns(task.X, task.classes)
    grouped = [column for model in models for column in model.columns]
    others = task.X.drop(columns=[*grouped, *filter(FOLD_NAME.fullmatch, task.X)])
    has_fractions = any(are_probabilities(task.X[name]) for name in grouped)
    is_telling = has_fractions or (are_names(task.classes) and not models)
    n_models = len(models) + others.shape[1]
    return is_telling and n_models > 1 and could_be_predictions(others, task.classes)


def may_be_predictions(task: Task) -> bool:
    """Weaker signs, which earn a notice: only classes, or only probabilities beside a y_true."""
    columns = (column for _, column in task.X.items())
    is_like_a_blend = is_surely_the_truth(task.label) and all(map(are_probabilities, columns))
    return task.X.shape[1] > 1 and (is_like_a_blend or could_be_predictions(task.X, task.classes))


def is_truth_in_doubt(task: Task) -> bool:
    """Whether, going by the names, another column could as well hold the true labels."""
    rivals = [name for name in task.X if could_be_predictions(task.X[[name]], task.classes)]
    if is_surely_the_truth(task.label):
        return any(map(is_surely_the_truth, rivals))
    return any(map(may_be_the_truth, rivals)) if may_be_the_truth(task.label) else bool(rivals)


def find_models(task: Task, is_positive_given: bool = False) -> list[ModelColumns]:
    """The models whose predictions are the task's features, in the table's order."""
    models = [
        ModelColumns(found.model, found.columns, are_numbered=found.are_numbered)
        for found in probability_columns(task.X, task.classes)
    ]
    grouped = [column for model in models for column in model.columns]
    others = task.X.drop(columns=[*grouped, *filter(FOLD_NAME.fullmatch, task.X)])
    probable = _class_of_probabilities(task, others, is_positive_given)
    has_fractions = bool(models) or any(are_probabilities(column) for _, column in others.items())
    for name, column in others.items():
        # An unpruned tree's probabilities are all 0.0 or 1.0.
        if len(task.classes) == 2 and has_fractions and could_be_probabilities(column):
            models.append(ModelColumns(name, (name,), probable))
        elif class_positions(column, task.classes).count() > column.count() / 2:
            models.append(ModelColumns(name, (name,)))
    models = [model for model in models if not _repeats_another(model, models, task)]
    _check_count(models, task)
    return sorted(models, key=lambda model: task.features.index(model.columns[0]))


def from_table(task: Task, models: Sequence[ModelColumns]) -> Predictions:
    probabilities = np.array([model.read(task.X, task.classes) for model in models])
    return Predictions(
        task,
        rows=np.arange(len(task.y)),
        names=tuple(model.name for model in models),
        probabilities=probabilities,
        has_probabilities=all(model.has_probabilities for model in models),
        notices=_notices(task, models, probabilities),
    )


def _repeats_another(model: ModelColumns, models: Sequence[ModelColumns], task: Task) -> bool:
    """A model's labels often stand beside its probabilities, under a name that starts alike."""
    if _is_graded(model, task):
        return False
    words = _words_of(model.name)
    for other in (other for other in models if _is_graded(other, task)):
        start = _words_of(other.name)
        if words == start:
            return True
        if model.name.startswith(other.name) or (start and words[: len(start)] == start):
            labels = class_positions(task.X[model.columns[0]], task.classes)
            if (other.read(task.X, task.classes).argmax(axis=1) == labels).mean() > 0.99:
                return True
    return False


def _is_graded(model: ModelColumns, task: Task) -> bool:
    """Whether its columns cannot be labels, as a single one of 0.0 and 1.0 can."""
    is_fractional = model.has_probabilities and are_probabilities(task.X[model.columns[0]])
    return len(model.columns) > 1 or is_fractional


def _words_of(name: str) -> list[str]:
    """Those that tell models apart. rf_y_pred, rf_label and rf_proba all give rf."""
    words = re.split(r"[\s_.:-]+", without_form(name).casefold())
    return [word for word in words if word and word not in _FORM_WORDS]


def _check_count(models: Sequence[ModelColumns], task: Task) -> None:
    if len(models) > MAX_MODELS:
        raise InputError(f"At most {MAX_MODELS} models can be compared. Leave some columns out.")
    if len(models) < 2:
        first, second = task.classes[:2]
        raise InputError(
            f"Fewer than two models predict “{task.label}”. Each needs a column of labels, or a "
            f"column for each class's probability, named like “forest_{first}” and "
            f"“forest_{second}” and summing to 1. For two classes, one column of probabilities is "
            "enough."
        )


def _notices(
    task: Task, models: Sequence[ModelColumns], probabilities: np.ndarray
) -> tuple[notices.Notice, ...]:
    found = list[notices.Notice]()
    used = {column for model in models for column in model.columns}
    if unused := tuple(name for name in task.X if name not in used):
        found.append(notices.NoPredictions(unused))
    if numbered := tuple(model.name for model in models if model.are_numbered):
        found.append(notices.ClassesByNumber(numbered))
    single = {at: model for at, model in enumerate(models) if model.probability_of is not None}
    if single:
        class_name = task.classes[next(iter(single.values())).probability_of or 0]
        found.append(notices.ProbabilityOf(class_name, tuple(m.name for m in single.values())))
    backwards = [m.name for at, m in single.items() if falls_with(probabilities[at, :, 1], task.y)]
    return (*found, notices.WorseThanChance(tuple(backwards))) if backwards else tuple(found)


def _class_of_probabilities(task: Task, columns: pd.DataFrame, is_positive_given: bool) -> int:
    """The class that single columns of probabilities speak of, if there are two.

    It is the positive class if one was given, and else the 1 or yes of such a label, unless the
    columns clearly speak of the other. Otherwise it is the class that they fit better.
    """
    probabilities = [column for _, column in columns.items() if are_probabilities(column)]
    if len(task.classes) != 2 or not probabilities:
        return 1
    mean = pd.concat(probabilities, axis=1).mean(axis=1).fillna(0.5).to_numpy()
    fitting = int(np.mean((mean - task.y) ** 2) <= np.mean((1 - mean - task.y) ** 2))
    if is_positive_given and task.positive is not None:
        expected = task.positive
    elif are_names(task.classes):
        return fitting
    else:
        expected = 1
    return fitting if falls_with(mean, task.y == expected) else expected


def falls_with(values: np.ndarray, is_in_class: np.ndarray) -> bool:
    is_in_class = is_in_class.astype(bool)
    test = mannwhitneyu(values[is_in_class], values[~is_in_class], alternative="less")
    return bool(test.pvalue < 0.01)
