"""Bounded collections of good subsets. Objectives have shape (n, k), and higher is better."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numba import njit

Keep = Callable[[np.ndarray, int], np.ndarray]
"""A truncation rule: from objectives and a capacity, the positions to keep."""


@dataclass(frozen=True, eq=False)
class Archive:
    keep: Keep
    capacity: int
    subsets: np.ndarray
    objectives: np.ndarray
    notes: np.ndarray
    """Whatever the caller wants kept with each subset, one row for each."""

    @classmethod
    def empty(cls, keep: Keep, capacity: int) -> "Archive":
        return cls(keep, capacity, np.empty(0), np.empty(0), np.empty(0))

    def offered(self, subsets: np.ndarray, objectives: np.ndarray, notes: np.ndarray) -> "Archive":
        """Give the archive after it has seen these. Among equals, the older subset stays."""
        if len(self.subsets):
            subsets = np.concatenate([self.subsets, subsets])
            objectives = np.concatenate([self.objectives, objectives])
            notes = np.concatenate([self.notes, notes])
        kept = self.keep(objectives, self.capacity)
        parts = (part.take(kept, axis=0) for part in (subsets, objectives, notes))
        return Archive(self.keep, self.capacity, *parts)


def best_first(objectives: np.ndarray) -> np.ndarray:
    """Give positions by the first objective, ties by the next, and then in their given order."""
    return np.lexsort(-objectives.T[::-1])


def non_dominated(objectives: np.ndarray) -> np.ndarray:
    """Give positions of the Pareto front of two objectives, best first, one for each point."""
    order = best_first(objectives)
    second = objectives[order, 1]
    best_before = np.concatenate([[-np.inf], np.maximum.accumulate(second)[:-1]])
    return order[second > best_before]


def keep_best(objectives: np.ndarray, capacity: int) -> np.ndarray:
    return best_first(objectives)[:capacity]


def keep_spread(objectives: np.ndarray, capacity: int) -> np.ndarray:
    """Keep a diversity archive: the front's two ends, then the points farthest from those kept."""
    front = non_dominated(objectives)
    if len(front) <= capacity:
        return front
    points = _scaled(objectives[front])
    # The L_p distance with p = 1/2, without its outer power, which does not change the order.
    distance = np.sqrt(np.abs(points[:, None] - points)).sum(axis=2)
    kept = [0, len(front) - 1][:capacity]
    while len(kept) < capacity:
        kept.append(int(distance[kept].min(axis=0).argmax()))
    return front[np.sort(kept)]


def keep_converged(objectives: np.ndarray, capacity: int) -> np.ndarray:
    """Keep a convergence archive: drop, one by one, the point that the others cover best.

    How well one point covers another is the epsilon indicator, as in Two_Arch2.
    """
    return _least_covered(objectives, best_first(objectives), capacity)


@njit(cache=True, error_model="numpy")
def _least_covered(objectives: np.ndarray, order: np.ndarray, capacity: int) -> np.ndarray:
    """This is compiled, since a search calls it tens of thousands of times on a few points."""
    is_new = np.ones(len(order), np.bool_)
    for at in range(1, len(order)):
        is_new[at] = (objectives[order[at]] != objectives[order[at - 1]]).any()
    distinct = order[is_new]
    n = len(distinct)
    if n <= capacity:
        return distinct
    shortfall = np.full((n, n), -np.inf)  # [a, b]: how far a is from covering b
    for k in range(objectives.shape[1]):
        values = objectives[:, k][distinct]
        scaled = (values - values.min()) / (values.max() - values.min() or 1.0)
        for a, b in np.ndindex(n, n):
            shortfall[a, b] = max(shortfall[a, b], scaled[b] - scaled[a])
    pressure, total = np.exp(-shortfall / (0.05 * np.abs(shortfall).max())), np.zeros(n)
    for a in range(n):
        pressure[a, a] = 0
        total += pressure[a]
    for _ in range(n - capacity):
        worst = total.argmax()
        total -= pressure[worst]
        total[worst] = -np.inf
    return distinct[total > -np.inf]


def _scaled(objectives: np.ndarray) -> np.ndarray:
    lowest = objectives.min(axis=0)
    span = objectives.max(axis=0) - lowest
    return (objectives - lowest) / np.where(span == 0, 1, span)
