"""Ants draw feature subsets. A subset is a sorted row of feature positions."""

from collections.abc import Collection

import numpy as np


def draw(log_weights: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """For each row of weights, `size` features drawn in proportion and without replacement.

    Adding Gumbel noise and keeping the largest is the same as drawing one at a time.
    """
    keys = log_weights + rng.gumbel(size=log_weights.shape)
    return np.sort(np.argpartition(keys, -size, axis=1)[:, -size:], axis=1)


def avoid(
    subsets: np.ndarray,
    taken: Collection[tuple[int, ...]],
    n_features: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """Replace each subset that is taken by a random one that is not. One must be left."""
    for subset in subsets if taken else ():
        while tuple(subset.tolist()) in taken:
            subset[:] = np.sort(rng.choice(n_features, len(subset), replace=False))
    return subsets
