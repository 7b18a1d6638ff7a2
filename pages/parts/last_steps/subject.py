"""The model that the last steps are about, be it a single classifier, a team or a search."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from ensdiv_core.present.reasons.sentences import value
from ensdiv_core.runs.kinds.refits import Refit
from ensdiv_core.runs.kinds.trainings import Training
from ensdiv_core.tables.features import of_kind
from ensdiv_core.tables.task import Task
from ensdiv_core.team.held_out import HeldOut


@dataclass(frozen=True, eq=False)
class Subject:
    key: str
    """Two subjects have the same key exactly when their held-out predictions are the same."""
    task: Task
    held_out: Callable[[], HeldOut | None]
    """It gives the predictions. Until they are ready, it shows their progress and gives None."""
    table: pd.DataFrame | None
    """The whole table as typed, if it is the open one."""
    refit: Refit | None = None
    training: Training | None = None
    """These two are None for the user's own predictions."""
    is_growing: bool = False
    follows_the_table: bool = False
    """Whether its positive class is the open table's. A search keeps the one that it began with."""

    @property
    def prefix(self) -> str:
        return goal_prefix(self.task, is_open=self.table is not None)

    @property
    def typed(self) -> pd.DataFrame:
        """Give the cells as text. Of a table that is closed, a run has kept only the features."""
        if self.table is not None:
            return self.table
        X = self.task.X
        dates_as_text = X.astype(dict.fromkeys(of_kind(X, "date"), "str"))
        return dates_as_text.map(value, na_action="ignore").astype("str")


def goal_prefix(task: Task, is_open: bool) -> str:
    """Give the prefix of the stored goal, which Team and Search share for a positive class."""
    about = repr((task.label, task.classes, task.positive))
    scope = "table" if is_open else f"closed-{task.digest[:12]}"
    return f"{scope}-goal-{hashlib.sha256(about.encode()).hexdigest()[:12]}"
