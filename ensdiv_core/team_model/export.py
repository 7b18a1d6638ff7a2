"""A team model in stock scikit-learn parts, so that its file loads without ensdiv.

scikit-learn has no part for much of what a team does. So stock parts get their coefficients set,
and some do a job that their name does not suggest. All such tricks are here and in `front`, and
`importer` undoes them.
"""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.base import BaseEstimator
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, OneHotEncoder
from sklearn.svm import LinearSVC
from sklearn.utils import Bunch

from ensdiv_core.learners.calibration import Calibrated, Calibration
from ensdiv_core.learners.strong.kernel import KernelRidge
from ensdiv_core.learners.trained import LOG_FLOOR, LogProbabilities, Trained
from ensdiv_core.tables.date_parts import in_place_of_dates
from ensdiv_core.team_model.combiner import LOG_ODDS, Combiner
from ensdiv_core.team_model.decisions import CutOff, LeastCost
from ensdiv_core.team_model.front import front_of
from ensdiv_core.team_model.meta_learner import MetaLearner, meta_features
from ensdiv_core.team_model.model import TeamModel, TrainedMember

UNDER_COSTS = "team with true probabilities"  # untranslated
"""The team's name in the stack that decides by costs."""
META_LEARNER = "meta-learner"
"""The name of the very last step in a stack that has one."""
FRONT = "front"
"""The name of the step before a team that reads text or dates."""

Parts = list[tuple[str, BaseEstimator]]


def to_stock(
    team: TeamModel, example: pd.DataFrame, labels: np.ndarray, front: Pipeline | None = None
) -> BaseEstimator:
    """Give an estimator that predicts the sorted `labels` as the team does.

    `example` holds a row with just the columns that the team needs. A team that came from a file
    brings that file's `front`, if it had one.
    """
    rows = in_place_of_dates(example, team.date_parts).iloc[[0] * 2 * len(labels)]
    if front := front or front_of(team, rows):
        stock_team = _deciding(team, front.transform(rows), labels)
        return Pipeline([(FRONT, front), ("team", _as_last_step(stock_team))])
    return _deciding(team, rows, labels)


def _deciding(team: TeamModel, rows: pd.DataFrame, labels: np.ndarray) -> BaseEstimator:
    if team.counts_votes:
        return _fitted(VotingClassifier(_frozen(_parts(team, rows))), rows, labels)
    model = _team(team, rows, labels)
    match team.decision:
        case CutOff(positive, value):
            label = labels.tolist()[positive]
            return FixedThresholdClassifier(
                model, threshold=value, pos_label=label, response_method="predict_proba"
            )
        case LeastCost(costs):
            # A linear last step picks the cheapest class. It has no probabilities of its own, so
            # it cannot pass off its scores as such. The stack's `transform` gives the team's.
            cheapest = _linear(LinearSVC(), -np.array(costs).T, np.zeros(len(costs)))
            return _fitted(_stack([(UNDER_COSTS, model)], cheapest), rows, labels)
    return model


def _team(team: TeamModel, rows: pd.DataFrame, labels: np.ndarray) -> BaseEstimator:
    """Give the team without its decision, as an estimator with `predict_proba`."""
    combiner, parts = team.combiner, _parts(team, rows)
    calibration = team.calibration or Calibration.temperature(1, team.n_classes)
    if combiner.vote == LOG_ODDS:
        model = _stack(parts, _mean_log_odds(team, calibration, parts))
    elif isinstance(combiner, MetaLearner):
        model = _stack(parts, _meta_learner(combiner, team.n_classes))
    elif combiner.vote == "stacked":
        weights = calibration.factor * np.array(combiner.weights)
        intercepts = calibration.log_odds(np.array(combiner.intercepts))
        model = _stack(parts, _log_pool(LogisticRegression(), weights, intercepts, combiner.floor))
    elif team.calibration:
        majority = _fitted(VotingClassifier(_frozen(parts)), rows, labels)
        return _calibrated_votes(majority, team.calibration)
    else:
        weights = list(combiner.weights) if combiner.vote == "weighted" else None
        model = VotingClassifier(_frozen(parts), voting="soft", weights=weights)
    return _fitted(model, rows, labels)


