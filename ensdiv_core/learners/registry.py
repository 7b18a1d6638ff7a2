"""Every learner that ensdiv can train. To add one, add its record to `_RECORDS`.

A new learner is then offered on Diversity and Team, as a search's base classifier, and as a method
to compare. The lists at the end say which learners have a further role.
"""

from dataclasses import replace
from functools import partial
from typing import Any

from sklearn.base import BaseEstimator
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import (
    AdaBoostClassifier,
    BaggingClassifier,
    ExtraTreesClassifier,
    GradientBoostingClassifier,
    RandomForestClassifier,
    StackingClassifier,
)
from sklearn.linear_model import RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from ensdiv_core.learners import shrunken
from ensdiv_core.learners.learner import Learner, OwnCategories, Setting, Space
from ensdiv_core.learners.libraries import catboost, lightgbm, logistic, xgboost
from ensdiv_core.learners.strong import boosting, forest, kernel, linear, network
from ensdiv_core.messages import Message
from ensdiv_core.models.knora import KnoraUnion

SEARCH_ROWS = 6000
"""The most rows for a search's SVMs, whose time grows with the square of their rows."""


def _svm(gamma: float | None, **settings: Any) -> SVC:
    return SVC(gamma="scale" if gamma is None else gamma, **settings)


def _network(units: int, epochs: int, batch_size: int) -> MLPClassifier:
    # Its patience is as long as its training, so every epoch runs, as in the tutorial.
    return MLPClassifier((units,), max_iter=epochs, n_iter_no_change=epochs, batch_size=batch_size)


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


def _unit_ridge() -> BaseEstimator:
    return make_pipeline(Normalizer().set_output(transform="default"), RidgeClassifier())


# A searched team holds many forests, so each has few trees and a limit on its size.
_small_forest = partial(ExtraTreesClassifier, 20, max_leaf_nodes=2000)


def _search_svm(name: Message, gamma: float, cost: float) -> Learner:
    return Learner(
        f"svm-gamma-{gamma:g}",
        name,
        Message("RBF SVM (gamma {gamma:g} / features, C {cost:g})", gamma=gamma, cost=cost),
        # Squared distances grow with the number of features, so gamma shrinks with it.
        partial(_svm_per_feature, gamma, cost),
        needs_n_features=True,
        max_rows=SEARCH_ROWS,
        max_features=256,
    )


def _svm_per_feature(gamma: float, cost: float, n_features: int) -> SVC:
    return SVC(C=cost, gamma=gamma / n_features)


def _forest_space(n_columns: int) -> Space:
    """More trees never hurt a forest, so their number is not searched."""
    root = n_columns**0.5
    max_features = max(1, round(root / 3)), min(n_columns, round(4 * root))
    return {"max_features": max_features, "min_samples_leaf": (1, 10)}


_BOOSTING_SPACE: Space = {"n_estimators": (50, 300), "learning_rate": (0.02, 0.3)}
_C = Setting(
    "C",
    Message("C"),
    1.0,
    1e-4,
    1e6,
    Message("A higher value fits the training rows more closely."),
)
_TREES = Setting(
    "n_estimators",
    Message("Trees"),
    100,
    1,
    2000,
    Message("More trees give more stable predictions, but take longer."),
)
_DEPTH = Setting(
    "max_depth",
    Message("Greatest depth"),
    None,
    1,
    200,
    Message("The automatic setting grows each tree to its full depth."),
    automatic=Message("unlimited"),
)
_BOOSTED_DEPTH = Setting(
    "max_depth",
    Message("Greatest depth"),
    6,
    1,
    30,
    Message("Deeper trees fit the training rows more closely."),
)
_LEARNING_RATE = Setting(
    "learning_rate",
    Message("Learning rate"),
    0.1,
    1e-3,
    1,
    Message("A lower rate needs more trees."),
)
_TREE_TYPES = ("sklearn.tree._tree.Tree",)
_XGBOOST_TYPES = ("xgboost.core.Booster", "xgboost.sklearn.XGBClassifier")

