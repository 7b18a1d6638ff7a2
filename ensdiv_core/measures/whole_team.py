"""Diversity of a whole team, from how many members are right on each row."""

import numpy as np

from ensdiv_core.measures.pairwise import Measure, ratio
from ensdiv_core.messages import Message

WHOLE_TEAM = {
    "kw": Measure(
        Message("Kohavi-Wolpert"),
        Message("How evenly the members split into right and wrong on a row."),
        False,
    ),
    "kappa": Measure(
        Message("Interrater kappa"),
        Message("How much more than by chance the members are right and wrong together."),
        True,
    ),
    "entropy": Measure(
        Message("Entropy"),
        Message(
            "It is 0 if all members are right or wrong together, and 1 if they split evenly on "
            "every row."
        ),
        False,
    ),
    "difficulty": Measure(
        Message("Difficulty"),
        Message("The variance, over the rows, of the share of members that are right."),
        True,
    ),
    "gd": Measure(
        Message("Generalised diversity"),
        Message("The chance that a member is right where another fails."),
        False,
    ),
    "cfd": Measure(
        Message("Coincident failure"),
        Message("It is 1 if no two members fail together, and 0 if they always fail together."),
        False,
    ),
}


def measure_whole_team(right: np.ndarray) -> dict[str, float]:
    """Give every measure of `WHOLE_TEAM`, from booleans of shape (rows, members)."""
    size = right.shape[1]
    hits = right.sum(axis=1)
    misses = size - hits
    error = misses.mean() / size
    pairs = size * (size - 1)
    values = {
        "kw": (hits * misses).mean() / size**2,
        "kappa": 1 - ratio((hits * misses).mean(), pairs * (1 - error) * error),
        "entropy": np.minimum(hits, misses).mean() / (size // 2),
        "difficulty": (hits / size).var(),
        "gd": 1 - ratio((misses * (misses - 1)).mean(), pairs * error),
        "cfd": hits[misses > 0].mean() / (size - 1) if error else 0,
    }
    return {name: float(value) for name, value in values.items()}
