"""The ways in which a team makes one prediction of its members'."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

from ensdiv_core.learners.trained import smoothed
from ensdiv_core.messages import Message

VOTES = {
    "hard": Message("Hard"),
    "soft": Message("Soft"),
    "weighted": Message("Weighted", "vote"),
    "stacked": Message("Stacked"),
}
"""What users choose from. A search has one more: the mean of its members' `LOG_ODDS`."""
LOG_ODDS = "log-odds"
FITTED_VOTES = ("weighted", "stacked")
"""These learn their weights from the out-of-fold predictions."""
STACKING_FLOOR = 1e-4

Team = tuple[int, ...]
"""The members' positions among the candidates, in order."""


@dataclass(frozen=True)
class Combiner:
    """A vote with its weights, one for each member."""

    vote: str
    weights: tuple[float, ...]
    intercepts: tuple[float, ...] = ()
    """Stacking adds these to the classes' log-odds."""
    floor: float = STACKING_FLOOR
    """Stacking keeps each probability this far from 0 and 1, so that it has a logarithm."""
    inverse_temperatures: tuple[float, ...] = ()
    """If there are any, each member's probabilities are `tempered` before they are averaged."""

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
        """The weights as they are applied. Only those of stacking need not sum to 1."""
        return np.array(self.weights) if self.vote == "stacked" else self.shares

    @property
    def gives_log_odds(self) -> bool:
        return self.vote in ("stacked", LOG_ODDS)

    @property
    def with_probabilities(self) -> "Combiner":
        """A hard vote has no probabilities of its own, so it takes the mean of its members'."""
        return replace(self, vote="soft") if self.vote == "hard" else self

    def scores(self, outputs: np.ndarray) -> np.ndarray:
        """Combine the members' outputs, of shape (members, rows, K), into log-odds or shares."""
        if self.vote == "stacked":
            logs = smoothed_logs(outputs, self.floor)
            return np.tensordot(self.weights, logs, axes=1) + self.intercepts
        # This is the sum that a saved soft vote makes, so a near tie falls the same way in both.
        return np.average(self._calibrated(outputs), axis=0, weights=self.weights)

    def _calibrated(self, outputs: np.ndarray) -> np.ndarray:
        if self.vote == "hard" or not self.inverse_temperatures:
            return outputs
        return np.array(list(map(tempered, outputs, self.inverse_temperatures)))

    def probabilities(self, outputs: np.ndarray) -> np.ndarray:
        """Give the team's probabilities or, for a hard vote, each class's share of the members."""
        scores = self.scores(outputs)
        return softmax(scores, axis=1) if self.gives_log_odds else scores

    def combine(self, probabilities: np.ndarray) -> np.ndarray:
        """Do the same for the members' stored probabilities, exactly as teams are scored."""
        if self.gives_log_odds:
            return self.probabilities(probabilities)
        inputs = vote_inputs(self.vote, self._calibrated(probabilities))
        return np.tensordot(self.weights, inputs, axes=1) / sum(self.weights)

    def held_out(self, probabilities: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Combine for these `rows` of the table, though it may have been fitted on some of them.

        A few weights cannot learn single rows by heart, so only a meta-learner has to take care.
        """
        return self.combine(probabilities)

    def without(self, rows: np.ndarray) -> "Combiner":
        """Give a combiner that does not know these rows of the table by heart."""
        return self


def vote_inputs(vote: str, probabilities: np.ndarray) -> np.ndarray:
    """Give what each member adds to the vote. The last axis is the classes'."""
    if vote == "hard":
        return np.eye(probabilities.shape[-1], dtype=np.float32)[probabilities.argmax(axis=-1)]
    # Multiples of a power of 2 add up exactly, in whatever order a matrix product takes them.
    # So a tie stays a tie. Tiny probabilities keep their digits, which the log loss needs.
    rounded = np.round(probabilities * 2.0**40) / 2.0**40
    return np.where(probabilities < 1e-6, probabilities, rounded)


def smoothed_logs(probabilities: np.ndarray, floor: float = STACKING_FLOOR) -> np.ndarray:
    return np.log(smoothed(probabilities, floor))


def tempered(probabilities: np.ndarray, inverse_temperature: float) -> np.ndarray:
    """Multiply the log-odds of probabilities of shape (rows, K) by a factor."""
    if inverse_temperature == 1:
        return probabilities
    return softmax(inverse_temperature * smoothed_logs(probabilities.astype(np.float64)), axis=1)
