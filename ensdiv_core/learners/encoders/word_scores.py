"""A column of strings as a few numbers: what linear models on its terms say of each class.

A learner must not trust those scores more than they deserve on new rows. So each training row is
scored by models that were fitted without it, and new rows get the mean of those models.
"""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from threading import Condition
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from cachetools import LRUCache, cached
from scipy.sparse import csr_array
from sklearn.utils.extmath import randomized_svd

from ensdiv_core.learners.encoders import linear_svm
from ensdiv_core.learners.encoders.terms import SHORT_STRINGS, Splitting, splitting_for, term_matrix
from ensdiv_core.learners.validation import Validation

_INNER_FOLDS = 5
_MIN_ROWS_WITH_A_TERM = 2
_PRIOR_ROWS = 0.5
_BLANKS_TO_LEARN_FROM = 20
_MAX_DEVIATIONS_FROM_BLANK = 5
_MAX_TERMS, _MAX_WEIGHTS = 150_000, 600_000
"""The commonest terms are kept. These limits keep a saved model small."""
_MAX_CLASSES_FOR_ALL_MODELS = 6
_COMPONENTS, _COMPONENT_TERMS, _COMPONENT_ROWS = 10, 2000, 5000
_CACHE_BYTES = 200_000_000

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True, eq=False)
class WordScores:
    column: str
    splitting: Splitting
    terms: np.ndarray = field(repr=False)
    """The hashed terms that count, in order."""
    weights: np.ndarray = field(repr=False)
    """Shape (terms, scores)."""
    for_no_terms: np.ndarray = field(repr=False)
    """These stand in for scores of exactly 0, which a blank or wholly unknown text has."""
    id: str
    """Equal for two that were fitted on the same rows."""

    @property
    def sources(self) -> dict[str, str]:
        """By the name of each number that it gives, the column that it comes from."""
        n_scores = self.weights.shape[1]
        return {f"{self.column} :: {self.id} {at}": self.column for at in range(n_scores)}

    def transform(self, X: pd.DataFrame) -> np.ndarray:
        column = X[self.column].fillna("")
        return _scores(f"{self.id} {_digest(column)}", self, column)


def _remembered(function: Function) -> Function:
    """Keep recent results under the first argument, so that a team's members can share them."""
    cache = LRUCache[str, Any](_CACHE_BYTES, _size)
    return cached(cache, key=lambda key, *_: key, condition=Condition())(function)  # type: ignore[return-value]


def _size(result: np.ndarray | tuple[WordScores, np.ndarray]) -> int:
    return (
        result[0].weights.nbytes + result[1].nbytes if isinstance(result, tuple) else result.nbytes
    )


def _digest(column: pd.Series, *more: np.ndarray | None) -> str:
    digest = hashlib.sha256(repr(column.name).encode())
    for part in (pd.util.hash_pandas_object(column, index=False).to_numpy(), *more):
        digest.update(b"-" if part is None else part.tobytes())
    return digest.hexdigest()[:16]


@_remembered
def _scores(key: str, encoder: WordScores, column: pd.Series) -> np.ndarray:
    codes, texts = pd.factorize(column)
    matrix = term_matrix(texts.tolist(), encoder.splitting)
    scores = matrix[:, encoder.terms] @ encoder.weights
    return np.where(scores == 0, encoder.for_no_terms, scores)[codes]


def fit(column: pd.Series, y: np.ndarray, validation: Validation) -> tuple[WordScores, np.ndarray]:
    """Give the encoder, and the scores of its training rows. The learners of a fold share both."""
    id_ = _digest(column, y, validation.groups, validation.times)
    return _fit(id_, column, y, replace(validation, given=None))


