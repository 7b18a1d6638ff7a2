"""Check a loaded scikit-learn model, before it predicts anything."""

from collections.abc import Iterator
from types import MethodType
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.metrics._dist_metrics import EuclideanDistance64
from sklearn.neighbors import KDTree, KNeighborsClassifier, NearestNeighbors
from sklearn.random_projection import SparseRandomProjection
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import BaseDecisionTree, DecisionTreeRegressor

from ensdiv_core.learners.learner import Learner
from ensdiv_core.learners.registry import LEARNERS
from ensdiv_core.team_model.soundness.rules import (
    ForeignTypeError,
    are_indices,
    check_branches,
    require,
)

# These predict through NumPy, which checks every index, or through the estimators that they hold.
# skops would load any other estimator too, such as a histogram booster that we have no check for.
_NEED_NO_CHECK = (
    "ensdiv_core.",
    "sklearn.calibration",
    "sklearn.compose",
    "sklearn.discriminant_analysis",
    "sklearn.dummy",
    "sklearn.ensemble._bagging",
    "sklearn.ensemble._forest",
    "sklearn.ensemble._stacking",
    "sklearn.ensemble._voting",
    "sklearn.ensemble._weight_boosting",
    "sklearn.frozen",
    "sklearn.impute._base",
    "sklearn.kernel_approximation",
    "sklearn.linear_model",
    "sklearn.model_selection",
    "sklearn.naive_bayes",
    "sklearn.neural_network",
    "sklearn.pipeline",
    "sklearn.preprocessing",
    "sklearn.random_projection",
    "xgboost.",  # Its boosters are checked before they are loaded.
)


def check_estimator(model: object) -> None:
    """Check every estimator inside the model. One that is not fitted has no arrays to check."""
    parts = list(_parts(model))
    projections = [part for part in parts if isinstance(part, SparseRandomProjection)]
    term_weights = {id(projection.components_) for projection in projections}
    for part in parts:
        if isinstance(part, HashingVectorizer):
            _check_vectorizer(part)
        elif id(part) in term_weights:
            _check_term_weights(part)
        elif isinstance(part, BaseDecisionTree):
            if hasattr(part, "tree_"):
                _check_tree(part)
        elif isinstance(part, GradientBoostingClassifier):
            if hasattr(part, "estimators_"):
                _check_boosting(part)
        elif isinstance(part, SVC):
            if hasattr(part, "support_"):
                _check_svm(part)
        elif isinstance(part, KNeighborsClassifier | NearestNeighbors):
            if hasattr(part, "_fit_method"):
                _check_neighbours(part)
        elif issparse(part) or (isinstance(part, BaseEstimator) and not _needs_no_check(part)):
            raise ForeignTypeError(f"{type(part).__module__}.{type(part).__name__}")


def _needs_no_check(estimator: BaseEstimator) -> bool:
    """A learner's record also vouches for its own estimator, and for its saved types."""
    kind = type(estimator)
    if kind is LinearSVC or kind.__module__.startswith(_NEED_NO_CHECK):
        return True
    path = f"{kind.__module__}.{kind.__name__}"
    return any(path in each.saved_types or kind in _kinds_in(each) for each in LEARNERS.values())


def _kinds_in(learner: Learner) -> set[type]:
    """Give the types in a learner's unfitted estimator, unless it needs another library."""
    if learner.estimator is None or learner.packages:
        return set()
    return set(map(type, _parts(learner.build({}, seed=None))))


def _parts(model: object) -> Iterator[object]:
    """Yield the model and every object that it holds, each once."""
    waiting, seen = [model], set()
    while waiting:
        part = waiting.pop()
        if id(part) in seen:
            continue
        seen.add(id(part))
        yield part
        if isinstance(part, dict):
            waiting += part.values()
        elif isinstance(part, list | tuple | set):
            waiting += part
        elif isinstance(part, np.ndarray) and part.dtype == object:
            waiting += list(part.flat)
        elif isinstance(part, MethodType):
            waiting.append(part.__self__)
        elif hasattr(part, "__dict__") and not isinstance(part, type):
            waiting += vars(part).values()


def _check_vectorizer(vectorizer: HashingVectorizer) -> None:
    # With another `input`, it would open the files that the cells name.
    require(vectorizer.input == "content", 0 < vectorizer.n_features < 2**31)


