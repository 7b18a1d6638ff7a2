"""Which columns of a table hold one model's predictions, and in which form."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, Literal

import numpy as np
import pandas as pd
from scipy.special import expit

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, paragraph
from ensdiv_core.tables.classes import class_positions
from ensdiv_core.tables.columns import ID_NAME
from ensdiv_core.tables.predicted import SUM_TOLERANCE, without_form
from ensdiv_core.tables.roles import is_bookkeeping, is_named_as_a_model
from ensdiv_core.tables.truth import could_be_probabilities

LABEL_AND_PROBABILITY: Final = "label and probability"  # untranslated
"""A column of labels, and one with the probability of each row's predicted label."""
Form = Literal[  # untranslated
    "labels", "probabilities", "percentages", "log-odds", "label and probability"
]
_Fault = Literal["sum", "class", "probability"]

_FORM_WORDS = {"y", "p", "hat", "label", "labels", "class", "score", "conf", "confidence", "max"}
_MIN_ROWS_OF_A_LABEL = 5
"""The scores of fewer rows can lie above or below all the others by chance."""


@dataclass(frozen=True)
class ModelColumns:
    """Where a table holds one model's predictions."""

    name: str
    columns: tuple[str, ...]
    form: Form = "labels"
    probability_of: int | None = None
    """The class that its one column of numbers speaks of, if there are two classes."""
    are_numbered: bool = False
    """Whether its columns' names hold the classes' positions instead of the classes."""

    @property
    def has_probabilities(self) -> bool:
        return self.form != "labels"

    @property
    def label_column(self) -> str | None:
        return self.columns[0] if self.form in ("labels", LABEL_AND_PROBABILITY) else None

    def read(self, frame: pd.DataFrame, classes: Sequence[str]) -> np.ndarray:
        """Give probabilities of shape (rows, K), or else 1 for the predicted class."""
        if self.form == "labels":
            return self._one_hot(frame, classes)
        numbers = self._as_probabilities(frame)
        given = numbers.to_numpy()
        if self.form == LABEL_AND_PROBABILITY:
            # Of equal probabilities the first class would win, whatever the label says.
            given = np.where(given == 1 / len(classes), given + 1e-9, given)
            return np.where(self._one_hot(frame, classes), given, (1 - given) / (len(classes) - 1))
        if self.probability_of is not None:
            return np.hstack([1 - given, given] if self.probability_of else [given, 1 - given])
        sums = numbers.sum(axis=1)
        self._check(sums.round(3), (sums - 1).abs() <= SUM_TOLERANCE, "sum")
        return numbers.div(sums, axis=0).to_numpy()

    def _one_hot(self, frame: pd.DataFrame, classes: Sequence[str]) -> np.ndarray:
        labels = frame[self.columns[0]]
        positions = class_positions(labels, classes)
        self._check(labels, positions.notna(), "class")
        return np.eye(len(classes))[positions.astype(int)]

    def _as_probabilities(self, frame: pd.DataFrame) -> pd.DataFrame:
        names = [name for name in self.columns if name != self.label_column]
        numbers = frame[names].apply(pd.to_numeric, errors="coerce").astype(float)
        if self.form == "percentages":
            numbers /= 100
        elif self.form == "log-odds":
            numbers = expit(numbers)
        for name, column in numbers.items():
            self._check(frame[name], column.between(0, 1), "probability")
        return numbers

    def _check(self, values: pd.Series, is_usable: pd.Series, fault: _Fault) -> None:
        if is_usable.all():
            return
        position = is_usable.idxmin()
        model, value, row = self.name, f"{values[position]}", position + 1
        if pd.isna(values[position]):
            cause = Message("“{model}” predicts nothing in row {row:,}.", model=model, row=row)
        elif fault == "sum":
            cause = Message(
                "“{model}” predicts “{value}”, in sum instead of 1, in row {row:,}.",
                model=model,
                value=value,
                row=row,
            )
        elif fault == "class":
            cause = Message(
                "“{model}” predicts “{value}”, which is not a class of the label, in row {row:,}.",
                model=model,
                value=value,
                row=row,
            )
        else:
            cause = Message(
                "“{model}” predicts “{value}”, which is not a probability, in row {row:,}.",
                model=model,
                value=value,
                row=row,
            )
        raise InputError(paragraph(cause, Message("Correct the row, or leave the model out.")))