@_remembered
def _fit(
    id_: str, column: pd.Series, y: np.ndarray, validation: Validation
) -> tuple[WordScores, np.ndarray]:
    splitting = splitting_for(column)
    matrix = term_matrix(column.fillna("").tolist(), splitting)
    n_rows_with = np.bincount(matrix.indices)
    n_terms = min(_MAX_TERMS, _MAX_WEIGHTS // len(np.unique(y)))
    terms = _commonest(n_rows_with, n_terms)
    matrix, n_rows_with = matrix[:, terms], n_rows_with[terms]

    weights, scores = _cross_fitted(matrix, y, validation)
    unlabelled = [_length_weights(matrix, n_rows_with)]
    if splitting == SHORT_STRINGS:
        unlabelled.append(_components(matrix, n_rows_with))
    others = np.hstack(unlabelled).astype(np.float32)
    weights, scores = np.hstack([weights, others]), np.hstack([scores, matrix @ others])
    # Without enough blank rows to learn from, a blank must count as average, and not as extreme.
    has_blanks = np.count_nonzero(np.diff(matrix.indptr) == 0) >= _BLANKS_TO_LEARN_FROM
    for_no_terms = scores.mean(axis=0) * (not has_blanks)
    encoder = WordScores(str(column.name), splitting, terms, weights, for_no_terms, id_)
    return encoder, np.where(scores == 0, for_no_terms, scores)


def _length_weights(matrix: csr_array, n_rows_with: np.ndarray) -> np.ndarray:
    """Weigh the terms for one more number, which grows with a text's length and its rare terms.

    Unknown terms add nothing to it. So among codes of one length, a new one would be an outlier
    that overrules every other column. Such a column gets no such number.
    """
    weights = np.log(n_rows_with / matrix.shape[0])[:, None]
    lengths = matrix @ weights
    return weights * (abs(lengths.mean()) <= _MAX_DEVIATIONS_FROM_BLANK * lengths.std())


def _commonest(n_rows_with: np.ndarray, count: int) -> np.ndarray:
    recurring = np.flatnonzero(n_rows_with >= _MIN_ROWS_WITH_A_TERM)
    return np.sort(recurring[np.argsort(-n_rows_with[recurring], kind="stable")[:count]])


def _cross_fitted(
    matrix: csr_array, y: np.ndarray, validation: Validation
) -> tuple[np.ndarray, np.ndarray]:
    """Give the inner folds' mean weights, (terms, scores), and each row's held-out scores."""
    classes, folds = np.unique(y), validation.partition(y, _INNER_FOLDS)
    in_all = _counts(matrix, y, classes)
    squares = (matrix**2).mean(axis=0)
    total, held_out = np.float32(0), []
    for train, test in folds:
        tested = matrix[test]
        counts = in_all - _counts(tested, y[test], classes)
        weights = _weights(matrix, y, train, counts, squares)
        total = total + weights
        held_out.append(tested @ weights)
    in_order = np.argsort(np.concatenate([fold.test for fold in folds]))
    return np.asarray(total / len(folds)), np.concatenate(held_out)[in_order]


def _counts(matrix: csr_array, y: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Count the rows of each class that have each term. Shape (classes, terms)."""
    return np.array(
        [np.bincount(matrix[y == c].indices, minlength=matrix.shape[1]) for c in classes]
    )


def _weights(
    matrix: csr_array, y: np.ndarray, train: np.ndarray, counts: np.ndarray, squares: np.ndarray
) -> np.ndarray:
    """Fit three models for each class against the rest, or of many classes only the first.

    They are an SVM on TF-IDF, naive Bayes, and an SVM on terms that are weighted by naive Bayes
    (Wang and Manning, 2012). Intercepts are left to the learner. `counts` are those of the rows
    `train`, and `squares` holds each term's mean squared value.
    """
    classes, n_rows_with = np.unique(y), counts.sum(axis=0)
    is_known = n_rows_with >= _MIN_ROWS_WITH_A_TERM

    def svm(is_positive: np.ndarray, scale: np.ndarray) -> np.ndarray:
        typical_length = np.sqrt(squares @ scale**2) or 1
        return linear_svm.fit(matrix, train, is_positive, scale / typical_length)[:-1]

    weights = []
    for at in range(len(classes)) if len(classes) > 2 else [-1]:
        weights.append(svm(y == classes[at], is_known * _idf(n_rows_with, len(train))))
        if len(classes) <= _MAX_CLASSES_FOR_ALL_MODELS:
            own, others = counts[at] + _PRIOR_ROWS, n_rows_with - counts[at] + _PRIOR_ROWS
            log_ratios = is_known * np.log((own / own.sum()) / (others / others.sum()))
            weights += [log_ratios, svm(y == classes[at], log_ratios)]
    return np.array(weights, np.float32).T


def _idf(n_rows_with: np.ndarray, n_rows: int) -> np.ndarray:
    return 1 + np.log((1 + n_rows) / (1 + n_rows_with))


def _components(matrix: csr_array, n_rows_with: np.ndarray) -> np.ndarray:
    """Give the main directions of the terms, along which a tree can single out like strings."""
    terms = _commonest(n_rows_with, _COMPONENT_TERMS)
    components = np.zeros((matrix.shape[1], _COMPONENTS))
    if len(terms):
        idf = _idf(n_rows_with[terms], matrix.shape[0])
        some = matrix[:: 1 + matrix.shape[0] // _COMPONENT_ROWS][:, terms] * idf
        sizes, directions = randomized_svd(some, _COMPONENTS, n_iter=2, random_state=0)[1:]
        # Past the matrix's rank, a direction is only rounding noise.
        directions[sizes < 1e-4 * sizes[0]] = 0
        components[terms, : len(directions)] = (directions * idf).T
    return components
