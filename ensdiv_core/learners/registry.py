"""The classifiers on offer, and the few settings of each."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from sklearn.base import BaseEstimator
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import (
    AdaBoostClassifier,
    BaggingClassifier,
    ExtraTreesClassifier,
    RandomForestClassifier,
    StackingClassifier,
)
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from ensdiv_core.errors import InputError
from ensdiv_core.models.knora import KnoraUnion


@dataclass(frozen=True)
class Setting:
    name: str
    title: str
    default: float | None
    """None leaves the choice to the classifier; `help` says what it does then."""
    low: float
    high: float
    help: str
    automatic: str = ""
    """What None stands for, in a few words."""

    def check(self, value: float | None) -> None:
        if value is None and self.default is None:
            return
        if (
            value is None
            or not self.low <= value <= self.high
            or (isinstance(self.low, int) and value % 1)
        ):
            raise InputError(f"{self.name} must be from {self.low} to {self.high}; got {value}.")


@dataclass(frozen=True)
class CatalogueEntry:
    name: str
    title: str
    make: Callable[..., BaseEstimator]
    settings: tuple[Setting, ...]
    max_rows: int = 20_000
    """On more it is trained on a sample, so that one fit takes seconds, not hours."""
    is_slow: bool = False
    """It is trained after the others, so that theirs are the first results."""
    inner_folds: int = 0
    """If it splits its own training rows: into how many parts. It is given them as `cv`."""
    details: str = ""
    """What a paper must say of it beside its settings, as a clause."""


def _svm(gamma: float | None, **settings: Any) -> SVC:
    return SVC(gamma="scale" if gamma is None else gamma, **settings)


def logistic(C: float, max_iter: int) -> LogisticRegression:
    # From scikit-learn 1.10, C gives way to its inverse, alpha.
    has_alpha = "alpha" in LogisticRegression().get_params()
    penalty = {"alpha": 1 / C} if has_alpha else {"C": C}
    return LogisticRegression(max_iter=max_iter, **penalty)


def _network(units: int, epochs: int, batch_size: int) -> MLPClassifier:
    # Patience as long as the training: every epoch runs, as in the tutorial.
    return MLPClassifier((units,), max_iter=epochs, n_iter_no_change=epochs, batch_size=batch_size)


def xgboost(**settings: Any) -> BaseEstimator:
    # Imported late: on macOS it needs a system library, and the other classifiers do not.
    try:
        from xgboost import XGBClassifier
    except (ImportError, OSError, ValueError) as error:
        raise InputError("XGBoost cannot be loaded. On macOS, run: brew install libomp") from error
    return XGBClassifier(n_jobs=1, **settings)


def can_load_xgboost() -> bool:
    try:
        xgboost()
    except InputError:
        return False
    return True


def _discriminant(shrinkage: float | None) -> LinearDiscriminantAnalysis:
    return LinearDiscriminantAnalysis("svd" if shrinkage is None else "lsqr", shrinkage)


def _random_subspace(n_estimators: int, share: float) -> BaggingClassifier:
    return BaggingClassifier(n_estimators=n_estimators, max_features=share, bootstrap=False)


def _stacking(C: float) -> StackingClassifier:
    members = [
        ("logistic", logistic(1.0, 1000)),
        ("knn", KNeighborsClassifier()),
        ("naive-bayes", GaussianNB()),
        ("random-forest", RandomForestClassifier()),
    ]
    return StackingClassifier(members, logistic(C, 1000)).set_output(transform="default")


_C = Setting("C", "C", 1.0, 1e-4, 1e6, "A higher value fits the training rows more closely.")
_TREES = Setting(
    "n_estimators",
    "Trees",
    100,
    1,
    2000,
    "More trees give more stable predictions, but take longer.",
)
_DEPTH = Setting(
    "max_depth",
    "Greatest depth",
    None,
    1,
    200,
    "The automatic setting grows each tree to its full depth.",
    "unlimited",
)
_GAMMA = Setting(
    "gamma",
    "Gamma",
    None,
    1e-6,
    1e4,
    "A higher value gives a more flexible boundary. The automatic value is 1 / (columns × "
    "variance).",
    "scale",
)
_LEAF = Setting(
    "min_samples_leaf", "Fewest rows in a leaf", 1, 1, 1000, "A higher value gives a simpler tree."
)

CATALOGUE = {
    "svm": CatalogueEntry(
        "SVM",
        "Support vector machine with an RBF kernel",
        _svm,
        (_C, _GAMMA),
        max_rows=5000,
        is_slow=True,
    ),
    "tree": CatalogueEntry("Tree", "Decision tree", DecisionTreeClassifier, (_DEPTH, _LEAF)),
    "logistic": CatalogueEntry(
        "Logistic",
        "Logistic regression",
        logistic,
        (
            _C,
            Setting(
                "max_iter",
                "Most iterations",
                3000,
                10,
                10_000,
                "The solver stops after this many iterations.",
            ),
        ),
        max_rows=200_000,
    ),
    "knn": CatalogueEntry(
        "kNN",
        "Nearest neighbours",
        KNeighborsClassifier,
        (Setting("n_neighbors", "Neighbours", 5, 1, 200, "How many nearest rows vote."),),
    ),
    "network": CatalogueEntry(
        "Network",
        "Neural network with one hidden layer",
        _network,
        (
            Setting(
                "units",
                "Hidden units",
                30,
                1,
                1000,
                "The number of ReLU units in the hidden layer.",
            ),
            Setting(
                "epochs",
                "Epochs",
                30,
                1,
                2000,
                "How many times the Adam optimiser passes over the training rows.",
            ),
            Setting(
                "batch_size", "Batch size", 32, 1, 4096, "The number of rows in each training step."
            ),
        ),
        is_slow=True,
    ),
    "random-forest": CatalogueEntry(
        "Forest", "Random forest", RandomForestClassifier, (_TREES, _DEPTH), is_slow=True
    ),
    "xgboost": CatalogueEntry(
        "XGBoost",
        "Gradient-boosted trees",
        xgboost,
        (
            _TREES,
            Setting(
                "max_depth",
                "Greatest depth",
                6,
                1,
                30,
                "Deeper trees fit the training rows more closely.",
            ),
            Setting(
                "learning_rate", "Learning rate", 0.3, 1e-3, 1, "A lower rate needs more trees."
            ),
        ),
        max_rows=200_000,
    ),
    "extra-trees": CatalogueEntry(
        "Extra trees",
        "Extremely randomised trees",
        ExtraTreesClassifier,
        (_TREES, _DEPTH),
        is_slow=True,
    ),
    "adaboost": CatalogueEntry(
        "AdaBoost",
        "Boosted one-split trees",
        AdaBoostClassifier,
        (
            _TREES,
            Setting(
                "learning_rate",
                "Learning rate",
                1.0,
                1e-3,
                2,
                "The weight of each tree is multiplied by this rate.",
            ),
        ),
        is_slow=True,
        details="each tree has one split",
    ),
    "naive-bayes": CatalogueEntry(
        "Naive Bayes",
        "Gaussian naive Bayes",
        GaussianNB,
        (
            Setting(
                "var_smoothing",
                "Smoothing",
                1e-9,
                1e-12,
                1,
                "This share of the largest variance is added to every feature's variance.",
            ),
        ),
        max_rows=200_000,
    ),
    "lda": CatalogueEntry(
        "LDA",
        "Linear discriminant analysis",
        _discriminant,
        (
            Setting(
                "shrinkage",
                "Shrinkage",
                None,
                0.0,
                1,
                "Shrinkage helps when there are many columns and few rows. The automatic setting "
                "uses none.",
                "none",
            ),
        ),
        max_rows=200_000,
    ),
    "bagging": CatalogueEntry(
        "Bagging",
        "Trees on bootstrap samples of the rows",
        BaggingClassifier,
        (_TREES,),
        max_rows=10_000,
        is_slow=True,
        details="its members are fully grown trees",
    ),
    "random-subspace": CatalogueEntry(
        "Random subspace",
        "Trees on random subsets of the columns",
        _random_subspace,
        (
            _TREES,
            Setting(
                "share",
                "Share of columns",
                0.5,
                0.01,
                1,
                "The share of the columns that each tree is trained on.",
            ),
        ),
        max_rows=10_000,
        is_slow=True,
        details="each fully grown tree gets that share of the columns",
    ),
    "stacking": CatalogueEntry(
        "Stacking",
        "Logistic regression on the outputs of four classifiers",
        _stacking,
        (_C,),
        max_rows=10_000,
        is_slow=True,
        inner_folds=5,
        details="a logistic regression combines the out-of-fold probabilities of logistic "
        "regression, 5 nearest neighbours, naive Bayes and a forest of 100 trees",
    ),
    "knora-u": CatalogueEntry(
        "KNORA-U",
        "Bagged trees, weighted by how well they do near each row",
        KnoraUnion,
        (
            _TREES,
            Setting(
                "n_neighbors",
                "Neighbours",
                7,
                1,
                200,
                "Each tree is weighted by how many of these nearest rows it gets right.",
            ),
        ),
        max_rows=10_000,
        is_slow=True,
        inner_folds=3,
        details="bagged trees are trained on about two thirds of the training part, and the "
        "neighbours come from the rest",
    ),
}
BASES = tuple(key for key, entry in CATALOGUE.items() if not entry.inner_folds)
"""Those that a search can give to its members."""
TUTORIAL_SIX = ("svm", "tree", "logistic", "knn", "network", "random-forest")
DEFAULT_CLASSIFIERS = (*TUTORIAL_SIX, "xgboost")


@dataclass(frozen=True)
class Classifier:
    """A classifier as plain data: its key in the catalogue, and the settings that were changed."""

    key: str
    settings: Mapping[str, int | float | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.key not in CATALOGUE:
            raise InputError(f"There is no classifier “{self.key}”. Use {', '.join(CATALOGUE)}.")
        known = {setting.name: setting for setting in CATALOGUE[self.key].settings}
        for name, value in self.settings.items():
            if name not in known:
                raise InputError(f"{self.name} has no setting “{name}”. Use {', '.join(known)}.")
            known[name].check(value)

    @property
    def name(self) -> str:
        return CATALOGUE[self.key].name

    @property
    def values(self) -> dict[str, float | None]:
        """Every setting, as a whole number or a float as the classifier expects it."""
        values = {}
        for setting in CATALOGUE[self.key].settings:
            value = self.settings.get(setting.name, setting.default)
            values[setting.name] = None if value is None else type(setting.low)(value)
        return values

    def describe(self) -> str:
        settings = zip(CATALOGUE[self.key].settings, self.values.values(), strict=True)
        return ", ".join(f"{s.name} = {s.automatic if v is None else v}" for s, v in settings)

    def build(self, seed: int) -> BaseEstimator:
        estimator = CATALOGUE[self.key].make(**self.values)
        seeds = [name for name in estimator.get_params() if name.endswith("random_state")]
        return estimator.set_params(**dict.fromkeys(seeds, seed))
