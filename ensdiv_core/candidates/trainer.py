"""How classifiers are trained for their out-of-fold predictions, and on which folds."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.ensemble import StackingClassifier
from sklearn.pipeline import make_pipeline

from ensdiv_core.learners.folds import Fold, check_seed, scored_rows, stratified_sample
from ensdiv_core.learners.preparation import preparation
from ensdiv_core.learners.registry import CATALOGUE, Classifier
from ensdiv_core.learners.temperature import factor_and_offsets, inverse_temperature
from ensdiv_core.learners.trained import Trained, train
from ensdiv_core.learners.validation import Validation
from ensdiv_core.tables.task import Task
from ensdiv_core.team_model.export import calibrated_decision_values

FOLDS, _CALIBRATION_FOLDS = 5, 3


@dataclass(frozen=True)
class Trainer:
    """Five folds with standardised numbers, or the tutorial's one split with no scaling."""

    tutorial: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        check_seed(self.seed)

    def cross_validation(self, task: Task) -> "CrossValidation":
        validation = Validation.of(task)
        if self.tutorial:
            return CrossValidation(task, self, validation.tutorial(task.y, self.seed))
        return CrossValidation(task, self, validation.outer(task.y, FOLDS, self.seed))

    def fit(self, task: Task, classifier: Classifier, rows: np.ndarray) -> Trained:
        """A classifier with its preparation. It gives probabilities."""
        entry, rng = CATALOGUE[classifier.key], np.random.default_rng(self.seed)
        rows = rows[stratified_sample(task.y[rows], entry.max_rows, rng)]
        X, y, validation = task.X.iloc[rows], task.y[rows], Validation.of(task).take(rows)
        scaling = preparation(X, "none" if self.tutorial else "standard")
        estimator = classifier.build(self.seed)
        if entry.inner_folds:
            estimator.set_params(cv=validation.partition(y, entry.inner_folds))
        trained = train(make_pipeline(scaling, estimator), X, y, len(task.classes))
        if trained.model is None or hasattr(trained.model, "predict_proba"):
            return trained
        prepare, fitted = trained.model
        calibrated = self._calibrated(fitted, prepare.transform(X), y, validation)
        return replace(trained, model=make_pipeline(prepare, calibrated))

    def _calibrated(
        self, fitted: BaseEstimator, X: np.ndarray, y: np.ndarray, validation: Validation
    ) -> StackingClassifier:
        """Turn a classifier's decision values into probabilities, by inner cross-validation."""
        classes, first_rows, y = np.unique(y, return_index=True, return_inverse=True)
        folds = validation.calibration(y, _CALIBRATION_FOLDS, self.seed)
        by_fold = [
            train(fitted, X[known], y[known], len(classes)).decision_values(X[new])
            for known, new in folds
        ]
        scored = scored_rows(folds)
        held_out = np.concatenate(by_fold), y[scored], validation.take(scored).clusters
        if self.tutorial:  # Offsets could change the labels that the recipe must reproduce.
            factor, offsets = inverse_temperature(*held_out), np.zeros(len(classes))
        else:
            factor, offsets = factor_and_offsets(*held_out)
        return calibrated_decision_values(fitted, X[first_rows], factor, offsets)


TUTORIAL = Trainer(tutorial=True, seed=1)


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """What all the candidates that are compared have in common."""

    task: Task
    trainer: Trainer
    folds: list[Fold]

    @cached_property
    def digest(self) -> str:
        """Equal exactly when the same candidate gives the same predictions."""
        about = self.task.digest, self.trainer.tutorial, self.trainer.seed, digest_of(self.folds)
        return hashlib.sha256(repr(about).encode()).hexdigest()


def digest_of(folds: list[Fold]) -> str:
    digest = hashlib.sha256()
    for fold in folds:
        for rows in fold:
            digest.update(np.append(rows, -1).astype(np.int64).tobytes())
    return digest.hexdigest()
