"""From a table's columns to a matrix of numbers, with stock scikit-learn parts only."""

import numpy as np
import pandas as pd
from sklearn.base import TransformerMixin
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

# Rarer values share one column, so that a category cannot blow up the width.
MAX_CATEGORIES = 30


def preparation(X: pd.DataFrame, scaler: TransformerMixin | None) -> ColumnTransformer:
    """An unfitted step that picks the columns of `X` by name from any table that has them.

    Missing numbers become the median. Categories are one-hot encoded, with "missing" as a
    category of its own. The output has the numbers first.
    """
    numbers, categories = _by_kind(X)
    impute = SimpleImputer(strategy="median", keep_empty_features=True)
    encode = OneHotEncoder(
        handle_unknown="infrequent_if_exist", max_categories=MAX_CATEGORIES, sparse_output=False
    )
    scale = impute if scaler is None else make_pipeline(impute, scaler)
    return ColumnTransformer([("numbers", scale, numbers), ("categories", encode, categories)])


def encode(X: pd.DataFrame, scaler: TransformerMixin) -> tuple[np.ndarray, np.ndarray]:
    """Prepare all of `X`. Returns the matrix, and each of its columns' feature by position."""
    step = preparation(X, scaler)
    matrix = step.fit_transform(X)
    numbers, categories = _by_kind(X)
    widths = [1] * len(numbers) + [min(X[c].nunique(False), MAX_CATEGORIES) for c in categories]
    return matrix, np.repeat(X.columns.get_indexer(numbers + categories), widths)


def _by_kind(X: pd.DataFrame) -> tuple[list[str], list[str]]:
    is_number = np.array([pd.api.types.is_numeric_dtype(dtype) for dtype in X.dtypes])
    return list(X.columns[is_number]), list(X.columns[~is_number])
