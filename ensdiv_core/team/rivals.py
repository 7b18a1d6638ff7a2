"""The rivals of a search with a budget: standard selectors, each followed by a classifier."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.candidates.trainer import CrossValidation
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.folds import scored_rows
from ensdiv_core.learners.recipe import Classifier, Recipe, RowSample
from ensdiv_core.learners.registry import LEARNERS
from ensdiv_core.messages import Message
from ensdiv_core.search.scoring.encoded import Encoded
from ensdiv_core.search.standard_selectors import anova, mrmr, svm_rfe


class Selector(NamedTuple):
    title: Message
    pick: Callable[[np.ndarray, np.ndarray, int, np.ndarray], np.ndarray]


class Rival(NamedTuple):
    selector: str
    learner: str


SELECTORS = {
    "anova": Selector(Message("ANOVA"), anova),
    "mrmr": Selector(Message("mRMR"), mrmr),
    "svm-rfe": Selector(Message("SVM-RFE"), svm_rfe),
}
SAMPLE_ROWS = 5000
"""Someone waits for the rivals, so the selectors and the forest see at most so many rows."""
_MAX_ROWS = {"logistic": LEARNERS["logistic"].max_rows, "random-forest": SAMPLE_ROWS}
RIVALS = {"+".join(pair): Rival(*pair) for pair in product(SELECTORS, _MAX_ROWS)}


@dataclass(frozen=True, eq=False)
class Rivals:
    n_columns: int
    predictions: Predictions
    """Their names are the keys of `RIVALS`."""
    columns: dict[str, list[str]]
    """What each selector picks from all the rows. No score comes from these."""
    is_sampled: bool


def rivals_on(cv: CrossValidation, n_columns: int) -> Rivals:
    """Score every rival on the folds. Each picks its columns from a fold's training rows alone."""
    task, whole, seed = cv.task, Dataset.of(cv.task), cv.trainer.seed
    by_fold = []
    for fold in cv.folds:
        known = whole.take(fold.train)
        picked, by_rival = picks(known, n_columns, seed), []
        for selector, learner in RIVALS.values():
            narrow = known.with_features(picked[selector])
            trained = _recipe(learner, seed).fit(narrow)
            by_rival.append(trained.probabilities(task.X[narrow.X.columns].iloc[fold.test]))
        by_fold.append(by_rival)
    probabilities = np.concatenate(by_fold, axis=1)
    return Rivals(
        n_columns,
        Predictions(task, scored_rows(cv.folds), tuple(RIVALS), probabilities, True, cv.trainer),
        {key: list(task.X.columns[at]) for key, at in picks(whole, n_columns, seed).items()},
        is_sampled=max(len(fold.train) for fold in cv.folds) > SAMPLE_ROWS,
    )


def picks(known: Dataset, n_columns: int, seed: int) -> dict[str, list[int]]:
    """Give the positions of the features that each selector picks from these rows."""
    sample = known.take(RowSample(SAMPLE_ROWS, (seed,)).rows(known.y))
    encoded = Encoded(sample)
    return {
        key: selector.pick(encoded.matrix, sample.y, n_columns, encoded.owners).tolist()
        for key, selector in SELECTORS.items()
    }


def _recipe(learner: str, seed: int) -> Recipe:
    sample = RowSample(_MAX_ROWS[learner], (seed,))
    return Recipe(learner, Classifier(learner).values, LEARNERS[learner].scaling, seed, sample)