def without_ids_and_bookkeeping(columns: pd.DataFrame) -> pd.DataFrame:
    """Leave out the ids, folds and weights that often stand beside models' predictions."""
    names = [name for name, column in columns.items() if not is_bookkeeping(name, column)]
    return columns[[name for name in names if not ID_NAME.search(name)]]


def holds_labels(column: pd.Series, classes: Sequence[str]) -> bool:
    """Say whether most of its cells name a class. The others are refused when it is read."""
    # Matching spellings is slow, so only the commonest values are tried.
    counts = column.value_counts().iloc[: 5 * len(classes)]
    half = column.count() / 2
    if counts.sum() <= half:
        return False
    is_class = class_positions(pd.Series(counts.index), classes).notna().to_numpy()
    return bool(counts[is_class].sum() > half)


def other_scales(columns: pd.DataFrame) -> dict[str, Form]:
    """Find the columns that speak of one of two classes in percentages or in log-odds.

    Measurements can look the same. So they need a model's name, unless every column runs over
    nearly the whole range of a percentage.
    """
    numbers = columns.select_dtypes("number")
    low, high = numbers.min(), numbers.max()
    is_named = np.array([is_named_as_a_model(name) for name in numbers], bool)
    # A column of two values holds the labels of the two classes.
    is_percentage = (low >= 0) & (high > 1) & (high <= 100) & (numbers.nunique() > 2)
    is_wide = is_percentage & (low < 10) & (high > 90)
    if is_wide.sum() < columns.shape[1]:
        # Where no model ever passes 50, the numbers are more likely scores or ranks.
        is_percentage &= is_named & (high[is_percentage & is_named].max() > 50)
    # The margins of an SVM reach −1. A regression on 0 and 1 stays above that.
    is_log_odds = is_named & (low <= -1) & (high > 0) & (numbers.nunique() > 2)
    forms: dict[str, Form] = dict.fromkeys(numbers.columns[is_percentage], "percentages")
    return forms | dict.fromkeys(numbers.columns[is_log_odds], "log-odds")


def labels_with_their_probability(
    columns: pd.DataFrame, classes: Sequence[str]
) -> list[ModelColumns]:
    """Find pairs such as PyCaret's prediction_label and prediction_score."""
    by_model: dict[tuple[str, ...], list[str]] = {}
    for name in columns:
        by_model.setdefault(model_words(name), []).append(name)
    models = []
    for words, names in by_model.items():
        labels = [
            name for name in names if len(names) == 2 and holds_labels(columns[name], classes)
        ]
        if not labels:
            continue
        [score] = set(names) - {labels[0]}
        if _is_probability_of_label(columns[score], columns[labels[0]], classes):
            model = labels[0].partition(": ")[0] if ": " in labels[0] else "_".join(words)
            models.append(ModelColumns(model or "model", (labels[0], score), LABEL_AND_PROBABILITY))
    return models


def _is_probability_of_label(scores: pd.Series, labels: pd.Series, classes: Sequence[str]) -> bool:
    """Say whether each score is the probability of its row's own label.

    The other reading is the probability of one class, from which a cut-off made the labels.
    """
    if scores.dtype.kind not in "iuf" or not could_be_probabilities(scores.astype(float)):
        return False
    if len(classes) > 2:
        return True
    is_second = class_positions(labels, classes) == 1
    if _has_cut_off(scores, is_second):
        return False
    return scores.min() >= 0.5 or _has_cut_off(scores.where(is_second, 1 - scores), is_second)


def _has_cut_off(scores: pd.Series, is_second: pd.Series) -> bool:
    first, second = scores[~is_second], scores[is_second]
    if min(len(first), len(second)) < _MIN_ROWS_OF_A_LABEL:
        return False
    # Rounding may give the same score to a row on each side, but not to most rows.
    is_apart = first.max() <= second.min() or second.max() <= first.min()
    return bool(is_apart and first.median() != second.median())


def model_words(name: str) -> tuple[str, ...]:
    """Give the words that tell models apart. rf_y_pred, rf_label and rf_proba all give rf."""
    words = re.split(r"[\s_.:-]+", without_form(name).casefold())
    return tuple(word for word in words if word and word not in _FORM_WORDS)
