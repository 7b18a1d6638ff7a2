"""Rows that copy another row, given as a whole number that identical rows share."""

import numpy as np
import pandas as pd

_MAX_COLUMNS_SEEN = 50
_MIN_ORIGINALS = 10
"""A class with fewer different rows may simply be that uniform."""
_MIN_SHARE_REPEATED, _MIN_DISTINCT_ROWS = 0.01, 20
_TIMES_CHANCE = 10
"""Rows are copies if so many times more of them repeat than with each column shuffled."""


def find_copies(X: pd.DataFrame, y: np.ndarray) -> np.ndarray | None:
    """Group identical rows, if enough repeat to lift a score and far more than would by chance."""
    # Most tables show in a few columns that no row repeats, which saves time on a wide one.
    if X.empty or _identical_rows(X.iloc[:, :_MAX_COLUMNS_SEEN]).max() + 1 == len(X):
        return None
    identical = _identical_rows(X)
    n_distinct = identical.max() + 1
    n_repeated = len(X) - n_distinct
    if n_repeated < max(2, _MIN_SHARE_REPEATED * len(X)) or n_distinct < _MIN_DISTINCT_ROWS:
        return None
    repeated_by_chance = len(X) - (_identical_rows(_shuffled(X)).max() + 1)
    are_copied = repeated_by_chance < n_repeated / _TIMES_CHANCE or any(
        _is_oversampled(X, identical, y == label) for label in np.unique(y)
    )
    return identical if are_copied else None


def without_copies(copies: np.ndarray | None) -> np.ndarray | slice:
    """Give the positions of the rows that copy no earlier row, from what `find_copies` gave."""
    return slice(None) if copies is None else np.unique(copies, return_index=True)[1]


def _is_oversampled(X: pd.DataFrame, identical: np.ndarray, in_class: np.ndarray) -> bool:
    """Say whether far fewer rows of a class stand alone than in the others, and than by chance.

    Where the features take few values, many rows repeat by chance, and hide the copies.
    """
    own, others = identical[in_class], identical[~in_class]
    if len(np.unique(own)) < _MIN_ORIGINALS:
        return False
    as_many_others = np.random.default_rng(0).permutation(others)[: len(own)]
    alone_in_others, alone_in_class = _share_alone(as_many_others), _share_alone(own)
    if alone_in_others < 0.5 or alone_in_class > alone_in_others / 3:
        return False
    return alone_in_class < _share_alone(_identical_rows(_shuffled(X[in_class]))) / 3


def _share_alone(identical: np.ndarray) -> float:
    return np.count_nonzero(np.bincount(identical) == 1) / max(len(identical), 1)


def _shuffled(X: pd.DataFrame) -> pd.DataFrame:
    """Shuffle each column on its own, so that rows are identical only by chance."""
    rng = np.random.default_rng(0)
    return pd.DataFrame({name: X[name].array.take(rng.permutation(len(X))) for name in X})


def _identical_rows(X: pd.DataFrame) -> np.ndarray:
    return pd.factorize(pd.util.hash_pandas_object(X, index=False))[0]
