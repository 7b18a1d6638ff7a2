"""Each class's share of a saved team's vote, with fast twins in the place of its SVMs."""

from copy import copy
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.base import BaseEstimator
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline

from ensdiv_core.learners.trained import Trained
from ensdiv_core.team_model.decisions import Decision, Likeliest
from ensdiv_core.team_model.fast.svm import FastSVM, has_fast_twin

# The most that an SVM's decision values may be off: for all rows, and then for those near a tie.
_TOLERANCES = (2e-3, 1e-7)


def class_shares(
    team: BaseEstimator, X: pd.DataFrame, decision: Decision | None = None
) -> np.ndarray:
    """Probabilities or, for a hard vote, shares of the votes. Shape (rows, classes).

    They give exactly the classes that the team's own do: by the `decision`, or the likeliest.
    """
    # Otherwise each member would turn the text into Python's strings again.
    X = X.astype(dict.fromkeys(X.select_dtypes("str"), object)).copy()
    with config_context(transform_output="default"):
        if not hasattr(team, "predict_proba"):
            return _vote_shares(with_fast_svms(team, tolerance=np.inf), X)
        steepness, decision = _steepness(team), decision or Likeliest()
        return _probabilities(team, X, steepness, decision) if steepness else team.predict_proba(X)


def sped_up(trained: Trained) -> Trained:
    """For many predictions of which only the mean matters, so that none is computed again."""
    if trained.model is None:
        return trained
    return replace(trained, model=with_fast_svms(trained.model, _TOLERANCES[0]))


def _vote_shares(team: BaseEstimator, X: pd.DataFrame) -> np.ndarray:
    votes = team.transform(X)
    return np.column_stack([(votes == k).mean(axis=1) for k in range(len(team.classes_))])


def _probabilities(
    team: BaseEstimator, X: pd.DataFrame, steepness: float, decision: Decision
) -> np.ndarray:
    """Rows whose decision is too close to call are computed again, more exactly."""
    shares, in_doubt = np.empty((len(X), len(team.classes_))), np.arange(len(X))
    for most_error in _TOLERANCES:
        tolerance = most_error / max(1, steepness)
        shares[in_doubt] = with_fast_svms(team, tolerance).predict_proba(X.iloc[in_doubt])
        in_doubt = in_doubt[decision.margin(shares[in_doubt]) <= tolerance * steepness]
        if not len(in_doubt):
            return shares
    shares[in_doubt] = team.predict_proba(X.iloc[in_doubt])
    return shares


def _steepness(model: BaseEstimator) -> float:
    """The most that two of its log-probabilities part when the SVMs' decision values move by one.

    Two probabilities part no further. It is 0 for a model that has no SVM with a fast twin, or
    that turns their values into probabilities as no team of ours does.
    """
    model = _last_step(model)
    if _has_temperature(model):
        parts = model.calibrated_classifiers_
        return max(2 * float(part.calibrators[0].beta_) for part in parts)
    if type(model) not in (StackingClassifier, VotingClassifier):
        return float(has_fast_twin(model))
    steepest_member = max(map(_steepness, model.estimators_))
    if type(model) is VotingClassifier:
        return steepest_member
    last_step = _last_step(model.final_estimator_)
    if type(last_step) is not LogisticRegression:
        return 0.0
    return 2 * steepest_member * float(np.abs(last_step.coef_).sum(axis=1).max())


def with_fast_svms(model: BaseEstimator, tolerance: float) -> BaseEstimator:
    """A copy with a fast twin for each SVM that it knows how to reach. All else is shared."""
    model, faster = _thawed(model), partial(with_fast_svms, tolerance=tolerance)
    if has_fast_twin(model):
        return FastSVM(model, tolerance)
    if type(model) is Pipeline:
        name, classifier = model.steps[-1]
        return _replaced(model, steps=[*model.steps[:-1], (name, faster(classifier))])
    if type(model) in (StackingClassifier, VotingClassifier):
        return _replaced(model, estimators_=[faster(member) for member in model.estimators_])
    if _has_temperature(model):
        parts = [
            _replaced(part, estimator=faster(part.estimator))
            for part in model.calibrated_classifiers_
        ]
        return _replaced(model, calibrated_classifiers_=parts)
    return model


def _replaced(model: BaseEstimator, **attributes: object) -> BaseEstimator:
    twin = copy(model)
    vars(twin).update(attributes)
    return twin


def _has_temperature(model: BaseEstimator) -> bool:
    return type(model) is CalibratedClassifierCV and model.method == "temperature"


def _thawed(model: BaseEstimator) -> BaseEstimator:
    return model.estimator if type(model) is FrozenEstimator else model


def _last_step(member: BaseEstimator) -> BaseEstimator:
    member = _thawed(member)
    return _last_step(member[-1]) if type(member) is Pipeline else member
