"""Pairs that share a record are rivals for it.

`ends` holds the positions of each pair's two records, and has the shape (pairs, 2).
"""

import numpy as np


def best_of_each_end(ends: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Give, for both records of each pair, the highest value among that record's pairs."""
    best = np.full(ends.max() + 1, -np.inf, values.dtype)
    np.maximum.at(best, ends, values[:, None])
    return best[ends]


def best_rival_of_each_end(ends: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Give the same among each record's other pairs, or 0 where it has none."""
    records, own = ends.ravel(), values.repeat(2)
    order = np.lexsort((-own, records))
    is_leader = np.zeros(len(own), bool)
    is_leader[order] = np.diff(records[order], prepend=-1) != 0
    second = np.zeros(records.max() + 1, values.dtype)
    np.maximum.at(second, records[~is_leader], own[~is_leader])
    return np.where(is_leader.reshape(-1, 2), second[ends], best_of_each_end(ends, values))


def highest_first(values: np.ndarray, is_eligible: np.ndarray) -> np.ndarray:
    """Give the positions of the eligible pairs, from the highest value down."""
    positions = np.flatnonzero(is_eligible)
    return positions[np.argsort(-values[positions], kind="stable")]


def one_each(ends: np.ndarray, values: np.ndarray, is_eligible: np.ndarray) -> np.ndarray:
    """Mark pairs from the highest value down, and skip those with a record that is taken."""
    positions = highest_first(values, is_eligible)
    is_marked, taken = np.zeros(len(ends), bool), set[int]()
    for position, records in zip(positions.tolist(), ends[positions].tolist(), strict=True):
        if taken.isdisjoint(records):
            is_marked[position] = True
            taken.update(records)
    return is_marked
