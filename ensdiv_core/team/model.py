"""A chosen team, refitted on all rows."""

from collections.abc import Sequence

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.ensemble import VotingClassifier
from sklearn.frozen import FrozenEstimator

from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.candidates.stored import StoredCandidate
from ensdiv_core.models.fixed import log_pool, with_labels
from ensdiv_core.models.trainer import Trainer
from ensdiv_core.tables.task import Task
from ensdiv_core.team.votes import STACKING_FLOOR, Combiner


def fit_team(
    task: Task, members: Sequence[StoredCandidate], trainer: Trainer, combiner: Combiner
) -> BaseEstimator:
    """Stock scikit-learn parts that take the table's own columns and give its own labels."""
    if len(members) == 1 and isinstance(members[0], SearchCandidate):
        return members[0].fit_alone(task)
    fitted = [(member.name, FrozenEstimator(member.fit(task, trainer))) for member in members]
    if combiner.vote == "stacked":
        team = log_pool(fitted, combiner.weights, combiner.intercepts, STACKING_FLOOR)
    elif combiner.vote == "weighted":
        team = VotingClassifier(fitted, voting="soft", weights=list(combiner.weights))
    else:
        team = VotingClassifier(fitted, voting=combiner.vote)
    team = with_labels(team, task.X, task.y, task.labels)
    team.feature_names_in_ = np.array(columns_used(task, members), object)
    return team


def columns_used(task: Task, members: Sequence[StoredCandidate]) -> list[str]:
    used = {name for member in members for name in member.columns(task)}
    return [name for name in task.features if name in used]
