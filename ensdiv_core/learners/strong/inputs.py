"""Numbers as the smooth models need them: centred, of one size, and with no far outliers."""

from itertools import pairwise

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.frozen import FrozenEstimator
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    MinMaxScaler,
    OneHotEncoder,
    RobustScaler,
    StandardScaler,
)

from ensdiv_core.learners.preparation import MAX_CATEGORIES, by_kind


def smooth_preparation(X: pd.DataFrame, n_pieces: int = 0) -> ColumnTransformer:
    """Give an unfitted step that prepares the columns of `X`.

    With `n_pieces`, a linear model can give each number that many slopes.

    A missing number becomes the median, and is marked in a column of its own.
    """
    numbers, categories = by_kind(X)
    scale = make_pipeline(
        SimpleImputer(strategy="median", keep_empty_features=True),
        StandardScaler(),
        RobustScaler(quantile_range=(10, 90)),
        FunctionTransformer(np.arcsinh),  # Straight near the median, and a logarithm far out.
        StandardScaler(),
    )
    encode = OneHotEncoder(
        handle_unknown="infrequent_if_exist", max_categories=MAX_CATEGORIES, sparse_output=False
    )
    with_gaps = [name for name in numbers if X[name].hasnans]
    parts = [
        ("numbers", scale, numbers),
        ("categories", encode, categories),
        ("gaps", MissingIndicator(features="all"), with_gaps),
        *_ramps(X[numbers], n_pieces),
    ]
    return ColumnTransformer(parts).set_output(transform="default")


def _ramps(numbers: pd.DataFrame, n_pieces: int) -> list[tuple[str, Pipeline, list[str]]]:
    """Give steps that each rise from 0 to 1 between two quantiles.

    Splines would put SciPy objects in a model.
    """
    names = [name for name in numbers if numbers[name].nunique() > 2] if n_pieces else []
    if not names:
        return []
    knots = np.nanquantile(numbers[names], np.linspace(0, 1, n_pieces + 1), axis=0)
    ramps = []
    for piece, ends in enumerate(pairwise(knots)):
        ramp = MinMaxScaler(clip=True).set_output(transform="default").fit(np.array(ends))
        fill = SimpleImputer(strategy="median", keep_empty_features=True)
        ramps.append((f"piece {piece}", make_pipeline(fill, FrozenEstimator(ramp)), names))
    return ramps
