"""What every candidate can do, be it from the catalogue, a whole search, or the user's own."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
import pandas as pd

from ensdiv_core.candidates.trainer import CrossValidation

FoldModel = Callable[[pd.DataFrame], np.ndarray]
"""A candidate as it was trained for one fold. It gives probabilities of shape (rows, K)."""


class Candidate(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def max_rows(self) -> float:
        """On more rows than this, it is trained on a sample."""

    def predict_fold(self, cv: CrossValidation, number: int) -> np.ndarray:
        """Train on one fold, and score its test rows. Shape (test rows, K)."""

    def probabilities(self, cv: CrossValidation, by_fold: Sequence[np.ndarray]) -> np.ndarray:
        """From what `predict_fold` gave for every fold, probabilities of shape (scored rows, K)."""
