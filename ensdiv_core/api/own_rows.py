"""The rows for the user's own classifiers, which take `X` in the form that the user gave."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ensdiv_core.api.estimator_base import holds_text
from ensdiv_core.tables.frames import MAX_DENSE_CELLS, FrameTable, as_pandas
from ensdiv_core.tables.task import Task

_PROJECTIONS = 4


def is_table(X: Any) -> bool:
    """Say whether the guards can look at its columns."""
    if sparse.issparse(X):
        return bool(np.prod(X.shape, dtype=float) <= MAX_DENSE_CELLS)
    if isinstance(X, list):
        return np.array(X, object).ndim == 2
    return hasattr(X, "columns") or (isinstance(X, np.ndarray) and X.ndim == 2)


def is_array_of_numbers(X: Any) -> bool:
    return (
        isinstance(X, np.ndarray) and (X.dtype.kind in "biufc" or is_table(X)) and not holds_text(X)
    )


def indexable(X: Any) -> Any:
    if sparse.issparse(X):
        return X.tocsr()
    return X if hasattr(X, "__getitem__") else np.asarray(X)


def stand_in(X: Any, n_rows: int) -> pd.DataFrame:
    """Give a few columns that are equal where rows of `X` are, so that copies are still found."""
    if is_array_of_numbers(X):
        X = X.reshape(n_rows, -1)
    elif isinstance(X, list | np.ndarray | pd.Series) and all(isinstance(row, str) for row in X):
        codes = pd.factorize(np.asarray(X, object))[0]
        X = np.random.default_rng(0).normal(size=(n_rows, _PROJECTIONS))[codes]
    elif not sparse.issparse(X):
        return pd.DataFrame(index=range(n_rows))
    directions = np.random.default_rng(0).normal(size=(X.shape[1], _PROJECTIONS))
    return pd.DataFrame(X @ directions, dtype=np.float32).add_prefix("projection ")


@dataclass(frozen=True)
class Hidden:
    """The columns that would give the label away, each with a constant to put in its place.

    A pipeline may pick its columns by name or by position, so none can simply be dropped.
    """

    names: list[str]
    constants: dict[int, Any]

    @classmethod
    def of(cls, X: Any, table: FrameTable, task: Task) -> "Hidden":
        leaks = {guard.column for guard in task.guards if guard.kind == "leak"}
        # Numbers can put groups in the classes' order. Words may be texts to learn from.
        numbers = {column.name for column in table.columns if column.kind == "number"}
        numbered_groups = numbers & {guard.column for guard in task.guards}
        indexes = {column.name for column in table.columns if column.is_index}
        to_hide = (leaks | numbered_groups | indexes) - set(task.features)
        hidden = {
            position: column.name
            for position, column in enumerate(table.columns)
            if column.name in to_hide
        }
        first_row = pd.DataFrame(as_pandas(X[:1])) if hidden else pd.DataFrame()
        return cls(list(hidden.values()), {at: first_row.iloc[0, at] for at in hidden})

    def applied_to(self, X: Any) -> Any:
        """Give `X` with the constants in it."""
        if not self.constants:
            return X
        if sparse.issparse(X):
            return X.multiply(~np.isin(np.arange(X.shape[1]), list(self.constants))).tocsr()
        hidden = as_pandas(X).copy() if hasattr(X, "columns") else np.array(X)
        for position, constant in self.constants.items():
            cells = hidden.iloc if isinstance(hidden, pd.DataFrame) else hidden
            cells[:, position] = constant
        return hidden
