"""What every candidate can do, be it a learner, a whole search, or the user's own classifier."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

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
