"""The model that the last steps are about, be it a single classifier, a team or a search."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from ensdiv_core.present.reasons.sentences import value
from ensdiv_core.runs.kinds.refits import Refit
from ensdiv_core.runs.kinds.trainings import Training
from ensdiv_core.tables.task import Task
from ensdiv_core.team.held_out import HeldOut


@dataclass(frozen=True, eq=False)
class Subject:
    key: str
    """Equal exactly when the held-out predictions are."""
    task: Task
    held_out: Callable[[], HeldOut | None]
    """While they are being made, it shows their progress and gives None."""
    table: pd.DataFrame | None
    """The whole table as typed, if it is the open one."""
    refit: Refit | None = None
    training: Training | None = None
    """These two are None for the user's own predictions."""
    is_growing: bool = False
    could_be_stronger: bool = False
    """Whether the strong set is on offer, and is not yet in use."""
    follows_the_table: bool = False
    """Whether its positive class is the open table's. A search keeps the one that it began with."""

    @property
    def prefix(self) -> str:
        """Of the stored goal. Team and Search share it, and it speaks of one positive class."""
        about = repr((self.task.label, self.task.classes, self.task.positive))
        scope = "table" if self.table is not None else f"closed-{self.task.digest[:12]}"
        return f"{scope}-goal-{hashlib.sha256(about.encode()).hexdigest()[:12]}"

    @property
    def typed(self) -> pd.DataFrame:
        """Of a table that is no longer open, a run has kept only the features' values."""
        if self.table is not None:
            return self.table
        return self.task.X.map(value, na_action="ignore").astype("str")
