"""Diversity between two classifiers. Every measure comes from the same four counts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ensdiv_core.messages import Message


class Counts(NamedTuple):
    """Rows by who is right on them: 1 is right and 0 is wrong, the first classifier first."""

    n11: np.ndarray
    n10: np.ndarray
    n01: np.ndarray
    n00: np.ndarray


def count_pairs(first: np.ndarray, second: np.ndarray) -> Counts:
    """Give each pair's counts, shape (a, b), from who is right, shapes (rows, a) and (rows, b)."""
    # Sums of ones are exact in float32 up to 2²⁴, and it is twice as fast.
    exact: type[np.floating] = np.float32 if len(first) <= 2**24 else np.float64
    a = first.astype(exact)
    b = a if second is first else second.astype(exact)
    n11 = (a.T @ b).astype(np.float64)
    n10, n01 = a.sum(axis=0)[:, None] - n11, b.sum(axis=0) - n11
    return Counts(n11, n10, n01, len(a) - n11 - n10 - n01)


def ratio(top: np.ndarray | float, bottom: np.ndarray | float) -> np.ndarray:
    """Give a quotient that is NaN, with no warning, where the denominator is zero."""
    return np.asarray(top / np.where(bottom == 0, np.nan, bottom))


def _q(c: Counts) -> np.ndarray:
    return ratio(c.n11 * c.n00 - c.n10 * c.n01, c.n11 * c.n00 + c.n10 * c.n01)


def _double_fault(c: Counts) -> np.ndarray:
    return c.n00 / sum(c)


def _disagreement(c: Counts) -> np.ndarray:
    return (c.n10 + c.n01) / sum(c)


def _correlation(c: Counts) -> np.ndarray:
    marginals = (c.n11 + c.n10) * (c.n01 + c.n00) * (c.n11 + c.n01) * (c.n10 + c.n00)
    return ratio(c.n11 * c.n00 - c.n10 * c.n01, np.sqrt(marginals))


@dataclass(frozen=True)
class Measure:
    title: Message
    meaning: Message
    lower_is_diverse: bool


@dataclass(frozen=True)
class PairMeasure(Measure):
    compute: Callable[[Counts], np.ndarray]
    formula: str
    """LaTeX, with $n11 and its like standing for the counts and $n for their sum."""


PAIRWISE = {
    "q": PairMeasure(
        Message("Q statistic"),
        Message(
            "It is 1 if two classifiers fail on the same rows, 0 if they fail independently, and "
            "−1 if they never fail together."
        ),
        True,
        _q,
        r"\frac{$n11 \cdot $n00 - $n10 \cdot $n01}{$n11 \cdot $n00 + $n10 \cdot $n01}",
    ),
    "df": PairMeasure(
        Message("Double fault"),
        Message("The share of rows that both classifiers get wrong."),
        True,
        _double_fault,
        r"\frac{$n00}{$n}",
    ),
    "disagreement": PairMeasure(
        Message("Disagreement"),
        Message("The share of rows that exactly one of the two gets right."),
        False,
        _disagreement,
        r"\frac{$n10 + $n01}{$n}",
    ),
    "correlation": PairMeasure(
        Message("Correlation"),
        Message("The correlation between one classifier being right and the other being right."),
        True,
        _correlation,
        r"\frac{$n11 \cdot $n00 - $n10 \cdot $n01}"
        r"{\sqrt{($n11 + $n10)($n01 + $n00)($n11 + $n01)($n10 + $n00)}}",
    ),
}
