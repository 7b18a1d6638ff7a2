"""Which encoder each column gets. After this, a table holds only numbers and categories."""

from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.learners.encoders import word_scores
from ensdiv_core.learners.encoders.date_numbers import DateNumbers
from ensdiv_core.learners.encoders.word_scores import WordScores
from ensdiv_core.learners.validation import Validation
from ensdiv_core.tables.features import many_valued, of_kind

Encoder = WordScores | DateNumbers
View = Literal["all", "text", "others"]
"""The columns that a learner sees."""
_KINDS_IN_VIEW = {
    "all": ("number", "category", "date", "text"),
    "text": ("text",),
    "others": ("number", "category", "date"),
}


def columns_in_view(X: pd.DataFrame, view: View) -> list[str]:
    return of_kind(X, *_KINDS_IN_VIEW[view])


def fit_encoders(
    X: pd.DataFrame, y: np.ndarray, validation: Validation, view: View = "all"
) -> tuple[tuple[Encoder, ...], pd.DataFrame]:
    """Give the encoders for the columns in `view`, and the training rows as a learner gets them.

    Text and categories with many values become word scores. Dates become their parts and gaps.
    """
    if view != "all" and (X := X[columns_in_view(X, view)]).empty:
        raise InputError("It needs a table that has both text and other columns.")
    strings = [*of_kind(X, "text"), *many_valued(X)]
    fitted: list[tuple[Encoder, np.ndarray]] = [
        word_scores.fit(X[name], y, validation) for name in strings
    ]
    if dates := DateNumbers.fit(X[of_kind(X, "date")]):
        fitted.append((dates, dates.transform(X)))
    replaced = [*strings, *of_kind(X, "date")]
    plain = X.drop(columns=replaced) if replaced else X
    return tuple(encoder for encoder, _ in fitted), _beside(plain, fitted)


def with_encoded(X: pd.DataFrame, encoders: Iterable[Encoder]) -> pd.DataFrame:
    """Add the encoders' numbers to new rows. Those that are there already are not made again."""
    lacking = [encoder for encoder in encoders if next(iter(encoder.sources)) not in X]
    return _beside(X, [(encoder, encoder.transform(X)) for encoder in lacking])


def _beside(X: pd.DataFrame, encoded: Sequence[tuple[Encoder, np.ndarray]]) -> pd.DataFrame:
    if not encoded:
        return X
    frames = [
        pd.DataFrame(numbers, X.index, list(encoder.sources), np.float64)
        for encoder, numbers in encoded
    ]
    return pd.concat([X, *frames], axis=1)
