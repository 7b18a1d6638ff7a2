"""A classifier of the catalogue as a candidate."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from sklearn.base import BaseEstimator

from ensdiv_core.candidates.candidate import FoldModel
from ensdiv_core.candidates.trainer import CrossValidation, Trainer
from ensdiv_core.learners.registry import CATALOGUE, Classifier
from ensdiv_core.tables.task import Task
from ensdiv_core.team_model.fast.prediction import sped_up


class CatalogueCandidate(Struct, frozen=True, tag="catalogue", omit_defaults=True):
    classifier: Classifier
    alias: str = ""
    """The user's own name for it."""

    @classmethod
    def of(cls, classifier: Classifier, alias: str = "") -> "CatalogueCandidate":
        """With every setting written out, so that equal classifiers are stored alike."""
        return cls(Classifier(classifier.key, classifier.values), alias)

    @property
    def name(self) -> str:
        return self.alias or self.classifier.name

    @property
    def max_rows(self) -> float:
        return CATALOGUE[self.classifier.key].max_rows

    @property
    def training_order(self) -> int:
        """Candidates are trained in this order, so that the first results come soon."""
        return int(CATALOGUE[self.classifier.key].is_slow)

    def columns(self, task: Task) -> list[str]:
        return list(task.features)

    def predict_fold(self, cv: CrossValidation, number: int) -> np.ndarray:
        fold = cv.folds[number]
        trained = cv.trainer.fit(cv.task, self.classifier, fold.train)
        return trained.decision_values(cv.task.X.iloc[fold.test])

    def probabilities(self, cv: CrossValidation, by_fold: Sequence[np.ndarray]) -> np.ndarray:
        return np.concatenate(by_fold)

    def fold_model(
        self, cv: CrossValidation, number: int, by_fold: Sequence[np.ndarray]
    ) -> FoldModel:
        """`by_fold` is what `predict_fold` gave for every fold."""
        trained = cv.trainer.fit(cv.task, self.classifier, cv.folds[number].train)
        return sped_up(trained).decision_values

    def fit(self, task: Task, trainer: Trainer) -> BaseEstimator:
        """On all rows, in stock parts. It gives probabilities of the classes 0 to K − 1."""
        return trainer.fit(task, self.classifier, np.arange(len(task.y))).model
