"""What a member is chosen for: accuracy, and dissimilarity from the members before it."""

from collections.abc import Sequence

import numpy as np

from ensdiv_core.mcsbfs.events import Member
from ensdiv_core.mcsbfs.settings import Settings
from ensdiv_core.measures.rates import confusion, distribution
from ensdiv_core.measures.similarity import output_similarity
from ensdiv_core.scoring.scorers import ScoringData


class Objectives:
    def __init__(self, data: ScoringData, team: Sequence[Member], settings: Settings) -> None:
        self._truth, self._n_classes = data.truth, int(data.y.max()) + 1
        self._weights = settings.accuracy_weight, settings.dissimilarity_weight
        self._earlier = np.array([self._distribution(member.predictions) for member in team])
        self.has_front = bool(team) and settings.method == "pareto"

    def measure(self, predictions: np.ndarray) -> np.ndarray:
        """Accuracy and dissimilarity, shape (n, 2), of predictions of shape (n, rows)."""
        measured = np.full((len(predictions), 2), np.nan)
        measured[:, 0] = (predictions == self._truth).mean(axis=1)
        if len(self._earlier):
            similarity = output_similarity(self._distribution(predictions), self._earlier)
            # Rounded, so that equal dissimilarities tie instead of differing in the last bit.
            measured[:, 1] = (1 - similarity.max(axis=1)).round(12)
        return measured

    def to_maximise(self, measured: np.ndarray) -> np.ndarray:
        """What the colony is told: both columns for a Pareto front, or else one."""
        if self.has_front:
            return measured
        if len(self._earlier):
            return (measured * self._weights).sum(axis=1, keepdims=True)
        return measured[:, :1]

    def _distribution(self, predictions: np.ndarray) -> np.ndarray:
        return distribution(confusion(self._truth, predictions, self._n_classes))
