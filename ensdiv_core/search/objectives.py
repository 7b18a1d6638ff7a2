"""What a member is chosen for: accuracy, and dissimilarity from the members before it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from ensdiv_core.learners.likelihood import calibrated, log_shares, smooth_accuracy
from ensdiv_core.measures.similarity import dissimilarity
from ensdiv_core.search.events import OwnVotes
from ensdiv_core.search.member import Member
from ensdiv_core.search.scoring.data import ScoringData
from ensdiv_core.search.scoring.scorers import Scorer
from ensdiv_core.search.settings import Settings


class Proposal(NamedTuple):
    learner: str
    subset: np.ndarray

    @classmethod
    def of(cls, member: Member) -> "Proposal":
        return cls(member.learner, np.array(member.subset))


class Objective(ABC):
    """Scores the subsets that are proposed for one place in a team."""

    looks_at_team = False
    """Whether the Pareto method takes, of all subsets that were tried, the best for the team.

    Otherwise it takes the best of the front in the first objective.
    """

    def __init__(self, data: ScoringData, team: Sequence[Member], settings: Settings) -> None:
        self._data, self._settings = data, settings
        self._weights = [member.weight for member in team]
        self._member_scores = [self.class_scores(Proposal.of(member)) for member in team]
        self._earlier = np.array([scores.argmax(axis=1) for scores in self._member_scores])
        self.has_front = bool(team) and settings.method == "pareto"

    @staticmethod
    def weight_of(size: int) -> float:
        """Give the weight in the team of a member with `size` features."""
        return 1.0

    @abstractmethod
    def class_scores(self, proposal: Proposal) -> np.ndarray:
        """Give cross-validated log-odds, or 1 for the predicted class. Shape (scored rows, K)."""

    @abstractmethod
    def _score(self, learner: str, subsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Give each subset's first objective, and its predicted classes."""

    @abstractmethod
    def _dissimilarity(self, from_each: np.ndarray) -> np.ndarray:
        """Give the second objective, from values of shape (candidates, earlier members)."""

    def describe(self, proposals: Sequence[Proposal]) -> dict[str, np.ndarray]:
        """Give what users see of each proposal, besides its two objectives."""
        return {}

    def gain_left(self, chosen: Proposal) -> float:
        """Estimate the most that any number of further members would add to the team's score."""
        return np.inf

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
        scores = [member.weight * self.class_scores(Proposal.of(member)) for member in team]
        return np.sum(scores, axis=0) / sum(member.weight for member in team)

    def own_votes(self, chosen: Proposal) -> OwnVotes:
        scores = np.array([*self._member_scores, self.class_scores(chosen)])
        weights = np.array([*self._weights, self.weight_of(len(chosen.subset))])
        *earlier, vote = np.cumsum(weights[:, None, None] * scores, axis=0).argmax(axis=2)
        classes = self._data.truth, scores.argmax(axis=2), vote, *earlier[-1:]
        return OwnVotes(*(array.astype(np.int16) for array in classes))


class SoftObjective(Objective):
    """Calibrated log-odds, a smooth accuracy, and the mean distance from earlier members.

    A count of errors can be won by a few lucky rows, but the smooth accuracy also sees how sure
    each answer was.
    """

    looks_at_team = True
    _factors: tuple[float, ...] = (1,)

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

    def team_scores(self, log_odds: np.ndarray, sizes: Sequence[int]) -> np.ndarray:
        """Give the team's smooth accuracy with each of some candidates in it."""
        weights = np.array([self.weight_of(size) for size in sizes])[:, None, None]
        earlier = sum(map(np.multiply, self._weights, self._member_scores))
        teams = ((earlier + weights * log_odds) / (sum(self._weights) + weights)).astype(np.float32)
        return np.max([smooth_accuracy(f * teams, self.truth) for f in self._factors], axis=0)

    def describe(self, proposals: Sequence[Proposal]) -> dict[str, np.ndarray]:
        """Give the team's score with each proposal, and its Sc with the nearest earlier member."""
        log_odds = np.array([self.class_scores(proposal) for proposal in proposals])
        sc = np.full(len(proposals), np.nan)
        if self._member_scores:
            labels, n_classes = log_odds.argmax(axis=2), self._data.n_classes
            sc = 1 - dissimilarity("sc", self.truth, labels, self._earlier, n_classes).min(axis=1)
        sizes = [len(proposal.subset) for proposal in proposals]
        return {"team_score": self.team_scores(log_odds, sizes), "sc": sc}

    def gain_left(self, chosen: Proposal) -> float:
        """Give the variance of the members' mean probabilities, in units of smooth accuracy.

        More members of the same kind can only average that variance away.
        """
        if not self._member_scores:
            return np.inf
        probabilities = softmax([*self._member_scores, self.class_scores(chosen)], axis=2)
        variance = probabilities.var(axis=0, ddof=1).sum(axis=1).mean() / len(probabilities)
        return float(variance / 2)


class TeamObjective(SoftObjective):
    """The first objective is the smooth accuracy of the whole team, with the candidate in it."""

    looks_at_team = False  # The first objective does that already.
    # Members that know different things make a team that may be surer than their mean. Only a
    # factor is tried, and no offsets, so that the decisions that are scored are the team's own.
    _factors = (1, 1.5, 2.25, 3.4)

    @staticmethod
    def weight_of(size: int) -> float:
        """The early members have few columns, and must not hold the team back."""
        return float(size**3)

    def _score(self, learner: str, subsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        own = self._log_odds(learner, subsets)
        return self.team_scores(own, [subsets.shape[1]] * len(subsets)), own.argmax(axis=2)


class PanelObjective(TeamObjective):
    @staticmethod
    def weight_of(size: int) -> float:
        """With few rows the early members are far too sure of themselves, so they count less."""
        return float(size**6)
