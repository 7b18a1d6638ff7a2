"""What a search yields: its state after each iteration, and each finished member."""

from dataclasses import dataclass

import numpy as np

_NUMBERS = [("accuracy", "f8"), ("dissimilarity", "f8"), ("size", "i4")]
POINT_FIELDS = (*(name for name, _ in _NUMBERS), "learner")


def points(measured: np.ndarray, size: int | np.ndarray, learner: str | np.ndarray) -> np.ndarray:
    """Scored subsets, as records with the fields accuracy, dissimilarity, size and learner."""
    records = np.empty(len(measured), [*_NUMBERS, ("learner", np.asarray(learner).dtype)])
    records["accuracy"], records["dissimilarity"] = measured.T
    records["size"], records["learner"] = size, learner
    return records


@dataclass(frozen=True, eq=False)
class Iteration:
    """The search for one member so far. `member` counts from 0, and `number` from 1."""

    member: int
    number: int
    n_candidates: int
    """How many subsets the ants have proposed for this member."""
    tried: np.ndarray
    """Points: an even sample of those subsets. The first member's dissimilarity is NaN."""
    archive: np.ndarray
    """Points: the Pareto front over the colonies and scouts or, with one objective, each
    colony's best and the best scout. The first is the one that would be chosen."""
    pheromone: np.ndarray
    """Shape (objectives, features): the mean over the colonies."""


@dataclass(frozen=True)
class Member:
    """All that it takes to train a member again."""

    subset: tuple[int, ...]
    learner: str
    scale: float = 1.0
    offsets: tuple[float, ...] = ()
    """In a soft vote, the member's log-odds are `scale` times its decision values, plus these."""


@dataclass(frozen=True, eq=False)
class OwnScore:
    """How a team does on the rows and folds that its last member was chosen on."""

    truth: np.ndarray
    predictions: np.ndarray
    """Shape (members, rows)."""
    vote: np.ndarray


@dataclass(frozen=True, eq=False)
class Joined:
    """A member is finished."""

    member: Member
    own: OwnScore
    last_iteration: Iteration
