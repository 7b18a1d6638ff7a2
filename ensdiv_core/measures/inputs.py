"""True labels and predictions, in the forms that a script gives them."""

import re
from collections.abc import Hashable, Mapping
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, listed, paragraph
from ensdiv_core.tables.predicted import SUM_TOLERANCE, in_class_order

GivenPredictions: TypeAlias = pd.DataFrame | Mapping[Any, ArrayLike]
_FORMS = Message(
    "Give a DataFrame with a column for each model, or a dict from each model's name to its "
    "labels or to its probabilities, of shape (rows, classes in sorted order)."
)


def read_truth(y_true: ArrayLike) -> np.ndarray:
    try:
        truth = np.asarray(pd.DataFrame(y_true))
    except (TypeError, ValueError) as error:
        raise InputError("y_true must hold one label for each row, as a list or array.") from error
    if truth.shape[1] != 1 or not len(truth):
        raise InputError(
            "y_true must hold one label for each row; got the shape {shape}.",
            shape=str(truth.shape),
        )
    if pd.isna(truth).any():
        raise InputError("y_true has missing labels. Leave those rows out of both arguments.")
    return truth[:, 0]


def sorted_classes(truth: np.ndarray) -> np.ndarray:
    try:
        return np.unique(truth)
    except TypeError as error:
        raise InputError("y_true mixes numbers and text. Give all labels one type.") from error


def by_model(predictions: GivenPredictions, y_true: ArrayLike | None = None) -> dict[Hashable, Any]:
    """Return each model's predictions by its name, unless an index shows rows in another order."""
    models = _as_dict(predictions)
    indexes = {
        name: given.index
        for name, given in models.items()
        # An index that only counts the rows is what pandas gives to any array, and says nothing.
        if isinstance(given, pd.Series | pd.DataFrame)
        and not given.index.equals(pd.RangeIndex(len(given)))
    }
    if isinstance(y_true, pd.Series | pd.DataFrame):
        indexes = {"y_true": y_true.index} | indexes
    for (name, index), (other, other_index) in pairwise(indexes.items()):
        is_comparable = index.is_unique and other_index.is_unique and len(index) == len(other_index)
        if is_comparable and not index.equals(other_index) and index.isin(other_index).all():
            raise InputError(
                "The indexes of “{name}” and “{other}” hold the same rows in different "
                "orders. Call sort_index() on both to match the rows by index, or to_numpy() "
                "to match them by position.",
                name=str(name),
                other=str(other),
            )
    return models


def _as_dict(predictions: GivenPredictions) -> dict[Hashable, Any]:
    if isinstance(predictions, Mapping):
        return {k: pd.Series(v) if isinstance(v, Mapping) else v for k, v in predictions.items()}
    try:
        table = pd.DataFrame(predictions)
    except (TypeError, ValueError) as error:
        raise InputError(paragraph(Message("The predictions cannot be read."), _FORMS)) from error
    if not table.columns.is_unique:
        raise InputError("Two columns of predictions have the same name. Rename one.")
    return dict(table.items())


def read_models(
    models: Mapping[Hashable, Any], classes: np.ndarray, n_rows: int
) -> list[np.ndarray]:
    """Give each model's labels or probabilities.

    Where a column could hold labels or probabilities, it holds what the other models give.
    """
    values = [read_model(name, given, classes, n_rows) for name, given in models.items()]
    if all(each.ndim == 1 for each in values):
        return values
    return [
        each if each.ndim == 2 else read_model(name, each, classes, n_rows, True)
        for name, each in zip(models, values, strict=True)
    ]


