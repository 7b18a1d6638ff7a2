"""Compiled extra trees that cross-validate a feature subset.

No tree is kept: training and test rows go down together, and a branch that no test row takes
is never grown. The splits follow scikit-learn's rule, with other random numbers.
"""

import numpy as np
from numba import njit

from ensdiv_core.search.scoring.data import FoldArrays

_compile = njit(cache=True, nogil=True, error_model="numpy")
# Most nodes are tiny, so a call, with its counting of references, would cost more than its work.
_inline = njit(inline="always", error_model="numpy")

# Rows are unsigned, which spares the check for a negative index at every look-up.
_ROW = np.uint32


@_inline
def _next(state: np.uint64) -> tuple[np.uint64, float]:
    """Give xorshift's next state, and a number from 0 to 1. Threads do not share a stream."""
    state ^= state << np.uint64(13)
    state ^= state >> np.uint64(7)
    state ^= state << np.uint64(17)
    return state, np.int64(state >> np.uint64(11)) / 2.0**53


@_inline
def _best_split(
    data: np.ndarray,
    columns: np.ndarray,
    y: np.ndarray,
    rows: np.ndarray,
    counts: np.ndarray,
    left: np.ndarray,
    state: np.uint64,
) -> tuple[int, float, np.uint64]:
    """Give the purest of one random cut in each of √n random columns.

    If none varies, the column is −1.
    """
    best_column, best_cut, best_purity = -1, 0.0, -1.0
    to_try = int(np.sqrt(len(columns)))
    for drawn in range(len(columns)):
        if drawn >= to_try and best_column >= 0:
            break
        state, chance = _next(state)
        other = drawn + int(chance * (len(columns) - drawn))
        columns[drawn], columns[other] = columns[other], columns[drawn]
        column = _ROW(columns[drawn])
        low = high = data[column, rows[0]]
        for at in range(len(rows)):
            low, high = min(low, data[column, rows[at]]), max(high, data[column, rows[at]])
        state, chance = _next(state)
        cut = low + chance * (np.float64(high) - low)
        if cut >= high:
            continue
        if len(left) == 2:  # Sums that stay in registers are several times as fast.
            under = ones = 0
            for at in range(len(rows)):
                is_under = data[column, rows[at]] <= cut
                under, ones = under + is_under, ones + is_under * np.int64(y[rows[at]])
            left[0], left[1] = under - ones, ones
        else:
            for k in range(len(left)):
                left[k] = 0
            for at in range(len(rows)):
                left[y[rows[at]]] += data[column, rows[at]] <= cut
        size = squares_left = squares_right = 0
        for k in range(len(left)):
            size += left[k]
            squares_left += left[k] ** 2
            squares_right += (counts[k] - left[k]) ** 2
        purity = squares_left / size + squares_right / (len(rows) - size)
        if purity > best_purity:
            best_column, best_cut, best_purity = columns[drawn], cut, purity
    return best_column, best_cut, state


@_inline
def _part(items: np.ndarray, row_of: np.ndarray, values: np.ndarray, cut: float) -> int:
    """Move the items at or under the cut to the front, and count them."""
    under = 0
    for at in range(len(items)):
        item = items[at]
        items[at], items[_ROW(under)] = items[_ROW(under)], item
        under += values[row_of[item]] <= cut
    return under


@_compile
def cross_validate(
    data: np.ndarray, layout: FoldArrays, columns: np.ndarray, n_trees: int, seed: int
) -> np.ndarray:
    """Give class probabilities of shape (scored rows, K). `data` has shape (columns, rows)."""
    y, tested_rows, columns = layout.y.astype(_ROW), layout.tests.astype(_ROW), columns.copy()
    shares = np.zeros((len(layout.tests), layout.n_classes), np.float32)
    counts, left = np.zeros(layout.n_classes, np.int64), np.zeros(layout.n_classes, np.int64)
    state = np.uint64(88172645463325252 + seed)
    itself, tests = np.arange(len(y), dtype=_ROW), np.arange(len(layout.tests), dtype=_ROW)
    for fold in range(len(layout.trains)):
        trains = np.flatnonzero(layout.trains[fold]).astype(_ROW)
        # A node is a stretch of `trains` and a stretch of `tests`.
        nodes = [(0, len(trains), layout.test_starts[fold], layout.test_starts[fold + 1])] * n_trees
        while nodes:
            first, end, first_test, end_test = nodes.pop()
            if first_test == end_test:
                continue
            rows, tested = trains[first:end], tests[first_test:end_test]
            counts[:] = 0
            for row in rows:
                counts[y[row]] += 1
            column, cut = -1, 0.0
            if counts[y[rows[0]]] < len(rows):
                column, cut, state = _best_split(data, columns, y, rows, counts, left, state)
            if column < 0:
                for test in tested:
                    for k in range(len(counts)):
                        shares[test, k] += counts[k] / (len(rows) * n_trees)
                continue
            middle = first + _part(rows, itself, data[column], cut)
            middle_test = first_test + _part(tested, tested_rows, data[column], cut)
            nodes.append((first, middle, first_test, middle_test))
            nodes.append((middle, end, middle_test, end_test))
    return shares
