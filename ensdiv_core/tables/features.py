"""The four kinds of feature. A task's frame tells them apart by their dtypes."""

import numpy as np
import pandas as pd

TEXT = pd.StringDtype(na_value=pd.NA)
"""The dtype of free text. A category has pandas' usual one for strings, whose blank is NaN."""
MANY_VALUES = 50
"""A category with more values than this is read by its spelling, as text is."""


def kind_of(dtype: object) -> str:
    """Give number, date, text or category."""
    if pd.api.types.is_numeric_dtype(dtype):
        return "number"
    if pd.api.types.is_datetime64_any_dtype(dtype):
        return "date"
    return "text" if dtype == TEXT else "category"


def many_valued(X: pd.DataFrame) -> list[str]:
    return [name for name in of_kind(X, "category") if X[name].nunique() > MANY_VALUES]


def of_kind(X: pd.DataFrame, *kinds: str) -> list[str]:
    """Name the columns of these kinds, in the table's order."""
    dtypes = X.dtypes.tolist()
    is_wanted = {dtype: kind_of(dtype) in kinds for dtype in set(dtypes)}
    return X.columns[np.array([is_wanted[dtype] for dtype in dtypes], bool)].tolist()
