"""A table from what a Python program holds: a DataFrame of any library, an array or a matrix."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ensdiv_core.errors import InputError
from ensdiv_core.tables.cells import as_typed, looks_like_date
from ensdiv_core.tables.columns import Column, describe
from ensdiv_core.tables.values import MOSTLY, Values

MOST_DENSE_CELLS = 50_000_000
"""A sparse matrix is filled out, which takes 400 MB at this size."""
_FEW_CODES = 10
_GLANCE = 500


@dataclass(frozen=True, eq=False)
class FrameTable:
    """It has what `make_task` needs of a `Table`. The label is a pandas Categorical."""

    frame: pd.DataFrame = field(repr=False)
    columns: tuple[Column, ...] = field(repr=False)

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "FrameTable":
        """Judge each column's kind by the same rules as a file's."""
        columns = [_describe(name, frame[name], at == 0) for at, name in enumerate(frame)]
        return cls(frame, tuple(columns))

    def column(self, name: str) -> Column:
        return self.columns[self.frame.columns.get_loc(name)]


def _describe(name: str, column: pd.Series, is_first: bool) -> Column:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return Column(name, "category", int(column.isna().sum()))
    described = describe(name, Values(column), None, is_first)
    if column.dtype.kind != "f" and looks_like_date(column.dropna()[:_GLANCE]).mean() >= MOSTLY:
        return replace(described, kind="date")
    return described


def as_pandas(X: Any) -> Any:
    """Turn another library's frame, or a sparse matrix, into what pandas or NumPy can hold."""
    if sparse.issparse(X):
        if (n_cells := np.prod(X.shape, dtype=float)) > MOST_DENSE_CELLS:
            raise InputError(
                f"The sparse matrix has {n_cells:,.0f} cells, and ensdiv's own classifiers take at "
                f"most {MOST_DENSE_CELLS:,}. Keep fewer columns, such as with SelectKBest, or give "
                "TeamClassifier only classifiers of your own."
            )
        return X.toarray()
    return X.to_pandas() if hasattr(X, "to_pandas") else X


def holds_numbers(column: pd.Series) -> bool:
    """Also true of many numbers that are stored as text, as one stray cell can make them."""
    if pd.api.types.is_numeric_dtype(column.dtype):
        return True
    if column.dtype.kind in "Mm" or isinstance(column.dtype, pd.CategoricalDtype):
        return column.dtype.kind == "m"
    filled = column.dropna().astype("str").str.strip()
    numbers = pd.to_numeric(filled[filled != ""], errors="coerce")
    return numbers.nunique() > _FEW_CODES and numbers.notna().mean() >= MOSTLY


def with_kinds(frame: pd.DataFrame, is_number: Mapping[str, bool]) -> pd.DataFrame:
    """Give numbers as floats and all else as text. A value never depends on the other rows."""
    frame = frame.reset_index(drop=True)
    if all(is_number.values()) and all(dtype.kind in "iufb" for dtype in frame.dtypes):
        return frame.astype(np.float64)
    return pd.DataFrame(
        {
            name: _as_floats(column) if is_number[name] else as_typed(column)
            for name, column in frame.items()
        }
    )


def _as_floats(column: pd.Series) -> pd.Series:
    if column.dtype.kind == "m":
        return column.dt.total_seconds()
    if pd.api.types.is_numeric_dtype(column.dtype):
        return column.astype(np.float64)
    return pd.to_numeric(column.astype("str").str.strip(), errors="coerce").astype(np.float64)
