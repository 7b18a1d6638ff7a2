"""What a member is chosen for: accuracy, and dissimilarity from the members before it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ensdiv_core.learners.likelihood import calibrated, log_shares, smooth_accuracy
from ensdiv_core.measures.similarity import dissimilarity
from ensdiv_core.search.events import OwnScore
from ensdiv_core.search.member import Member
from ensdiv_core.search.scoring.data import ScoringData
from ensdiv_core.search.scoring.scorers import Scorer
from ensdiv_core.search.settings import Settings


class Proposal(NamedTuple):
    learner: str
    subset: np.ndarray


class Objective(ABC):
    """Scores the subsets that are proposed for one place in a team."""

    def __init__(self, data: ScoringData, team: Sequence[Member], settings: Settings) -> None:
        self._data, self._settings = data, settings
        self._weights = [member.weight for member in team]
        self._member_scores = [
            self.class_scores(Proposal(m.learner, np.array(m.subset))) for m in team
        ]
        self._earlier = np.array(
            [class_scores.argmax(axis=1) for class_scores in self._member_scores]
        )
        self.has_front = bool(team) and settings.method == "pareto"

    @abstractmethod
    def class_scores(self, proposal: Proposal) -> np.ndarray:
        """Give cross-validated log-odds, or 1 for the predicted class. Shape (scored rows, K)."""

    @abstractmethod
    def _score(self, learner: str, subsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Give each subset's first objective, and its predicted classes."""

    @abstractmethod
    def _dissimilarity(self, from_each: np.ndarray) -> np.ndarray:
        """Give the second objective, from values of shape (candidates, earlier members)."""

    def prefer(self, front: Sequence[Proposal]) -> int:
        """Give the position to take from a Pareto front that has the most accurate first."""
        return 0

    def measure(self, learner: str, subsets: np.ndarray) -> np.ndarray:
        """Give accuracy and dissimilarity, shape (n, 2), of subsets of shape (n, size)."""
        measured = np.full((len(subsets), 2), np.nan)
        measured[:, 0], predictions = self._score(learner, subsets)
        if self._member_scores:
            kind, data = self._settings.dissimilarity, self._data
            from_each = dissimilarity(kind, data.truth, predictions, self._earlier, data.n_classes)
            # Rounded, so that equal dissimilarities tie instead of differing in the last bit.
            measured[:, 1] = self._dissimilarity(from_each).round(12)
        return measured

    def to_maximise(self, measured: np.ndarray) -> np.ndarray:
        """Give what the colony is told: both columns for a Pareto front, or else one."""
        if self.has_front:
            return measured
        if self._member_scores:
            weights = self._settings.accuracy_weight, self._settings.dissimilarity_weight
            return (measured * weights).sum(axis=1, keepdims=True)
        return measured[:, :1]

    @property
    def truth(self) -> np.ndarray:
        return self._data.truth

    def scores_of(self, team: Sequence[Member]) -> np.ndarray:
        """Give any team's mean class scores for the scored rows."""
        scores = [
            m.weight * self.class_scores(Proposal(m.learner, np.array(m.subset))) for m in team
        ]
        return np.sum(scores, axis=0) / sum(member.weight for member in team)

    def own_score(self, chosen: Proposal) -> OwnScore:
        scores = np.array([*self._member_scores, self.class_scores(chosen)])
        weights = np.array([*self._weights, self._settings.weight_of(len(chosen.subset))])
        *earlier, vote = np.cumsum(weights[:, None, None] * scores, axis=0).argmax(axis=2)
        classes = self._data.truth, scores.argmax(axis=2), vote, *earlier[-1:]
        return OwnScore(*(array.astype(np.int16) for array in classes))


class SoftObjective(Objective):
    """Calibrated log-odds, a smooth accuracy, and the mean distance from earlier members."""

    def __init__(
        self,
        data: ScoringData,
        team: Sequence[Member],
        settings: Settings,
        scorer: Callable[[str, int], Scorer],
    ) -> None:
        self._scorer = scorer
        self._known: dict[tuple[str, bytes], np.ndarray] = {}
        self._prior = log_shares(data.truth, data.n_classes)
        super().__init__(data, team, settings)

    def class_scores(self, proposal: Proposal) -> np.ndarray:
        return self._log_odds(proposal.learner, proposal.subset[None])[0]

    def _log_odds(self, learner: str, subsets: np.ndarray) -> np.ndarray:
        """Give log-odds of shape (n, scored rows, K).

        The subsets are scored together, so that other threads wait less.
        """
        keys = [(learner, subset.tobytes()) for subset in subsets]
        new = {key: position for position, key in enumerate(keys) if key not in self._known}
        if new:
            decision_values = self._scorer(learner, subsets.shape[1])(subsets[list(new.values())])
            values = np.ascontiguousarray(decision_values, np.float64)
            self._known.update(zip(new, calibrated(values, self._prior, self.truth), strict=True))
        return np.array([self._known[key] for key in keys])

    def _score(self, learner: str, subsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        scores = self._log_odds(learner, subsets)
        return smooth_accuracy(scores, self.truth), scores.argmax(axis=2)

    def _dissimilarity(self, from_each: np.ndarray) -> np.ndarray:
        return from_each.mean(axis=1)

    def prefer(self, front: Sequence[Proposal]) -> int:
        """Give the position of the proposal with which the team does best."""
        teams = sum(self._member_scores) + np.array(
            [self.class_scores(proposal) for proposal in front]
        )
        return int(smooth_accuracy(teams / (len(self._member_scores) + 1), self.truth).argmax())


class TeamObjective(SoftObjective):
    """The first objective is the smooth accuracy of the whole team, with the candidate in it."""

    # Members that know different things make a team that may be surer than their mean. Only a
    # factor is tried, and no offsets, so that the decisions that are scored are the team's own.
    _FACTORS = (1, 1.5, 2.25, 3.4)

    def _score(self, learner: str, subsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        own = self._log_odds(learner, subsets)
        earlier = sum(map(np.multiply, self._weights, self._member_scores))
        weight = self._settings.weight_of(subsets.shape[1])
        teams = (earlier + weight * own) / (sum(self._weights) + weight)
        scores = [smooth_accuracy(factor * teams, self.truth) for factor in self._FACTORS]
        return np.max(scores, axis=0), own.argmax(axis=2)

    def prefer(self, front: Sequence[Proposal]) -> int:
        return 0
