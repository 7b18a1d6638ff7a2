"""A table from what a Python program holds: a DataFrame of any library, an array or a matrix."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ensdiv_core.errors import InputError, warn
from ensdiv_core.tables.cells import as_typed, looks_like_date, trimmed
from ensdiv_core.tables.columns import Column, describe
from ensdiv_core.tables.dates import DateStyle, from_stored, has_zone
from ensdiv_core.tables.features import of_kind
from ensdiv_core.tables.new_values import (
    date_notices,
    read_category,
    read_dates,
    unknown_value_notices,
)
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.quantities import Notation, Quantities
from ensdiv_core.tables.units import Unit
from ensdiv_core.tables.values import FEW_CODES, GLANCE, MOSTLY, Values, read_values

MAX_DENSE_CELLS = 50_000_000
"""A sparse matrix is filled out, which takes 400 MB at this size."""
Notations = Mapping[str, Notation | DateStyle | None]
"""By column, what `notation_of` gave for the training rows."""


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
    if column.dtype.kind == "O" and _look_like_dates(column):
        # Dates that could be read have been, so these have their day and month in doubt.
        return Column(name, "date", int(column.isna().sum()), is_doubtful=True)
    return describe(name, Values(column), None, is_first)


def _look_like_dates(column: pd.Series) -> bool:
    return bool(looks_like_date(column.dropna()[:GLANCE]).mean() >= MOSTLY)


def as_pandas(X: Any) -> Any:
    """Turn another library's frame, or a sparse matrix, into what pandas or NumPy can hold."""
    if sparse.issparse(X):
        if (n_cells := np.prod(X.shape, dtype=float)) > MAX_DENSE_CELLS:
            raise InputError(
                "The sparse matrix has {n_cells:,.0f} cells, and ensdiv's own classifiers "
                "take at most {limit:,}. Keep fewer columns, such as with SelectKBest, or "
                "give TeamClassifier only classifiers of your own.",
                n_cells=n_cells,
                limit=MAX_DENSE_CELLS,
            )
        return X.toarray()
    return X.to_pandas() if hasattr(X, "to_pandas") else X


def notation_of(column: pd.Series) -> Notation | DateStyle | None:
    """Give how a column writes its numbers or its dates, or None if it holds neither.

    Dates and many numbers that are stored as text, such as $1,200 or 5.5K, are read as in a file.
    """
    if pd.api.types.is_numeric_dtype(column.dtype) or column.dtype.kind == "m":
        return Notation()
    is_categorical = isinstance(column.dtype, pd.CategoricalDtype)
    read = read_values(_unwrapped(column), Options(), None)
    if is_categorical or read.series.dtype.kind not in "iuf" or read.series.nunique() <= FEW_CODES:
        return None if read.is_doubtful else read.date_style
    return Notation(read.decimal or ".", Unit.parse(read.unit), read.series.abs().max())


def with_kinds(frame: pd.DataFrame, notations: Notations) -> pd.DataFrame:
    """Give floats, dates, and all else as text. A value never depends on the other rows."""
    frame = frame.reset_index(drop=True)
    are_numbers = all(isinstance(notation, Notation) for notation in notations.values())
    if are_numbers and all(dtype.kind in "iufb" for dtype in frame.dtypes):
        return frame.astype(np.float64)
    return pd.DataFrame({name: _read(column, notations[name]) for name, column in frame.items()})


def with_usual_spellings(frame: pd.DataFrame) -> pd.DataFrame:
    """Join the spellings of one value in the training rows, as in a file."""
    words = frame[of_kind(frame, "category")]
    return frame.assign(
        **{name: read_values(words[name], Options(), "category").series for name in words}
    )


def with_known_spellings(
    frame: pd.DataFrame, categories: Mapping[str, Sequence[str]]
) -> tuple[pd.DataFrame, list[str]]:
    """Spell new rows' categories as the training rows did, and give notices on unknown ones."""
    read = [read_category(name, frame[name], known) for name, known in categories.items()]
    return frame.assign(**{each.name: each.values for each in read}), unknown_value_notices(read)


def _read(column: pd.Series, notation: Notation | DateStyle | None) -> pd.Series:
    if notation is None:
        return as_typed(column)
    if isinstance(notation, DateStyle):
        return _dates(column, notation)
    if column.dtype.kind == "m":
        return column.dt.total_seconds()
    if pd.api.types.is_numeric_dtype(column.dtype):
        return column.astype(np.float64)
    return Quantities.of(trimmed(as_typed(column))).values(notation).astype(np.float64)


def _dates(column: pd.Series, style: DateStyle) -> pd.Series:
    column = _unwrapped(column)
    if column.dtype.kind == "M":
        return (style if has_zone(column) else DateStyle()).on_its_clock(from_stored(column).values)
    dates = read_dates(str(column.name), as_typed(column), style, None)
    warn(date_notices([dates]))
    return dates.values


def _unwrapped(column: pd.Series) -> pd.Series:
    """Give periods, and categories that are dates, as plain dates."""
    if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.categories.dtype.kind == "M":
        return column.astype(column.cat.categories.dtype)
    return column.dt.to_timestamp() if isinstance(column.dtype, pd.PeriodDtype) else column
