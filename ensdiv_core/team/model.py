"""A chosen team, refitted on all rows."""

from collections.abc import Sequence

import numpy as np
from scipy.special import logit
from sklearn.base import BaseEstimator
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler

from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.candidates.stored import StoredCandidate
from ensdiv_core.models.fixed import fixed_softmax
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
        last_step = FrozenEstimator(_stacker(combiner))
        team = StackingClassifier(fitted, last_step, cv="prefit", stack_method="predict_proba")
        team.set_output(transform="default")
    elif combiner.vote == "weighted":
        team = VotingClassifier(fitted, voting="soft", weights=list(combiner.weights))
    else:
        team = VotingClassifier(fitted, voting=combiner.vote)
    # Every part is frozen, so all that this fit learns is the labels.
    _, one_of_each = np.unique(task.y, return_index=True)
    team.fit(task.X.iloc[one_of_each], task.labels)
    team.feature_names_in_ = np.array(columns_used(task, members), object)
    return team


def columns_used(task: Task, members: Sequence[StoredCandidate]) -> list[str]:
    used = {name for member in members for name in member.columns(task)}
    return [name for name in task.features if name in used]


def _stacker(combiner: Combiner) -> Pipeline:
    """From the members' probabilities side by side to the team's."""
    weights, intercepts = np.array(combiner.weights), np.array(combiner.intercepts)
    if len(intercepts) == 2:
        # Of two probabilities only the second is passed on. Its logit is log p1 − log p0.
        logarithm, coefficients = logit, np.array([np.zeros(len(weights)), weights])
    else:
        logarithm, coefficients = np.log, np.kron(weights, np.eye(len(intercepts)))
    zeros_and_ones = np.tile([[0.0], [1.0]], coefficients.shape[1])
    smoothing = MinMaxScaler((STACKING_FLOOR, 1 - STACKING_FLOOR), clip=True).fit(zeros_and_ones)
    steps = smoothing, FunctionTransformer(logarithm), fixed_softmax(coefficients, intercepts)
    return make_pipeline(*steps).set_output(transform="default")
