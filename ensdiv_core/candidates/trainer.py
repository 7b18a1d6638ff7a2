"""The seed and the folds that all candidates share."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ensdiv_core.learners.calibration import Calibration, Method
from ensdiv_core.learners.folds import Fold, check_seed, plain_split, scored_rows
from ensdiv_core.learners.validation import Validation
from ensdiv_core.tables.task import Task

FOLDS = 5


@dataclass(frozen=True)
class Trainer:
    """Five folds with standardised numbers, or the tutorial's one split with no scaling."""

    tutorial: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        check_seed(self.seed)

    def cross_validation(self, task: Task) -> "CrossValidation":
        validation = Validation.of(task)
        if self.tutorial and validation.clusters is None:  # Its split is not stratified.
            validation = replace(validation, given=[plain_split(len(task.y), self.seed)])
        folds = validation.outer(task.y, 1 if self.tutorial else FOLDS, self.seed)
        return CrossValidation(task, self, folds)


TUTORIAL = Trainer(tutorial=True, seed=1)


@dataclass(frozen=True, eq=False)
class CrossValidation:
    task: Task
    trainer: Trainer
    folds: list[Fold]

    @cached_property
    def digest(self) -> str:
        """A digest that is equal exactly when the same candidate gives the same predictions."""
        about = (
            self.task.digest,
            self.trainer.tutorial,
            self.trainer.seed,
            digest_of_folds(self.folds),
        )
        return hashlib.sha256(repr(about).encode()).hexdigest()

    def calibration(
        self, by_fold: Sequence[np.ndarray], method: Method, without: int | None = None
    ) -> Calibration:
        """Fit it to a candidate's out-of-fold scores.

        For the model of the fold `without`, only the rows that it was trained on are used.
        """
        task, scored = self.task, scored_rows(self.folds)
        allowed = np.arange(len(task.y)) if without is None else self.folds[without].train
        if (is_allowed := np.isin(scored, allowed)).any():
            scores, rows = np.concatenate(by_fold)[is_allowed], scored[is_allowed]
            return Calibration.on_rows(scores, rows, task.y, Validation.of(task), method)
        # With nothing to fit on, an aim is taken to have made the classes' shares equal.
        counts = np.bincount(task.y[allowed], minlength=len(task.classes)).clip(1)
        return Calibration.of(1.0, np.log(counts / counts.max()) * (method == "class shares"))

    def calibrated(self, by_fold: Sequence[np.ndarray], method: Method) -> np.ndarray:
        """Turn out-of-fold scores into probabilities. No row has a part in its own calibration."""
        return np.concatenate(
            [
                self.calibration(by_fold, method, without=number).probabilities(scores)
                for number, scores in enumerate(by_fold)
            ]
        )


def digest_of_folds(folds: list[Fold]) -> str:
    digest = hashlib.sha256()
    for fold in folds:
        for rows in fold:
            digest.update(np.append(rows, -1).astype(np.int64).tobytes())
    return digest.hexdigest()
