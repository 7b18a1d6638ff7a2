"""A compiled RBF SVM that cross-validates many feature subsets.

It solves the same problem as libsvm, by SMO with second-order selection, so the two predict
alike. It is faster because one float32 kernel matrix serves every fold, each fold starts from
the one before, the inner loops vectorise, and it stops once no prediction is in doubt.

The solver's variables are `weight`, which is y·alpha, and `slack`, which is y minus the
decision value before its bias. At the optimum, no row whose weight may rise has more slack
than a row whose weight may fall.

numba's disk cache does not notice an edit to a callee in another file, so all of it is here.
"""

from typing import Any

import numpy as np
from numba import njit, types
from numba.extending import intrinsic

from ensdiv_core.search.scoring.data import LANES, FoldArrays

_compile = njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract", "nnan", "nsz"})

f32, i32 = np.float32, np.int32
u64 = np.uint64  # An index with no sign needs no test for counting from the end.
TOLERANCE = f32(1e-3)
# A step past the best point along its line wastes fewer of the steps that follow.
_OVERSHOOT = f32(1.3)
# Where only signs matter, solving ends once every decision is this many tolerances from zero.
_SAFE = f32(1.5)
_BARRED = f32(1e30)
_NO_ROW = i32(-(2**31))
"""The tag of a row that may not be picked. It makes every rank negative."""
_MIN_CURVATURE = f32(1e-6)


