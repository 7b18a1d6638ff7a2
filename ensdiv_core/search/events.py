"""What a search yields: its state after each iteration, and each finished member."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ensdiv_core.search.member import Member

_NUMBERS = [("accuracy", "f8"), ("dissimilarity", "f8"), ("size", "i4")]
POINT_FIELDS = (*(name for name, _ in _NUMBERS), "learner")


def points(
    measured: np.ndarray, size: int | np.ndarray, learner: str | np.ndarray, **more: np.ndarray
) -> np.ndarray:
    """Give scored subsets, as records with the fields accuracy, dissimilarity, size and learner.

    The recommended search adds team_score and sc and, while a budget opens, steadiness.
    """
    fields = [*_NUMBERS, ("learner", np.asarray(learner).dtype), *((name, "f8") for name in more)]
    records = np.empty(len(measured), fields)
    records["accuracy"], records["dissimilarity"] = measured.T
    records["size"], records["learner"] = size, learner
    for name, values in more.items():
        records[name] = values
    return records


def as_bits(subsets: Sequence[np.ndarray], n_features: int) -> np.ndarray:
    """Give a row for each subset, with one bit for each feature."""
    is_used = np.zeros((len(subsets), n_features), bool)
    for row, subset in zip(is_used, subsets, strict=True):
        row[subset] = True
    return np.packbits(is_used, axis=1)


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
    bits: np.ndarray
    """The features of each of `points`. It is empty if they are not known."""

    @property
    def points(self) -> np.ndarray:
        return np.concatenate([self.archive, self.tried])

    def subset(self, position: int) -> tuple[int, ...]:
        """Give the features of one of `points`, or nothing if they are not known."""
        if not len(self.bits):
            return ()
        return tuple(np.flatnonzero(np.unpackbits(self.bits[position])).tolist())


@dataclass(frozen=True, eq=False)
class OwnVotes:
    """How a team does on the rows and folds that its last member was chosen on."""

    truth: np.ndarray
    predictions: np.ndarray
    """Shape (members, rows)."""
    vote: np.ndarray
    earlier_vote: np.ndarray = field(default_factory=lambda: np.empty(0, np.int16))
    """The vote without the last member. It is empty if there is none, or if it is not known."""


@dataclass(frozen=True, eq=False)
class Joined:
    """A member is finished."""

    member: Member
    own: OwnVotes
    last_iteration: Iteration
    is_enough: bool = False
    """Whether, by the search's own rows, further members would no longer help."""
