"""The ways to split and sample rows. `Validation` decides which of them applies."""

from functools import reduce
from typing import NamedTuple

import numpy as np
from sklearn.model_selection import ShuffleSplit, StratifiedGroupKFold, StratifiedKFold

from ensdiv_core.errors import InputError

SPLIT_SHARE = 0.3
MAX_SCORED_ROWS = 50_000
MAX_SEED = 2**31 - 1
# Past this many groups, scikit-learn's balancing takes seconds, and dealing them does as well.
_MAX_BALANCED_GROUPS = 300


class Fold(NamedTuple):
    train: np.ndarray
    test: np.ndarray


def stratified(y: np.ndarray, count: int, seed: int) -> list[Fold]:
    if count == 1:
        return [_stratified_split(y, seed)]
    count = min(count, np.bincount(y).max())
    if count < 2:
        return _from_numbers(np.arange(len(y)))
    splitter = StratifiedKFold(count, shuffle=True, random_state=seed)
    return [Fold(train, test) for train, test in splitter.split(y, y)]


def _stratified_split(y: np.ndarray, seed: int) -> Fold:
    train = stratified_sample(y, int(len(y) * (1 - SPLIT_SHARE)), np.random.default_rng(seed))
    return Fold(train, np.setdiff1d(np.arange(len(y)), train))


def by_group(groups: np.ndarray, y: np.ndarray, count: int, seed: int) -> list[Fold]:
    if count == 1:
        return by_group(groups, y, round(1 / SPLIT_SHARE), seed)[:1]
    names, codes = np.unique(groups, return_inverse=True)
    if len(names) > max(count, _MAX_BALANCED_GROUPS):
        return _from_numbers(_dealt_by_class(codes, y, count, np.random.default_rng(seed))[codes])
    if len(names) <= count or np.bincount(y).max() < count:
        return _from_numbers(np.random.default_rng(seed).permutation(len(names))[codes] % count)
    splitter = StratifiedGroupKFold(count, shuffle=True, random_state=seed)
    return [Fold(train, test) for train, test in splitter.split(y, y, codes)]


def _dealt_by_class(
    groups: np.ndarray, y: np.ndarray, count: int, rng: np.random.Generator
) -> np.ndarray:
    """Give the fold of each group, so that the folds share every class about equally.

    A group counts for the rarest class that it holds. Each class's groups are dealt out like
    cards, first those with the most rows of it. `groups` are numbered from 0.
    """
    sizes = np.bincount(groups)
    rank_of_row = np.bincount(y).argsort(kind="stable").argsort()[y]
    rarest = np.full(len(sizes), rank_of_row.max())
    np.minimum.at(rarest, groups, rank_of_row)
    n_of_rarest = np.bincount(groups, rank_of_row == rarest[groups])
    order = np.lexsort((rng.random(len(sizes)), -sizes, -n_of_rarest, rarest))
    turns, rarest = np.arange(len(sizes)), rarest[order]
    # Each round is shuffled, or groups that all differ in size would ignore the seed.
    rounds = (turns - np.searchsorted(rarest, rarest)) // count
    order = order[np.lexsort((rng.random(len(sizes)), rounds, rarest))]
    return order.argsort() % count


def by_time(times: np.ndarray, count: int) -> list[Fold]:
    """Each period is predicted from all those before it. Equal times share a period."""
    shares = [1 - SPLIT_SHARE] if count == 1 else np.arange(1, count + 1) / (count + 1)
    starts = np.unique(np.quantile(times, shares, method="higher"))
    if starts[-1] == times.min():
        # The first time holds nearly all rows, and the later ones are still there to predict.
        starts = np.unique(times)[1:2]
    period = np.searchsorted(starts, times, side="right")
    return [
        Fold(np.flatnonzero(period < now), np.flatnonzero(period == now))
        for now in range(1, len(starts) + 1)
    ]


def _from_numbers(fold_of: np.ndarray) -> list[Fold]:
    return [
        Fold(np.flatnonzero(fold_of != number), np.flatnonzero(fold_of == number))
        for number in np.unique(fold_of)
    ]


def restricted(folds: list[Fold], rows: np.ndarray) -> list[Fold]:
    return [Fold(*(np.flatnonzero(np.isin(rows, part)) for part in fold)) for fold in folds]


def disjoint(folds: list[Fold], count: int) -> list[Fold]:
    """Merge folds into at most `count` that test no row twice. A user's own folds may need it."""
    kept = list[Fold]()
    for fold in folds:
        if kept and np.isin(fold.test, scored_rows(kept)).any():
            break
        kept.append(fold)
    merged = []
    for batch in np.array_split(np.arange(len(kept)), min(count, len(kept))):
        train = reduce(np.intersect1d, (kept[at].train for at in batch))
        merged.append(Fold(train, scored_rows([kept[at] for at in batch])))
    return [fold for fold in merged if len(fold.train)]


def plain_split(rows: int, seed: int) -> Fold:
    """Give the 70/30 split that scikit-learn's `train_test_split` makes with this seed."""
    splitter = ShuffleSplit(1, test_size=SPLIT_SHARE, random_state=seed)
    return Fold(*next(splitter.split(np.arange(rows))))


def stratified_sample(
    y: np.ndarray, size: int, rng: np.random.Generator, favour_rare: bool = False
) -> np.ndarray:
    """Give the sorted positions of `size` rows, in the classes' proportions. None is left out.

    With `favour_rare`, a class gets at least a quarter of an equal share, if it has the rows.
    """
    if size >= len(y):
        return np.arange(len(y))
    labels = np.unique(y)
    least = len(y) / (4 * len(labels)) if favour_rare else 0
    turn = np.empty(len(y))
    for label in labels:
        rows = np.flatnonzero(y == label)
        turn[rng.permutation(rows)] = np.arange(len(rows)) / max(len(rows), least)
    return np.sort(np.argsort(turn, kind="stable")[: max(size, len(labels))])


def thinned(folds: list[Fold], y: np.ndarray) -> list[Fold]:
    """Keep a sample of the folds' test rows, if there are more than any interval needs."""
    rng, size = np.random.default_rng(0), MAX_SCORED_ROWS // len(folds)
    if len(scored_rows(folds)) <= MAX_SCORED_ROWS:
        return folds
    return [Fold(train, test[stratified_sample(y[test], size, rng)]) for train, test in folds]


def scored_rows(folds: list[Fold]) -> np.ndarray:
    """Give the test rows, fold after fold. All cross-validated predictions have this order."""
    return np.concatenate([fold.test for fold in folds])


def check_seed(seed: int) -> None:
    if not 0 <= seed <= MAX_SEED:
        raise InputError(
            "The seed must be from 0 to {limit:,}; got {seed}.", limit=MAX_SEED, seed=seed
        )
