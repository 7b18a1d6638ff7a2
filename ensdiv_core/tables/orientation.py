"""Noticing that a table has its samples in columns, from its first and last rows."""

import csv
import re
from contextlib import suppress
from itertools import islice

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, paragraph
from ensdiv_core.tables.contents import Contents
from ensdiv_core.tables.dialect import ROWS_SEEN, split_rows
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.truth import may_be_the_truth
from ensdiv_core.tables.turning import numbers_and_words, start_of, with_corner

SEEMS_TURNED = Message(
    "This table seems to have a column for each sample, and its classes in one of its rows."
)
TURN_NOTICE = paragraph(
    SEEMS_TURNED, Message("To turn it, add --transpose, or transpose=True in Python.")
)
_CLASS_NAME = re.compile(
    r"(?i)(?<![a-z])(class(es)?|labels?|diagnosis|disease|phenotype|(sub)?type|status|state|group"
    r"|condition|outcome|response|species|tumou?r|cancer)(?![a-z\d])|类别|标签|分类|诊断|分组"
)
_LAST_ROWS, _COLUMNS_SEEN, _MIN_SAMPLES, _MIN_FEATURES = 3, 200, 4, 5
_FEW_ROWS = 3


class UnturnedError(InputError):
    """The table cannot be read as it stands, and seems to have its samples in columns."""


def names_classes(name: str) -> bool:
    """Say whether a row with this name is likely to hold the samples' classes."""
    return may_be_the_truth(name) or bool(_CLASS_NAME.search(name))


def seems_turned(contents: Contents, options: Options) -> bool:
    """Say whether each row has a name of its own, and the classes are in a row, not a column."""
    if options.transpose or contents.form in ("MATLAB", "LIBSVM"):
        return False
    cells = _some_cells(contents, options)
    if len(cells) < 3 or cells.shape[1] <= _MIN_SAMPLES:
        return False
    names, samples = cells[:, 0], cells[:, 1:]
    if len(set(names)) <= 0.6 * len(names) or any(map(may_be_the_truth, samples[0])):
        return False
    numbers, is_word = numbers_and_words(samples)
    is_measured = np.isfinite(numbers).mean(axis=1) > 0.6
    has_classes = np.array([_repeats(row) for row in samples]) & ~(numbers % 1 > 0).any(axis=1)
    # Samples can be called tumor_1 or Group A, but then many are.
    is_named = np.array([names_classes(name) and not re.search(r"\d", name) for name in names])
    ends_in_label = names_classes(samples[0, -1]) and sum(map(names_classes, samples[0])) == 1
    if ends_in_label or (is_word[is_measured, -1].any() and _repeats(samples[is_measured, -1])):
        return False
    if (has_classes & is_named).any() and is_named.sum() <= max(_FEW_ROWS, len(names) / 5):
        return True
    if is_measured.sum() < max(_MIN_FEATURES, 0.7 * len(cells)):
        return False
    # Units under a header also repeat. But such a table has a column of classes, too.
    repeating = [_repeats(column) for column in samples[is_measured].T]
    has_label = any(repeating) and (not all(repeating) or is_word[is_measured].any())
    return bool((has_classes & (is_word.mean(axis=1) > 0.6)).any()) and not has_label


def _repeats(cells: np.ndarray) -> bool:
    filled = cells[cells != ""]
    return len(filled) > len(cells) / 2 and 1 < len(set(filled)) <= min(20, len(filled) / 2)


def _some_cells(contents: Contents, options: Options) -> np.ndarray:
    """Give the text of the first and last rows, in columns from all across the table."""
    data, rows = contents.data, []
    if isinstance(data, pd.DataFrame):
        part = data.iloc[:, _spread(data.shape[1])]
        part = pd.concat([part[:ROWS_SEEN], part[ROWS_SEEN:][-_LAST_ROWS:]]).to_numpy(object)
        header = data.columns[_spread(data.shape[1])]
        return np.vstack([header, np.where(pd.isna(part), "", np.frompyfunc(str, 1, 1)(part))])
    with suppress(InputError, csv.Error):
        separator, first_line = start_of(contents, options)
        lines = (line[0].decode() for line in re.finditer(rb".*\n?", data))
        first = list(islice(lines, first_line - 1, first_line - 1 + ROWS_SEEN))
        start = len(data)
        for _ in range(_LAST_ROWS + 1):
            start = max(0, data.rfind(b"\n", 0, start))
        last = data[start:].decode() if next(lines, "") else ""
        rows = with_corner([row.cells for row in split_rows("".join(first) + last, separator)])
    width = len(rows[0]) if rows else 0
    seen = _spread(width)
    return np.array(
        [[row[at] for at in seen] for row in rows if len(row) == width], object, ndmin=2
    )


def _spread(width: int) -> list[int]:
    return np.linspace(0, width - 1, min(width, _COLUMNS_SEEN)).round().astype(int).tolist()
