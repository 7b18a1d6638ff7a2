"""Train the catalogue's classifiers, and predict rows that they have not seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.pipeline import make_pipeline

from ensdiv_core.errors import InputError, first_line
from ensdiv_core.models.catalogue import CATALOGUE, Recipe
from ensdiv_core.models.folds import (
    Fold,
    FoldRule,
    check_seed,
    plain_split,
    scored_rows,
    stratified_sample,
    thinned,
)
from ensdiv_core.models.predictions import Predictions
from ensdiv_core.models.preparation import preparation
from ensdiv_core.models.training import Trained, train
from ensdiv_core.tables.task import Task, could_be_predictions

FOLDS = 5
_CALIBRATION_FOLDS = 3


@dataclass(frozen=True)
class Validation:
    """Five folds with standardised numbers, or the tutorial's one split with no scaling."""

    tutorial: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        check_seed(self.seed)

    def folds(self, task: Task) -> list[Fold]:
        if self.tutorial and task.groups is None and task.times is None:
            return thinned([plain_split(len(task.y), self.seed)], task.y)
        rule = FoldRule(task.groups, task.times)
        return thinned(rule.folds(task.y, 1 if self.tutorial else FOLDS, self.seed), task.y)

    def describe(self, task: Task, rows: int) -> str:
        which = f"{rows:,} of the {len(task.y):,}" if rows < len(task.y) else f"{rows:,}"
        if self.tutorial:
            return f"Scored on {which} rows, held out by one split, unscaled (seed {self.seed})."
        others = (
            "the other folds" if task.groups is None else "other folds, related rows kept together"
        )
        return (
            f"Scored on {which} rows, each by classifiers that were prepared and trained on "
            f"{others if task.times is None else 'earlier rows'} (seed {self.seed})."
        )

    def fit(self, task: Task, recipe: Recipe, rows: np.ndarray) -> Trained:
        """A classifier with its preparation. It gives probabilities."""
        most, rng = CATALOGUE[recipe.key].most_rows, np.random.default_rng(self.seed)
        rows = rows[stratified_sample(task.y[rows], most, rng)]
        y, classifier = task.y[rows], recipe.build(self.seed)
        if not hasattr(classifier, "predict_proba"):
            # One temperature for all classes changes no prediction. A class that is too small
            # for folds leaves only the training rows to fit it on.
            everything = [(np.arange(len(y)),) * 2]
            has_folds = np.unique_counts(y).counts.min() >= _CALIBRATION_FOLDS
            folds = _CALIBRATION_FOLDS if has_folds else everything
            classifier = CalibratedClassifierCV(
                classifier, method="temperature", cv=folds, ensemble=False
            )
        model = make_pipeline(
            preparation(task.X, "none" if self.tutorial else "standard"), classifier
        )
        return train(model, task.X.iloc[rows], y, len(task.classes))


TUTORIAL = Validation(tutorial=True, seed=1)


@dataclass(frozen=True, eq=False)
class Step:
    """One classifier on one fold. Calling it gives probabilities of shape (test rows, K)."""

    task: Task
    recipe: Recipe
    validation: Validation
    fold: Fold
    number: int
    share_done: float
    text: str

    def __call__(self) -> np.ndarray:
        trained = self.validation.fit(self.task, self.recipe, self.fold.train)
        return trained.margins(self.task.X.iloc[self.fold.test])


def predict_out_of_fold(
    task: Task,
    recipes: Sequence[Recipe],
    validation: Validation,
    carry_out: Callable[[Step], np.ndarray] = Step.__call__,
) -> Predictions:
    """Train each classifier in turn. `carry_out` may show progress, or remember results."""
    if len(recipes) < 2:
        raise InputError("Diversity is measured between classifiers, so pick at least two.")
    folds, support, failures = validation.folds(task), {}, []
    for position, recipe in enumerate(recipes):
        parts = []
        try:
            for number, fold in enumerate(folds):
                done = (position + number / len(folds)) / len(recipes)
                text = f"Training {recipe.name}, fold {number + 1} of {len(folds)}"
                parts.append(carry_out(Step(task, recipe, validation, fold, number, done, text)))
            support[recipe.name] = np.concatenate(parts)
        except Exception as error:  # Whatever stops one classifier, the others go on.
            failures.append(f"{recipe.name} is left out: {first_line(error)}")
    if len(support) < 2:
        raise InputError(f"Fewer than two classifiers are trained. {' '.join(failures)}")
    rows, largest = scored_rows(folds), max(len(fold.train) for fold in folds)
    notices = failures + sampling_notices([r for r in recipes if r.name in support], largest)
    if task.X.shape[1] > 1 and could_be_predictions(task.X, task.classes):
        notices.append(
            "Every feature holds only the label's classes. If they are models' predictions, say so "
            "on the Data page, or with --predictions."
        )
    scope = validation.describe(task, len(rows))
    stacked = np.array(list(support.values()))
    return Predictions(task, rows, tuple(support), stacked, True, scope, tuple(notices))


def sampling_notices(recipes: Sequence[Recipe], rows: int) -> list[str]:
    limits = {recipe.name: CATALOGUE[recipe.key].most_rows for recipe in recipes}
    sampled = [f"{name} on {most:,}" for name, most in limits.items() if most < rows]
    return [f"Trained on a sample of the {rows:,} rows: {', '.join(sampled)}."] if sampled else []
