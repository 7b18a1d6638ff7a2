"""Looking pairs of records up, whichever record comes first."""

import numpy as np
from numpy.typing import ArrayLike


def keys_of(ends: ArrayLike) -> np.ndarray:
    """Give one number for each pair of positions."""
    left, right = np.asarray(ends, np.int64).reshape(-1, 2).T
    return np.minimum(left, right) << 32 | np.maximum(left, right)


def is_among(ends: ArrayLike, others: ArrayLike) -> np.ndarray:
    """Say for each pair whether it is one of `others`."""
    keys, listed = keys_of(ends), np.sort(keys_of(others))
    return np.append(listed, -1)[np.searchsorted(listed, keys)] == keys
