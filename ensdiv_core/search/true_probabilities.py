"""From a team's mean class scores to probabilities that are true whatever the search's aim."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import softmax

from ensdiv_core.learners.likelihood import calibrate
from ensdiv_core.learners.temperature import MIN_FACTOR, factor_and_offsets, inverse_temperature
from ensdiv_core.search.events import Member
from ensdiv_core.search.settings import Settings
from ensdiv_core.team_model.decisions import Decision, Likeliest, by_class_weights

Scores = Literal["log-odds", "votes", "shifted", "temperature only"]
"""What is calibrated: plain log-odds; the shares of a hard vote; log-odds that an aim has shifted
towards the rare classes; or the scores of a search whose version gave them only a temperature."""


def scores_of(settings: Settings) -> Scores:
    """What a search with these settings gives."""
    if settings.shifts_scores:
        return "shifted"
    if settings.version < 4:
        return "temperature only"
    return "log-odds" if settings.behaviour.has_log_odds else "votes"


class Calibration(NamedTuple):
    """The true log-odds are `factor` times the scores, plus `offsets`."""

    factor: float
    offsets: np.ndarray
    keeps_labels: bool = True
    """Whether the class with the highest score is predicted, and not the most likely one."""

    @classmethod
    def temperature(cls, factor: float, n_classes: int) -> "Calibration":
        return cls(factor, np.zeros(n_classes))

    @classmethod
    def fit(
        cls, scores: np.ndarray, truth: np.ndarray, clusters: np.ndarray | None, kind: Scores
    ) -> "Calibration":
        """Fit it on held-out rows. Shifted scores get the classes' shares back."""
        if kind == "temperature only":
            return cls.temperature(inverse_temperature(scores, truth, clusters), scores.shape[1])
        if kind == "shifted":
            factor, offsets = calibrate(scores - scores.mean(axis=1, keepdims=True), truth)
            return cls(max(factor, MIN_FACTOR), offsets - offsets.max())
        return cls(*factor_and_offsets(scores, truth, clusters), keeps_labels=kind == "votes")

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return softmax(self.factor * scores + self.offsets, axis=-1)

    def decision(self, positive: int | None) -> Decision:
        """The rule that turns its probabilities into the labels that are predicted."""
        if not self.keeps_labels:
            return Likeliest()
        return by_class_weights(np.exp(-self.offsets), positive)

    def with_offsets(self, team: Sequence[Member]) -> list[Member]:
        """Members whose mean scores, times `factor`, are the true log-odds."""
        if not self.offsets.any():
            return list(team)
        shift = self.offsets / self.factor
        return [replace(member, offsets=tuple(member.offsets + shift)) for member in team]
