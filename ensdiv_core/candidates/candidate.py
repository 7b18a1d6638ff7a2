"""What every candidate can do, be it a learner, a whole search, or the user's own classifier."""

from collections.abc import Sequence
from typing import Protocol, Self

import numpy as np

from ensdiv_core.candidates.shortcut import Shortcut
from ensdiv_core.candidates.trainer import CrossValidation, Trainer
from ensdiv_core.learners.trained import Trained
from ensdiv_core.tables.task import Task


class Candidate(Protocol):
    @property
    def name(self) -> str:
        """Its key in results. `keys.title_of` gives what users see."""

    @property
    def max_rows(self) -> float:
        """On more rows than this, it is trained on a sample."""

    def predict_fold(self, cv: CrossValidation, number: int) -> np.ndarray:
        """Train on one fold, and score its test rows. Shape (test rows, K)."""

    def probabilities(self, cv: CrossValidation, by_fold: Sequence[np.ndarray]) -> np.ndarray:
        """Turn what `predict_fold` gave for every fold into probabilities, (scored rows, K)."""

    def fit(self, task: Task, trainer: Trainer) -> Trained:
        """Train on all rows."""


class Shortenable(Candidate, Protocol):
    """A candidate whose training a time limit can cut. A search is none."""

    @property
    def shortcut(self) -> Shortcut | None: ...

    @property
    def can_be_stopped(self) -> bool:
        """Whether a deadline ends its fit in the middle, through `stop_if_late`."""

    @property
    def training_order(self) -> int:
        """The lowest is trained first, and left out last."""

    def taking(self, shortcut: Shortcut) -> Self:
        """Give the same candidate, trained with this shortcut."""

    def fit_fold(self, cv: CrossValidation, number: int) -> Trained: ...

    def scores(self, trained: Trained, cv: CrossValidation, number: int) -> np.ndarray:
        """Give what `predict_fold` gives, from the fold's model."""

    def final_rows(self, cv: CrossValidation, models: Sequence[Trained]) -> int:
        """Say how many rows its final model is trained on. It is 0 if the folds' models serve."""

    def from_fold_models(
        self, cv: CrossValidation, models: Sequence[Trained], by_fold: Sequence[np.ndarray]
    ) -> Trained:
        """Give what `fit` gives, from the folds' models and their `scores`."""
