"""From the stock parts in a model's file, of any format, back to a team model.

This undoes `export`, and nothing else takes an export apart. A member that is no team of ours stays
as it is, since it can predict by itself.
"""

import re
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import Pipeline

from ensdiv_core.learners.calibration import Calibrated, Calibration
from ensdiv_core.learners.trained import Model, Trained
from ensdiv_core.team_model.combiner import LOG_ODDS, Combiner
from ensdiv_core.team_model.decisions import CutOff, LeastCost
from ensdiv_core.team_model.export import FRONT, META_LEARNER, UNDER_COSTS
from ensdiv_core.team_model.meta_learner import MetaLearner
from ensdiv_core.team_model.model import TeamModel, TrainedMember


def split_front(estimator: Any) -> tuple[Pipeline | None, Any]:
    """Give the step that reads text and dates, if there is one, and the rest of an export."""
    has_front = type(estimator) is Pipeline and estimator.steps[0][0] == FRONT
    return (estimator[0], estimator[1]) if has_front else (None, estimator)


def from_stock(estimator: Any, inverse_temperature: float | None = None) -> TeamModel:
    """Give the team in an export. A hard vote's `inverse_temperature` is in the file's card."""
    if type(estimator) is FixedThresholdClassifier:
        positive = estimator.estimator.classes_.tolist().index(estimator.pos_label)
        return from_stock(estimator.estimator).deciding(CutOff(positive, estimator.threshold))
    if _is_our_stack(estimator) and estimator.estimators[0][0] == UNDER_COSTS:
        costs = LeastCost((-estimator.final_estimator_.coef_.T).tolist())
        return from_stock(estimator.estimators_[0]).deciding(costs)
    team = _team(estimator)
    if team is None:
        raise TypeError(type(estimator))
    if team.combiner.vote == "hard" and not team.calibration and inverse_temperature is not None:
        calibration = Calibration.temperature(inverse_temperature, team.n_classes)
        return replace(team, calibration=calibration)
    return team


def _team(model: Any) -> TeamModel | None:
    """Give None for a model that is no team of ours."""
    if type(model) is VotingClassifier:
        weights = tuple(model.weights or [1.0] * len(model.estimators_))
        vote = "weighted" if model.weights else model.voting
        return TeamModel(_members(model), Combiner(vote, weights))
    if type(model) is Pipeline and type(model[0]) is VotingClassifier:
        members, last_step = _members(model[0]), model[-1]
        calibration = Calibration.of(len(members) * abs(last_step.coef_[0, 0]), _offsets(last_step))
        return TeamModel(members, Combiner.equal("hard", len(members)), calibration)
    if not _is_our_stack(model):
        return None
    last_steps = _thawed(model.final_estimator_)
    if type(last_steps) is LogisticRegression:
        return _mean_of_log_odds(_members(model), last_steps)
    if last_steps.steps[-1][0] == META_LEARNER:
        weights = (1 / len(model.estimators_),) * len(model.estimators_)
        return TeamModel(_members(model), MetaLearner("stacked", weights, as_loaded=last_steps[-1]))
    if type(last_steps[-1]) is LogisticRegression:
        intercepts = tuple(_offsets(last_steps[-1]).tolist())
        floor = last_steps[0].feature_range[0]
        combiner = Combiner("stacked", tuple(_weights(last_steps[-1]).tolist()), intercepts, floor)
        return TeamModel(_members(model), combiner)
    return None


def _mean_of_log_odds(members: tuple[TrainedMember, ...], last_step: Any) -> TeamModel:
    factors, offsets = _weights(last_step), _offsets(last_step)
    n_classes = len(offsets)
    if n_classes == 2:  # A member's probability p stood for the difference 2p − 1.
        is_probability = np.array([member.trained.has_probabilities for member in members])
        factors = factors / (1 + is_probability)
        offsets[1] += factors @ is_probability
    calibrated = tuple(
        replace(member, calibration=Calibration.temperature(len(members) * factor, n_classes))
        for member, factor in zip(members, factors, strict=True)
    )
    combiner = Combiner.equal(LOG_ODDS, len(members))
    return TeamModel(calibrated, combiner, Calibration.of(1, offsets))


def _members(team: Any) -> tuple[TrainedMember, ...]:
    names = [re.sub(r"^member(?= \d+$)", "Member", name) for name, _ in team.estimators]
    return tuple(
        TrainedMember(name, Trained.of_all_classes(_member(_thawed(part)), len(team.classes_)))
        for name, part in zip(names, team.estimators_, strict=True)
    )


def _member(model: Any) -> Model:
    return _team(model) or _calibrated_after_preparation(model) or model


def _calibrated_after_preparation(model: Any) -> Calibrated | None:
    """In formats 1 to 3, an SVM and its calibration are together the last step of a pipeline."""
    if type(model) is not Pipeline:
        return None
    *preparation, (name, last_step) = model.steps
    if _is_our_stack(last_step):
        [classifier], [factor] = last_step.estimators_, _weights(last_step.final_estimator_)
        calibration = Calibration.of(factor, _offsets(last_step.final_estimator_))
    elif type(last_step) is CalibratedClassifierCV and len(last_step.calibrated_classifiers_) == 1:
        [part], n_classes = last_step.calibrated_classifiers_, len(last_step.classes_)
        # For two classes its scores are ±d, where ours are ±d/2.
        factor = part.calibrators[0].beta_ * (2 if n_classes == 2 else 1)
        classifier, calibration = part.estimator, Calibration.temperature(factor, n_classes)
    else:
        return None
    return Calibrated(Pipeline([*preparation, (name, _thawed(classifier))]), calibration)


def _weights(linear: Any) -> np.ndarray:
    """Give each member's coefficient in the last step of a stack."""
    n_classes = len(linear.classes_)
    return linear.coef_[0] if n_classes == 2 else linear.coef_[0, ::n_classes]


def _offsets(linear: Any) -> np.ndarray:
    return np.append(0.0, linear.intercept_) if len(linear.classes_) == 2 else linear.intercept_


def _is_our_stack(model: Any) -> bool:
    """The learner “stacking” is a stack too, but one that scikit-learn has trained."""
    return type(model) is StackingClassifier and isinstance(model.cv, str)


def _thawed(model: Any) -> Any:
    return model.estimator if type(model) is FrozenEstimator else model
