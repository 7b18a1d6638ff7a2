"""Five unlike classifiers that vote on every pair, and learn from a few answers.

They start from the first guess, whose labels weigh little and fade as the answers come. Their
settings are fixed and small, since they are trained again while a user waits.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

from ensdiv_core.learners.libraries import logistic
from ensdiv_core.messages import Message
from ensdiv_core.records.answers import Answers
from ensdiv_core.records.first_guess import FirstGuess, first_guess
from ensdiv_core.records.linkage import MATCH, UNKNOWN
from ensdiv_core.records.pairs import Pairs
from ensdiv_core.records.rivals import best_rival_of_each_end

MEMBERS = (
    Message("Logistic regression"),
    Message("Kernel model"),
    Message("Neural network"),
    Message("Extra trees"),
    Message("Random forest"),
)
_LINEAR_C = 0.3
_MAX_MATCHES, _MAX_NON_MATCHES = 800, 2200
"""So many guessed pairs are trained on, and so many answered ones."""
# At first all guessed labels together weigh as much as this many answers.
_WEIGHT_OF_GUESSES = 100
# After this many answers, they weigh half as much.
_ANSWERS_TO_HALVE = 25
# Where matches are rare, they still get this share of the guesses' weight.
_SMALLEST_CLASS_SHARE = 0.05
_WEIGHT_OF_ONE_CLASS, _WEIGHT_PER_OPPOSITE_ANSWER = 20, 4
# The linear member alone decides all but this many pairs, of which it is least sure.
_MAX_PAIRS_FOR_ALL = 20_000


@dataclass(frozen=True, eq=False)
class Votes:
    scores: np.ndarray
    by_member: np.ndarray
    """Each member's probability of a match: (members, pairs).

    With only one class to learn from there are no members, and its one row is the first guess.
    """
    doubt: np.ndarray
    """For an answered pair, the probability of the other answer, going by all other pairs."""

    @property
    def agreement(self) -> np.ndarray:
        """Rate how far the members agree: by their votes first, and then by the score."""
        n_for = (self.by_member >= 0.5).sum(axis=0)
        return np.abs(n_for / len(self.by_member) - 0.5) + np.abs(self.scores - 0.5)


class _Training(NamedTuple):
    pairs: np.ndarray
    is_match: np.ndarray
    weights: np.ndarray


class Committee:
    def __init__(self, pairs: Pairs, seed: int) -> None:
        self.pairs, self.guess, self._seed = pairs, first_guess(pairs), seed
        leads = pairs.likeness[:, None] - best_rival_of_each_end(pairs.ends, pairs.likeness)
        standing = [pairs.likeness, self.guess.is_first_choice, *np.sort(leads, axis=1).T]
        # Two tables can differ in whether their records have several matches.
        if not pairs.linkage.is_one_table:
            standing += list(leads.clip(max=0).T)
        self._X = _standardised([*(column for _, column in pairs.features.items()), *standing])
        self._shuffled = np.random.default_rng(seed).permutation(len(pairs.ends))
        self.after = lru_cache(maxsize=8)(self._after)

    def _after(self, answers: Answers) -> Votes:
        """Vote, having learned from the user's list and from these answers."""
        return self.vote(self.pairs.with_answers(answers).labels)

    def vote(self, labels: np.ndarray) -> Votes:
        """Train on the labels that are known and on the first guess, and vote on all pairs."""
        guess = self.guess.given(labels)
        n_balanced = 2 * np.bincount(labels[labels != UNKNOWN], minlength=2).min()
        trust = _ANSWERS_TO_HALVE / (_ANSWERS_TO_HALVE + n_balanced)
        parts = self._guessed(guess, labels, trust), self._answered(labels)
        training = _Training(*map(np.concatenate, zip(*parts, strict=True)))
        doubt = np.zeros(len(labels))
        if training.is_match.all() or not training.is_match.any():
            return Votes(guess.scores, guess.scores[None], doubt)
        with threadpool_limits(1):
            linear = logistic(_LINEAR_C, max_iter=100).set_params(tol=1e-3)
            linear.fit(self._X[training.pairs], training.is_match, training.weights)
            by_member = self._probabilities(linear, training)
            doubt[training.pairs] = _doubt(linear, self._X[training.pairs], training)
        share_of_guess = trust**2 / 2
        scores = share_of_guess * guess.scores + (1 - share_of_guess) * by_member.mean(axis=0)
        return Votes(scores, by_member, np.where(labels == UNKNOWN, 0, doubt))

    def _sample(self, is_eligible: np.ndarray, is_match: np.ndarray) -> list[np.ndarray]:
        """Draw the matches and the non-matches to train on. The draw is the same each time."""
        eligible = self._shuffled[is_eligible[self._shuffled]]
        matches, non_matches = eligible[is_match[eligible]], eligible[~is_match[eligible]]
        return [matches[:_MAX_MATCHES], non_matches[:_MAX_NON_MATCHES]]

    def _guessed(self, guess: FirstGuess, labels: np.ndarray, trust: float) -> _Training:
        is_match, sureness = guess.is_match, guess.sureness + 0.01
        share = np.average(is_match, weights=sureness)
        share = np.clip(share, _SMALLEST_CLASS_SHARE, 1 - _SMALLEST_CLASS_SHARE)
        drawn = self._sample(labels == UNKNOWN, is_match)
        weights = [
            trust * _WEIGHT_OF_GUESSES * class_share * sureness[pairs] / sureness[pairs].sum()
            for pairs, class_share in zip(drawn, (share, 1 - share), strict=True)
        ]
        pairs = np.concatenate(drawn)
        # In a tiny table, one guess must not weigh as much as an answer.
        return _Training(pairs, is_match[pairs], np.concatenate(weights).clip(max=0.5))

    def _answered(self, labels: np.ndarray) -> _Training:
        """Weigh each answer as 1, or less where its class would drown the other.

        A list of matches alone would otherwise make every pair a match.
        """
        drawn = self._sample(labels != UNKNOWN, labels == MATCH)
        counts = np.array([len(pairs) for pairs in drawn])
        most_weight = _WEIGHT_OF_ONE_CLASS + _WEIGHT_PER_OPPOSITE_ANSWER * counts[::-1]
        weights = np.minimum(1, most_weight / counts.clip(1))
        pairs = np.concatenate(drawn)
        return _Training(pairs, labels[pairs] == MATCH, weights.repeat(counts))

    def _probabilities(self, linear: LogisticRegression, training: _Training) -> np.ndarray:
        log_odds = linear.decision_function(self._X)
        by_member = np.tile(expit(log_odds).astype(np.float32), (len(MEMBERS), 1))
        unsure = np.argsort(np.abs(log_odds))[:_MAX_PAIRS_FOR_ALL]
        X, X_unsure, seed = self._X[training.pairs], self._X[unsure], self._seed
        y, weights = training.is_match, training.weights
        kernel = make_pipeline(
            Nystroem(gamma=0.5 / X.shape[1], n_components=min(100, len(X)), random_state=seed),
            logistic(30, max_iter=100).set_params(tol=1e-3),
        )
        network = MLPClassifier((12,), solver="lbfgs", alpha=1, max_iter=30, random_state=seed)
        extra_trees = ExtraTreesClassifier(25, min_samples_leaf=2, random_state=seed)
        forest = RandomForestClassifier(12, min_samples_leaf=3, max_depth=8, random_state=seed)
        others: list[Any] = [
            kernel.fit(X, y, logisticregression__sample_weight=weights),
            network.fit(X, y, weights),
            extra_trees.fit(X, y, weights),
        ]
        by_member[1:-1, unsure] = [member.predict_proba(X_unsure)[:, 1] for member in others]
        # The forest does not see the likeness, so it cannot just repeat the first guess.
        own = slice(self.pairs.features.shape[1])
        forest.fit(X[:, own], y, weights)
        by_member[-1, unsure] = forest.predict_proba(X_unsure[:, own])[:, 1]
        return by_member


def _standardised(columns: list[pd.Series | np.ndarray]) -> np.ndarray:
    """Make one matrix, with a missing value at its column's mean."""
    X = np.zeros((len(columns[0]), len(columns)), np.float32)
    for at, column in enumerate(columns):
        values = pd.Series(column, dtype=np.float32)
        X[:, at] = ((values - values.mean()) / values.std()).fillna(0).clip(-5, 5)
    return X


def _doubt(linear: LogisticRegression, X: np.ndarray, training: _Training) -> np.ndarray:
    """Give each pair's probability of the other label, had it been left out of the training.

    One Newton step from the fitted model approximates that, so nothing is trained again.
    """
    log_odds = linear.decision_function(X)
    probability, weights = expit(log_odds), training.weights
    curvature = weights * probability * (1 - probability)
    hessian = (X.T * curvature) @ X + np.eye(X.shape[1]) / _LINEAR_C
    influence = ((X @ np.linalg.inv(hessian)) * X).sum(axis=1)
    pull = weights * (training.is_match - probability) * influence / (1 - curvature * influence)
    return np.abs(training.is_match - expit(log_odds - pull))
