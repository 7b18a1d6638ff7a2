"""Weights for a team's members, from their out-of-fold probabilities."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.learners.folds import stratified_sample
from ensdiv_core.team import aims
from ensdiv_core.team_model.combiner import Combiner, Team, smoothed_logs
from ensdiv_core.team_model.meta_learner import MetaLearner, MetaRows

GREEDY_STEPS, META_ROWS = 25, 3000
# On more rows times classes than this, a sample sets the weights as well, and far sooner.
_MAX_CELLS, _MIN_SAMPLED_ROWS = 100_000, 3000


def greedy_counts(
    predictions: Predictions, team: Team, start: np.ndarray, aim: str, class_weights: np.ndarray
) -> np.ndarray:
    """Count how often Caruana's selection with replacement takes each member, from `start` on.

    Each step adds the member with which the mean of the probabilities does best by the aim, or
    of equals the one with the least log loss. The best of all the steps is kept.
    """
    probabilities, truth = _sample(predictions, team, aims.cost_of(aim))
    of_truth = probabilities[:, np.arange(len(truth)), truth]
    by_class = np.ascontiguousarray(probabilities.transpose(0, 2, 1))

    def ranks(options: np.ndarray) -> list[tuple[float, float]]:
        weights = options / options.sum(axis=1, keepdims=True)
        losses = aims.log_loss(weights @ of_truth)
        if aims.is_loss(aim):
            scores = losses
        else:
            shares = np.tensordot(weights, by_class, axes=1)
            scores = aims.score(aim, shares, truth, predictions.task.positive, class_weights)
        return list(zip(aims.merit(aim, scores).round(12), -losses.round(12), strict=True))

    counts = best = start
    [best_rank] = ranks(start[None])
    for _ in range(GREEDY_STEPS):
        options = counts + np.eye(len(team))
        option_ranks = ranks(options)
        top_rank = max(option_ranks)
        counts = options[option_ranks.index(top_rank)]
        if top_rank > best_rank:
            best, best_rank = counts, top_rank
    return best


def fit_stacker(predictions: Predictions, team: Team) -> Combiner:
    """Fit a logistic regression on the members' log-probabilities, by the log loss.

    It has one weight for each member, never negative, and an intercept for each class. So few
    parameters can be fitted on few rows, for any number of classes.
    """
    probabilities, truth = _sample(predictions, team, cost=1)
    logs = smoothed_logs(probabilities)
    n_members, n_rows, n_classes = logs.shape
    one_hot = np.eye(n_classes)[truth]

    def loss_and_gradient(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        weights, intercepts = np.split(parameters, [n_members])
        predicted = log_softmax(np.tensordot(weights, logs, axes=1) + intercepts, axis=1)
        errors = np.exp(predicted) - one_hot
        gradient = np.concatenate([np.tensordot(logs, errors, axes=2), errors.sum(axis=0)])
        # A ridge penalty keeps the weights finite where the members make no mistake.
        loss = parameters @ parameters / 2 - (predicted * one_hot).sum()
        return loss / n_rows, (gradient + parameters) / n_rows

    start = np.concatenate([np.full(n_members, 1 / n_members), np.zeros(n_classes)])
    bounds = [(0, None)] * n_members + [(None, None)] * n_classes
    fitted = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    weights, intercepts = np.split(fitted, [n_members])
    return Combiner("stacked", tuple(weights.tolist()), tuple(intercepts.tolist()))


def fit_meta_learner(predictions: Predictions, team: Team, learner: str) -> MetaLearner:
    """Give a stack with any learner. Its sample is small, since a verdict trains it many times."""
    sample = stratified_sample(predictions.truth, META_ROWS, np.random.default_rng(0))
    known = predictions.take(sample)
    of_members = known.probabilities[list(team)]
    return MetaLearner.of(
        learner, MetaRows.of(of_members, known.truth, known.rows, known.validation)
    )


def _sample(predictions: Predictions, team: Team, cost: int) -> tuple[np.ndarray, np.ndarray]:
    """Give the members' probabilities, shape (members, rows, K), and the true classes."""
    n_classes = predictions.probabilities.shape[2]
    size = max(_MIN_SAMPLED_ROWS, _MAX_CELLS // (n_classes * cost))
    rows = stratified_sample(predictions.truth, size, np.random.default_rng(0))
    return predictions.probabilities[np.ix_(np.array(team), rows)], predictions.truth[rows]
