"""From a table's columns to a matrix of numbers, with stock scikit-learn parts only."""

from typing import Literal

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    MinMaxScaler,
    OneHotEncoder,
    OrdinalEncoder,
    StandardScaler,
)

# Rarer values share one column, so that a category cannot blow up the width.
MAX_CATEGORIES = 30
_MAX_CODES = 250

Scaling = Literal["none", "range", "standard", "root"]
"""For numbers: as they are; from 0 to 1; standardised; or the square root of their height above
the lowest, in standard deviations, which suits counts."""


def preparation(X: pd.DataFrame, scaling: Scaling) -> ColumnTransformer:
    """Give an unfitted step that picks the columns of `X` by name from any table that has them.

    Missing numbers become the mean. Categories are one-hot encoded, with "missing" as a
    category of its own. The output is an array with the numbers first, whatever scikit-learn's
    `transform_output` is set to.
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
    prepare = ColumnTransformer([("numbers", scale, numbers), ("categories", encode, categories)])
    return prepare.set_output(transform="default")


def ordinal_preparation(X: pd.DataFrame) -> ColumnTransformer:
    """Give an unfitted step for trees: numbers as they are, and then categories as codes.

    What is missing stays missing, and so does a category that the training rows lack.
    """
    numbers, categories = by_kind(X)
    encode = OrdinalEncoder(
        handle_unknown="use_encoded_value", unknown_value=np.nan, max_categories=_MAX_CODES
    )
    parts = [("numbers", FunctionTransformer(), numbers), ("categories", encode, categories)]
    return ColumnTransformer(parts).set_output(transform="default")


def by_kind(X: pd.DataFrame) -> tuple[list[str], list[str]]:
    """Give the names of the numbers, and of the categories."""
    is_number = np.array([pd.api.types.is_numeric_dtype(dtype) for dtype in X.dtypes])
    return list(X.columns[is_number]), list(X.columns[~is_number])


class Encoded:
    """A whole table, prepared once, from which any subset of its features can be cut."""

    def __init__(self, X: pd.DataFrame) -> None:
        numbers, categories = by_kind(X)
        widths = [1] * len(numbers) + [min(X[c].nunique(False), MAX_CATEGORIES) for c in categories]
        owners = np.repeat(X.columns.get_indexer(numbers + categories), widths)
        order = np.argsort(owners, kind="stable")
        self.matrix = preparation(X, "range").fit_transform(X)[:, order]
        """Shape (rows, columns), from 0 to 1, feature after feature."""
        self.owners = owners[order]
        """For each column, its feature's position. A category owns several columns."""
        self._is_number = order < len(numbers)
        self._scaled: dict[Scaling, np.ndarray] = {}

    def scaled(self, scaling: Scaling) -> np.ndarray:
        """Give the matrix in float32, as `preparation` would scale it."""
        if scaling not in self._scaled:
            matrix = self.matrix
            if scaling in ("standard", "root"):
                spread = matrix.std(axis=0)
                matrix = matrix / np.where(self._is_number & (spread > 1e-12), spread, 1)
            if scaling == "standard":
                matrix -= matrix.mean(axis=0) * self._is_number
            matrix = np.sqrt(matrix.clip(0)) if scaling == "root" else matrix
            self._scaled[scaling] = np.ascontiguousarray(matrix, np.float32)
        return self._scaled[scaling]
