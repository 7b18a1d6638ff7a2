"""Predictions that the user's own models made, read from a table."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu

from ensdiv_core.candidates.model_columns import (
    LABEL_AND_PROBABILITY,
    Form,
    ModelColumns,
    holds_labels,
    labels_with_their_probability,
    model_words,
    other_scales,
    without_ids_and_bookkeeping,
)
from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.errors import InputError
from ensdiv_core.measures.chance import check_above_chance
from ensdiv_core.messages import Message, listed
from ensdiv_core.tables.classes import class_positions
from ensdiv_core.tables.limits import MAX_MODELS
from ensdiv_core.tables.predicted import could_be_predictions, probability_columns
from ensdiv_core.tables.roles import FOLD_NAME, is_named_as_a_model
from ensdiv_core.tables.task import Task
from ensdiv_core.tables.truth import (
    are_names,
    are_probabilities,
    could_be_probabilities,
    is_surely_the_truth,
    may_be_the_truth,
)


def is_truth_in_doubt(task: Task) -> bool:
    """Say whether, going by the names, another column could as well hold the true labels."""
    rivals = [name for name in task.X if could_be_predictions(task.X[[name]], task.classes)]
    if is_surely_the_truth(task.label):
        return any(map(is_surely_the_truth, rivals))
    if may_be_the_truth(task.label):
        return any(map(may_be_the_truth, rivals))
    if is_named_as_a_model(task.label):
        return bool(rivals)
    return any(not (is_named_as_a_model(name) or FOLD_NAME.fullmatch(name)) for name in rivals)


def find_models(task: Task, is_positive_given: bool = False) -> list[ModelColumns]:
    """Give the models whose predictions are the task's features, in the table's order."""
    free = without_ids_and_bookkeeping(task.X)
    models = [
        ModelColumns(
            group.model,
            group.columns,
            "percentages" if group.are_percentages else "probabilities",
            are_numbered=group.are_numbered,
        )
        for group in probability_columns(free, task.classes)
    ]
    models += labels_with_their_probability(free.drop(columns=_columns_of(models)), task.classes)
    free = free.drop(columns=_columns_of(models))
    forms = _forms_of_single_columns(free, task.classes, has_probabilities=bool(models))
    named = {name: form for name, form in forms.items() if is_named_as_a_model(name)}
    if len(forms) < free.shape[1] and len(models) > 1:
        # The table holds features too, and one of 0 and 1 would pass for a model.
        forms = named
    probable = _class_of_probabilities(task, forms, is_positive_given)
    models += [
        ModelColumns(name, (name,), form, None if form == "labels" else probable)
        for name, form in forms.items()
    ]
    models = [model for model in models if not _repeats_another(model, models, task)]
    _check_count(models, task)
    return sorted(models, key=lambda model: task.features.index(model.columns[0]))


def from_table(task: Task, models: Sequence[ModelColumns]) -> Predictions:
    """Read the models' columns. A model that is far below chance is refused."""
    names = tuple(model.name for model in models)
    probabilities = np.array([model.read(task.X, task.classes) for model in models])
    check_above_chance(names, probabilities, task.y, task.classes)
    return Predictions(
        task,
        rows=np.arange(len(task.y)),
        names=names,
        probabilities=probabilities,
        has_probabilities=all(model.has_probabilities for model in models),
        warnings=tuple(_unused_columns(task, models)),
        remarks=tuple(_how_they_are_read(task, models)),
    )


def _columns_of(models: Sequence[ModelColumns]) -> list[str]:
    return [column for model in models for column in model.columns]


def _forms_of_single_columns(
    columns: pd.DataFrame, classes: Sequence[str], has_probabilities: bool
) -> dict[str, Form]:
    """Give the form of each column that holds predictions by itself."""
    forms = other_scales(columns) if len(classes) == 2 else {}
    has_probabilities |= any(are_probabilities(column) for _, column in columns.items())
    for name, column in columns.drop(columns=list(forms)).items():
        # An unpruned tree's probabilities are all 0.0 or 1.0.
        if len(classes) == 2 and has_probabilities and could_be_probabilities(column):
            forms[name] = "probabilities"
        elif holds_labels(column, classes):
            forms[name] = "labels"
    return forms


