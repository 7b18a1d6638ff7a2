"""A sheet stores the value of merged cells only in the first of them. The others get it here."""

from collections.abc import Iterable

import numpy as np

from ensdiv_core.tables.footer import SUMMARY


def fill_merged(cells: np.ndarray, ranges: Iterable[tuple[slice, slice]]) -> None:
    """Copy each range's first value into its other cells, in place. An empty cell is "".

    Rows and columns with no value of their own stay empty, since they are only there for the look.
    """
    is_filled = cells != ""
    n_in_row, n_in_column = is_filled.sum(axis=1), is_filled.sum(axis=0)
    for rows, columns in ranges:
        merged = cells[rows, columns]
        if not merged.size or merged[0, 0] == "":
            continue
        value = merged[0, 0]
        is_heading = n_in_row[rows.start] == 1 or SUMMARY.fullmatch(str(value).strip())
        if is_heading:  # A heading or the word "Total" is no value of the columns under it.
            columns = slice(columns.start, columns.start + 1)
        cells[rows, columns][np.ix_(n_in_row[rows] > 0, n_in_column[columns] > 0)] = value
