"""Classes from a label that is a measurement, such as a price."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError

MAX_GROUPS = 9
"""Classes are sorted by name, and each name starts with one digit."""


def equal_cuts(values: pd.Series, n_groups: int) -> list[float]:
    """Give the values that cut a label into groups of equal size, as far as ties allow."""
    _check_numbers(values)
    if not 2 <= n_groups <= MAX_GROUPS:
        raise InputError(
            "A label can be cut into 2 to {limit} groups; got {n}.", limit=MAX_GROUPS, n=n_groups
        )
    below_highest = values[values < values.max()].astype(float)
    quantiles = values.astype(float).quantile(np.arange(1, n_groups) / n_groups, "lower")
    return quantiles.clip(upper=below_highest.max()).unique().tolist()


def cut_label(values: pd.Series, cuts: Sequence[float]) -> tuple[np.ndarray, tuple[str, ...]]:
    """Give each row's class, and the classes. A value on a cut belongs to the class below it."""
    _check_numbers(values)
    if len(cuts) >= MAX_GROUPS:
        raise InputError("A label can be cut at {limit} values at most.", limit=MAX_GROUPS - 1)
    y, classes = np.searchsorted(cuts, values.to_numpy(float)), _names(cuts)
    if (is_empty := np.bincount(y, minlength=len(classes)) == 0).any():
        raise InputError(
            "No row falls in the class “{name}”. Cut “{label}” at a value from {lowest} to below "
            "{highest}, with some rows between any two cuts.",
            name=classes[is_empty.argmax()],
            label=values.name,
            lowest=_written(values.min()),
            highest=_written(values.max()),
        )
    return y.astype(np.int64), classes


def _names(cuts: Sequence[float]) -> tuple[str, ...]:
    ends = list(map(_written, cuts))
    ranges = [f"≤ {ends[0]}", *(f"{low} – {high}" for low, high in pairwise(ends)), f"> {ends[-1]}"]
    return tuple(f"{number}: {text}" for number, text in enumerate(ranges, start=1))


def _written(number: float) -> str:
    return f"{number:.12g}"


def _check_numbers(values: pd.Series) -> None:
    if values.dtype.kind not in "iuf":
        raise InputError(
            "The label “{label}” holds no numbers, so it cannot be cut. Leave out the cut.",
            label=values.name,
        )
