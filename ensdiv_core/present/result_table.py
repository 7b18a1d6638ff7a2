"""A table of results as it is shown, on a page and in a paper alike."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ensdiv_core.messages import tr
from ensdiv_core.words import unused_name

Cell = tuple[int, str]
"""A row's position and a column's name."""

MISSING = "–"


@dataclass(frozen=True, eq=False)
class ResultTable:
    """A table for one user, in their language. It is made when it is shown, and is not cached."""

    title: str
    cells: pd.DataFrame
    """Numbers, or text that is already translated, since pandas does not keep a `Message`.

    The first column names the rows, and the index is not shown.
    """
    best: frozenset[Cell] = frozenset()
    """The cells that are set in bold."""
    note: str = ""
    """Sentences that follow the title in a paper's caption, where the page cannot explain."""
    decimals: int = 3
    """How many a float is shown with. A CSV file has them all."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "title", str(self.title))
        object.__setattr__(self, "note", str(self.note))
        object.__setattr__(self, "best", frozenset((row, str(name)) for row, name in self.best))

    def as_text(self) -> pd.DataFrame:
        """Give each cell as it is printed."""
        return self.cells.astype(object).map(self._written)

    def _written(self, value: object) -> str:
        if pd.isna(value):
            return MISSING
        if isinstance(value, bool | np.bool_):
            return tr("yes") if value else tr("no")
        if isinstance(value, float | np.floating):
            return f"{value:z.{self.decimals}f}"
        return str(value)


def one_line(title: str, values: Mapping[str, str], note: str = "") -> ResultTable:
    """Make a table of some scores of one model, each under its name."""
    line = {str(name): str(value) for name, value in values.items()}
    return ResultTable(title, pd.DataFrame([line]), note=note)


def with_row_names(table: pd.DataFrame) -> pd.DataFrame:
    """Give the table with its index as a first column."""
    return table.reset_index(names=unused_name(str(table.index.name or ""), table.columns))


def best_of(values: Iterable[float], lower_is_better: bool = False, decimals: int = 3) -> list[int]:
    """Find the positions of the best value and of all that are shown as equal to it.

    Missing values are passed over. If no value is worse than another, none is the best.
    """
    shown = np.array([float(f"{value:.{decimals}f}") for value in values])
    known = shown[~np.isnan(shown)]
    if len(set(known)) < 2:
        return []
    return np.flatnonzero(shown == (known.min() if lower_is_better else known.max())).tolist()


def best_in_columns(
    numbers: pd.DataFrame, higher: Iterable[str] = (), lower: Iterable[str] = (), decimals: int = 3
) -> frozenset[Cell]:
    """Find the best cells in the columns where `higher` values are better, or `lower` ones."""
    directions = dict.fromkeys(higher, False) | dict.fromkeys(lower, True)
    return frozenset(
        (row, column)
        for column, lower_is_better in directions.items()
        for row in best_of(numbers[str(column)], lower_is_better, decimals)
    )
