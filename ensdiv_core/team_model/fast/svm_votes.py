"""A compiled kernel for the votes that a fitted RBF SVM gives to new rows.

It takes the same sums as libsvm. It is faster because it takes them for a tile of rows and
support vectors at a time, by a matrix product and loops that vectorise, and can do so in float32.

numba's disk cache does not notice an edit to a callee in another file, so all of it is here.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.polynomial import Chebyshev, Polynomial

_compile = njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract"})

f32, f64 = np.float32, np.float64
_TILE_ROWS, _TILE_VECTORS = 512, 128
GROUP = 4
"""This many terms are added together before they join a sum, which is always in float64."""
# Lower powers of 2 add nothing, and would give subnormal numbers, which are slow.
_LOWEST_POWER = -100


class Machine(NamedTuple):
    """A fitted SVM, laid out as in libsvm, which has a decision value for each pair of classes."""

    vectors: np.ndarray
    """A line for each support vector. Its product with a row's line is log2 of their kernel."""
    owners: np.ndarray
    """Each vector's class. The classes come in order, each with a multiple of `GROUP` vectors."""
    weights: np.ndarray
    """Shape (vectors, K − 1): each vector's weight against each of the other classes."""
    intercepts: np.ndarray
    """For the pairs (0, 1), (0, 2), …, (1, 2), …. A positive value favours the first class."""


class Tally(NamedTuple):
    """What the pairs of classes say of each row."""

    votes: np.ndarray
    """Shape (rows, K): how many pairs each class wins."""
    totals: np.ndarray
    """Shape (rows, K): the sum of the decision values in each class's favour."""
    closest: np.ndarray
    """The least distance of a decision value from zero."""
    mass: np.ndarray
    """The largest sum of the sizes of one decision value's terms."""

    @classmethod
    def blank(cls, n_rows: int, n_classes: int) -> "Tally":
        votes, totals = np.zeros((2, n_rows, n_classes))
        return cls(votes, totals, np.full(n_rows, np.inf), np.zeros(n_rows))


def _series(degree: int, dtype: type) -> tuple[float, ...]:
    """A polynomial for 2 to a power from −0.5 to 0.5, with the lowest degree first."""
    nearest = Chebyshev.interpolate(np.exp2, degree, domain=(-0.5, 0.5))
    return tuple(nearest.convert(kind=Polynomial).coef.astype(dtype))


_SERIES_32, _SERIES_64 = _series(6, f32), _series(11, f64)
# Adding one of these rounds a number, and leaves the whole number in the sum's lowest bits.
_ROUNDER_32, _ROUNDER_64 = f32(1.5 * 2**23), f64(1.5 * 2**52)


@_compile
def _polynomial(series: tuple[float, ...], x: float) -> float:
    value = series[-1]
    for degree in range(len(series) - 2, -1, -1):
        value = value * x + series[degree]
    return value


@_compile
def _exp2_32(power: np.float32) -> np.float32:
    """2 to a negative power: a polynomial for its fraction, and the rest added to the exponent."""
    power = power if power > f32(_LOWEST_POWER) else f32(_LOWEST_POWER)
    rounded = f32(power + _ROUNDER_32)
    value = f32(_polynomial(_SERIES_32, power - (rounded - _ROUNDER_32)))
    return np.int32(value.view(np.int32) + (rounded.view(np.int32) << 23)).view(f32)


@_compile
def _exp2_64(power: np.float64) -> np.float64:
    power = power if power > f64(_LOWEST_POWER) else f64(_LOWEST_POWER)
    rounded = f64(power + _ROUNDER_64)
    value = f64(_polynomial(_SERIES_64, power - (rounded - _ROUNDER_64)))
    return np.int64(value.view(np.int64) + (rounded.view(np.int64) << 52)).view(f64)


@_compile
def _raise_two_to(powers: np.ndarray) -> None:
    for at in range(len(powers)):
        power = powers[at]
        powers[at] = _exp2_32(power) if isinstance(power, f32) else _exp2_64(power)


@_compile
def _weighted_sums(machine: Machine, rows: np.ndarray) -> np.ndarray:
    """Shape (K, K − 1, rows): what a class's vectors add to its decision against another."""
    n_others = machine.weights.shape[1]
    sums = np.zeros((n_others + 1, n_others, len(rows)))
    tile = np.empty((_TILE_VECTORS, len(rows)), rows.dtype)
    for start in range(0, len(machine.vectors), _TILE_VECTORS):
        vectors = machine.vectors[start : start + _TILE_VECTORS]
        kernel = np.dot(vectors, rows.T, tile[: len(vectors)])
        for at in range(0, len(vectors), GROUP):
            values, owner = kernel[at : at + GROUP], machine.owners[start + at]
            _raise_two_to(values.reshape(-1))
            for other in range(n_others):
                w0, w1, w2, w3 = machine.weights[start + at : start + at + GROUP, other]
                total = sums[owner, other]
                for row in range(len(rows)):
                    first_half = w0 * values[0, row] + w1 * values[1, row]
                    total[row] += first_half + (w2 * values[2, row] + w3 * values[3, row])
    return sums


@_compile
def count_votes(machine: Machine, rows: np.ndarray, tally: Tally) -> None:
    """Fill a blank `tally`. `rows`, vectors and weights are all float32, or all float64."""
    n_classes = tally.votes.shape[1]
    for start in range(0, len(rows), _TILE_ROWS):
        sums = _weighted_sums(machine, rows[start : start + _TILE_ROWS])
        pair = 0
        for first in range(n_classes):
            for second in range(first + 1, n_classes):
                for at in range(sums.shape[2]):
                    # Against one other class, all the weights of a class have the same sign.
                    of_first, of_second = sums[first, second - 1, at], sums[second, first, at]
                    value, row = of_first + of_second + machine.intercepts[pair], start + at
                    tally.votes[row, first if value > 0 else second] += 1
                    tally.totals[row, first] += value
                    tally.totals[row, second] -= value
                    tally.closest[row] = min(tally.closest[row], abs(value))
                    tally.mass[row] = max(tally.mass[row], abs(of_first) + abs(of_second))
                pair += 1
