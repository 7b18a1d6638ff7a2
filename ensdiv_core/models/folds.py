"""Which rows train and which are scored."""

import warnings
from typing import NamedTuple

import numpy as np
from sklearn.model_selection import ShuffleSplit, StratifiedKFold

from ensdiv_core.errors import InputError

SPLIT_SHARE = 0.3
MAX_SEED = 2**31 - 1


class Fold(NamedTuple):
    train: np.ndarray
    test: np.ndarray


def stratified_folds(y: np.ndarray, count: int, seed: int) -> list[Fold]:
    """Shuffled folds with each class spread evenly; fewer if no class has `count` rows."""
    count = min(count, np.bincount(y).max())
    if count < 2:
        rows = np.arange(len(y))
        return [Fold(np.delete(rows, row), rows[[row]]) for row in rows]
    # A class that is too small for every fold is named when the label is chosen.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        splits = StratifiedKFold(count, shuffle=True, random_state=seed).split(y, y)
        return [Fold(*split) for split in splits]


def plain_split(rows: int, seed: int) -> Fold:
    """The 70/30 split that scikit-learn's `train_test_split` makes with this seed."""
    splitter = ShuffleSplit(1, test_size=SPLIT_SHARE, random_state=seed)
    return Fold(*next(splitter.split(np.arange(rows))))


def stratified_split(y: np.ndarray, seed: int) -> Fold:
    """A 70/30 split with every class among the training rows."""
    train = stratified_sample(y, int(len(y) * (1 - SPLIT_SHARE)), np.random.default_rng(seed))
    return Fold(train, np.setdiff1d(np.arange(len(y)), train))


def stratified_sample(y: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """Sorted positions of `size` rows, in the classes' proportions, with no class left out."""
    if size >= len(y):
        return np.arange(len(y))
    turn = np.empty(len(y))
    for label in np.unique(y):
        rows = np.flatnonzero(y == label)
        turn[rng.permutation(rows)] = np.arange(len(rows)) / len(rows)
    return np.sort(np.argsort(turn, kind="stable")[:size])


def restrict(folds: list[Fold], rows: np.ndarray) -> list[Fold]:
    """The same folds over a sorted sample of the rows, as positions within the sample."""
    within = [Fold(*(np.flatnonzero(np.isin(rows, part)) for part in fold)) for fold in folds]
    usable = [fold for fold in within if len(fold.train) and len(fold.test)]
    if not usable:
        raise InputError("No fold has both training and test rows. Check cv, or allow more rows.")
    return usable


def scored_rows(folds: list[Fold]) -> np.ndarray:
    """The rows that are scored, fold after fold: the order of all cross-validated predictions."""
    return np.concatenate([fold.test for fold in folds])


def check_seed(seed: int) -> None:
    if not 0 <= seed <= MAX_SEED:
        raise InputError(f"The seed must be from 0 to {MAX_SEED:,}; got {seed}.")
