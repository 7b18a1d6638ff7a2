"""Fold numbers that balance the classes, exactly as scikit-learn's shuffled splitters give them.

Those splitters warn of a class with fewer rows than folds, and a warning can be silenced only for
all threads at once. Such a class is named when the label is chosen, so these do not warn.
"""

import numpy as np
import pandas as pd


def deal_rows(y: np.ndarray, count: int, seed: int) -> np.ndarray:
    """Give each row's fold, as in `StratifiedKFold`."""
    rng = np.random.RandomState(seed)
    fold_of, dealt = np.empty(len(y), int), 0
    # The folds take rows in turn, class after class, in the order in which the classes appear.
    for label in pd.unique(y):
        rows = np.flatnonzero(y == label)
        turns = np.arange(dealt, dealt + len(rows))
        fold_of[rows] = rng.permutation(np.sort(turns % count))
        dealt += len(rows)
    return fold_of


def deal_groups(groups: np.ndarray, y: np.ndarray, count: int, seed: int) -> np.ndarray:
    """Give each group's fold, as in `StratifiedGroupKFold`. The groups count up from 0."""
    _, classes, class_sizes = np.unique(y, return_inverse=True, return_counts=True)
    in_group = np.zeros((groups.max() + 1, len(class_sizes)))
    np.add.at(in_group, (groups, classes), 1)
    shuffled = np.random.RandomState(seed).permutation(len(in_group))
    most_uneven_first = shuffled[np.argsort(-in_group[shuffled].std(axis=1), kind="stable")]
    fold_of, in_fold = np.empty(len(in_group), int), np.zeros((count, len(class_sizes)))
    for group in most_uneven_first:
        fold_of[group] = _best_fold(in_fold, in_group[group], class_sizes)
        in_fold[fold_of[group]] += in_group[group]
    return fold_of


def _best_fold(in_fold: np.ndarray, in_group: np.ndarray, class_sizes: np.ndarray) -> int:
    """Give the fold where a group spreads the classes most evenly. A tie goes to the smaller."""
    best, least_spread, least_size = 0, np.inf, np.inf
    for number, size in enumerate(in_fold.sum(axis=1)):
        trial = in_fold.copy()
        trial[number] += in_group
        spread = (trial / class_sizes).std(axis=0).mean()
        if spread < least_spread or (np.isclose(spread, least_spread) and size < least_size):
            best, least_spread, least_size = number, spread, size
    return best
