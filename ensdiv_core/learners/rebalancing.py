"""Ways to make rare classes count as much as common ones, in the training rows of one fit."""

from typing import Literal

import numpy as np

from ensdiv_core.messages import Message

Rebalancing = Literal["weights", "smote"]
REBALANCINGS: dict[Rebalancing, Message] = {
    "weights": Message("Class weights"),
    "smote": Message("SMOTE"),
}
NEIGHBOURS = 5
_MOST_GROWTH = 3
"""No class is filled up past so many equal shares of the rows, or many classes would take hours."""


def with_rows_repeated(y: np.ndarray, seed: int | None) -> np.ndarray:
    """Give positions that repeat the rare rows. They serve a learner that takes no weights."""
    rng, size = np.random.default_rng(seed), _size_of_a_class(y)
    by_class = [rng.permutation(np.flatnonzero(y == label)) for label in np.unique(y)]
    return np.concatenate([np.resize(rows, max(size, len(rows))) for rows in by_class])


def with_smote(
    matrix: np.ndarray, y: np.ndarray, seed: int | None
) -> tuple[np.ndarray, np.ndarray]:
    """Add rows between neighbours of each rare class. A class's only row has no neighbour.

    The matrix has one-hot columns, so a new row can lie between two categories.
    """
    from imblearn.over_sampling import SMOTE  # Few jobs need it, and every start would wait.

    size = _size_of_a_class(y)
    for label, count in enumerate(np.bincount(y).tolist()):
        if 1 < count < size:
            smote = SMOTE(
                sampling_strategy={label: size},
                random_state=seed,
                k_neighbors=min(NEIGHBOURS, count - 1),
            )
            matrix, y = smote.fit_resample(matrix, y)
    return matrix, y


def _size_of_a_class(y: np.ndarray) -> int:
    counts = np.bincount(y)
    return int(min(counts.max(), _MOST_GROWTH * counts.mean()))
