"""What a member of a searched team can be: a classifier, and how its numbers are scaled."""

from collections.abc import Callable
from dataclasses import dataclass

from sklearn.base import BaseEstimator, clone
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer
from sklearn.svm import SVC

from ensdiv_core.learners.preparation import Scaling

BASE = "base"
"""The id of the one classifier that every member is, where the user or the preset names one."""
USUAL_ROWS = 6000
"""The time that an SVM takes grows with the square of its rows."""


@dataclass(frozen=True)
class Learner:
    id: str
    """Stored with each member, so a released one never changes its meaning."""
    title: str
    stream: int
    """Its own number among the random streams. No other learner changes what its ants draw."""
    scaling: Scaling
    make: Callable[[int, int], BaseEstimator]
    """From a subset's size and a seed, an unfitted classifier."""
    widest: float = float("inf")
    """The most features that it is given. Past this it costs more time than it earns."""
    max_rows: int = USUAL_ROWS
    """The most rows that it trains on, unless the user sets a number for all learners."""
    since_version: int = 1
    """The version of the method that added it. Runs of earlier versions never try it."""


def _svm(stream: int, gamma: float, cost: float) -> Learner:
    def make(size: int, seed: int) -> SVC:
        # Squared distances grow with the number of features, so gamma shrinks with it.
        return SVC(C=cost, gamma=gamma / size)

    title = f"RBF SVM (gamma {gamma:g} / features, C {cost:g})"
    return Learner(f"svm-gamma-{gamma:g}", title, stream, "standard", make, widest=256)


def _ridge(size: int, seed: int) -> BaseEstimator:
    return make_pipeline(Normalizer().set_output(transform="default"), RidgeClassifier())


def _trees(size: int, seed: int) -> BaseEstimator:
    # Few trees, since a team holds many forests; and a limit that keeps a saved model small.
    return ExtraTreesClassifier(20, max_leaf_nodes=2000, random_state=seed)


LEARNERS = (
    _svm(stream=0, gamma=0.05, cost=10),
    _svm(stream=1, gamma=0.3, cost=3),
    _svm(stream=2, gamma=1, cost=10),
    _svm(stream=3, gamma=4, cost=3),
    Learner("ridge", "Ridge", 4, "root", _ridge, max_rows=20_000),
    Learner("extra-trees", "Extra trees", 5, "range", _trees, widest=64, max_rows=20_000),
)
BOOSTED = Learner("boosted-trees", "Boosted trees", 6, "range", _trees, widest=150, max_rows=50_000)
"""For large tables only. Boosting every subset would be too slow, so extra trees score them."""
BY_ID = {learner.id: learner for learner in (*LEARNERS, BOOSTED)}
TITLES = {learner.id: learner.title for learner in BY_ID.values()} | {BASE: "Base classifier"}
FIRST_NAMES = {
    "svm-gamma-0.05": "Flat SVM",
    "svm-gamma-0.3": "Smooth SVM",
    "svm-gamma-1": "Curved SVM",
    "svm-gamma-4": "Sharp SVM",
    "ridge": "Ridge",
    "extra-trees": "Extra trees",
    "boosted-trees": "Boosted trees",
    BASE: "Base",
}
"""What older stores hold in place of ids, and what `learners_` and JSON go on giving."""


def learners_of(version: int) -> list[Learner]:
    return [learner for learner in LEARNERS if learner.since_version <= version]


def public_name(learner_id: str) -> str:
    return FIRST_NAMES.get(learner_id, learner_id)


def given(base: BaseEstimator, scaling: Scaling) -> Learner:
    """The same classifier for every subset."""
    return Learner(BASE, TITLES[BASE], 0, scaling, lambda size, seed: clone(base))
