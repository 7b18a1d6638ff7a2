"""A chosen team, refitted on all rows."""

from collections.abc import Sequence
from copy import copy

import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.ensemble import VotingClassifier
from sklearn.frozen import FrozenEstimator

from ensdiv_core.candidates.stored import StoredCandidate, lone_search
from ensdiv_core.candidates.trainer import Trainer
from ensdiv_core.tables.task import Task
from ensdiv_core.team_model.combiner import STACKING_FLOOR, Combiner
from ensdiv_core.team_model.decisions import Decision, Likeliest, taken_apart
from ensdiv_core.team_model.export import calibrated_votes, log_pool, with_labels


def fit_team(
    task: Task, members: Sequence[StoredCandidate], trainer: Trainer, combiner: Combiner
) -> BaseEstimator:
    """Stock scikit-learn parts that take the table's own columns and give its own labels."""
    example = task.X[columns_used(task, members)].iloc[:1]
    if search := lone_search(members):
        model = search.fit_alone(task)
        if combiner.decision is None:
            return model
        team, _ = taken_apart(model)
        return deciding(team, combiner.decision, example, search.inverse_temperature)
    fitted = [(member.name, FrozenEstimator(member.fit(task, trainer))) for member in members]
    if combiner.vote == "stacked":
        team = log_pool(fitted, combiner.weights, combiner.intercepts, STACKING_FLOOR)
    elif combiner.vote == "weighted":
        team = VotingClassifier(fitted, voting="soft", weights=list(combiner.weights))
    else:
        team = VotingClassifier(fitted, voting=combiner.vote)
    team = with_labels(team, task.X, task.y, task.labels)
    team.feature_names_in_ = example.columns.to_numpy(object)
    return deciding(team, combiner.decision or Likeliest(), example)


def deciding(
    team: BaseEstimator,
    decision: Decision,
    example: pd.DataFrame,
    inverse_temperature: float | None = None,
) -> BaseEstimator:
    """A hard vote stays one, unless the decision needs probabilities."""
    if isinstance(decision, Likeliest):
        return team
    return decision.around(with_probabilities(team, inverse_temperature), example)


def with_probabilities(team: BaseEstimator, inverse_temperature: float | None) -> BaseEstimator:
    """Those of a hard vote are the mean of its members' or, as published, its calibrated shares."""
    if hasattr(team, "predict_proba"):
        return team
    if inverse_temperature is not None:
        return calibrated_votes(team, inverse_temperature)
    soft = copy(team)
    soft.voting = "soft"
    return soft


def columns_used(task: Task, members: Sequence[StoredCandidate]) -> list[str]:
    used = {name for member in members for name in member.columns(task)}
    return [name for name in task.features if name in used]
