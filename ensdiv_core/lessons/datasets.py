"""The rows that the lessons on trees learn from: simulated, sonar, or a sample of any task.

One small split keeps the controls quick, but it cannot say which method suits a table. On Sonar,
one test row is 1.6 points of accuracy.
"""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.ensemble import RandomForestClassifier

from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.encoders.choice import with_encoded
from ensdiv_core.learners.folds import stratified_sample
from ensdiv_core.learners.preparation import preparation
from ensdiv_core.learners.validation import Validation
from ensdiv_core.messages import Message, paragraph
from ensdiv_core.tables.reading import read_table
from ensdiv_core.tables.samples import SAMPLES
from ensdiv_core.tables.task import Task, make_task

MAX_TRAINING_ROWS, MAX_TEST_ROWS, MAX_FEATURES = 300, 500, 60
SIMULATED_TRAINING_ROWS = 120
_NOISE = 0.3
_ANGLES = np.linspace(0, np.pi, 100)
_ARC = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_CENTRES = np.stack([_ARC, [1, 0.5] - _ARC])
"""Shape (classes, centres, 2): two half circles that reach into each other."""
# Trees work in float32, and add up each column to find out whether it has missing values.
_LARGEST = 1e30


@dataclass(frozen=True, eq=False)
class Split:
    """Features are float32, with NaN where missing. Classes are the numbers 0 to K − 1."""

    X_train: np.ndarray
    y_train: np.ndarray
    X_test: np.ndarray
    y_test: np.ndarray
    n_classes: int
    description: Message
    """Which rows these are, in whole sentences."""
    is_simulated: bool = False


def simulated_rows(count: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Draw rows and their classes. Each row is one of its class's centres, plus normal noise."""
    y = np.arange(count) % 2
    centres = _CENTRES[y, rng.integers(len(_ANGLES), size=count)]
    return rng.normal(centres, _NOISE).astype(np.float32), y


def true_probabilities(X: np.ndarray) -> np.ndarray:
    """Give the chance of each class at these simulated rows by Bayes' rule, shaped (rows, 2)."""
    log_densities = -cdist(X, _CENTRES.reshape(-1, 2), "sqeuclidean") / (2 * _NOISE**2)
    return softmax(log_densities, axis=1).reshape(len(X), 2, -1).sum(axis=2)


@cache
def simulated() -> Split:
    rng = np.random.default_rng(0)
    return Split(
        *simulated_rows(SIMULATED_TRAINING_ROWS, rng),
        *simulated_rows(MAX_TEST_ROWS, rng),
        n_classes=2,
        description=Message(
            "There are {n_train} simulated training rows and {n_test} test rows, with 2 features.",
            n_train=SIMULATED_TRAINING_ROWS,
            n_test=MAX_TEST_ROWS,
        ),
        is_simulated=True,
    )


@cache
def sonar_task() -> Task:
    return make_task(read_table(SAMPLES[0].path))


@cache
def sonar() -> Split:
    split = sample_of(sonar_task())
    introduction = Message("Sonar tells mines from rocks by echo.")
    return replace(split, description=paragraph(introduction, split.description))


def sample_of(task: Task) -> Split:
    """Split the task once, by its groups or times if any, and cut it down to train quickly.

    The test rows have no part in encoding the columns or in choosing the features.
    """
    [fold] = Validation.of(task).folds(task.y, 1, seed=0)
    rng = np.random.default_rng(0)
    train = fold.train[stratified_sample(task.y[fold.train], MAX_TRAINING_ROWS, rng)]
    test = fold.test[stratified_sample(task.y[fold.test], MAX_TEST_ROWS, rng)]
    encoders, known = Dataset.of(task).take(train).encoded()
    prepare = preparation(known.X, "trees").fit(known.X)
    X_train, X_test = (
        prepare.transform(X).astype(float).clip(-_LARGEST, _LARGEST).astype("f4")
        for X in (known.X, with_encoded(task.X.iloc[test], encoders))
    )
    kept = _leading_features(X_train, task.y[train])
    return Split(
        X_train[:, kept],
        task.y[train],
        X_test[:, kept],
        task.y[test],
        len(task.classes),
        _description(task, len(train), len(test)),
    )


def baseline_sentence(split: Split) -> Message:
    """Say what the largest class alone scores, since a high accuracy may be no better."""
    accuracy = (split.y_test == np.bincount(split.y_train).argmax()).mean()
    return Message("Always predicting the largest class gets {accuracy:.1%}.", accuracy=accuracy)


def _leading_features(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    if X.shape[1] <= MAX_FEATURES:
        return np.arange(X.shape[1])
    importances = RandomForestClassifier(20, random_state=0).fit(X, y).feature_importances_
    return np.sort(np.argsort(-importances, kind="stable")[:MAX_FEATURES])


def _description(task: Task, n_train: int, n_test: int) -> Message:
    separation = None
    if task.times is not None:
        separation = Message("The test rows are later than the training rows.")
    elif task.groups is not None:
        separation = Message("No group is on both sides.")
    return paragraph(_size_sentence(task, n_train, n_test), separation)


def _size_sentence(task: Task, n_train: int, n_test: int) -> Message:
    n_rows, n_features = task.X.shape
    sizes = {"n_train": n_train, "n_test": n_test, "n_features": n_features}
    has_all_rows, has_all_features = n_train + n_test >= n_rows, n_features <= MAX_FEATURES
    if has_all_rows and has_all_features:
        return Message(
            "The lesson uses {n_train:# training row|# training rows} and "
            "{n_test:# test row|# test rows}, with {n_features:# feature|# features}.",
            **sizes,
        )
    if has_all_features:
        return Message(
            "The lesson uses a sample of {n_train:# training row|# training rows} and "
            "{n_test:# test row|# test rows}, out of {n_rows:,}, with "
            "{n_features:# feature|# features}.",
            n_rows=n_rows,
            **sizes,
        )
    if has_all_rows:
        return Message(
            "The lesson uses {n_train:# training row|# training rows} and "
            "{n_test:# test row|# test rows}, with the {n_kept} of {n_features:,} features that a "
            "small forest uses most in training.",
            n_kept=MAX_FEATURES,
            **sizes,
        )
    return Message(
        "The lesson uses a sample of {n_train:# training row|# training rows} and "
        "{n_test:# test row|# test rows}, out of {n_rows:,}, with the {n_kept} of {n_features:,} "
        "features that a small forest uses most in training.",
        n_rows=n_rows,
        n_kept=MAX_FEATURES,
        **sizes,
    )