def _parts(team: TeamModel, rows: pd.DataFrame) -> Parts:
    names = [re.sub(r"^Member(?= \d+$)", "member", member.name) for member in team.members]
    factors = team.combiner.inverse_temperatures or (1,) * len(names)
    models = map(_tempered, [member.trained for member in team.members], factors)
    return [(name, _part(model, rows)) for name, model in zip(names, models, strict=True)]


def _tempered(trained: Trained, inverse_temperature: float) -> Trained:
    """A temperature is a stacked vote of one member."""
    if inverse_temperature == 1:
        return trained
    stack = Combiner("stacked", (inverse_temperature,), (0.0,) * trained.n_classes)
    alone = TeamModel((TrainedMember("classifier", trained),), stack)
    return Trained.of_all_classes(alone, trained.n_classes)


def _part(trained: Trained, rows: pd.DataFrame) -> BaseEstimator:
    """Give a member's model in stock parts, which most models are already."""
    model, classes = trained.model, np.arange(trained.n_classes)
    match model:
        case TeamModel():
            return _stored_once(_team(model, rows, classes))
        case Calibrated():
            member = TrainedMember("classifier", Trained.of_all_classes(model.model, len(classes)))
            alone = TeamModel((member,), Combiner.equal(LOG_ODDS, 1), model.calibration)
            return _stored_once(_team(alone, rows, classes))
        case LogProbabilities():
            # It must have no `predict_proba`, which the stack above would take in their place.
            logarithms = _log_pool(LinearSVC(), np.ones(1), np.zeros(len(classes)), LOG_FLOOR)
            inner = _part(replace(trained, model=model.model), rows)
            return _stored_once(_fitted(_stack([("model", inner)], logarithms), rows, classes))
        case KernelRidge():
            return _kernel_ridge(model)
        case Pipeline() if type(model[-1]).__module__.startswith("catboost"):
            # Its labels come as a column, which a hard vote cannot count. A vote of one mends that.
            alone = VotingClassifier(_frozen([("classifier", model)]), voting="soft")
            return _fitted(alone, rows, classes)
    return model


def _meta_learner(combiner: MetaLearner, n_classes: int) -> Pipeline:
    """Give the last steps of a stack, which name the members' probabilities and learn from them."""
    features = meta_features(np.ones((len(combiner.weights), 2 * n_classes, n_classes)))
    how = {"columns": list(features), "dtype": "float64"}
    naming = FunctionTransformer(pd.DataFrame, kw_args=how).set_output(transform="default")
    learner = _part(Trained.of_all_classes(combiner.model, n_classes), features)
    return Pipeline([("features", naming), (META_LEARNER, learner)])


def _mean_log_odds(team: TeamModel, calibration: Calibration, parts: Parts) -> BaseEstimator:
    """Give the last step of a stack, which gets each member's probabilities or decision values."""
    n_classes, shares = team.n_classes, team.combiner.shares
    of_members = [m.calibration or Calibration.temperature(1, n_classes) for m in team.members]
    factors = calibration.factor * shares * [each.factor for each in of_members]
    offsets = calibration.log_odds(shares @ np.array([each.offsets for each in of_members]))
    if n_classes > 2:
        return _linear(LogisticRegression(), np.kron(factors, np.eye(n_classes)), offsets)
    # Of two probabilities only the second is passed on, and their difference is 2p − 1.
    is_probability = np.array([hasattr(part, "predict_proba") for _, part in parts])
    leads = factors * (1 + is_probability)
    offsets[1] -= factors @ is_probability
    return _linear(LogisticRegression(), np.array([np.zeros(len(parts)), leads]), offsets)


