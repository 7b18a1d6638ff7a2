"""A searched team as plain data. It is trained again with none of the code that found it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ensdiv_core.learners.calibration import Calibration, Method
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.learner import Learner
from ensdiv_core.learners.recipe import Recipe
from ensdiv_core.team_model.combiner import LOG_ODDS, Combiner
from ensdiv_core.team_model.decisions import Decision, Likeliest, by_class_weights
from ensdiv_core.team_model.model import TeamModel, TrainedMember, numbered_member

ParallelMap = Callable[..., Iterable[Any]]
"""The built-in `map`, or that of a pool of threads. Results do not depend on which."""


@dataclass(frozen=True)
class Member:
    subset: tuple[int, ...]
    recipe: Recipe
    calibration: Calibration | None = None
    """This makes its decision values into log-odds. With none, it votes with its label.

    An unsure member has log-odds near zero, and so has little influence on the team's mean.
    """
    weight: float = 1.0
    """Its weight in the team's mean. The weights differ only within a budget of columns."""

    @property
    def learner(self) -> str:
        return self.recipe.learner

    @property
    def vote(self) -> str:
        return LOG_ODDS if self.calibration else "hard"

    def train(
        self, dataset: Dataset, position: int = 0, own: Learner | None = None
    ) -> TrainedMember:
        """Give the search's `own` learner if that is not in the registry."""
        trained = self.recipe.fit(dataset.with_features(self.subset), own)
        return TrainedMember(numbered_member(position), trained, self.calibration)

    def class_scores(
        self, dataset: Dataset, X: pd.DataFrame, own: Learner | None = None
    ) -> np.ndarray:
        """Train it, and give what it adds to the team's sum for new rows. Shape (rows, K)."""
        return self.weight * self.train(dataset, own=own).output(X, self.vote)


def combiner_of(team: Sequence[Member]) -> Combiner:
    return Combiner(team[0].vote, tuple(member.weight for member in team))


def train_members(
    team: Sequence[Member], dataset: Dataset, parallel_map: ParallelMap = map
) -> TeamModel:
    """Give the team's model, which is not yet calibrated as a whole."""
    members = parallel_map(lambda at: team[at].train(dataset, at), range(len(team)))
    return TeamModel(tuple(members), combiner_of(team))


def own_decision(
    vote: str, calibration: Calibration, method: Method, positive: int | None
) -> Decision:
    """Give the rule by which a calibrated team decides, where the user has set no goal.

    A majority vote, and log-odds that an aim has moved, keep the labels that they gave before.
    """
    if vote == LOG_ODDS and method == "offsets":
        return Likeliest()
    return by_class_weights(np.exp(np.negative(calibration.offsets)), positive)


def features_of(team: Sequence[Member]) -> list[int]:
    """Give the features that the team needs, in the table's order."""
    return sorted({feature for member in team for feature in member.subset})
