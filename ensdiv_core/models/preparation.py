"""From a table's columns to a matrix of numbers, with stock scikit-learn parts only."""

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, OneHotEncoder, StandardScaler

# Rarer values share one column, so that a category cannot blow up the width.
MAX_CATEGORIES = 30

Scaling = Literal["none", "range", "standard", "root"]
"""For numbers: as they are; from 0 to 1; standardised; or the square root of their height above
the lowest, in standard deviations, which suits counts."""


def preparation(X: pd.DataFrame, scaling: Scaling) -> ColumnTransformer:
    """An unfitted step that picks the columns of `X` by name from any table that has them.

    Missing numbers become the mean. Categories are one-hot encoded, with "missing" as a
    category of its own. The output has the numbers first.
    """
    numbers, categories = by_kind(X)
    scalers = {
        "none": [],
        "range": [MinMaxScaler()],
        "standard": [StandardScaler()],
        "root": [
            MinMaxScaler(clip=True),
            StandardScaler(with_mean=False),
            FunctionTransformer(np.sqrt),
        ],
    }
    scale = make_pipeline(SimpleImputer(keep_empty_features=True), *scalers[scaling])
    encode = OneHotEncoder(
        handle_unknown="infrequent_if_exist", max_categories=MAX_CATEGORIES, sparse_output=False
    )
    return ColumnTransformer([("numbers", scale, numbers), ("categories", encode, categories)])


def by_kind(X: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The names of the numbers, and of the categories."""
    is_number = np.array([pd.api.types.is_numeric_dtype(dtype) for dtype in X.dtypes])
    return list(X.columns[is_number]), list(X.columns[~is_number])


class Encoded(NamedTuple):
    """A whole table, prepared once, from which any subset of its features can be cut."""

    matrix: np.ndarray
    """Shape (rows, columns), from 0 to 1."""
    owners: np.ndarray
    """For each column, its feature's position. A category owns several columns."""
    n_numbers: int

    def take(self, rows: np.ndarray) -> "Encoded":
        return self._replace(matrix=self.matrix[rows])

    def scaled(self, scaling: Scaling) -> np.ndarray:
        if scaling in ("none", "range") or not self.n_numbers:
            return self.matrix
        numbers, categories = np.hsplit(self.matrix, [self.n_numbers])
        spread = numbers.std(axis=0)
        numbers = numbers / np.where(spread < 1e-12, 1, spread)
        numbers = np.sqrt(numbers.clip(0)) if scaling == "root" else numbers - numbers.mean(axis=0)
        return np.hstack([numbers, categories])


def encode(X: pd.DataFrame) -> Encoded:
    numbers, categories = by_kind(X)
    widths = [1] * len(numbers) + [min(X[c].nunique(False), MAX_CATEGORIES) for c in categories]
    owners = np.repeat(X.columns.get_indexer(numbers + categories), widths)
    return Encoded(preparation(X, "range").fit_transform(X), owners, len(numbers))