_RECORDS = (
    Learner(
        "svm",
        Message("SVM"),
        Message("Support vector machine with an RBF kernel"),
        _svm,
        (
            _C,
            Setting(
                "gamma",
                Message("Gamma"),
                None,
                1e-6,
                1e4,
                Message(
                    "A higher value gives a more flexible boundary. The automatic value is 1 / "
                    "(columns × variance)."
                ),
                automatic="scale",
            ),
        ),
        lambda n_columns: {"C": (0.1, 300.0), "gamma": (0.03 / n_columns, 5 / n_columns)},
        max_rows=5000,
        is_slow=True,
        name_in_print=Message("RBF SVM"),
    ),
    Learner(
        "tree",
        Message("Tree"),
        Message("Decision tree"),
        DecisionTreeClassifier,
        (
            _DEPTH,
            Setting(
                "min_samples_leaf",
                Message("Fewest rows in a leaf"),
                1,
                1,
                1000,
                Message("A higher value gives a simpler tree."),
            ),
        ),
        lambda _: {"max_depth": (2, 16), "min_samples_leaf": (1, 40)},
        name_in_print=Message("Decision tree"),
        saved_types=_TREE_TYPES,
    ),
    Learner(
        "logistic",
        Message("Logistic"),
        Message("Logistic regression"),
        logistic,
        (
            _C,
            Setting(
                "max_iter",
                Message("Most iterations"),
                3000,
                10,
                10_000,
                Message("The solver stops after this many iterations."),
            ),
        ),
        lambda _: {"C": (0.001, 100.0)},
        max_rows=200_000,
        name_in_print=Message("Logistic regression"),
    ),
    Learner(
        "knn",
        Message("kNN"),
        Message("Nearest neighbours"),
        KNeighborsClassifier,
        (
            Setting(
                "n_neighbors",
                Message("Neighbours"),
                5,
                1,
                200,
                Message("How many nearest rows vote."),
            ),
        ),
        lambda _: {"n_neighbors": (1, 50)},
        saved_types=(
            "sklearn.metrics._dist_metrics.EuclideanDistance64",
            "sklearn.neighbors._kd_tree.KDTree",
        ),
    ),
    Learner(
        "network",
        Message("Network"),
        Message("Neural network with one hidden layer"),
        _network,
        (
            Setting(
                "units",
                Message("Hidden units"),
                30,
                1,
                1000,
                Message("The number of ReLU units in the hidden layer."),
                parameter="hidden_layer_sizes",
            ),
            Setting(
                "epochs",
                Message("Epochs"),
                30,
                1,
                2000,
                Message("How many times the Adam optimiser passes over the training rows."),
                parameter="max_iter",
            ),
            Setting(
                "batch_size",
                Message("Batch size"),
                32,
                1,
                4096,
                Message("The number of rows in each training step."),
            ),
        ),
        lambda n_columns: {
            "hidden_layer_sizes": (16, 256 if n_columns < 400 else 64),
            "alpha": (0.0001, 10.0),
            "learning_rate_init": (0.0003, 0.03),
        },
        is_slow=True,
        name_in_print=Message("Neural network"),
        saved_types=("sklearn.neural_network._stochastic_optimizers.AdamOptimizer",),
    ),
    Learner(
        "random-forest",
        Message("Forest"),
        Message("Random forest"),
        RandomForestClassifier,
        (_TREES, _DEPTH),
        _forest_space,
        is_slow=True,
        name_in_print=Message("Random forest"),
        saved_types=_TREE_TYPES,
    ),
    Learner(
        "xgboost",
        Message("XGBoost"),
        Message("Gradient-boosted trees"),
        partial(xgboost, subsample=1.0, colsample_bytree=1.0, min_child_weight=1.0),
        (_TREES, _BOOSTED_DEPTH, replace(_LEARNING_RATE, default=0.3)),
        lambda _: {
            **_BOOSTING_SPACE,
            "max_depth": (2, 8),
            "subsample": (0.6, 1.0),
            "colsample_bytree": (0.2, 1.0),
            "min_child_weight": (0.3, 8.0),
        },
        max_rows=200_000,
        packages=("xgboost",),
        saved_types=_XGBOOST_TYPES,
    ),
    Learner(
        "gbdt",
        Message("GBDT"),
        Message("Classic gradient boosting"),
        GradientBoostingClassifier,
        (_TREES, replace(_BOOSTED_DEPTH, default=3), _LEARNING_RATE),
        lambda _: {
            **_BOOSTING_SPACE,
            "max_depth": (2, 6),
            "subsample": (0.6, 1.0),
            "max_features": (0.05, 1.0),
        },
        max_rows=10_000,
        is_slow=True,
        # These are the losses' names under scikit-learn 1.8. skops trusts the later ones.
        saved_types=(*_TREE_TYPES, "_loss.CyHalfBinomialLoss", "_loss.CyHalfMultinomialLoss"),
    ),
    Learner(
        "lightgbm",
        Message("LightGBM"),
        Message("Light gradient-boosting machine"),
        lightgbm,
        (
            _TREES,
            Setting(
                "num_leaves",
                Message("Most leaves"),
                31,
                2,
                1000,
                Message("Trees with more leaves fit the training rows more closely."),
            ),
            _LEARNING_RATE,
        ),
        lambda _: {
            **_BOOSTING_SPACE,
            "num_leaves": (4, 64),
            "min_child_samples": (3, 50),
            "colsample_bytree": (0.2, 1.0),
        },
        OwnCategories("trees", "categorical_feature"),
        max_rows=200_000,
        packages=("lightgbm",),
        saved_types=(
            "collections.OrderedDict",
            "lightgbm.basic.Booster",
            "lightgbm.sklearn.LGBMClassifier",
        ),
    ),
    Learner(
        "catboost",
        Message("CatBoost"),
        Message("Categorical boosting"),
        catboost,
        (replace(_TREES, default=200), replace(_BOOSTED_DEPTH, high=12), _LEARNING_RATE),
        lambda _: {**_BOOSTING_SPACE, "max_depth": (3, 7)},
        OwnCategories("names", "cat_features"),
        max_rows=50_000,
        is_slow=True,
        details=Message("each number is cut at no more than 64 borders"),
        packages=("catboost",),
        saved_types=("catboost.core.CatBoostClassifier",),
    ),
    Learner(
        "extra-trees",
        Message("Extra trees"),
        Message("Extremely randomised trees"),
        ExtraTreesClassifier,
        (_TREES, _DEPTH),
        _forest_space,
        is_slow=True,
        saved_types=_TREE_TYPES,
    ),
    Learner(
        "adaboost",
        Message("AdaBoost"),
        Message("Boosted one-split trees"),
        AdaBoostClassifier,
        (
            _TREES,
            Setting(
                "learning_rate",
                Message("Learning rate"),
                1.0,
                1e-3,
                2,
                Message("The weight of each tree is multiplied by this rate."),
            ),
        ),
        lambda _: {"n_estimators": (30, 300), "learning_rate": (0.05, 1.5)},
        is_slow=True,
        details=Message("each tree has one split"),
        saved_types=_TREE_TYPES,
    ),
    Learner(
        "naive-bayes",
        Message("Naive Bayes"),
        Message("Gaussian naive Bayes"),
        GaussianNB,
        (
            Setting(
                "var_smoothing",
                Message("Smoothing"),
                1e-9,
                1e-12,
                1,
                Message("This share of the largest variance is added to every feature's variance."),
            ),
        ),
        lambda _: {"var_smoothing": (1e-9, 1.0)},
        max_rows=200_000,
    ),
    Learner(
        "lda",
        Message("LDA"),
        Message("Linear discriminant analysis"),
        _discriminant,
        (
            Setting(
                "shrinkage",
                Message("Shrinkage"),
                None,
                0.0,
                1,
                Message(
                    "Shrinkage helps when there are many columns and few rows. The automatic "
                    "setting uses none."
                ),
                automatic=Message("none"),
            ),
        ),
        lambda _: {"shrinkage": (0.01, 1.0)},
        max_rows=200_000,
    ),
    Learner(
        "bagging",
        Message("Bagging"),
        Message("Trees on bootstrap samples of the rows"),
        BaggingClassifier,
        (_TREES,),
        lambda _: {"max_samples": (0.3, 1.0), "max_features": (0.2, 1.0)},
        max_rows=10_000,
        is_slow=True,
        details=Message("its members are fully grown trees"),
        saved_types=_TREE_TYPES,
    ),
    Learner(
        "random-subspace",
        Message("Random subspace"),
        Message("Trees on random subsets of the columns"),
        _random_subspace,
        (
            _TREES,
            Setting(
                "share",
                Message("Share of columns"),
                0.5,
                0.01,
                1,
                Message("The share of the columns that each tree is trained on."),
                parameter="max_features",
            ),
        ),
        lambda _: {"max_features": (0.1, 0.9)},
        max_rows=10_000,
        is_slow=True,
        details=Message("each fully grown tree gets that share of the columns"),
        saved_types=_TREE_TYPES,
    ),
    Learner(
        "stacking",
        Message("Stacking"),
        Message("Logistic regression on the outputs of four classifiers"),
        _stacking,
        (_C,),
        lambda _: {"C": (0.01, 100.0)},
        max_rows=10_000,
        is_slow=True,
        inner_folds=5,
        details=Message(
            "a logistic regression combines the out-of-fold probabilities of logistic regression, "
            "5 nearest neighbours, naive Bayes and a forest of 100 trees"
        ),
    ),
    Learner(
        "knora-u",
        Message("KNORA-U"),
        Message("Bagged trees, weighted by how well they do near each row"),
        KnoraUnion,
        (
            _TREES,
            Setting(
                "n_neighbors",
                Message("Neighbours"),
                7,
                1,
                200,
                Message("Each tree is weighted by how many of these nearest rows it gets right."),
            ),
        ),
        lambda _: {"n_neighbors": (3, 25)},
        max_rows=10_000,
        is_slow=True,
        inner_folds=3,
        details=Message(
            "bagged trees are trained on about two thirds of the training part, and the "
            "neighbours come from the rest"
        ),
        packages=("ensdiv",),
        saved_types=("ensdiv_core.models.knora.KnoraUnion", *_TREE_TYPES),
    ),
    Learner(
        "leaf-boosting",
        Message("Leaf boost"),
        Message("Boosted trees that grow leaf by leaf"),
        fit=boosting.by_leaf,
        max_rows=50_000,
        can_use_all_rows=True,
        packages=("xgboost",),
        saved_types=_XGBOOST_TYPES,
    ),
    Learner(
        "wide-network",
        Message("Wide network"),
        Message("Neural network with two hidden layers"),
        fit=network.fit,
        max_rows=50_000,
        can_use_all_rows=True,
    ),
    Learner(
        "depth-boosting",
        Message("Depth boost"),
        Message("Boosted trees that grow level by level"),
        fit=boosting.by_depth,
        max_rows=50_000,
        can_use_all_rows=True,
        packages=("xgboost",),
        saved_types=_XGBOOST_TYPES,
    ),
    Learner(
        "tuned-forest",
        Message("Tuned forest"),
        Message("Extremely randomised trees"),
        fit=forest.fit,
        max_rows=15_000,
        saved_types=_TREE_TYPES,
    ),
    Learner(
        "kernel-ridge",
        Message("Kernel ridge"),
        Message("Kernel ridge regression with an RBF kernel"),
        fit=kernel.fit,
        max_rows=15_000,
    ),
    Learner(
        "tuned-linear",
        Message("Tuned linear"),
        Message("Logistic regression, with piecewise features if they help"),
        fit=linear.fit,
        max_rows=50_000,
    ),
    Learner(
        "words",
        Message("Words"),
        Message("A linear model on the words alone"),
        view="text",
        fit=linear.fit,
        max_rows=50_000,
    ),
    Learner(
        "no-words",
        Message("No words"),
        Message("Boosted trees on all columns but the text"),
        view="others",
        fit=boosting.by_leaf,
        max_rows=50_000,
        packages=("xgboost",),
        saved_types=_XGBOOST_TYPES,
    ),
    _search_svm(Message("Flat SVM"), gamma=0.05, cost=10),
    _search_svm(Message("Smooth SVM"), gamma=0.3, cost=3),
    _search_svm(Message("Curved SVM"), gamma=1, cost=10),
    _search_svm(Message("Sharp SVM"), gamma=4, cost=3),
    Learner(
        "unit-ridge",
        Message("Ridge"),
        Message("Ridge"),
        _unit_ridge,
        scaling="root",
        max_features=2000,
    ),
    Learner(
        "small-forest",
        Message("Extra trees"),
        Message("Extra trees"),
        _small_forest,
        scaling="range",
        max_features=64,
        saved_types=_TREE_TYPES,
    ),
    Learner(
        "boosted-trees",
        Message("Boosted trees"),
        Message("Boosted trees"),
        _small_forest,  # Boosting every subset would be too slow, so a forest scores them.
        scaling="range",
        fit=boosting.as_one_of_many,
        max_rows=50_000,
        max_features=150,
        packages=("xgboost",),
        saved_types=_XGBOOST_TYPES,
    ),
    Learner("wide-ridge", Message("Wide ridge"), Message("Wide ridge"), fit=shrunken.ridge),
    Learner(
        "shrunken-lda",
        Message("Shrunken LDA"),
        Message("Shrunken LDA"),
        fit=shrunken.discriminant,
        max_features=500,
    ),
    Learner(
        "rbf-ridge",
        Message("RBF ridge"),
        Message("Ridge with an RBF kernel"),
        fit=shrunken.kernel_ridge,
    ),
)

