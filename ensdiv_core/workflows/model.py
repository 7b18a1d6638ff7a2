"""Train a chosen team on all rows, as a model that can be saved."""

from importlib import import_module
from importlib.metadata import PackageNotFoundError, version

from ensdiv_core.candidates.stored import TeamRecipe
from ensdiv_core.tables.layout import Layout
from ensdiv_core.tables.schema import Schema
from ensdiv_core.tables.task import Task
from ensdiv_core.team.reasons.columns import typical_values, worth_trying
from ensdiv_core.team_model.card import Card
from ensdiv_core.team_model.file import SavedModel
from ensdiv_core.team_model.model import TeamModel

_ALWAYS_NEEDED = ("scikit-learn", "numpy", "pandas", "skops")


def train_model(
    task: Task, recipe: TeamRecipe, layout: Layout, team: TeamModel | None = None
) -> SavedModel:
    """Train a model that asks only for the columns that it uses.

    `layout` is that of the task's file. Give the `team` if the recipe is trained already.
    """
    team, columns = team or recipe.fit(task), recipe.columns(task)
    packages = sorted(recipe.packages)
    card = Card(
        Schema.of(task.X[columns], task.label, layout, task.cuts),
        task.classes,
        versions={name: _version_of(name) for name in (*_ALWAYS_NEEDED, *packages)},
        typical=typical_values(worth_trying(task, columns, team.date_parts)),
        inverse_temperature=team.calibration.factor if team.calibration else None,
        date_parts={part.name: part for part in team.date_parts},
    )
    return SavedModel(team, card)


def _version_of(package: str) -> str:
    try:
        return version(package)
    except PackageNotFoundError:  # It may be installed under another name, as xgboost-cpu is.
        return import_module(package).__version__
