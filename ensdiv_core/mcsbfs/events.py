"""What a search yields: its state after each iteration, and each finished member."""

from dataclasses import dataclass

import numpy as np

_POINT = np.dtype([("accuracy", "f8"), ("dissimilarity", "f8"), ("size", "i4")])


def points(measured: np.ndarray, size: np.ndarray | int) -> np.ndarray:
    """Scored subsets, as records with the fields accuracy, dissimilarity and size."""
    records = np.empty(len(measured), _POINT)
    records["accuracy"], records["dissimilarity"] = measured.T
    records["size"] = size
    return records


@dataclass(frozen=True, eq=False)
class Iteration:
    """The search for one member so far. `member` counts from 0, and `number` from 1."""

    member: int
    number: int
    n_candidates: int
    """How many subsets the ants have proposed for this member."""
    tried: np.ndarray
    """Points: an even sample of those subsets. The first member's dissimilarity is NaN."""
    archive: np.ndarray
    """Points: the Pareto front over all sizes or, with one objective, each size's best.
    The first is the one that would be chosen."""
    pheromone: np.ndarray
    """Shape (objectives, features): the mean over the sizes."""


@dataclass(frozen=True, eq=False)
class Member:
    subset: tuple[int, ...]
    rows: np.ndarray
    """Positions of the rows on which the search scored it."""
    predictions: np.ndarray
    """Its cross-validated classes for those rows."""