def _reinterpret(source: Any, target: Any) -> Any:
    def codegen(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(arguments[0], context.get_value_type(target))

    return target(source), codegen


@intrinsic
def _bits(typing_context: Any, value: Any) -> Any:
    return _reinterpret(types.float32, types.int32)


@intrinsic
def _from_bits(typing_context: Any, bits: Any) -> Any:
    return _reinterpret(types.int32, types.float32)


@_compile
def _ranked(value: np.float32, tag: np.int32, value_mask: np.int32) -> np.int32:
    """Give an integer that sorts as a positive `value` does, with a row's tag in its lowest bits.

    A loop that takes the largest of these vectorises; a loop that takes an argmax does not.
    """
    return i32(i32(_bits(value) & value_mask) | tag)


@_compile
def _exp2(power: np.float32) -> np.float32:
    """Raise 2 to a negative power, to float32 precision, in a form that vectorises."""
    power = max(power, f32(-60))
    whole = np.floor(power + f32(0.5))
    x = (power - whole) * f32(np.log(2))
    series = f32(1 / 24) + x * (f32(1 / 120) + x * f32(1 / 720))
    series = f32(1) + x * (f32(1) + x * (f32(1 / 2) + x * (f32(1 / 6) + x * series)))
    return series * _from_bits(i32(i32(i32(whole) + 127) << 23))


@_compile
def _fill_kernel(kernel: np.ndarray, data: np.ndarray, columns: np.ndarray, gamma: float) -> None:
    n, scale = u64(data.shape[1]), f32(-gamma / np.log(2))
    # Columns go four at a time, so that their sum stays in a register. Zeros fill the last four.
    values = np.zeros((-(-len(columns) // 4) * 4, data.shape[1]), f32)
    for at, column in enumerate(columns):
        for t in range(n):
            values[at, t] = data[column, t]
    for i in range(len(kernel)):
        # The matrix is symmetric, so the start of a row is copied from the rows before it.
        start = u64(i // LANES * LANES)
        for t in range(start):
            kernel[i, t] = kernel[t, i]
        for t in range(start, n):
            kernel[i, t] = 0
        for at in range(len(values) // 4):
            a, b, c, d = u64(4 * at), u64(4 * at + 1), u64(4 * at + 2), u64(4 * at + 3)
            own_a, own_b, own_c, own_d = values[a, i], values[b, i], values[c, i], values[d, i]
            for t in range(start, n):
                total = _plus_square(kernel[i, t], values[a, t] - own_a)
                total = _plus_square(total, values[b, t] - own_b)
                total = _plus_square(total, values[c, t] - own_c)
                kernel[i, t] = _plus_square(total, values[d, t] - own_d)
        for t in range(start, n):
            kernel[i, t] = _exp2(scale * kernel[i, t])


@_compile
def _plus_square(total: np.float32, value: np.float32) -> np.float32:
    return total + value * value


@_compile
def _solve(
    kernel: np.ndarray,
    weight: np.ndarray,
    slack: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    tolerance: np.float32,
) -> np.float32:
    """Improve `weight` and `slack` in place within the bounds, and return the bias."""
    n = len(weight)
    row_mask = i32(1)
    while row_mask < n - 1:
        row_mask = i32(2 * row_mask + 1)
    value_mask, rows = i32(~row_mask), np.arange(n, dtype=i32)
    rising, cannot_fall = np.empty(n, i32), np.empty(n, f32)
    floor = _BARRED
    for t in range(n):
        rising[t] = _NO_ROW if weight[t] >= high[t] else rows[t]
        cannot_fall[t] = _BARRED if weight[t] <= low[t] else f32(0)
        floor = min(floor, slack[t] + cannot_fall[t])
    i, j, step = u64(0), u64(0), f32(0)
    for _ in range(1000 * n):
        # Apply the last step, and find the row that most wants to rise. Slack is taken
        # above `floor`, so that the bits that `_ranked` drops are not the ones that matter.
        best = i32(-1)
        for t in range(n):
            slack[t] -= step * (kernel[i, t] - kernel[j, t])
            best = max(best, _ranked(slack[t] - floor, rising[t], value_mask))
        if best < 0:
            floor, step = floor - f32(1), f32(0)
            continue
        i = u64(best & row_mask)
        # Pair it with the row whose fall gains the most.
        top, best, widest = slack[i], i32(0), i32(0)
        for t in range(n):
            gap = max(top - slack[t] - cannot_fall[t], f32(0))
            curvature = max(f32(1) - kernel[i, t], _MIN_CURVATURE)
            best = max(best, _ranked(gap * gap / curvature, rows[t], value_mask))
            widest = max(widest, _bits(gap))
        if _from_bits(widest) < tolerance:
            break
        j = u64(best & row_mask)
        floor = top - _from_bits(widest) * f32(2)
        curvature = f32(2) * max(f32(1) - kernel[i, j], _MIN_CURVATURE)
        # With all of these read beforehand, the choices below need no branch.
        weight_i, weight_j, high_i, low_j = weight[i], weight[j], high[i], low[j]
        room_i, room_j = high_i - weight_i, weight_j - low_j
        step = min(_OVERSHOOT * (top - slack[j]) / curvature, min(room_i, room_j))
        weight[i] = weight_i = high_i if step == room_i else weight_i + step
        weight[j] = weight_j = low_j if step == room_j else weight_j - step
        cannot_fall[i], rising[j] = 0, j
        rising[i] = _NO_ROW if weight_i >= high_i else i32(i)
        cannot_fall[j] = _BARRED if weight_j <= low_j else f32(0)
    return _bias(slack, rising, cannot_fall)


@_compile
def _bias(slack: np.ndarray, rising: np.ndarray, cannot_fall: np.ndarray) -> np.float32:
    """Give the mean slack of the free rows or, with none, the middle of its possible range."""
    total, free = 0.0, 0
    for t in range(len(slack)):
        is_free = (rising[t] != _NO_ROW) & (cannot_fall[t] == 0)
        total, free = total + slack[t] * is_free, free + is_free
    if free:
        return f32(total / free)
    lower, upper = -_BARRED, _BARRED
    for t in range(len(slack)):
        lower = max(lower, -_BARRED if rising[t] == _NO_ROW else slack[t])
        upper = min(upper, slack[t] + cannot_fall[t])
    return f32((lower + upper) / 2)


@_compile
def _move(
    kernel: np.ndarray, weight: np.ndarray, slack: np.ndarray, i: int, to: np.float32
) -> None:
    change = to - weight[i]
    weight[i] = to
    for t in range(len(slack)):
        slack[t] -= change * kernel[i, t]


@_compile
def _nearest_with_room(
    kernel: np.ndarray,
    i: int,
    weight: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    bound: np.ndarray,
    ranks: np.ndarray,
) -> int:
    """Give the first of the nearest training rows that are not at their `bound`, or −1."""
    nearest = i32(-1)
    for t in range(len(weight)):
        rank, has_room = _bits(kernel[i, t]), (low[t] < high[t]) & (weight[t] != bound[t])
        ranks[t] = rank if has_room else _NO_ROW
        nearest = max(nearest, ranks[t])
    first = i32(len(weight))
    for t in range(len(weight)):
        first = min(first, i32(t) if ranks[t] == nearest else i32(len(weight)))
    return int(first) if nearest >= 0 else -1


@_compile
def _hand_over(
    kernel: np.ndarray, weight: np.ndarray, slack: np.ndarray, low: np.ndarray, high: np.ndarray
) -> None:
    """Pass the weight of rows that have left the training part to their nearest stand-ins.

    The weights still sum to zero afterwards, so the last fold's solution starts the next.
    """
    ranks = np.empty(len(weight), i32)
    for i in range(len(weight)):
        if low[i] <= weight[i] <= high[i]:
            continue
        spare = weight[i]
        bound = high if spare > 0 else low
        _move(kernel, weight, slack, i, f32(0))
        while spare != 0:
            heir = _nearest_with_room(kernel, i, weight, low, high, bound, ranks)
            if heir < 0:
                break
            room = bound[heir] - weight[heir]
            fits = abs(spare) < abs(room)
            _move(kernel, weight, slack, heir, weight[heir] + spare if fits else bound[heir])
            spare = f32(0) if fits else spare - room


@_compile
def _decide_all(
    decisions: np.ndarray,
    kernel: np.ndarray,
    rows: np.ndarray,
    weight: np.ndarray,
    bias: np.float32,
) -> None:
    """Write every row's decision value. `weight` is that of the `rows`."""
    support, weights, count = np.zeros(len(rows) + 4, u64), np.zeros(len(rows) + 4, f32), 0
    for t in range(len(rows)):
        support[count], weights[count] = rows[t], weight[t]
        count += weight[t] != 0
    for t in range(len(decisions)):
        decisions[t] = bias
    for at in range(0, count, 4):  # Four at a time, as in `_fill_kernel`.
        a, b, c, d = support[at], support[at + 1], support[at + 2], support[at + 3]
        of_a, of_b, of_c, of_d = weights[at], weights[at + 1], weights[at + 2], weights[at + 3]
        for t in range(len(decisions)):
            total = decisions[t] + of_a * kernel[a, t] + of_b * kernel[b, t]
            decisions[t] = total + of_c * kernel[c, t] + of_d * kernel[d, t]


@_compile
def _decide_pair(
    kernel: np.ndarray, layout: FoldArrays, first: int, second: int, cost: float, soft: bool
) -> np.ndarray:
    """Give each scored row a decision value that is positive for `first` against `second`."""
    y = layout.y
    rows = np.flatnonzero((y == first) | (y == second))
    n = -(-len(rows) // LANES) * LANES
    own = kernel
    if len(rows) < len(y):
        own = np.zeros((len(rows), n), f32)
        for i in range(len(rows)):
            for t in range(len(rows)):
                own[i, t] = kernel[rows[i], rows[t]]
    weight, slack = np.zeros(n, f32), np.zeros(n, f32)
    low, high = np.zeros(n, f32), np.zeros(n, f32)
    for t, row in enumerate(rows):
        slack[t] = 1 if y[row] == first else -1
    decisions, for_all = np.empty(len(layout.tests), f32), np.empty(kernel.shape[1], f32)
    for fold, trains in enumerate(layout.trains):
        has_first = has_second = False
        for t, row in enumerate(rows):
            high[t] = cost * (trains[row] & (y[row] == first))
            low[t] = -cost * (trains[row] & (y[row] == second))
            has_first |= high[t] > 0
            has_second |= low[t] < 0
        tests = slice(layout.test_starts[fold], layout.test_starts[fold + 1])
        if not (has_first and has_second):
            decisions[tests] = 1 if has_first else -1
            continue
        _hand_over(own, weight, slack, low, high)
        tolerance = TOLERANCE if soft else f32(0.05)
        while True:
            bias = _solve(own, weight, slack, low, high, tolerance)
            _decide_all(for_all, kernel, rows, weight, bias)
            closest = _BARRED
            for test in range(tests.start, tests.stop):
                decisions[test] = for_all[layout.tests[test]]
                closest = min(closest, abs(decisions[test]))
            if tolerance <= max(TOLERANCE, closest / _SAFE):
                break
            tolerance = max(TOLERANCE, tolerance / f32(2.5))
    return decisions


@_compile
def cross_validate(
    subsets: np.ndarray, data: np.ndarray, layout: FoldArrays, cost: float, gamma: float, soft: bool
) -> np.ndarray:
    """Give decision values of shape (subsets, scored rows, K), from every pair of classes.

    They are libsvm's votes or, if `soft`, the values of scikit-learn's `decision_function`.
    `data` has shape (columns, padded rows).
    """
    n_tests, n_classes = len(layout.tests), layout.n_classes
    kernel = np.empty((len(layout.y), data.shape[1]), f32)
    columns = np.empty(len(data), np.int64)
    decision_values = np.zeros((len(subsets), n_tests, n_classes), f32)
    for s in range(len(subsets)):
        width = 0
        for feature in subsets[s]:
            for column in range(layout.starts[feature], layout.starts[feature + 1]):
                columns[width] = column
                width += 1
        _fill_kernel(kernel, data, columns[:width], gamma)
        votes, sums = decision_values[s], np.zeros((n_tests, n_classes), f32)
        for first in range(n_classes):
            for second in range(first + 1, n_classes):
                for test, decision in enumerate(
                    _decide_pair(kernel, layout, first, second, cost, soft)
                ):
                    votes[test, first if decision > 0 else second] += 1
                    sums[test, first] += decision
                    sums[test, second] -= decision
        for test in range(n_tests if soft else 0):
            for k, total in enumerate(sums[test]):
                tie_break = total / (3 * (abs(total) + 1))
                votes[test, k] = total / 2 if n_classes == 2 else votes[test, k] + tie_break
    return decision_values
