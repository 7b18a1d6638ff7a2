"""What the checks of both libraries share."""

import numpy as np

LEAF = -1
"""What both libraries give as the child of a leaf."""


class UnsoundError(Exception):
    """A part of a model is not as its library would have made it."""


class ForeignTypeError(Exception):
    """A model holds a type that ensdiv never saves, and so has no check for."""


def require(*conditions: object) -> None:
    if not all(conditions):
        raise UnsoundError


def are_indices(values: np.ndarray, length: int) -> bool:
    """Whether all the values are positions in an array of this length."""
    return values.dtype.kind in "iu" and bool(((values >= 0) & (values < length)).all())


def check_branches(
    left: np.ndarray, right: np.ndarray, features: np.ndarray, n_features: int
) -> None:
    """Require that every path from a tree's root ends in a leaf, and reads only known features.

    The arrays have one entry for each node. Both libraries number a node before its children.
    """
    is_split = left != LEAF
    splits = np.flatnonzero(is_split)
    children = np.concatenate([left[splits], right[splits]])
    require(
        len(left) > 0,
        (right[~is_split] == LEAF).all(),
        (children > np.tile(splits, 2)).all(),
        # Each node but the root is the child of exactly one other.
        np.array_equal(np.sort(children), np.arange(1, len(left))),
        are_indices(features[splits], n_features),
    )
