"""From a team's mean class scores to probabilities that are true whatever the search's aim."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from ensdiv_core.mcsbfs.events import Member
from ensdiv_core.models.decisions import Decision, by_class_weights
from ensdiv_core.models.temperature import LEAST_FACTOR, inverse_temperature
from ensdiv_core.scoring.calibration import calibrate


class Calibration(NamedTuple):
    """The true log-odds are `factor` times the scores, plus `offsets`."""

    factor: float
    offsets: np.ndarray

    @classmethod
    def temperature(cls, factor: float, n_classes: int) -> "Calibration":
        return cls(factor, np.zeros(n_classes))

    @classmethod
    def fit(
        cls, scores: np.ndarray, truth: np.ndarray, clusters: np.ndarray | None, are_shifted: bool
    ) -> "Calibration":
        """On held-out rows. Scores that `are_shifted` by an aim get the classes' shares back."""
        if not are_shifted:
            return cls.temperature(inverse_temperature(scores, truth, clusters), scores.shape[1])
        factor, offsets = calibrate(scores - scores.mean(axis=1, keepdims=True), truth)
        return cls(max(factor, LEAST_FACTOR), offsets - offsets.max())

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return softmax(self.factor * scores + self.offsets, axis=-1)

    def decision(self, positive: int | None) -> Decision:
        """On the probabilities, it gives the class that has the highest score."""
        return by_class_weights(np.exp(-self.offsets), positive)

    def with_offsets(self, team: Sequence[Member]) -> list[Member]:
        """Members whose mean scores, times `factor`, are the true log-odds."""
        if not self.offsets.any():
            return list(team)
        shift = self.offsets / self.factor
        return [replace(member, offsets=tuple(member.offsets + shift)) for member in team]
