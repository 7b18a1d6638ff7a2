"""What a time limit cuts from a candidate's training, as plain data."""

import zlib
from dataclasses import replace

import numpy as np
from msgspec import Struct

from ensdiv_core.candidates.trainer import CrossValidation
from ensdiv_core.learners.folds import Fold, stratified_sample


class Shortcut(Struct, frozen=True):
    """A candidate that takes one is not trained again on all rows. Its folds give its model.

    It is part of the candidate's id, so what is stored for it never stands for the whole training.
    """

    n_rows: int | None = None
    """A fold trains on at most this many rows."""
    n_test_rows: int | None = None
    """A fold scores at most this many."""
    n_skipped: int = 0
    """So many folds are left out. They are the first, which by time have the fewest rows."""

    def applied_to(self, cv: CrossValidation) -> CrossValidation:
        """Give the folds that are used, with the rows that they score."""
        y, size = cv.task.y, self.n_test_rows or len(cv.task.y)
        folds = [
            Fold(train, test[stratified_sample(y[test], size, np.random.default_rng(0))])
            for train, test in cv.folds[self.n_skipped :]
        ]
        return replace(cv, folds=folds)

    def training_rows(self, cv: CrossValidation, number: int, name: str) -> np.ndarray:
        """Give the rows to train on. Each candidate and each fold has a sample of its own."""
        rows = cv.folds[number].train
        stream = [cv.trainer.seed, self.n_skipped + number, zlib.crc32(name.encode())]
        size, rng = self.n_rows or len(rows), np.random.default_rng(stream)
        return rows[stratified_sample(cv.task.y[rows], size, rng)]
