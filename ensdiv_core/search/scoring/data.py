"""The rows and folds that subsets are scored on, laid out for the compiled scorers."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.folds import Fold, scored_rows
from ensdiv_core.learners.preparation import Scaling
from ensdiv_core.search.scoring.encoded import Encoded

INNER_FOLDS = 5
# Rows are padded to a multiple of this, so that no vectorised loop has a scalar tail.
LANES = 16


class FoldArrays(NamedTuple):
    starts: np.ndarray
    """Feature f owns the columns from starts[f] up to starts[f + 1]."""
    y: np.ndarray
    n_classes: int
    trains: np.ndarray
    """Booleans of shape (folds, rows)."""
    tests: np.ndarray
    """The scored rows. Fold k has those from test_starts[k] up to test_starts[k + 1]."""
    test_starts: np.ndarray


@dataclass(frozen=True, eq=False)
class ScoringData:
    encoded: Encoded
    rows: np.ndarray
    """The rows of `encoded` that `y` and `folds` speak of."""
    y: np.ndarray
    n_classes: int
    folds: list[Fold]
    _columns: dict[Scaling, np.ndarray] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, dataset: Dataset, encoded: Encoded, rows: np.ndarray, seed: int) -> "ScoringData":
        """Take some of a dataset's rows, already `encoded`, and give them inner folds."""
        y = dataset.y[rows]
        folds = dataset.validation.take(rows).inner(y, INNER_FOLDS, seed)
        return cls(encoded, rows, y, dataset.n_classes, folds)

    def with_folds(self, folds: list[Fold]) -> "ScoringData":
        return replace(self, folds=folds)

    @cached_property
    def truth(self) -> np.ndarray:
        """The true classes, in the order of a scorer's decision values."""
        return self.layout.y[self.layout.tests]

    @cached_property
    def layout(self) -> FoldArrays:
        trains = np.zeros((len(self.folds), len(self.y)), bool)
        for is_trained_on, fold in zip(trains, self.folds, strict=True):
            is_trained_on[fold.train] = True
        return FoldArrays(
            np.concatenate([[0], np.bincount(self.encoded.owners).cumsum()]),
            self.y.astype(np.int64),
            self.n_classes,
            trains,
            scored_rows(self.folds).astype(np.int64),
            np.cumsum([0, *(len(fold.test) for fold in self.folds)]),
        )

    def columns(self, scaling: Scaling) -> np.ndarray:
        """Give float32 values of shape (columns, padded rows), feature after feature."""
        if scaling not in self._columns:
            width, height = len(self.encoded.owners), len(self.y)
            columns = np.zeros((width, height + -height % LANES), np.float32)
            columns[:, :height] = self.encoded.scaled(scaling)[self.rows].T
            self._columns[scaling] = columns
        return self._columns[scaling]

    def columns_of(self, subset: np.ndarray) -> np.ndarray:
        starts = self.layout.starts
        if starts[-1] == len(starts) - 1:
            return subset
        return np.concatenate([np.arange(starts[f], starts[f + 1]) for f in subset])

    def matrix(self, subset: np.ndarray, scaling: Scaling) -> np.ndarray:
        """Give a subset's part of the data, shape (rows, its columns)."""
        return self.columns(scaling)[self.columns_of(subset), : len(self.y)].T
