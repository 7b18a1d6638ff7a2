"""The rows that a learner or a search may learn from."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ensdiv_core.learners.encoders.choice import Encoder, View, fit_encoders
from ensdiv_core.learners.validation import Validation
from ensdiv_core.tables.task import Task


@dataclass(frozen=True, eq=False)
class Dataset:
    X: pd.DataFrame
    y: np.ndarray
    n_classes: int
    validation: Validation = field(default_factory=Validation)
    taken_from: int = 0
    """How many rows the whole table has, if these are only some of them."""

    @classmethod
    def of(cls, task: Task) -> "Dataset":
        return cls(task.X, task.y, len(task.classes), Validation.of(task))

    @property
    def table_rows(self) -> int:
        return self.taken_from or len(self.y)

    def take(self, rows: np.ndarray) -> "Dataset":
        validation = self.validation.take(rows)
        return Dataset(self.X.iloc[rows], self.y[rows], self.n_classes, validation, self.table_rows)

    def with_features(self, positions: Sequence[int]) -> "Dataset":
        return replace(self, X=self.X.iloc[:, list(positions)])

    def encoded(self, view: View = "all") -> tuple[tuple[Encoder, ...], "Dataset"]:
        """Give the fitted encoders, and the same rows with numbers for their text and dates."""
        encoders, X = fit_encoders(self.X, self.y, self.validation, view)
        return encoders, replace(self, X=X)
