"""Train a chosen team on all rows, as a model that can be saved."""

import numpy as np
import pandas as pd

from ensdiv_core.candidates.stored import TeamRecipe
from ensdiv_core.tables.features import kind_of
from ensdiv_core.tables.layout import Layout
from ensdiv_core.tables.schema import Schema
from ensdiv_core.tables.task import Task
from ensdiv_core.team.reasons.columns import typical_values, worth_trying
from ensdiv_core.team_model.card import Card, TrainingTable
from ensdiv_core.team_model.file import SavedModel, installed_version
from ensdiv_core.team_model.fingerprint import Fingerprint
from ensdiv_core.team_model.model import TeamModel
from ensdiv_core.team_model.profiles import Profile, is_worth_watching

_ALWAYS_NEEDED = ("scikit-learn", "numpy", "pandas", "skops")


def train_model(
    task: Task, recipe: TeamRecipe, layout: Layout, team: TeamModel | None = None
) -> SavedModel:
    """Train a model that asks only for the columns that it uses.

    `layout` is that of the task's file. Give the `team` if the recipe is trained already.
    """
    team, columns = team or recipe.fit(task), recipe.columns(task)
    packages = sorted(recipe.packages)
    important = worth_trying(task, columns, team.date_parts)
    card = Card(
        Schema.of(task.X[columns], task.label, layout, task.cuts),
        task.classes,
        versions={name: installed_version(name) for name in (*_ALWAYS_NEEDED, *packages)},
        typical=typical_values(important),
        inverse_temperature=team.calibration.factor if team.calibration else None,
        date_parts={part.name: part for part in team.date_parts},
        training=_training_table(task, columns, important),
    )
    return SavedModel(team, card)


def _training_table(task: Task, columns: list[str], important: pd.DataFrame) -> TrainingTable:
    profiles = {
        name: Profile.of(cells, kind_of(cells.dtype))
        for name, cells in important.items()
        if is_worth_watching(name)
    }
    profiles[task.label] = Profile.of(pd.Series(np.array(task.classes)[task.y]), "category")
    return TrainingTable(task.positive, profiles, Fingerprint.of(task.X[columns], task.y))
