"""Looking pairs of records up, whichever record comes first."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


def keys_of(ends: ArrayLike) -> np.ndarray:
    """Give one number for each pair of positions."""
    left, right = np.asarray(ends, np.int64).reshape(-1, 2).T
    return np.minimum(left, right) << 32 | np.maximum(left, right)


def ends_of(pairs: pd.DataFrame) -> np.ndarray:
    """Give the positions of each pair's two records, in the shape (pairs, 2)."""
    return pairs[["left", "right"]].to_numpy()


def positions_among(ends: ArrayLike, sorted_keys: np.ndarray) -> np.ndarray:
    """Find each pair among these keys. One that is not among them gets −1."""
    keys = keys_of(ends)
    positions = np.searchsorted(sorted_keys, keys)
    return np.where(np.append(sorted_keys, -1)[positions] == keys, positions, -1)


def is_among(ends: ArrayLike, others: ArrayLike) -> np.ndarray:
    """Say for each pair whether it is one of `others`."""
    return positions_among(ends, np.sort(keys_of(others))) >= 0
