"""The flags that choose classifiers, and the predictions that they lead to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from typer import Option

from ensdiv_core.cli.options import Choices
from ensdiv_core.cli.output import notify, progress_bar
from ensdiv_core.errors import InputError
from ensdiv_core.models.catalogue import CATALOGUE, DEFAULT_CLASSIFIERS, TUTORIAL_SIX, Recipe
from ensdiv_core.models.out_of_fold import TUTORIAL, Step, Trainer, predict_out_of_fold
from ensdiv_core.models.predictions import (
    Predictions,
    from_table,
    is_truth_in_doubt,
    looks_like_predictions,
)
from ensdiv_core.tables.task import Task


@dataclass(frozen=True)
class Classifiers:
    classifiers: Annotated[
        str | None, Option(help=f"With commas between, from: {', '.join(CATALOGUE)}.")
    ] = None
    changes: Annotated[
        list[str] | None, Option("--set", help="A setting, such as svm.C=10. May be repeated.")
    ] = None
    tutorial: Annotated[
        bool, Option("--tutorial", help="Six classifiers, one 70/30 split, no scaling, seed 1.")
    ] = False
    seed: Annotated[int | None, Option(help="0 by default.")] = None
    predictions: Annotated[
        bool | None,
        Option("--predictions/--features", help="Whether the columns are models' predictions."),
    ] = None

    def recipes(self, task: Task) -> list[Recipe]:
        """None for a table of predictions."""
        is_guess = self.predictions is None and self.classifiers is None
        if self.predictions or (is_guess and looks_like_predictions(task)):
            return []
        usual = TUTORIAL_SIX if self.tutorial else DEFAULT_CLASSIFIERS
        asked = self.classifiers
        keys = dict.fromkeys(usual if asked is None else asked.lower().replace(",", " ").split())
        changes = parse_changes(self.changes)
        recipes = [changed(Recipe(key), changes) for key in keys]
        if changes or not recipes:
            raise InputError(
                f"Name two classifiers or more, and --set only theirs: {', '.join(keys)}."
            )
        return recipes

    @property
    def trainer(self) -> Trainer:
        usual = TUTORIAL if self.tutorial else Trainer()
        return usual if self.seed is None else replace(usual, seed=self.seed)

    def predict(self, task: Task, choices: Choices) -> Predictions:
        with progress_bar() as update:

            def carry_out(step: Step) -> np.ndarray:
                update(step.share_done, step.text)
                return step()

            recipes = self.recipes(task)
            made = (
                predict_out_of_fold(task, recipes, self.trainer, carry_out)
                if recipes
                else from_table(task, is_positive_given=choices.positive is not None)
            )
        if not recipes and choices.label is None and is_truth_in_doubt(task):
            notify(
                [
                    f"“{task.label}” is taken as the truth. If another column holds "
                    "the true labels, name it with --label."
                ]
            )
        notify([*made.notices, *made.rare_class()])
        return made


def parse_changes(pairs: Sequence[str] | None) -> dict[str, float | None]:
    changes: dict[str, float | None] = {}
    for pair in pairs or ():
        name, _, value = pair.partition("=")
        try:
            changes[name] = (
                None if value == "auto" else int(value) if value.isdigit() else float(value)
            )
        except ValueError as error:
            raise InputError(f"Write --set as NAME=NUMBER; got “{pair}”.") from error
    return changes


def changed(recipe: Recipe, changes: dict[str, float | None]) -> Recipe:
    """Takes this classifier's settings out of `changes`."""
    own = [name for name in changes if name.startswith(f"{recipe.key}.")]
    settings = {name.partition(".")[2]: changes.pop(name) for name in own}
    return Recipe(recipe.key, {**recipe.settings, **settings})
