"""Stock scikit-learn classifiers whose coefficients are set, not fitted."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.base import BaseEstimator
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, OneHotEncoder
from sklearn.svm import LinearSVC

_MIN_PROBABILITY = 1e-6


def fixed_softmax(coefficients: np.ndarray, intercepts: np.ndarray) -> LogisticRegression:
    """Its log-odds are `coefficients`, of shape (K, inputs), times a row, plus `intercepts`."""
    return _with_coefficients(LogisticRegression(), coefficients, intercepts)


def _with_coefficients(
    model: BaseEstimator, coefficients: np.ndarray, intercepts: np.ndarray
) -> BaseEstimator:
    model.classes_ = np.arange(len(intercepts))
    if len(intercepts) == 2:  # scikit-learn keeps only the second class's lead over the first.
        coefficients, intercepts = np.diff(coefficients, axis=0), np.diff(intercepts)
    model.coef_, model.intercept_ = coefficients, intercepts
    model.n_features_in_ = coefficients.shape[1]
    return model


def log_pool(
    members: list[tuple[str, FrozenEstimator]],
    weights: Sequence[float],
    intercepts: Sequence[float],
    floor: float,
    linear_model: type[BaseEstimator] = LogisticRegression,
) -> StackingClassifier:
    """Its log-odds are the weighted sum of its members' log-probabilities, plus `intercepts`.

    Probabilities are first kept `floor` away from 0 and 1. Its own `fit` learns only the labels.
    """
    if len(intercepts) == 2:
        # Of two probabilities only the second is passed on. Its logit is log p1 − log p0.
        logarithm, coefficients = logit, np.array([np.zeros(len(weights)), weights])
    else:
        logarithm, coefficients = np.log, np.kron(weights, np.eye(len(intercepts)))
    zeros_and_ones = np.tile([[0.0], [1.0]], coefficients.shape[1])
    last_steps = make_pipeline(
        MinMaxScaler((floor, 1 - floor), clip=True).fit(zeros_and_ones),
        FunctionTransformer(logarithm),
        _with_coefficients(linear_model(), coefficients, np.array(intercepts)),
    )
    frozen = FrozenEstimator(last_steps.set_output(transform="default"))
    pool = StackingClassifier(members, frozen, cv="prefit", stack_method="predict_proba")
    return pool.set_output(transform="default")


def log_probabilities(model: BaseEstimator, X: pd.DataFrame, y: np.ndarray) -> BaseEstimator:
    """A fitted model's log-probabilities as decision values.

    It has no `predict_proba`, which a stack above it would take in their place.
    """
    classes, members = np.unique(y), [("model", FrozenEstimator(model))]
    pool = log_pool(members, [1.0], [0.0] * len(classes), _MIN_PROBABILITY, LinearSVC)
    return with_labels(pool, X, y, classes)


def calibrated_decision_values(
    classifier: BaseEstimator, one_of_each: np.ndarray, factor: float, offsets: np.ndarray
) -> StackingClassifier:
    """Its log-odds are a fitted classifier's decision values, times `factor`, plus `offsets`.

    `one_of_each` has a row for each class.
    """
    n_classes = len(offsets)
    # Of two classes there is one decision value, which is the second's lead over the first.
    coefficients = np.array([[0.0], [factor]]) if n_classes == 2 else factor * np.eye(n_classes)
    last_step = FrozenEstimator(fixed_softmax(coefficients, offsets))
    stack = StackingClassifier([("classifier", classifier)], last_step, cv="prefit")
    labels = np.tile(np.arange(n_classes), 2)
    return stack.set_output(transform="default").fit(one_of_each[labels], labels)


def calibrated_votes(
    majority: VotingClassifier, inverse_temperature: float, offsets: np.ndarray | float = 0.0
) -> Pipeline:
    """Its log-odds are the shares of a hard vote, times `inverse_temperature`, plus `offsets`."""
    n_classes, n_members = len(majority.classes_), len(majority.estimators_)
    every_vote = np.tile(np.arange(n_classes)[:, None], n_members)
    one_hot = OneHotEncoder(sparse_output=False).set_output(transform="default").fit(every_vote)
    weights = np.full(n_members, inverse_temperature / n_members)
    last_step = fixed_softmax(np.kron(weights, np.eye(n_classes)), np.zeros(n_classes) + offsets)
    last_step.classes_ = majority.classes_
    return make_pipeline(majority.set_output(transform="default"), one_hot, last_step)


def with_labels(
    team: BaseEstimator, X: pd.DataFrame, y: np.ndarray, labels: np.ndarray
) -> BaseEstimator:
    """Fit a team of frozen parts, which learns only what the classes of `y` are called."""
    _, one_of_each = np.unique(y, return_index=True)
    # With one row for each class, scikit-learn would warn that the labels look like measurements.
    return team.fit(X.iloc[np.tile(one_of_each, 2)], np.tile(labels, 2))
