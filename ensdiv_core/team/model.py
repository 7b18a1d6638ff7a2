"""A chosen team, refitted on all rows."""

from collections.abc import Sequence

import numpy as np
from sklearn.ensemble import VotingClassifier
from sklearn.frozen import FrozenEstimator

from ensdiv_core.models.catalogue import Recipe
from ensdiv_core.models.out_of_fold import Trainer
from ensdiv_core.tables.task import Task


def fit_team(
    task: Task, recipes: Sequence[Recipe], trainer: Trainer, vote: str
) -> VotingClassifier:
    """Stock scikit-learn parts that take the table's own columns and give its own labels."""
    rows = np.arange(len(task.y))
    members = [(r.name, FrozenEstimator(trainer.fit(task, r, rows).model)) for r in recipes]
    # The members are frozen, so all that this fit learns is the labels.
    _, one_of_each = np.unique(task.y, return_index=True)
    return VotingClassifier(members, voting=vote).fit(task.X.iloc[one_of_each], task.labels)
