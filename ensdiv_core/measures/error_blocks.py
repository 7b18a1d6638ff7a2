"""The rows that some classifier misses, in blocks of rows that the same classifiers miss."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
from sklearn.cluster import KMeans

from ensdiv_core.measures.pairwise import count_pairs

MAX_SHARED_BLOCKS = 40
"""More blocks could not be told apart, so similar patterns of errors are then joined."""
_MAX_CLUSTERED_ROWS = 10_000

Kind = Literal["all", "several", "one"]


@dataclass(frozen=True, eq=False)
class Block:
    kind: Kind
    """How many of the classifiers miss each of its rows."""
    rows: np.ndarray
    shares: np.ndarray
    """The share of its rows that each classifier misses."""


def error_blocks(wrong: np.ndarray) -> list[Block]:
    """Sort the rows from those that all miss to those that one misses.

    `wrong` has the shape (rows, classifiers). Rows that none misses are in no block.
    """
    n_wrong, n_classifiers = wrong.sum(axis=1), wrong.shape[1]

    def blocks(kind: Kind, parts: list[np.ndarray]) -> list[Block]:
        return [Block(kind, rows, wrong[rows].mean(axis=0)) for rows in parts if len(rows)]

    order, shared = alike_together(wrong), np.flatnonzero((n_wrong > 1) & (n_wrong < n_classifiers))
    several = blocks("several", [shared[part] for part in _by_pattern(wrong[shared])])
    several.sort(key=lambda block: (-round(block.shares.sum()), *-block.shares[order].round()))
    private = [np.flatnonzero((n_wrong == 1) & wrong[:, each]) for each in order]
    everyone = blocks("all", [np.flatnonzero(n_wrong == n_classifiers)])
    return [*everyone, *several, *blocks("one", private)]


def alike_together(wrong: np.ndarray) -> np.ndarray:
    """Order the classifiers so that those which miss the same rows are neighbours."""
    right = ~wrong
    counts = count_pairs(right, right)
    disagreements = (counts.n10 + counts.n01)[np.triu_indices(wrong.shape[1], k=1)]
    return leaves_list(linkage(disagreements, "average", optimal_ordering=True))


def _by_pattern(wrong: np.ndarray) -> list[np.ndarray]:
    """Part the rows by who misses them, or by k-means where there are too many patterns."""
    if not len(wrong):
        return []
    packed, first_rows, parts, counts = np.unique(
        np.packbits(wrong, axis=1),
        axis=0,
        return_index=True,
        return_inverse=True,
        return_counts=True,
    )
    if len(packed) > MAX_SHARED_BLOCKS:
        patterns, rng = wrong[first_rows].astype(np.float32), np.random.default_rng(0)
        sample = rng.permutation(len(patterns))[:_MAX_CLUSTERED_ROWS]
        k_means = KMeans(MAX_SHARED_BLOCKS, n_init=1, max_iter=20, random_state=0)
        parts = k_means.fit(patterns[sample], sample_weight=counts[sample]).predict(patterns)[parts]
    return [np.flatnonzero(parts.ravel() == part) for part in np.unique(parts)]
