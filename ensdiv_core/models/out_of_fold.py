"""Train the catalogue's classifiers, and predict rows that they have not seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline, make_pipeline

from ensdiv_core.errors import InputError, first_line
from ensdiv_core.models.catalogue import CATALOGUE, Recipe
from ensdiv_core.models.folds import Fold, check_seed, scored_rows, stratified_sample
from ensdiv_core.models.predictions import Predictions
from ensdiv_core.models.preparation import preparation
from ensdiv_core.models.temperature import inverse_temperature
from ensdiv_core.models.training import Trained, train
from ensdiv_core.models.validation import Validation
from ensdiv_core.tables.task import Task, could_be_predictions
from ensdiv_core.words import counted

FOLDS = 5
_CALIBRATION_FOLDS = 3


@dataclass(frozen=True)
class Trainer:
    """Five folds with standardised numbers, or the tutorial's one split with no scaling."""

    tutorial: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        check_seed(self.seed)

    def folds(self, task: Task) -> list[Fold]:
        validation = Validation.of(task)
        if self.tutorial:
            return validation.tutorial(task.y, self.seed)
        return validation.outer(task.y, FOLDS, self.seed)

    def describe(self, task: Task, rows: int) -> str:
        which = f"{rows:,} of the " * (rows < len(task.y)) + counted(len(task.y), "row")
        if self.tutorial:
            return f"Scored on {which}, held out by one split, unscaled (seed {self.seed})."
        others = (
            "the other folds" if task.groups is None else "other folds, related rows kept together"
        )
        return (
            f"Scored on {which}, each by classifiers that were prepared and trained on "
            f"{others if task.times is None else 'earlier rows'} (seed {self.seed})."
        )

    def fit(self, task: Task, recipe: Recipe, rows: np.ndarray) -> Trained:
        """A classifier with its preparation. It gives probabilities."""
        most, rng = CATALOGUE[recipe.key].most_rows, np.random.default_rng(self.seed)
        rows = rows[stratified_sample(task.y[rows], most, rng)]
        X, y = task.X.iloc[rows], task.y[rows]
        scaling = preparation(X, "none" if self.tutorial else "standard")
        model = make_pipeline(scaling, recipe.build(self.seed))
        trained = train(model, X, y, len(task.classes))
        if trained.model is None or hasattr(trained.model, "predict_proba"):
            return trained
        validation = Validation.of(task).take(rows)
        return replace(trained, model=_calibrated(trained.model, X, y, validation, self.seed))


def _calibrated(
    fitted: Pipeline, X: pd.DataFrame, y: np.ndarray, validation: Validation, seed: int
) -> Pipeline:
    """With a temperature for its decision values, from inner cross-validation."""
    classes, first_rows, y = np.unique(y, return_index=True, return_inverse=True)
    prepare, classifier = fitted
    matrix = prepare.transform(X)
    folds = validation.calibration(y, _CALIBRATION_FOLDS, seed)
    margins = [
        train(classifier, matrix[known], y[known], len(classes)).margins(matrix[new])
        for known, new in folds
    ]
    scored = scored_rows(folds)
    factor = inverse_temperature(
        np.concatenate(margins), y[scored], validation.take(scored).clusters
    )
    return make_pipeline(prepare, _with_temperature(classifier, matrix[first_rows], factor))


def _with_temperature(
    classifier: BaseEstimator, one_of_each: np.ndarray, factor: float
) -> CalibratedClassifierCV:
    """The temperature is set, not fitted: scikit-learn cannot fit it on folds by time."""
    classes = np.arange(len(one_of_each))
    calibrated = CalibratedClassifierCV(
        FrozenEstimator(classifier), method="temperature", cv=[(classes, classes)], ensemble=False
    ).fit(one_of_each, classes)
    [scaling] = calibrated.calibrated_classifiers_[0].calibrators
    # For two classes its log-odds are the decision value and its negative, which is twice ours.
    scaling.beta_ = np.float64(factor / 2 if len(classes) == 2 else factor)
    return calibrated


TUTORIAL = Trainer(tutorial=True, seed=1)


@dataclass(frozen=True, eq=False)
class Step:
    """One classifier on one fold. Calling it gives probabilities of shape (test rows, K)."""

    task: Task
    recipe: Recipe
    trainer: Trainer
    fold: Fold
    number: int
    share_done: float
    text: str

    def __call__(self) -> np.ndarray:
        trained = self.trainer.fit(self.task, self.recipe, self.fold.train)
        return trained.margins(self.task.X.iloc[self.fold.test])


def predict_out_of_fold(
    task: Task,
    recipes: Sequence[Recipe],
    trainer: Trainer,
    carry_out: Callable[[Step], np.ndarray] = Step.__call__,
) -> Predictions:
    """Train each classifier in turn. `carry_out` may show progress, or remember results."""
    if len(recipes) < 2:
        raise InputError("Diversity is measured between classifiers, so pick at least two.")
    folds, support, failures = trainer.folds(task), {}, []
    for position, recipe in enumerate(recipes):
        parts = []
        try:
            for number, fold in enumerate(folds):
                done = (position + number / len(folds)) / len(recipes)
                text = f"Training {recipe.name}, fold {number + 1} of {len(folds)}"
                parts.append(carry_out(Step(task, recipe, trainer, fold, number, done, text)))
            support[recipe.name] = np.concatenate(parts)
        except Exception as error:  # Whatever stops one classifier, the others go on.
            failures.append(f"{recipe.name} is left out: {first_line(error)}")
    if len(support) < 2:
        raise InputError(f"Fewer than two classifiers are trained. {' '.join(failures)}")
    rows, largest = scored_rows(folds), max(len(fold.train) for fold in folds)
    notices = failures + sampling_notices([r for r in recipes if r.name in support], largest)
    if CATALOGUE["svm"].name in support and any(
        Validation.of(task).take(fold.train).is_one_cluster for fold in folds
    ):
        notices.append(
            "One fold trains on a single group or period, which cannot show how well the SVM "
            "carries over to another. Its probabilities there may be too sure."
        )
    if task.X.shape[1] > 1 and could_be_predictions(task.X, task.classes):
        notices.append(
            "Every feature holds only the label's classes. If they are models' predictions, say so "
            "on the Data page, or with --predictions."
        )
    scope = trainer.describe(task, len(rows))
    stacked = np.array(list(support.values()))
    return Predictions(task, rows, tuple(support), stacked, True, scope, tuple(notices))


def sampling_notices(recipes: Sequence[Recipe], rows: int) -> list[str]:
    limits = {recipe.name: CATALOGUE[recipe.key].most_rows for recipe in recipes}
    sampled = [f"{name} on {most:,}" for name, most in limits.items() if most < rows]
    return [f"Trained on a sample of the {rows:,} rows: {', '.join(sampled)}."] if sampled else []
