"""True labels and predictions, in the forms that a script gives them."""

from collections.abc import Hashable, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ensdiv_core.errors import InputError
from ensdiv_core.words import counted

GivenPredictions: TypeAlias = pd.DataFrame | Mapping[Any, ArrayLike]
_SUM_TOLERANCE = 0.03
_FORMS = (
    "Give a DataFrame with a column for each model, or a dict from each model's name to its labels "
    "or to its probabilities, of shape (rows, classes in sorted order)."
)


def read_truth(y_true: ArrayLike) -> np.ndarray:
    try:
        truth = np.asarray(pd.DataFrame(y_true))
    except (TypeError, ValueError) as error:
        raise InputError("y_true must hold one label for each row, as a list or array.") from error
    if truth.shape[1] != 1 or not len(truth):
        raise InputError(f"y_true must hold one label for each row; got the shape {truth.shape}.")
    if pd.isna(truth).any():
        raise InputError("y_true has missing labels. Leave those rows out of both arguments.")
    return truth[:, 0]


def sorted_classes(truth: np.ndarray) -> np.ndarray:
    try:
        return np.unique(truth)
    except TypeError as error:
        raise InputError("y_true mixes numbers and text. Give all labels one type.") from error


def by_model(predictions: GivenPredictions) -> dict[Hashable, Any]:
    if isinstance(predictions, Mapping):
        return {k: pd.Series(v) if isinstance(v, Mapping) else v for k, v in predictions.items()}
    try:
        table = pd.DataFrame(predictions)
    except (TypeError, ValueError) as error:
        raise InputError(f"The predictions cannot be read. {_FORMS}") from error
    if not table.columns.is_unique:
        raise InputError("Two columns of predictions have the same name. Rename one.")
    return dict(table.items())


def read_model(name: Hashable, given: Any, classes: np.ndarray, n_rows: int | None) -> np.ndarray:
    """Labels of shape (rows,), or probabilities of shape (rows, K)."""
    values = _as_array(name, given, classes)
    if n_rows is not None and len(values) != n_rows:
        raise InputError(
            f"There must be one label for each row of predictions; got {counted(n_rows, 'label')} "
            f"and {counted(len(values), 'row')} for “{name}”."
        )
    if pd.isna(values).any():
        raise InputError(f"“{name}” has no prediction for some rows. Fill them or leave them out.")
    if values.ndim == 2:
        return _checked_probabilities(name, values, classes)
    are_fractions = values.dtype.kind == "f" and (values % 1).any()
    # A label can be a fraction too.
    if are_fractions and set(values[values % 1 > 0]).isdisjoint(classes):
        if len(classes) != 2:
            raise InputError(
                f"“{name}” has one number for each row, but there are {len(classes)} classes. "
                f"Give its labels, or probabilities of shape (rows, {len(classes)})."
            )
        return _checked_probabilities(name, np.column_stack([1 - values, values]), classes)
    return values


def _as_array(name: Hashable, given: Any, classes: np.ndarray) -> np.ndarray:
    if hasattr(given, "fit"):
        raise InputError(
            f"“{name}” is a model, not its predictions. Use scikit-learn's cross_val_predict to "
            "get those, or let TeamClassifier do it."
        )
    if isinstance(given, pd.DataFrame):
        headings = {str(heading): heading for heading in given.columns}
        if set(headings) == set(map(str, classes)):
            given = given[[headings[str(label)] for label in classes]]
    try:
        values = np.asarray(given) if np.ndim(given) != 1 else pd.Series(given).to_numpy()
    except ValueError as error:
        raise InputError(f"The rows of “{name}” differ in length. {_FORMS}") from error
    if values.ndim not in (1, 2):
        raise InputError(f"“{name}” has the shape {values.shape}. {_FORMS}")
    return values[:, 0] if values.shape[1:] == (1,) else values


def _checked_probabilities(name: Hashable, values: np.ndarray, classes: np.ndarray) -> np.ndarray:
    if values.shape[1] != len(classes):
        raise InputError(
            f"“{name}” has {values.shape[1]} columns of probabilities, but y_true has "
            f"{len(classes)} classes. Give one for each class, in sorted order."
        )
    try:
        probabilities = values.astype(np.float64)
    except ValueError as error:
        raise InputError(
            f"“{name}” has several columns, but they are no numbers. {_FORMS}"
        ) from error
    sums = probabilities.sum(axis=1)
    is_wrong = (probabilities < -1e-6).any(axis=1) | ~(np.abs(sums - 1) <= _SUM_TOLERANCE)
    if is_wrong.any():
        raise InputError(
            f"“{name}” holds no probabilities in row {is_wrong.argmax()}, counting from 0: they "
            "must lie from 0 to 1, and sum to 1. Use predict_proba, not decision_function."
        )
    return probabilities.clip(0) / sums[:, None]
