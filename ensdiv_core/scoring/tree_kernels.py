"""Compiled extra trees that cross-validate a feature subset.

No tree is kept: training and test rows go down together, and a branch that no test row takes
is never grown. The splits follow scikit-learn's rule, with other random numbers.
"""

import numpy as np
from numba import njit

from ensdiv_core.scoring.data import Layout

_compile = njit(cache=True, nogil=True, error_model="numpy")


@_compile
def _uniform(state: np.ndarray) -> float:
    """Xorshift. The state is the call's own, so that threads do not share a stream."""
    state[0] ^= state[0] << np.uint64(13)
    state[0] ^= state[0] >> np.uint64(7)
    state[0] ^= state[0] << np.uint64(17)
    return (state[0] >> np.uint64(11)) / 2.0**53


@_compile
def _best_split(
    data: np.ndarray,
    columns: np.ndarray,
    y: np.ndarray,
    rows: np.ndarray,
    counts: np.ndarray,
    left: np.ndarray,
    state: np.ndarray,
) -> tuple[int, float]:
    """The purest of one random cut in each of √n random columns; column −1 if none varies."""
    best_column, best_cut, best_purity = -1, 0.0, -1.0
    to_try = int(np.sqrt(len(columns)))
    for drawn in range(len(columns)):
        if drawn >= to_try and best_column >= 0:
            break
        other = drawn + int(_uniform(state) * (len(columns) - drawn))
        columns[drawn], columns[other] = columns[other], columns[drawn]
        values = data[columns[drawn]]
        low = high = values[rows[0]]
        for row in rows:
            low, high = min(low, values[row]), max(high, values[row])
        cut = low + _uniform(state) * (np.float64(high) - low)
        if cut >= high:
            continue
        left[:] = 0
        for row in rows:
            left[y[row]] += values[row] <= cut
        size = squares_left = squares_right = 0
        for k in range(len(left)):
            size += left[k]
            squares_left += left[k] ** 2
            squares_right += (counts[k] - left[k]) ** 2
        purity = squares_left / size + squares_right / (len(rows) - size)
        if purity > best_purity:
            best_column, best_cut, best_purity = columns[drawn], cut, purity
    return best_column, best_cut


@_compile
def _part(items: np.ndarray, row_of: np.ndarray, values: np.ndarray, cut: float) -> int:
    """Move the items at or under the cut to the front, and count them."""
    under = 0
    for at in range(len(items)):
        item = items[at]
        items[at], items[under] = items[under], item
        under += values[row_of[item]] <= cut
    return under


@_compile
def cross_validate(
    data: np.ndarray, layout: Layout, columns: np.ndarray, n_trees: int, seed: int
) -> np.ndarray:
    """Class probabilities of shape (scored rows, K). `data` has shape (columns, rows)."""
    y, columns = layout.y, columns.copy()
    shares = np.zeros((len(layout.tests), layout.n_classes), np.float32)
    counts, left = np.zeros(layout.n_classes, np.int64), np.zeros(layout.n_classes, np.int64)
    state = np.full(1, 88172645463325252 + seed, np.uint64)
    itself, tests = np.arange(len(y)), np.arange(len(layout.tests))
    for fold in range(len(layout.trains)):
        trains = np.flatnonzero(layout.trains[fold])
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
                column, cut = _best_split(data, columns, y, rows, counts, left, state)
            if column < 0:
                for test in tested:
                    for k in range(len(counts)):
                        shares[test, k] += counts[k] / (len(rows) * n_trees)
                continue
            middle = first + _part(rows, itself, data[column], cut)
            middle_test = first_test + _part(tested, layout.tests, data[column], cut)
            nodes.append((first, middle, first_test, middle_test))
            nodes.append((middle, end, middle_test, end_test))
    return shares