def _log_pool(
    model: BaseEstimator, weights: np.ndarray, intercepts: np.ndarray, floor: float
) -> Pipeline:
    """Give the last steps of a stack, which sum the members' weighted log-probabilities."""
    if len(intercepts) == 2:
        # Of two probabilities only the second is passed on. Its logit is log p1 − log p0.
        logarithm, coefficients = logit, np.array([np.zeros(len(weights)), weights])
    else:
        logarithm, coefficients = np.log, np.kron(weights, np.eye(len(intercepts)))
    zeros_and_ones = np.tile([[0.0], [1.0]], coefficients.shape[1])
    return make_pipeline(
        MinMaxScaler((floor, 1 - floor), clip=True).fit(zeros_and_ones),
        FunctionTransformer(logarithm),
        _linear(model, coefficients, intercepts),
    ).set_output(transform="default")


def _calibrated_votes(majority: VotingClassifier, calibration: Calibration) -> Pipeline:
    n_classes, n_members = len(majority.classes_), len(majority.estimators_)
    every_vote = np.tile(np.arange(n_classes)[:, None], n_members)
    one_hot = OneHotEncoder(sparse_output=False).set_output(transform="default").fit(every_vote)
    coefficients = np.tile(calibration.factor / n_members * np.eye(n_classes), n_members)
    last_step = _linear(LogisticRegression(), coefficients, np.array(calibration.offsets))
    last_step.classes_ = majority.classes_
    return make_pipeline(majority.set_output(transform="default"), one_hot, last_step)


def _kernel_ridge(model: KernelRidge) -> Pipeline:
    """`Nystroem` multiplies the kernel's values by a matrix, which here gives the scores."""
    kernel = Nystroem(gamma=model.gamma, n_components=1, random_state=0)
    kernel.set_output(transform="default").fit(model.centres[:1])
    kernel.components_, kernel.normalization_ = model.centres, model.coefficients.T
    factors = model.calibration.factor * np.eye(len(model.intercepts))
    last_step = _linear(LogisticRegression(), factors, model.calibration.log_odds(model.intercepts))
    return make_pipeline(model.prepare, kernel, last_step)


def _linear(model: Any, coefficients: np.ndarray, intercepts: np.ndarray) -> BaseEstimator:
    """Give a linear model the scores `coefficients`, of shape (K, inputs), times a row."""
    model.classes_ = np.arange(len(intercepts))
    if len(intercepts) == 2:  # scikit-learn keeps only the second class's lead over the first.
        coefficients, intercepts = np.diff(coefficients, axis=0), np.diff(intercepts)
    model.coef_, model.intercept_ = coefficients, intercepts
    model.n_features_in_ = coefficients.shape[1]
    return model


def _stack(parts: Parts, last_step: BaseEstimator) -> StackingClassifier:
    stack = StackingClassifier(parts, FrozenEstimator(last_step), cv="prefit")
    return stack.set_output(transform="default")


def _frozen(parts: Parts) -> Parts:
    return [(name, FrozenEstimator(part)) for name, part in parts]


def _fitted(team: BaseEstimator, rows: pd.DataFrame, labels: np.ndarray) -> BaseEstimator:
    """Fit a team of trained parts, which learns only what its columns and classes are called."""
    # With one row for each class, scikit-learn would warn that the labels look like measurements.
    team.fit(rows, np.tile(labels, 2))
    team.feature_names_in_ = rows.columns.to_numpy(object)
    return team


def _stored_once(model: BaseEstimator) -> BaseEstimator:
    """A stack predicts by `estimators_`. A file would describe each part twice more."""
    if isinstance(model, StackingClassifier):
        model.estimators = [(name, "drop") for name, _ in model.estimators]
        model.named_estimators_ = Bunch()
    return model


def _as_last_step(team: Any) -> BaseEstimator:
    """Make a team the last step of a pipeline, and have its file describe each member once."""
    if isinstance(team, FixedThresholdClassifier):
        team.n_features_in_ = len(team.estimator.feature_names_in_)  # Or it would seem unfitted.
        _as_last_step(team.estimator)
    elif isinstance(team, VotingClassifier):  # With "drop", a member would lose its weight.
        team.estimators = [(name, None) for name, _ in team.estimators]
        team.named_estimators_ = Bunch()
    return _stored_once(team)
