"""Each classifier's predictions for rows that it was not trained on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.pipeline import make_pipeline

from ensdiv_core.errors import InputError, first_line
from ensdiv_core.measures.report import DiversityReport, measure_diversity
from ensdiv_core.models.catalogue import Recipe
from ensdiv_core.models.folds import Fold, FoldRule, check_seed, plain_split, scored_rows
from ensdiv_core.models.preparation import preparation
from ensdiv_core.models.training import train
from ensdiv_core.tables.task import Task

FOLDS = 5


@dataclass(frozen=True)
class Validation:
    """Five folds with standardised numbers, or the tutorial's one split with no scaling."""

    tutorial: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        check_seed(self.seed)

    def folds(self, y: np.ndarray) -> list[Fold]:
        if self.tutorial:
            return [plain_split(len(y), self.seed)]
        return FoldRule().folds(y, FOLDS, self.seed)

    def describe(self, rows: int) -> str:
        if self.tutorial:
            return (
                f"Scored on the {rows:,} held-out rows of one 70/30 split, with no scaling "
                f"(seed {self.seed})."
            )
        return (
            f"Each of the {rows:,} rows is predicted by classifiers that were trained, and "
            f"prepared, on the other folds (seed {self.seed})."
        )


TUTORIAL = Validation(tutorial=True, seed=1)


@dataclass(frozen=True, eq=False)
class OutOfFold:
    task: Task
    rows: np.ndarray
    """Positions in the task of the rows that were scored."""
    predictions: pd.DataFrame
    """Predicted classes for those rows, one column a classifier."""
    failures: dict[str, str]
    """Why each classifier that has no column could not be trained."""
    scope: str
    """Which rows the predictions come from, in words."""

    @property
    def notices(self) -> list[str]:
        return [f"{name} could not be trained: {why}" for name, why in self.failures.items()]

    def diversity(self) -> DiversityReport:
        return measure_diversity(self.task.y[self.rows], self.predictions)

    def show_rows(self, positions: np.ndarray, names: Sequence[str]) -> pd.DataFrame:
        """Some scored rows in the table's order, with the truth and what `names` predicted."""
        classes, rows = np.array(self.task.classes), self.rows[positions]
        features = self.task.X.iloc[rows]
        answers = {f"{self.task.label} (true)": classes[self.task.y[rows]]} | {
            f"{name} says": classes[self.predictions[name].to_numpy()[positions]] for name in names
        }
        answered = pd.DataFrame(answers, index=features.index)
        shown = answered.join(features, rsuffix=" (feature)").sort_index()
        return shown.set_axis(shown.index + 1).rename_axis("Row")


def predict_fold(task: Task, recipe: Recipe, validation: Validation, fold: int) -> np.ndarray:
    known, test = validation.folds(task.y)[fold]
    prepare = preparation(task.X, "none" if validation.tutorial else "standard")
    model = make_pipeline(prepare, recipe.build(validation.seed))
    trained = train(model, task.X.iloc[known], task.y[known], len(task.classes))
    return trained.predict(task.X.iloc[test])


def predict_out_of_fold(
    task: Task,
    recipes: Sequence[Recipe],
    validation: Validation,
    on_progress: Callable[[float, str], object] = lambda share, text: None,
    predict: Callable[[Task, Recipe, Validation, int], np.ndarray] = predict_fold,
) -> OutOfFold:
    """Train each classifier in turn. The app passes a `predict` that remembers its results."""
    if len(recipes) < 2:
        raise InputError("Diversity is measured between classifiers, so pick at least two.")
    folds = validation.folds(task.y)
    predictions, failures = {}, {}
    for position, recipe in enumerate(recipes):
        parts = []
        for fold in range(len(folds)):
            done = (position + fold / len(folds)) / len(recipes)
            on_progress(done, f"Training {recipe.name}, fold {fold + 1} of {len(folds)}")
            try:
                parts.append(predict(task, recipe, validation, fold))
            except Exception as error:  # Whatever stops one classifier, the others go on.
                failures[recipe.name] = first_line(error)
                break
        else:
            predictions[recipe.name] = np.concatenate(parts)
    if len(predictions) < 2:
        reasons = " ".join(f"{name}: {reason}" for name, reason in failures.items())
        raise InputError(f"Fewer than two classifiers could be trained. Pick others. {reasons}")
    rows = scored_rows(folds)
    scope = validation.describe(len(rows))
    return OutOfFold(task, rows, pd.DataFrame(predictions), failures, scope)