LEARNERS = {learner.id: learner for learner in _RECORDS}
assert len(LEARNERS) == len(_RECORDS), "Each learner needs its own id."  # untranslated

TUTORIAL_SIX = ("svm", "tree", "logistic", "knn", "network", "random-forest")
DEFAULT_CLASSIFIERS = (*TUTORIAL_SIX, "xgboost")
STRONG_SET = (
    "leaf-boosting",
    "wide-network",
    "depth-boosting",
    "tuned-forest",
    "kernel-ridge",
    "tuned-linear",
)
"""They are trained in this order, and the first two already make a good team.

They are of different kinds, so that they tend to make different mistakes. LightGBM is not among
them, since "leaf-boosting" already grows its trees in the same way.
"""
VIEWS = tuple(id_ for id_, learner in LEARNERS.items() if learner.view != "all")
"""For a table with text, they join the default classifiers and the strong set."""
BOOSTED = "boosted-trees"
WIDE_RIDGE, DISCRIMINANT, KERNEL_RIDGE = "wide-ridge", "shrunken-lda", "rbf-ridge"
SEARCH_SVMS = ("svm-gamma-0.05", "svm-gamma-0.3", "svm-gamma-1", "svm-gamma-4")
SEARCH_LEARNERS = (
    *SEARCH_SVMS,
    "unit-ridge",
    "small-forest",
    BOOSTED,
    WIDE_RIDGE,
    DISCRIMINANT,
    KERNEL_RIDGE,
)
"""What a search picks its members from. The last four are only for some tables.

A learner's position numbers its ants' random stream, so a new one goes at the end.
"""
CLASSIFIERS = tuple(id_ for id_ in LEARNERS if id_ not in (*STRONG_SET, *VIEWS, *SEARCH_LEARNERS))
"""What users pick from, besides the strong set and the views."""
META_LEARNERS = (*CLASSIFIERS, *STRONG_SET)
BASES = tuple(
    id_ for id_ in CLASSIFIERS if LEARNERS[id_].estimator and not LEARNERS[id_].inner_folds
)
"""What users can give to every member of a search."""