def _check_term_weights(weights: Any) -> None:
    require(issparse(weights) and weights.format == "csc")
    starts = weights.indptr
    require(
        starts.shape == (weights.shape[1] + 1,),
        starts[0] == 0 and (np.diff(starts) >= 0).all(),
        weights.indices.shape == weights.data.shape == (starts[-1],),
        are_indices(weights.indices, weights.shape[0]),
    )


def _check_tree(estimator: BaseDecisionTree) -> None:
    tree = estimator.tree_
    # The estimator compares the width of new rows with its own number, not with the tree's.
    require(tree.node_count == tree.capacity > 0, tree.n_features == estimator.n_features_in_)
    check_branches(tree.children_left, tree.children_right, tree.feature, tree.n_features)


def _check_boosting(model: GradientBoostingClassifier) -> None:
    """Compiled code adds each tree's one value to the column that the first guess has made."""
    n_classes = len(model.classes_)
    require(
        type(model.init_) is DummyClassifier,
        type(model._loss).__name__
        == ("HalfMultinomialLoss" if n_classes > 2 else "HalfBinomialLoss"),
    )
    require(
        model.init_.class_prior_.shape == (n_classes,),
        model.estimators_.shape[1:] == (n_classes if n_classes > 2 else 1,),
        all(type(tree) is DecisionTreeRegressor for tree in model.estimators_.flat),
        all(tree.n_features_in_ == model.n_features_in_ for tree in model.estimators_.flat),
    )


def _check_svm(svm: SVC) -> None:
    """libsvm takes its sizes from `support_` and `_n_support`, and our own kernel from the rest."""
    n_classes, n_vectors = len(svm.classes_), len(svm.support_)
    n_pairs = n_classes * (n_classes - 1) // 2
    require(
        n_classes >= 2,
        svm._impl == "c_svc",
        not svm._sparse,
        svm.kernel in ("linear", "poly", "rbf", "sigmoid"),
        are_indices(svm.support_, svm.shape_fit_[0]),
        svm.support_vectors_.shape == (n_vectors, svm.n_features_in_),
        svm._n_support.shape == (n_classes,),
        are_indices(svm._n_support, n_vectors + 1),
        svm._n_support.sum() == n_vectors,
        svm.dual_coef_.shape == svm._dual_coef_.shape == (n_classes - 1, n_vectors),
        svm.intercept_.shape == svm._intercept_.shape == (n_pairs,),
        svm._probA.shape == svm._probB.shape in ((0,), (n_pairs,)),
    )


def _check_neighbours(estimator: KNeighborsClassifier | NearestNeighbors) -> None:
    rows = estimator._fit_X
    require(
        rows.shape == (estimator.n_samples_fit_, estimator.n_features_in_),
        np.isfinite(rows).all(),
        1 <= estimator.n_neighbors <= len(rows),
        # Other metrics hold arrays of their own.
        (estimator.metric, estimator.effective_metric_) == ("minkowski", "euclidean"),
        estimator.metric_params is None,
        not estimator.effective_metric_params_,
    )
    if isinstance(estimator, KNeighborsClassifier):
        labels = estimator._y
        require(labels.shape == (len(rows),), are_indices(labels, len(estimator.classes_)))
    if estimator._fit_method != "brute":
        _check_kd_tree(estimator._tree, rows)


def _check_kd_tree(tree: KDTree, rows: np.ndarray) -> None:
    """Node i has the children 2i + 1 and 2i + 2, and holds a stretch of the rows' `order`."""
    data, order, nodes, bounds, *others = tree.__getstate__()
    *_, metric, weights = others
    splits = np.flatnonzero(nodes["is_leaf"] == 0)
    require(
        isinstance(metric, EuclideanDistance64),
        weights is None,
        data.shape == rows.shape,
        np.array_equal(np.sort(order), np.arange(len(rows))),
        len(nodes) > 0,
        bounds.shape == (2, len(nodes), rows.shape[1]),
        are_indices(2 * splits + 2, len(nodes)),
        are_indices(nodes["idx_start"], len(rows) + 1),
        are_indices(nodes["idx_end"], len(rows) + 1),
    )
