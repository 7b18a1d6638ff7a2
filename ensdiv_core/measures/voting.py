"""The majority vote of a team."""

import numpy as np


def voting_size(members: int) -> int:
    """How many of a team's members vote: its largest odd prefix."""
    return max(0, members - 1 + members % 2)


def prefix_votes(predictions: np.ndarray, n_classes: int) -> np.ndarray:
    """The votes of the first member, of the first two, and so on. Ties go to the first class.

    `predictions` and the result have shape (members, rows).
    """
    rows = np.arange(predictions.shape[1])
    tally = np.zeros((len(rows), n_classes), dtype=np.int32)
    votes = np.empty_like(predictions)
    for member, predicted in enumerate(predictions):
        tally[rows, predicted] += 1
        votes[member] = tally.argmax(axis=1)
    return votes
