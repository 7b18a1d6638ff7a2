"""What a member of a searched team can be: a classifier, and how its numbers are scaled."""

from collections.abc import Callable
from dataclasses import dataclass

from sklearn.base import BaseEstimator, clone
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer
from sklearn.svm import SVC

from ensdiv_core.models.preparation import Scaling

GIVEN = "Base"


@dataclass(frozen=True)
class Learner:
    name: str
    """Stored with each member, so a released one never changes its meaning."""
    scaling: Scaling
    make: Callable[[int, int], BaseEstimator]
    """From a subset's size and a seed, an unfitted classifier."""
    widest: float = float("inf")
    """The most features that it is given. Past this it costs more time than it earns."""


def _svm(name: str, sharpness: float, cost: float) -> Learner:
    # Squared distances grow with the number of features, so gamma shrinks with it.
    return Learner(name, "standard", lambda size, seed: SVC(C=cost, gamma=sharpness / size), 256)


def _ridge(size: int, seed: int) -> BaseEstimator:
    return make_pipeline(Normalizer().set_output(transform="default"), RidgeClassifier())


def _trees(size: int, seed: int) -> BaseEstimator:
    # Few trees, since a team holds many forests; and a limit that keeps a saved model small.
    return ExtraTreesClassifier(20, max_leaf_nodes=2000, random_state=seed)


LEARNERS = (
    _svm("Flat SVM", 0.05, 10),
    _svm("Smooth SVM", 0.3, 3),
    _svm("Curved SVM", 1, 10),
    _svm("Sharp SVM", 4, 3),
    Learner("Ridge", "root", _ridge),
    Learner("Extra trees", "range", _trees, 64),
)


def given(estimator: BaseEstimator, scaling: Scaling) -> Learner:
    """The user's own choice of classifier, the same for every subset."""
    return Learner(GIVEN, scaling, lambda size, seed: clone(estimator))
