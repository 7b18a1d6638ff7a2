"""Any scikit-learn classifier as a candidate. It gets the user's rows as they were given."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn import get_config
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from ensdiv_core.candidates.shortcut import Shortcut
from ensdiv_core.candidates.trainer import CrossValidation, Trainer
from ensdiv_core.learners.calibration import Calibrated, Calibration
from ensdiv_core.learners.folds import Fold
from ensdiv_core.learners.trained import Trained, needs_calibration, train
from ensdiv_core.learners.validation import Validation
from ensdiv_core.tables.task import Task


@dataclass(frozen=True, eq=False)
class OwnCandidate:
    name: str
    estimator: BaseEstimator
    X: Any
    """The task's rows, in whatever form the estimator takes."""
    shortcut: Shortcut | None = None
    max_rows: float = np.inf
    training_order: int = 0
    can_be_stopped: bool = False

    def taking(self, shortcut: Shortcut) -> "OwnCandidate":
        return replace(self, shortcut=shortcut)

    def predict_fold(self, cv: CrossValidation, number: int) -> np.ndarray:
        return self.scores(self.fit_fold(cv, number), cv, number)

    def fit_fold(self, cv: CrossValidation, number: int) -> Trained:
        rows = (self.shortcut or Shortcut()).training_rows(cv, number, self.name)
        return self._fit(cv.task, cv.trainer, rows)

    def scores(self, trained: Trained, cv: CrossValidation, number: int) -> np.ndarray:
        return trained.probabilities(_safe_indexing(self.X, cv.folds[number].test))

    def final_rows(self, cv: CrossValidation, models: Sequence[Trained]) -> int:
        return 0 if self.shortcut else len(cv.task.y)

    def from_fold_models(
        self, cv: CrossValidation, models: Sequence[Trained], by_fold: Sequence[np.ndarray]
    ) -> Trained:
        return models[-1] if self.shortcut else self.fit(cv.task, cv.trainer)

    def probabilities(self, cv: CrossValidation, by_fold: Sequence[np.ndarray]) -> np.ndarray:
        return np.concatenate(by_fold)

    def fit(self, task: Task, trainer: Trainer) -> Trained:
        return self._fit(task, trainer, np.arange(len(task.y)))

    def _fit(self, task: Task, trainer: Trainer, rows: np.ndarray) -> Trained:
        trained = self._train(task, rows)
        if not needs_calibration(trained.model):
            return trained

        def score_fold(fold: Fold) -> np.ndarray:
            inner, new_rows = self._train(task, rows[fold.train]), rows[fold.test]
            return inner.decision_values(_safe_indexing(self.X, new_rows))[:, trained.classes]

        y = np.searchsorted(trained.classes, task.y[rows])
        validation = Validation.of(task).take(rows)
        calibration = Calibration.by_inner_folds(
            score_fold, y, validation, trainer.seed, "temperature"
        )
        return replace(trained, model=Calibrated(trained.model, calibration))

    def _train(self, task: Task, rows: np.ndarray) -> Trained:
        X = _safe_indexing(self.X, rows)
        more = {}
        if task.groups is not None:
            more = dict.fromkeys(_group_parameters(self.estimator), task.groups[rows])
        return train(self.estimator, X, task.y[rows], len(task.classes), **more)


def _group_parameters(estimator: Any) -> list[str]:
    """Give the names under which its `fit` takes the rows' groups."""
    if isinstance(estimator, Pipeline):
        names = [f"{step}__{n}" for step, part in estimator.steps for n in _group_parameters(part)]
        return ["groups"] if names and get_config()["enable_metadata_routing"] else names
    # A search takes them among its other keywords, and hands them to its splitter.
    takes_groups = splits_by_groups(getattr(estimator, "cv", None))
    return ["groups"] if takes_groups or has_fit_parameter(estimator, "groups") else []


def splits_by_groups(splitter: object) -> bool:
    return bool(get_routing_for_object(splitter).consumes("split", ["groups"]))
