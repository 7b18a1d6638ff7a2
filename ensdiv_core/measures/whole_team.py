"""Diversity of a whole team, from how many members are right on each row."""

import numpy as np

from ensdiv_core.measures.pairwise import Measure, ratio

WHOLE_TEAM = {
    "kw": Measure("Kohavi-Wolpert", "How evenly right and wrong members split on a row.", False),
    "kappa": Measure("Interrater kappa", "Agreement on who is right, beyond chance.", True),
    "entropy": Measure("Entropy", "The size of the minority on a row, from 0 to 1.", False),
    "difficulty": Measure("Difficulty", "The variance of the share of right members.", True),
    "gd": Measure(
        "Generalised diversity", "The chance that a member is right where another fails.", False
    ),
    "cfd": Measure(
        "Coincident failure", "1 if no two members fail together, 0 if all do at once.", False
    ),
}


def measure_whole_team(right: np.ndarray) -> dict[str, float]:
    """Every measure of `WHOLE_TEAM`, from booleans of shape (rows, members)."""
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
