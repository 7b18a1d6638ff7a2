"""A team's predictions, with fast twins in the place of its SVMs."""

from copy import copy
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.pipeline import Pipeline

from ensdiv_core.learners.calibration import Calibrated
from ensdiv_core.learners.trained import Trained
from ensdiv_core.tables.features import of_kind
from ensdiv_core.team_model.fast.svm import FastSVM, has_fast_twin
from ensdiv_core.team_model.meta_learner import MetaLearner
from ensdiv_core.team_model.model import TeamModel

# The most that an SVM's decision values may be off: for all rows, and then for those near a tie.
_TOLERANCES = (2e-3, 1e-7)

AnyModel = TypeVar("AnyModel", TeamModel, Trained)


@config_context(transform_output="default")
def fast_shares(team: TeamModel, X: pd.DataFrame) -> np.ndarray:
    """Give `team.shares`, so nearly that every row gets the same decision."""
    if team.counts_votes:
        return _with_fast_svms(team, tolerance=np.inf).shares(_with_objects(X))
    return fast_probabilities(team, X)


@config_context(transform_output="default")
def fast_probabilities(team: TeamModel, X: pd.DataFrame) -> np.ndarray:
    """Give `team.predict_proba`. Rows that are too close to call are computed again, exactly."""
    if isinstance(team.combiner, MetaLearner):  # Its answer may jump at the slightest error.
        return team.predict_proba(_with_objects(X))
    X, steepness = _with_objects(X), _steepness(team)
    probabilities, in_doubt = np.empty((len(X), team.n_classes)), np.arange(len(X))
    for max_error in _TOLERANCES:
        tolerance = max_error / max(1, steepness)
        probabilities[in_doubt] = _with_fast_svms(team, tolerance).predict_proba(X.iloc[in_doubt])
        in_doubt = in_doubt[team.decision.margin(probabilities[in_doubt]) < tolerance * steepness]
        if not len(in_doubt):
            return probabilities
    probabilities[in_doubt] = team.predict_proba(X.iloc[in_doubt])
    return probabilities


def sped_up(model: AnyModel) -> AnyModel:
    """Give a model for many predictions of which only the mean matters. None is computed again."""
    return _with_fast_svms(model, _TOLERANCES[0])


def _with_objects(X: pd.DataFrame) -> pd.DataFrame:
    """Turn categories into Python's strings once, which each member would otherwise do again."""
    return X.astype(dict.fromkeys(of_kind(X, "category"), object)).copy()


def _with_fast_svms(model: Any, tolerance: float) -> Any:
    """Give a copy with a fast twin for each SVM. All else is shared."""
    match model:
        case TeamModel():
            members = [
                replace(member, trained=_with_fast_svms(member.trained, tolerance))
                for member in model.members
            ]
            return replace(model, members=tuple(members))
        case Trained() | Calibrated():
            return replace(model, model=_with_fast_svms(model.model, tolerance))
        case Pipeline() if has_fast_twin(model[-1]):
            twin = copy(model)
            twin.steps = [*model.steps[:-1], ("svm", FastSVM(model[-1], tolerance))]
            return twin
    return model


def _steepness(model: Any) -> float:
    """Give the most that two log-probabilities part when the SVMs' decision values move by one.

    Two probabilities part no further. It is 0 for a model with no SVM that has a fast twin.
    """
    match model:
        case TeamModel():
            return _steepness_of_team(model)
        case Calibrated():
            return 2 * model.calibration.factor * _steepness(model.model)
        case Pipeline():
            return float(has_fast_twin(model[-1]))
    return 0.0


def _steepness_of_team(team: TeamModel) -> float:
    by_member = [
        _steepness(member.trained.model) * (member.calibration.factor if member.calibration else 1)
        for member in team.members
    ]
    if not team.combiner.gives_log_odds:
        return max(by_member) * max((1, *team.combiner.inverse_temperatures))
    factor = team.calibration.factor if team.calibration else 1
    return 2 * factor * float(team.combiner.coefficients @ by_member)
