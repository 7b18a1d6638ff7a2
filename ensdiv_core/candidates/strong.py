"""A learner of the strong set as a candidate. Its model is the average of its folds' models."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from joblib import cpu_count
from msgspec import Struct
from sklearn.base import BaseEstimator
from sklearn.frozen import FrozenEstimator
from sklearn.utils import Bunch
from threadpoolctl import threadpool_limits

from ensdiv_core.candidates.calibration import calibration_from, cross_calibrated
from ensdiv_core.candidates.candidate import FoldModel
from ensdiv_core.candidates.trainer import CrossValidation, Trainer
from ensdiv_core.learners.strong.learners import STRONG, StrongLearner
from ensdiv_core.learners.strong.rows import TrainingRows
from ensdiv_core.learners.trained import Trained
from ensdiv_core.learners.validation import Validation
from ensdiv_core.tables.task import Task
from ensdiv_core.team_model.export import log_pool, with_labels

_FLOOR = 1e-6
"""A probability is kept this far from 0 and 1, so that it has a logarithm."""


class StrongCandidate(Struct, frozen=True, tag="strong"):
    key: str

    @property
    def learner(self) -> StrongLearner:
        return STRONG[self.key]

    @property
    def name(self) -> str:
        return self.learner.name

    @property
    def max_rows(self) -> float:
        return self.learner.max_rows

    @property
    def training_order(self) -> int:
        return 1 + list(STRONG).index(self.key)

    def columns(self, task: Task) -> list[str]:
        return list(task.features)

    def predict_fold(self, cv: CrossValidation, number: int) -> np.ndarray:
        return _log_probabilities(self.fit_fold(cv, number), cv, number)

    def probabilities(self, cv: CrossValidation, by_fold: Sequence[np.ndarray]) -> np.ndarray:
        return cross_calibrated(cv, by_fold)

    def fold_model(
        self, cv: CrossValidation, number: int, by_fold: Sequence[np.ndarray]
    ) -> FoldModel:
        model = self.fit_fold(cv, number)
        calibration = calibration_from(cv, by_fold, cv.folds[number].train)
        return lambda X: calibration.probabilities(_logarithms(model.decision_values(X)))

    def fit(self, task: Task, trainer: Trainer) -> BaseEstimator:
        """In stock parts. It gives probabilities of the classes 0 to K − 1."""
        cv = trainer.cross_validation(task)
        with threadpool_limits(1), ThreadPoolExecutor(cpu_count()) as threads:
            models = list(threads.map(partial(self.fit_fold, cv), range(len(cv.folds))))
            return self.final_model(cv, models)

    def fit_fold(self, cv: CrossValidation, number: int) -> Trained:
        return self._train(cv, cv.folds[number].train, self.max_rows, stream=number + 1)

    def final_model(self, cv: CrossValidation, fold_models: Sequence[Trained]) -> BaseEstimator:
        """The folds' models together, with the calibration of their held-out rows.

        One model on all rows takes their place where they would leave rows or classes unused.
        """
        task, all_rows = cv.task, np.arange(len(cv.task.y))
        by_fold = [_log_probabilities(model, cv, at) for at, model in enumerate(fold_models)]
        calibration, n_classes = calibration_from(cv, by_fold, all_rows), len(task.classes)
        know_all_classes = all(len(model.classes) == n_classes for model in fold_models)
        cover_all_rows = np.isin(all_rows, np.concatenate([f.train for f in cv.folds])).all()
        is_sampled = max(len(fold.train) for fold in cv.folds) > self.max_rows
        can_use_all = self.learner.can_use_all_rows
        if not (know_all_classes and cover_all_rows) or (is_sampled and can_use_all):
            max_rows = np.inf if can_use_all else self.max_rows
            fold_models = [self._train(cv, all_rows, max_rows, stream=0)]
        parts = [(f"fold {at}", FrozenEstimator(m.model)) for at, m in enumerate(fold_models, 1)]
        weights = [calibration.factor / len(parts)] * len(parts)
        pool = log_pool(parts, weights, calibration.offsets.tolist(), _FLOOR)
        pool = with_labels(pool, task.X, task.y, np.arange(n_classes))
        # It predicts by `estimators_`. A file would hold each model again for these two.
        pool.estimators, pool.named_estimators_ = [(name, "drop") for name, _ in parts], Bunch()
        return pool

    def _train(
        self, cv: CrossValidation, rows: np.ndarray, max_rows: float, stream: int
    ) -> Trained:
        task = cv.task
        classes, y = np.unique(task.y[rows], return_inverse=True)
        if len(classes) == 1:
            return Trained(None, classes, len(task.classes))
        seed = int(np.random.default_rng([cv.trainer.seed, stream]).integers(2**30))
        known = TrainingRows(task.X.iloc[rows], y, Validation.of(task).take(rows), seed)
        return Trained(self.learner.fit(known.sample(max_rows)), classes, len(task.classes))


@dataclass(frozen=True, eq=False)
class KeptStrongCandidate:
    """Keeps its folds' models in memory, so that its final model does not train them again."""

    name: str
    candidate: StrongCandidate
    cv: CrossValidation
    _models: dict[int, Trained] = field(default_factory=dict)

    @property
    def max_rows(self) -> float:
        return self.candidate.max_rows

    def predict_fold(self, cv: CrossValidation, number: int) -> np.ndarray:
        self._models[number] = self.candidate.fit_fold(cv, number)
        return _log_probabilities(self._models[number], cv, number)

    def probabilities(self, cv: CrossValidation, by_fold: Sequence[np.ndarray]) -> np.ndarray:
        return self.candidate.probabilities(cv, by_fold)

    def fit(self, task: Task, trainer: Trainer) -> BaseEstimator:
        models = [self._models[number] for number in range(len(self.cv.folds))]
        return self.candidate.final_model(self.cv, models)


def _log_probabilities(model: Trained, cv: CrossValidation, number: int) -> np.ndarray:
    return _logarithms(model.decision_values(cv.task.X.iloc[cv.folds[number].test]))


def _logarithms(probabilities: np.ndarray) -> np.ndarray:
    return np.log(_FLOOR + (1 - 2 * _FLOOR) * probabilities.astype(np.float64))
