"""Ants draw feature subsets. A subset is a sorted row of feature positions."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np


class Quota(NamedTuple):
    """A subset may hold at most `most` of the `features`, which are positions."""

    features: np.ndarray
    most: int


def draw(
    log_weights: np.ndarray, size: int, rng: np.random.Generator, quota: Quota | None = None
) -> np.ndarray:
    """Draw `size` features for each row of weights, in proportion and without replacement.

    Adding Gumbel noise and keeping the largest is the same as drawing one at a time.
    """
    keys = log_weights + rng.gumbel(size=log_weights.shape)
    if quota is not None:
        beyond = quota.features[np.argsort(-keys[:, quota.features], axis=1)[:, quota.most :]]
        np.put_along_axis(keys, beyond, -np.inf, axis=1)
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