def _repeats_another(model: ModelColumns, models: Sequence[ModelColumns], task: Task) -> bool:
    """Say whether a model is only the labels of another.

    A model's labels often stand beside its probabilities, under a name that starts alike.
    """
    if _is_graded(model, task):
        return False
    words = model_words(model.name)
    for other in (other for other in models if _is_graded(other, task)):
        start = model_words(other.name)
        if words == start:
            return True
        if model.name.startswith(other.name) or (start and words[: len(start)] == start):
            labels = class_positions(task.X[model.columns[0]], task.classes)
            if (other.read(task.X, task.classes).argmax(axis=1) == labels).mean() > 0.99:
                return True
    return False


def _is_graded(model: ModelColumns, task: Task) -> bool:
    """Say whether its columns cannot be labels, as a single one of 0.0 and 1.0 can."""
    if model.form == "probabilities" and len(model.columns) == 1:
        return are_probabilities(task.X[model.columns[0]])
    return model.has_probabilities


def _check_count(models: Sequence[ModelColumns], task: Task) -> None:
    if len(models) > MAX_MODELS:
        raise InputError(
            "At most {max_models} models can be compared. Leave some columns out.",
            max_models=MAX_MODELS,
        )
    if len(models) < 2:
        first, second = task.classes[:2]
        raise InputError(
            "Fewer than two models predict “{label}”. Each needs a column of labels, or a "
            "column for each class's probability, named like “forest_{first}” and "
            "“forest_{second}” and summing to 1. For two classes, one column of probabilities "
            "from 0 to 1 is enough.",
            label=task.label,
            first=first,
            second=second,
        )


def _unused_columns(task: Task, models: Sequence[ModelColumns]) -> Iterator[Message]:
    used = set(_columns_of(models))
    if unused := [name for name in task.X if name not in used and not FOLD_NAME.fullmatch(name)]:
        yield Message(
            "These columns are not used as models: {columns}. A model gives labels, or "
            "probabilities from 0 to 1. Those of several classes need a column for each, with "
            "the class in its name, and must sum to 1.",
            columns=listed(unused, 10),
        )


def _how_they_are_read(task: Task, models: Sequence[ModelColumns]) -> Iterator[Message]:
    if numbered := [model.name for model in models if model.are_numbered]:
        order = [
            Message("{number} is “{name}”", number=number, name=name)
            for number, name in enumerate(task.classes)
        ]
        yield Message(
            "The columns of {names} number the classes in sorted order: {order}.",
            names=listed(numbered),
            order=listed(order, 6),
        )
    if single := [model for model in models if model.probability_of is not None]:
        yield Message(
            "These are read as the probability of “{class_name}”: {columns}.",
            class_name=task.classes[single[0].probability_of or 0],
            columns=[model.name for model in single],
        )
    if names := [model.name for model in models if model.form == "percentages"]:
        yield Message("These are read as percentages: {names}.", names=names)
    if names := [model.name for model in models if model.form == "log-odds"]:
        yield Message(
            "These hold decision values, so 1 / (1 + exp(−value)) is taken as their "
            "probability: {names}.",
            names=names,
        )
    if names := [model.name for model in models if model.form == LABEL_AND_PROBABILITY]:
        yield Message(
            "These are read as a label and the probability of that label: {names}. If there "
            "are several other classes, they share the rest equally.",
            names=names,
        )


def _class_of_probabilities(task: Task, forms: dict[str, Form], is_positive_given: bool) -> int:
    """Give the class that single columns of probabilities speak of, if there are two.

    It is the positive class if one was given, and else the 1 or yes of such a label, unless the
    columns clearly speak of the other. Otherwise it is the class that they fit better.
    """
    singles = [ModelColumns(name, (name,), form, 1) for name, form in forms.items()]
    graded = [model for model in singles if _is_graded(model, task)]
    if not graded:
        return 1
    mean = np.mean([model.read(task.X, task.classes)[:, 1] for model in graded], axis=0)
    fitting = int(np.mean((mean - task.y) ** 2) <= np.mean((1 - mean - task.y) ** 2))
    if is_positive_given and task.positive is not None:
        expected = task.positive
    elif are_names(task.classes):
        return fitting
    else:
        expected = 1
    return fitting if falls_with(mean, task.y == expected) else expected


def falls_with(values: np.ndarray, is_in_class: np.ndarray) -> bool:
    """Say whether the values are clearly lower for the rows that are in the class."""
    is_in_class = is_in_class.astype(bool)
    test = mannwhitneyu(values[is_in_class], values[~is_in_class], alternative="less")
    return bool(test.pvalue < 0.01)
