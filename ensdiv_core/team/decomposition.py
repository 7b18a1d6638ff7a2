"""What diversity is worth: the members' mean loss, less their diversity, is the team's loss.

The identity is exact on every row (Wood et al. 2023), but only for the loss that fits the vote.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import log_softmax

from ensdiv_core.team_model.combiner import Combiner, smoothed_logs, vote_inputs


@dataclass(frozen=True, eq=False)
class Decomposition:
    loss: Literal["brier", "log_loss"]
    members: pd.DataFrame
    """By name: each one's `weight`, its own `loss`, and its `distance` from the team."""
    team_loss: float
    is_of_the_mean: bool = False
    """Whether the members' plain mean stands in for a meta-learner."""

    @property
    def shares(self) -> pd.DataFrame:
        """What each member adds to the mean `loss`, and to the `diversity`."""
        weighted = self.members[["loss", "distance"]].mul(self.members["weight"], axis=0)
        return weighted.rename(columns={"distance": "diversity"})

    @property
    def mean_loss(self) -> float:
        return float(self.shares["loss"].sum())

    @property
    def diversity(self) -> float:
        return float(self.shares["diversity"].sum())


def decompose(
    combiner: Combiner, names: Sequence[str], probabilities: np.ndarray, truth: np.ndarray
) -> Decomposition:
    """Split the team's loss into the members' mean loss and their diversity.

    `probabilities` are the members', of shape (members, rows, K).
    """
    rows, team = np.arange(len(truth)), combiner.combine(probabilities)
    loss: Literal["brier", "log_loss"]
    if combiner.vote == "stacked":
        # Stacking is a geometric mean of its members, once each is rescaled as the team is.
        log_odds = sum(combiner.weights) * smoothed_logs(probabilities) + combiner.intercepts
        logs, team_logs = log_softmax(log_odds, axis=2), np.log(team.clip(1e-300))
        loss, losses = "log_loss", -logs[:, rows, truth].mean(axis=1)
        distances = (team * (team_logs - logs)).sum(axis=2).mean(axis=1)
        team_loss = -team_logs[rows, truth].mean()
    else:
        inputs, one_hot = vote_inputs(combiner.vote, probabilities), np.eye(team.shape[1])[truth]
        loss, losses = "brier", _squared_distance(inputs, one_hot)
        distances, team_loss = _squared_distance(inputs, team), _squared_distance(team, one_hot)
    members = {"weight": combiner.shares, "loss": losses, "distance": distances}
    return Decomposition(loss, pd.DataFrame(members, list(names)), float(team_loss))


def _squared_distance(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Give the squared distance, summed over the classes, and averaged over the rows."""
    return ((first - second) ** 2).sum(axis=-1).mean(axis=-1)
