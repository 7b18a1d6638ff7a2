"""From numbers and categories to a matrix, with stock scikit-learn parts only.

Text and dates have become numbers by then: see `encoders.choice`.
"""

from itertools import pairwise
from typing import Literal

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.compose import ColumnTransformer
from sklearn.frozen import FrozenEstimator
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    MinMaxScaler,
    OneHotEncoder,
    OrdinalEncoder,
    RobustScaler,
    StandardScaler,
)

from ensdiv_core.tables.features import of_kind

# Rarer values share one column, so that a category cannot blow up the width.
MAX_CATEGORIES = 30
_MAX_CODES = 250
_PIECES = 5

Scaling = Literal["none", "range", "standard", "root"]
"""For numbers: as they are; from 0 to 1; standardised; or the square root of their height above
the lowest, in standard deviations, which suits counts. A missing number becomes the mean."""
Needs = Scaling | Literal["smooth", "piecewise", "trees", "names"]
"""A scaling, or else:

- "smooth" centres numbers and draws their outliers in. A missing one becomes the median, and is
  marked in a column of its own.
- "piecewise" adds columns that give a linear model several slopes for each number.
- "trees" leaves numbers as they are, and gives categories as codes. What is missing stays missing,
  and so does a category that the training rows lack.
- "names" leaves numbers as they are too, and gives categories by their names.
"""


def preparation(X: pd.DataFrame, needs: Needs) -> ColumnTransformer:
    """Give an unfitted step that picks the columns of `X` by name from any table that has them.

    Most needs get one-hot categories, with "missing" as a category of its own. The
    output is an array with the numbers first, whatever scikit-learn's `transform_output` is.
    """
    numbers, categories = by_kind(X)
    parts = [("numbers", _for_numbers(needs), numbers)]
    parts.append(("categories", _for_categories(needs), categories))
    if needs in ("smooth", "piecewise"):
        with_gaps = [name for name in numbers if X[name].hasnans]
        parts.append(("gaps", MissingIndicator(features="all"), with_gaps))
    if needs == "piecewise":
        parts += _ramps(X[numbers])
    return ColumnTransformer(parts).set_output(transform="default")


def fitted_preparation(X: pd.DataFrame, needs: Needs) -> tuple[ColumnTransformer, np.ndarray]:
    """Fit `preparation`, and give it with the prepared rows.

    scikit-learn looks up each name in a list while it fits, which takes seconds for 20,000 columns.
    So the step is fitted by position, and gets its names back afterwards.
    """
    step = preparation(X, needs)
    by_name = step.transformers
    by_position = [(key, part, X.columns.get_indexer(names)) for key, part, names in by_name]
    matrix = step.set_params(transformers=by_position).fit_transform(X)
    step.transformers = by_name
    for at, (key, _, names) in enumerate(by_name):
        step.transformers_[at] = key, step.named_transformers_[key], names
    return step, matrix


def by_kind(X: pd.DataFrame) -> tuple[list[str], list[str]]:
    """Give the names of the numbers, and of the categories."""
    return of_kind(X, "number"), of_kind(X, "category")


def _for_numbers(needs: Needs) -> BaseEstimator:
    if needs in ("trees", "names"):
        return FunctionTransformer()
    if needs in ("smooth", "piecewise"):
        return make_pipeline(
            SimpleImputer(strategy="median", keep_empty_features=True),
            StandardScaler(),
            RobustScaler(quantile_range=(10, 90)),
            FunctionTransformer(np.arcsinh),  # Straight near the median, and a logarithm far out.
            StandardScaler(),
        )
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
    return make_pipeline(SimpleImputer(keep_empty_features=True), *scalers[needs])


def _for_categories(needs: Needs) -> BaseEstimator:
    if needs == "trees":
        return OrdinalEncoder(
            handle_unknown="use_encoded_value", unknown_value=np.nan, max_categories=_MAX_CODES
        )
    if needs == "names":
        return SimpleImputer(strategy="constant", fill_value="", keep_empty_features=True)
    return OneHotEncoder(
        handle_unknown="infrequent_if_exist", max_categories=MAX_CATEGORIES, sparse_output=False
    )


def _ramps(numbers: pd.DataFrame) -> list[tuple[str, Pipeline, list[str]]]:
    """Give steps that each rise from 0 to 1 between two quantiles.

    Splines would put SciPy objects in a model.
    """
    names = [name for name in numbers if numbers[name].nunique() > 2]
    if not names:
        return []
    knots = np.nanquantile(numbers[names], np.linspace(0, 1, _PIECES + 1), axis=0)
    ramps = []
    for piece, ends in enumerate(pairwise(knots)):
        ramp = MinMaxScaler(clip=True).set_output(transform="default").fit(np.array(ends))
        fill = SimpleImputer(strategy="median", keep_empty_features=True)
        ramps.append((f"piece {piece}", make_pipeline(fill, FrozenEstimator(ramp)), names))
    return ramps
