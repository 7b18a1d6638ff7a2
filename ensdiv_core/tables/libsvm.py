"""LIBSVM's format: a label, then pairs such as 3:0.5. A feature that a line leaves out is 0."""

import io
import re

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError, first_line
from ensdiv_core.messages import Message
from ensdiv_core.tables.contents import Contents
from ensdiv_core.tables.limits import check_shape

_NUMBER = r"[-+]?[\d.]+(?:[eE][-+]?\d+)?"
_LINE = re.compile(rf"{_NUMBER}(?:\s+(?:qid|\d+):{_NUMBER})*+")
_LINES_SEEN, _BYTES_SEEN = 20, 2_000_000
# A feature that no line names is a column of zeros. Many of them would only take up memory.
_FEW_UNUSED = 100
# These cells take 8 bytes each, so the limit is 400 MB. A larger table must be 1% filled.
_MAX_CELLS_IF_SPARSE, _MAX_CELLS_FOR_A_VALUE = 50_000_000, 100


def is_libsvm(text: bytes) -> bool:
    head = text[:_BYTES_SEEN].decode(errors="ignore").split("\n", _LINES_SEEN)
    whole_lines = head[:-1] or head
    lines = [line for line in (line.partition("#")[0].strip() for line in whole_lines) if line]
    return all(map(_LINE.fullmatch, lines)) and any(":" in line for line in lines)


def read(text: bytes) -> Contents:
    from sklearn.datasets import load_svmlight_file  # Slow to import, and seldom needed.

    try:
        features, _ = load_svmlight_file(io.BytesIO(text), zero_based=True)
    except (ValueError, OverflowError) as error:
        raise InputError(
            "The file starts in LIBSVM's format, but cannot be read as LIBSVM: {reason}. "
            "Correct it or, if it is another kind of table, choose its separator.",
            reason=first_line(error).rstrip("."),
        ) from error
    if not features.nnz:
        raise InputError("No line of the LIBSVM file has a feature. Add pairs such as 3:0.5.")
    numbers, notices = _feature_numbers(features.indices)
    _check_size(features.shape[0], len(numbers), features.nnz)
    values = np.zeros((features.shape[0], len(numbers)), order="F")
    stored = features.tocoo()
    values[stored.row, np.searchsorted(numbers, stored.col)] = stored.data
    frame = pd.DataFrame(values, columns=[f"feature {number}" for number in numbers], copy=False)
    labels = re.findall(r"(?m)^[ \t]*([^\s#]+)", text.decode())
    return Contents("LIBSVM", frame.assign(label=pd.array(labels, dtype="str")), notices=notices)


def _feature_numbers(stored: np.ndarray) -> tuple[np.ndarray, tuple[str, ...]]:
    """Give the file's numbers for the features that get a column, and a notice on the others."""
    used = np.unique(stored)
    first = min(used[0], 1)  # Most files count from 1.
    n_unused = int(used[-1]) + 1 - int(first) - len(used)
    if n_unused <= max(_FEW_UNUSED, len(used) / 10):
        return np.arange(first, used[-1] + 1), ()
    return used, (
        Message("Features left out because no line has a value for them: {n:,}.", n=n_unused),
    )


def _check_size(rows: int, columns: int, n_stored: int) -> None:
    check_shape(rows, columns)
    if rows * columns > max(_MAX_CELLS_IF_SPARSE, n_stored * _MAX_CELLS_FOR_A_VALUE):
        raise InputError(
            "The file has {n_rows:,} rows and {n_features:,} features, and nearly all of its "
            "values are 0. ensdiv keeps every 0 in memory, which would take {megabytes:,} MB. "
            "Keep a sample of the rows, or only the features that are used most often.",
            n_rows=rows,
            n_features=columns,
            megabytes=8 * rows * columns // 2**20,
        )
