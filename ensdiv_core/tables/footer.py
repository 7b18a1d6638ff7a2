"""The last lines of a table that are not rows of it: notes, and totals."""

import re

import numpy as np
import pandas as pd

from ensdiv_core.tables.cells import to_numbers

_MAX_LINES = 5
_MIN_ROWS_SUMMED, _COLUMNS_SUMMED = 3, 8
SUMMARY = re.compile(
    r"((grand |sub)?totals?|sum|summe|gesamt\w*|total[ei]|average|mean|median|sd|std"
    r"|итого|[合总總][计計])\W*(n ?= ?\d+\W*)?",
    re.IGNORECASE,
)


def count_footer(cells: pd.DataFrame, decimal: str) -> int:
    """Count the last rows that are notes or totals. No row of `cells` may be empty."""
    count = 0
    while count <= _MAX_LINES and count < len(cells) - 1:
        last = len(cells) - 1 - count
        above, row = cells.iloc[:last], cells.iloc[last]
        if not (_is_note(row, above) or _is_total(row, above, decimal)):
            return count
        count += 1
    # So many such lines are sparse rows.
    return 0


def _is_note(row: pd.Series, above: pd.DataFrame) -> bool:
    """Say whether a row has only words in its first cell, which are no value of that column."""
    if len(row) == 1 or row.iloc[1:].notna().any():
        return False
    first, others = str(row.iloc[0]), above.iloc[:, 0]
    is_number_or_id = re.fullmatch(r"[\d.,-]+|[\w-]*\d[\w-]*", first)
    return not (is_number_or_id or (others == first).any())


def _is_total(row: pd.Series, above: pd.DataFrame, decimal: str) -> bool:
    """Say whether a row calls itself a total and has empty cells, or sums up its columns."""
    is_named = any(
        isinstance(cell, str) and SUMMARY.fullmatch(cell.strip()) and not (above[at] == cell).any()
        for at, cell in row.iloc[:3].items()
    )
    # A row that has both a name of its own and a label may merely hold a word such as "average".
    first, last = row.iloc[0], row.iloc[-1]
    if isinstance(first, str) and not SUMMARY.fullmatch(first.strip()) and pd.notna(last):
        is_named = is_named and not (above.iloc[:, -1] == last).any()
    has_gaps = row.isna().any()
    if is_named and has_gaps:
        return True
    return (is_named or has_gaps) and _adds_up(row, above, decimal)


def _adds_up(row: pd.Series, above: pd.DataFrame, decimal: str) -> bool:
    """Say whether at least half of the row's numbers are the sums of their columns."""
    is_sum = []
    for at, cell in row.dropna().iloc[:_COLUMNS_SUMMED].items():
        [last] = _numbers(pd.Series([cell]), decimal)
        if np.isnan(last):
            continue
        numbers = _numbers(above[at], decimal).fillna(0)
        is_sum.append(
            (numbers != 0).sum() >= _MIN_ROWS_SUMMED
            and abs(last) > numbers.abs().max()
            and np.isclose(last, numbers.sum(), rtol=1e-4)
        )
    return any(is_sum) and sum(is_sum) >= len(is_sum) / 2


def _numbers(cells: pd.Series, decimal: str) -> pd.Series:
    return cells if cells.dtype.kind in "iuf" else to_numbers(cells.astype("str"), decimal)
