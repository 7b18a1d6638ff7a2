"""How alike two features are, and how much each tells about the label, whatever their kinds.

A number or a date becomes one column of standardised ranks, and a category a scaled column for each
value. The squared mean products of two features' columns then add up to the square of Spearman's
correlation for two numbers, and to chi-squared over the number of rows for two categories.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import chi2, rankdata

from ensdiv_core.search.standard_selectors import standardised
from ensdiv_core.tables.features import MANY_VALUES, of_kind


class Link(NamedTuple):
    """How each feature of a table goes with one other variable."""

    strength: np.ndarray
    """From 0 to 1."""
    p_value: np.ndarray


class Likeness:
    """A text, a constant and a category with many values are like nothing."""

    def __init__(self, X: pd.DataFrame) -> None:
        numbers = as_numbers(X)
        ranks = rankdata(numbers.to_numpy(), axis=0, nan_policy="omit")
        middle = (1 + numbers.count().to_numpy()) / 2
        parts = [standardised(np.where(np.isnan(ranks), middle, ranks))]
        owners = [X.columns.get_indexer(numbers.columns)]
        self._freedom = np.ones(X.shape[1])
        categories = of_kind(X, "category")
        for feature, cells in zip(
            X.columns.get_indexer(categories), X[categories].to_numpy(object).T, strict=True
        ):
            codes, values = pd.factorize(cells, use_na_sentinel=False)
            if 1 < len(values) <= MANY_VALUES:
                parts.append(_by_value(codes))
                owners.append(np.full(len(values), feature))
                self._freedom[feature] = len(values) - 1
        self._matrix, self._owners = np.hstack(parts), np.concatenate(owners)

    def to_feature(self, feature: int) -> Link:
        return self._to(self._matrix[:, self._owners == feature], self._freedom[feature])

    def to_label(self, y: np.ndarray) -> Link:
        """For a number, the test is Kruskal and Wallis's."""
        codes = np.unique(y, return_inverse=True)[1]
        return self._to(_by_value(codes), max(1, codes.max()))

    def _to(self, columns: np.ndarray, freedom: float) -> Link:
        n_rows = len(columns)
        squares = np.square(columns.T @ self._matrix / n_rows).sum(axis=0)
        shared = np.bincount(self._owners, squares, len(self._freedom))
        # With the larger count, only two features that each give the other are wholly alike.
        strength = np.sqrt(shared / np.maximum(self._freedom, freedom)).clip(max=1)
        return Link(strength, chi2.sf((n_rows - 1) * shared, self._freedom * freedom))


def as_numbers(X: pd.DataFrame) -> pd.DataFrame:
    """Give the numbers and the dates, as floats. What is missing is NaN."""
    dates = X[of_kind(X, "date")]
    days = {name: (cells - cells.min()) / pd.Timedelta(days=1) for name, cells in dates.items()}
    return pd.concat([X[of_kind(X, "number")], pd.DataFrame(days, X.index)], axis=1).astype(float)


def _by_value(codes: np.ndarray) -> np.ndarray:
    shares = np.bincount(codes) / len(codes)
    return (np.eye(len(shares))[codes] - shares) / np.sqrt(shares)
