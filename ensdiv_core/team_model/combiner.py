"""The ways in which a team makes one prediction of its members'."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

from ensdiv_core.team_model.decisions import Decision, Likeliest

VOTES = {"hard": "Hard", "soft": "Soft", "weighted": "Weighted", "stacked": "Stacked"}
FITTED_VOTES = ("weighted", "stacked")
"""These learn their weights from the out-of-fold predictions."""
STACKING_FLOOR = 1e-4
"""Stacking keeps each probability this far from 0 and 1, so that it has a logarithm."""

Team = tuple[int, ...]
"""The members' positions among the candidates, in order."""


@dataclass(frozen=True)
class Combiner:
    """A vote with its weights, one for each member."""

    vote: str
    weights: tuple[float, ...]
    intercepts: tuple[float, ...] = ()
    """For stacking: what is added to each class's log-odds."""
    decision: Decision | None = None
    """How the aim decides on a class. None is the likeliest or, for a search alone, its own way."""

    @classmethod
    def equal(cls, vote: str, n_members: int) -> "Combiner":
        return cls(vote, (1.0,) * n_members)

    @property
    def shares(self) -> np.ndarray:
        """The weights as parts of 1."""
        weights = np.array(self.weights)
        return weights / weights.sum() if weights.any() else np.full(len(weights), 1 / len(weights))

    @property
    def coefficients(self) -> np.ndarray:
        """The weights as `combine` applies them. Only those of stacking need not sum to 1."""
        return np.array(self.weights) if self.vote == "stacked" else self.shares

    def combine(self, probabilities: np.ndarray) -> np.ndarray:
        """From the members' probabilities, shape (members, rows, K), to the team's, (rows, K).

        A hard vote gives each class's share of the members.
        """
        if self.vote == "stacked":
            log_odds = np.tensordot(self.weights, smoothed_logs(probabilities), axes=1)
            return softmax(log_odds + self.intercepts, axis=1)
        inputs = vote_inputs(self.vote, probabilities)
        return np.tensordot(self.weights, inputs, axes=1) / sum(self.weights)

    @property
    def with_probabilities(self) -> "Combiner":
        """Those of a hard vote are the mean of its members'."""
        return replace(self, vote="soft") if self.vote == "hard" else self

    def deciding(self, decision: Decision | None) -> "Combiner":
        """With this decision on its probabilities or, given none, as it is."""
        return self if decision is None else replace(self.with_probabilities, decision=decision)

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        """Each row's class, from the team's probabilities."""
        return (self.decision or Likeliest()).decide(probabilities)


def vote_inputs(vote: str, probabilities: np.ndarray) -> np.ndarray:
    """What each member adds to the vote. The last axis is the classes'."""
    if vote == "hard":
        return np.eye(probabilities.shape[-1], dtype=np.float32)[probabilities.argmax(axis=-1)]
    # Multiples of a power of 2 add up exactly, in whatever order a matrix product takes them.
    # So a tie stays a tie. Tiny probabilities keep their digits, which the log loss needs.
    rounded = np.round(probabilities * 2.0**40) / 2.0**40
    return np.where(probabilities < 1e-6, probabilities, rounded)


def smoothed_logs(probabilities: np.ndarray) -> np.ndarray:
    return np.log(STACKING_FLOOR + (1 - 2 * STACKING_FLOOR) * probabilities)