def read_model(
    name: Hashable,
    given: Any,
    classes: np.ndarray,
    n_rows: int | None,
    expects_probabilities: bool = False,
) -> np.ndarray:
    """Give labels of shape (rows,), or probabilities of shape (rows, K).

    An unpruned tree's probabilities are all 0.0 or 1.0. If those are classes too, they are read as
    labels unless probabilities are expected.
    """
    values = _as_array(name, given, classes)
    if n_rows is not None and len(values) != n_rows:
        raise InputError(
            "There must be one label for each row of predictions; got "
            "{n_labels:# label|# labels} and {n_rows:# row|# rows} for “{name}”.",
            n_labels=n_rows,
            n_rows=len(values),
            name=str(name),
        )
    if pd.isna(values).any():
        raise InputError(
            "“{name}” has no prediction for some rows. Fill them or leave them out.", name=str(name)
        )
    if values.ndim == 2:
        return _checked_probabilities(name, values, classes)
    if values.dtype.kind == "f" and _are_probabilities(values, classes, expects_probabilities):
        if len(classes) != 2:
            raise InputError(
                "“{name}” has one number for each row, but there are {n_classes} classes. "
                "Give its labels, or probabilities of shape (rows, {n_classes}).",
                name=str(name),
                n_classes=len(classes),
            )
        return _checked_probabilities(name, np.column_stack([1 - values, values]), classes)
    return values


def _are_probabilities(values: np.ndarray, classes: np.ndarray, are_expected: bool) -> bool:
    if len(fractions := values[values % 1 > 0]):
        # A label can be a fraction too.
        return set(fractions).isdisjoint(classes)
    distinct = set(np.unique(values).tolist())
    could_be_labels = distinct <= set(classes.tolist())
    return len(classes) == 2 and distinct <= {0, 1} and (are_expected or not could_be_labels)


def _in_class_order(name: Hashable, table: pd.DataFrame, classes: np.ndarray) -> pd.DataFrame:
    headings = [_spelled(heading) for heading in table.columns]
    labels = [_spelled(label) for label in classes.tolist()]
    order = labels if set(headings) == set(labels) else in_class_order(headings, labels)
    if order is None:
        raise InputError(
            "The columns of “{name}”, {columns}, do not name the classes {classes}. Name each "
            "after its class, or give an array whose columns are in the classes' sorted order.",
            name=str(name),
            columns=listed(headings, 10),
            classes=listed(labels, 10),
        )
    return table.iloc[:, [headings.index(heading) for heading in order]]


def _spelled(label: object) -> str:
    """Spell a class without “.0”, so that 1.0 is found both in p_1 and in p_1.0."""
    return re.sub(r"(?<=\d)\.0(?!\d)", "", str(label))


def _as_array(name: Hashable, given: Any, classes: np.ndarray) -> np.ndarray:
    if hasattr(given, "fit"):
        raise InputError(
            "“{name}” is a model, not its predictions. Use scikit-learn's cross_val_predict "
            "to get those, or let TeamClassifier do it.",
            name=str(name),
        )
    if isinstance(given, pd.DataFrame) and given.shape[1] == len(classes) > 1:
        given = _in_class_order(name, given, classes)
    try:
        values = np.asarray(given) if np.ndim(given) != 1 else pd.Series(given).to_numpy()
    except ValueError as error:
        raise InputError(
            paragraph(Message("The rows of “{name}” differ in length.", name=str(name)), _FORMS)
        ) from error
    if values.ndim not in (1, 2):
        raise InputError(
            paragraph(
                Message("“{name}” has the shape {shape}.", name=str(name), shape=str(values.shape)),
                _FORMS,
            )
        )
    return values[:, 0] if values.shape[1:] == (1,) else values


def _checked_probabilities(name: Hashable, values: np.ndarray, classes: np.ndarray) -> np.ndarray:
    if values.shape[1] != len(classes):
        raise InputError(
            "“{name}” has {n_columns} columns of probabilities, but y_true has {n_classes} "
            "classes. Give one for each class, in sorted order.",
            name=str(name),
            n_columns=values.shape[1],
            n_classes=len(classes),
        )
    try:
        probabilities = values.astype(np.float64)
    except ValueError as error:
        raise InputError(
            paragraph(
                Message(
                    "“{name}” has several columns, but they do not hold numbers.", name=str(name)
                ),
                _FORMS,
            )
        ) from error
    sums = probabilities.sum(axis=1)
    is_wrong = (probabilities < -1e-6).any(axis=1) | ~(np.abs(sums - 1) <= SUM_TOLERANCE)
    if is_wrong.any():
        raise InputError(
            "“{name}” holds no probabilities in row {row}, counting from 0. Probabilities lie "
            "between 0 and 1, and sum to 1. Use predict_proba, not decision_function.",
            name=str(name),
            row=is_wrong.argmax(),
        )
    return probabilities.clip(0) / sums[:, None]
