"""Several classifiers' predictions for rows that they were not trained on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ensdiv_core.candidates.keys import title_of
from ensdiv_core.candidates.trainer import Trainer
from ensdiv_core.errors import InputError
from ensdiv_core.learners.validation import Validation
from ensdiv_core.measures.rates import confusion, rates
from ensdiv_core.measures.report import DiversityReport
from ensdiv_core.messages import tr
from ensdiv_core.tables.beside import beside
from ensdiv_core.tables.task import Task
from ensdiv_core.words import unused_name


@dataclass(frozen=True, eq=False)
class Predictions:
    task: Task
    rows: np.ndarray
    """Positions in the task of the rows that were scored."""
    names: tuple[str, ...]
    probabilities: np.ndarray
    """Shape (classifiers, rows, K): probabilities, or else 1 for the predicted class."""
    has_probabilities: bool
    """Whether every classifier gave probabilities."""
    trainer: Trainer | None = None
    """None if the user made the predictions."""
    failures: tuple[str, ...] = ()
    """Why each candidate that is left out could not be trained."""
    warnings: tuple[str, ...] = ()
    """What else a user may have to act on."""
    remarks: tuple[str, ...] = ()
    n_set_aside: int = 0
    """How many more rows were scored, but are not among these."""

    @cached_property
    def truth(self) -> np.ndarray:
        return self.task.y[self.rows]

    @cached_property
    def classes(self) -> np.ndarray:
        """The predicted classes, shape (classifiers, rows)."""
        return self.probabilities.argmax(axis=2)

    @cached_property
    def diversity(self) -> DiversityReport:
        return DiversityReport(self.names, (self.classes == self.truth).T)

    @property
    def is_tutorial(self) -> bool:
        return self.trainer is not None and self.trainer.tutorial

    @property
    def validation(self) -> Validation:
        return Validation.of(self.task).take(self.rows)

    @cached_property
    def scores(self) -> pd.DataFrame:
        counts = confusion(self.truth, self.classes, len(self.task.classes))
        return pd.DataFrame([rates(c, self.task.positive) for c in counts], index=self.names)

    def title(self, name: str) -> str:
        """Give what users see for one of `names`. The user's own names stay as they are."""
        return str(title_of(name)) if self.trainer else name

    def take(self, positions: np.ndarray) -> "Predictions":
        return replace(
            self, rows=self.rows[positions], probabilities=self.probabilities[:, positions]
        )

    def without_features(self) -> "Predictions":
        """Drop the table's values, since a fitted team may be pickled and passed on."""
        return replace(self, task=replace(self.task, X=self.task.X[[]]))

    def warning_of(self, notices: Sequence[str]) -> "Predictions":
        return replace(self, warnings=(*notices, *self.warnings))

    def set_aside(self) -> tuple["Predictions", "Predictions"]:
        """Give the rows that may guide a pick, and about 30% that are kept back to check it."""
        # In the table's order, so that the classifiers' seed does not change which rows these are.
        order = np.argsort(self.rows)
        validation = self.validation.take(order)
        [split] = validation.inner(self.truth[order], 1, seed=0)
        if validation.groups is not None and any(
            validation.take(side).is_one_cluster for side in split
        ):
            raise InputError("There are too few groups to set some aside. Use all rows.")
        guiding, aside = order[split.train], order[split.test]
        return replace(self.take(guiding), n_set_aside=len(aside)), self.take(aside)

    def show_rows(
        self, positions: np.ndarray, names: Sequence[str], typed: pd.DataFrame
    ) -> pd.DataFrame:
        """Give some scored rows in the table's order, with the truth and what `names` predicted.

        `typed` is the whole table, as typed.
        """
        classes, in_table = np.array(self.task.classes), self.task.X.index[self.rows[positions]]
        answers = {tr("{label} (true)", label=self.task.label): classes[self.truth[positions]]}
        for name in names:
            predicted = self.classes[self.names.index(name), positions]
            answers[tr("{name} predicts", name=self.title(name))] = classes[predicted]
        shown = beside(pd.DataFrame(answers, in_table), typed.loc[in_table]).sort_index()
        return shown.set_axis(shown.index + 1).rename_axis(unused_name(tr("Row"), shown.columns))
