"""Scores any team from its members' predictions, with nothing trained again."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.stats import rankdata

from ensdiv_core.errors import InputError
from ensdiv_core.measures.rates import AIMS, aim_score, confusion
from ensdiv_core.models.predictions import Predictions

VOTES = {"hard": "Hard", "soft": "Soft"}
TEAM_AIMS = AIMS | {"auc": "AUC"}
_CELLS_AT_ONCE = 2_000_000

Team = tuple[int, ...]
"""The members' positions, in order."""


@dataclass(frozen=True, eq=False)
class Jury:
    """A hard vote counts members, and a soft one sums probabilities. Ties go to the first class."""

    predictions: Predictions
    vote: str = "hard"
    aim: str = "accuracy"

    def __post_init__(self) -> None:
        for name, value, allowed in [("vote", self.vote, VOTES), ("aim", self.aim, TEAM_AIMS)]:
            if value not in allowed:
                raise InputError(f"The {name} must be one of {', '.join(allowed)}; got “{value}”.")
        if self.vote == "soft" and not self.predictions.has_probabilities:
            raise InputError("A soft vote needs probabilities from every model. Use a hard vote.")

    @property
    def size(self) -> int:
        return len(self.predictions.names)

    @property
    def cost(self) -> int:
        """The work of scoring one team, in cells."""
        return self._ballots[0].size * (10 if self.aim == "auc" else 1)

    def on(self, positions: np.ndarray) -> "Jury":
        return Jury(self.predictions.take(positions), self.vote, self.aim)

    def team_of(self, names: Sequence[str]) -> Team:
        known = {name.lower(): at for at, name in enumerate(self.predictions.names)}
        known |= {name: at for at, name in enumerate(self.predictions.names)}
        for name in names:
            if name not in known:
                raise InputError(f"“{name}” is not among {', '.join(self.predictions.names)}.")
        return tuple(sorted({known[name] for name in names}))

    def names_of(self, team: Team) -> list[str]:
        return [self.predictions.names[member] for member in team]

    def predict(self, team: Team) -> np.ndarray:
        return self._tallies([team])[0].argmax(axis=0)

    def confusion(self, team: Team) -> np.ndarray:
        return confusion(self.predictions.truth, self.predict(team), self._ballots.shape[1])

    def score(self, teams: Sequence[Team]) -> np.ndarray:
        at_once = max(1, _CELLS_AT_ONCE // self._ballots[0].size)
        parts = [teams[start : start + at_once] for start in range(0, len(teams), at_once)]
        # Rounded, so that equal scores tie.
        return np.concatenate([self._score(self._tallies(part)) for part in parts]).round(12)

    @cached_property
    def singles(self) -> np.ndarray:
        """Each classifier's own score. For AUC it may use its probabilities, whatever the vote."""
        teams = [(member,) for member in range(self.size)]
        if self.aim == "auc" and self.predictions.has_probabilities:
            return Jury(self.predictions, "soft", "auc").score(teams)
        return self.score(teams)

    def score_one(self, team: Team) -> float:
        return float(self.singles[team[0]] if len(team) == 1 else self.score([team])[0])

    @cached_property
    def _ballots(self) -> np.ndarray:
        """Shape (classifiers, K, rows)."""
        support = self.predictions.support
        if self.vote == "soft":
            # Whole numbers add up exactly, in whatever order a matrix product takes them.
            return np.ascontiguousarray(np.round(support.transpose(0, 2, 1) * 2.0**40))
        classes = np.arange(support.shape[2])[:, None]
        return (self.predictions.classes[:, None] == classes).astype(np.float32)

    def _tallies(self, teams: Sequence[Team]) -> np.ndarray:
        """Shape (teams, K, rows)."""
        members = membership(teams, self.size).astype(self._ballots.dtype)
        return np.tensordot(members, self._ballots, axes=1)

    def _score(self, tallies: np.ndarray) -> np.ndarray:
        truth, positive = self.predictions.truth, self.predictions.task.positive
        n_classes = tallies.shape[1]
        if self.aim != "auc":
            said = tallies[:, 1] > tallies[:, 0] if n_classes == 2 else tallies.argmax(axis=1)
            return aim_score(confusion(truth, said, n_classes), self.aim, positive)
        wanted = np.unique(truth) if positive is None else [positive]
        return np.mean([_auc(tallies[:, k], truth == k) for k in wanted], axis=0)


def membership(teams: Sequence[Team], size: int) -> np.ndarray:
    members = np.zeros((len(teams), size), bool)
    for row, team in zip(members, teams, strict=True):
        row[list(team)] = True
    return members


def _auc(scores: np.ndarray, is_positive: np.ndarray) -> np.ndarray:
    """The chance that a positive row outranks a negative one. NaN if either kind is absent."""
    positives, negatives = is_positive.sum(), (~is_positive).sum()
    ranks = rankdata(scores, axis=1)[:, is_positive].sum(axis=1)
    return (ranks - positives * (positives + 1) / 2) / (positives * negatives or np.nan)
