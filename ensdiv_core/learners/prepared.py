"""Training rows as a matrix, on which an estimator can be fitted many times."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.ensemble import BaggingClassifier
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.validation import has_fit_parameter

from ensdiv_core.errors import InputError
from ensdiv_core.learners.folds import Fold
from ensdiv_core.learners.learner import Learner
from ensdiv_core.learners.rebalancing import Rebalancing, with_rows_repeated, with_smote
from ensdiv_core.learners.validation import Validation


@dataclass(frozen=True, eq=False)
class Prepared:
    matrix: np.ndarray
    y: np.ndarray
    """The classes count up from 0, and each has a row."""
    validation: Validation
    categories: list[int]
    """The positions of the columns that the learner itself must treat as categories."""

    def take(self, rows: np.ndarray) -> "Prepared":
        validation = self.validation.take(rows)
        return replace(self, matrix=self.matrix[rows], y=self.y[rows], validation=validation)

    def fit(
        self,
        estimator: BaseEstimator,
        learner: Learner,
        rebalancing: Rebalancing | None,
        seed: int | None,
    ) -> BaseEstimator:
        rows, keywords = self, dict[str, Any]()
        if rebalancing == "smote":
            rows = Prepared(*with_smote(self.matrix, self.y, seed), Validation(), [])
        elif rebalancing and _takes_weights(estimator):
            keywords["sample_weight"] = compute_sample_weight("balanced", self.y)
        elif rebalancing:
            rows = self.take(with_rows_repeated(self.y, seed))
        if learner.own_categories and rows.categories:
            keywords[learner.own_categories.keyword] = rows.categories
        if learner.inner_folds:
            estimator.set_params(cv=rows._own_folds(learner.inner_folds))
        return estimator.fit(rows.matrix, rows.y, **keywords)

    def _own_folds(self, count: int) -> list[tuple[np.ndarray, ...]]:
        """Give folds to an estimator that splits its training rows again.

        Where one group or period holds all rows but those of one class, the rows are shuffled.
        """
        for way_to_split in (self.validation, Validation()):
            folds: list[Fold] = way_to_split.partition(self.y, count)
            if all(len(np.unique(self.y[fold.train])) > 1 for fold in folds):
                return list(map(tuple, folds))  # A saved model must not need `Fold`.
        raise InputError("It splits its training rows again, and needs two rows of each class.")


def _takes_weights(estimator: BaseEstimator) -> bool:
    """Bagging draws its rows by their weights, which does nothing where it draws them all."""
    is_bagging = isinstance(estimator, BaggingClassifier)
    return has_fit_parameter(estimator, "sample_weight") and not is_bagging
