"""Which of a text file's first rows name its columns."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from ensdiv_core.messages import Message

_MIN_ROWS_BELOW = 3


@dataclass(frozen=True)
class FirstRows:
    """Each array has the shape (rows, columns)."""

    cells: np.ndarray
    numbers: np.ndarray
    """NaN where a cell is no number."""
    is_word: np.ndarray
    """Neither a number, nor a date, nor a spelling of "missing"."""
    is_missing: np.ndarray

    def below_first(self) -> "FirstRows":
        return FirstRows(
            *(array[1:] for array in (self.cells, self.numbers, self.is_word, self.is_missing))
        )

    @cached_property
    def measured(self) -> np.ndarray:
        """Mark the columns that hold mostly numbers or dates below the first row."""
        is_value = (self.cells != "") & ~self.is_word
        return is_value[1:].sum(axis=0) > self.is_word[1:].sum(axis=0)

    @cached_property
    def recurs(self) -> np.ndarray:
        """Mark the columns whose first cell also stands below."""
        return (self.cells[1:] == self.cells[0]).any(axis=0)


class Header(NamedTuple):
    names: tuple[str, ...]
    n_rows: int
    notice: str = ""


def has_header(rows: FirstRows) -> bool:
    """Say whether the first row is unlike the rows below it."""
    cells, measured, recurs = rows.cells, rows.measured, rows.recurs
    if len(cells) == 1 or rows.is_word[0, measured].any() or _names_run_in_steps(rows):
        return True
    if measured.sum() > 2 and any(cells[0, measured]) and recurs[measured].mean() > 0.5:
        return False
    repeats_below = np.array([len(set(column)) <= len(column) / 2 for column in cells[1:].T])
    categories = ~measured & repeats_below & rows.is_word[0]
    like_rows = (categories & recurs).sum()
    if measured.any():
        return bool(categories.any() and not like_rows)
    # A column can be named after one of its values, as in "spam", so the other columns have a say.
    lengths = np.vectorize(len)(cells)
    is_shortest = ~repeats_below & rows.is_word[0] & (lengths[0] < lengths[1:].min(axis=0))
    return bool((categories & ~recurs).sum() + is_shortest.sum() >= like_rows)


def _names_run_in_steps(rows: FirstRows) -> bool:
    """Say whether the first row's numbers run in even steps, as years or wavelengths do."""
    first, second = np.diff(rows.numbers[:2, rows.measured & (rows.cells[0] != "")])
    return bool(
        len(first) > 1
        and first[0]
        and (first == first[0]).all()
        and not (second == second[0]).all()
    )


def read_header(rows: FirstRows, may_have_two_rows: bool) -> Header:
    """Give the first row's names, unless the second gives units or the names within groups."""
    upper = rows.cells[0]
    if not (may_have_two_rows and _continues_header(rows.below_first(), upper)):
        return Header(tuple(upper), 1)
    lower = rows.cells[1]
    if not _names_groups(upper, lower):
        shown = ", ".join(filter(None, lower))[:60]
        return Header(
            tuple(upper),
            2,
            Message(
                "The line under the header is left out, as it holds units or notes: “{text}”.",
                text=shown,
            ),
        )
    groups = pd.Series(upper).replace("", None).ffill().fillna("")
    is_repeated = pd.Series(lower).duplicated(keep=False)
    names = [
        f"{group} {name}" if name and repeated else name or own
        for own, group, name, repeated in zip(upper, groups, lower, is_repeated, strict=True)
    ]
    return Header(
        tuple(names), 2, Message("The header has two rows. The names are taken from the second.")
    )


def _continues_header(rows: FirstRows, upper: np.ndarray) -> bool:
    """Say whether the first of `rows` has words, and no values, where the others have values."""
    if len(rows.cells) <= _MIN_ROWS_BELOW:
        return False
    is_word, measured = rows.is_word[0], rows.measured
    has_values = not (is_word | rows.is_missing[0]).all()
    if has_values or (is_word & rows.recurs).any() or not is_word[measured].any():
        return False
    # One word among the numbers of an otherwise ordinary row is only a stray word.
    is_ordinary = is_word[measured].sum() == 1 and is_word[~measured].any()
    return not is_ordinary or _names_groups(upper, rows.cells[0])


def _names_groups(upper: np.ndarray, lower: np.ndarray) -> bool:
    """Say whether the upper row names groups of columns.

    A group's name stands once over several columns, or is repeated over each of them.
    """
    # The first cell is also blank over a saved index.
    names = upper if upper[0] else upper[1:]
    spans_columns = len(set(names) - {""}) < len(names)
    return spans_columns and all(
        own or name for own, name in zip(upper[1:], lower[1:], strict=True)
    )
