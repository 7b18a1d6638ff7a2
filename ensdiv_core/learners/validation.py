"""The one source of folds, which keeps groups together and times in order."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ensdiv_core.errors import InputError
from ensdiv_core.learners import folds as splitters
from ensdiv_core.learners.folds import Fold
from ensdiv_core.measures.significance import Difference, corrected_t_test
from ensdiv_core.tables.task import Task

Place = tuple[int, int]
"""A fold's repeat, and its position in that repeat."""


@dataclass(frozen=True, eq=False)
class Validation:
    """How rows are split and scored. With no groups or times, folds are shuffled and stratified.

    `folds` makes them all. `outer`, `inner` and `partition` each add one rule to it.
    In every method, `y` holds the rows' classes, and a `count` of 1 is one 70/30 split.
    """

    groups: np.ndarray | None = None
    """A whole number for each row. Rows that share one stay on one side."""
    times: np.ndarray | None = None
    """A number for each row. Training rows are all earlier than test rows."""
    positive: int | None = None
    """The class whose F1 counts. None is the mean over the classes."""
    repeats: int = 1
    given: list[Fold] | None = None
    """Folds that the user made, in place of ours."""

    @classmethod
    def of(cls, task: Task, repeats: int = 1) -> "Validation":
        return cls(task.groups, task.times, task.positive, repeats)

    def take(self, rows: np.ndarray) -> "Validation":
        """Give the same validation for some of the rows."""
        return replace(
            self,
            groups=None if self.groups is None else self.groups[rows],
            times=None if self.times is None else self.times[rows],
            given=None if self.given is None else splitters.restricted(self.given, rows),
        )

    def folds(self, y: np.ndarray, count: int, seed: int) -> list[Fold]:
        """Give `count` folds, or fewer where rows, groups or times are too few."""
        if self.given is not None:
            folds = self.given
        elif self.times is not None:
            folds = splitters.by_time(self.times, count)
        elif self.groups is not None:
            folds = splitters.by_group(self.groups, y, count, seed)
        else:
            folds = splitters.stratified(y, count, seed)
        if not (usable := _usable(folds)):
            raise InputError(
                "No fold has both training and test rows. Folds by group or by time need "
                "several different groups or times: pick another column, or none."
            )
        return usable

    def outer(self, y: np.ndarray, count: int, seed: int) -> list[Fold]:
        """Give the folds whose scores are reported. Of very many test rows, keep a sample."""
        return splitters.thinned(self.folds(y, count, seed), y)

    def inner(self, y: np.ndarray, count: int, seed: int) -> list[Fold]:
        """Give folds within one part of an outer fold, to choose or to calibrate on.

        Such a part can lie within a single period, group or given fold. It is then shuffled.

        Shuffled folds cannot show what carries over to another group or period, so a model that is
        calibrated on them can be too sure.
        """
        groups, times = (keys if _has_several(keys) else None for keys in (self.groups, self.times))
        given = _usable(self.given or []) or None
        return replace(self, groups=groups, times=times, given=given).folds(y, count, seed)

    def partition(self, y: np.ndarray, count: int) -> list[Fold]:
        """Give at most `count` inner folds that test every row once, even the earliest.

        Each trains on all other rows, so they cannot say how a model does on later ones.
        """
        if _has_several(self.times):
            by_period = self.inner(y, max(2, count - 1), seed=0)
            parts = [by_period[0].train, *(fold.test for fold in by_period)]
        else:
            parts = [fold.test for fold in self.inner(y, count, seed=0)]
        return [Fold(np.setdiff1d(np.arange(len(y)), part), part) for part in parts]

    @property
    def clusters(self) -> np.ndarray | None:
        """A number for each row. Rows that share one may be alike for that reason alone."""
        return self.times if self.groups is None else self.groups

    @property
    def is_one_cluster(self) -> bool:
        return self.clusters is not None and not _has_several(self.clusters)

    def seeds(self, seed: int) -> range:
        """Give a seed for each repeat."""
        return range(seed, seed + self.repeats)

    def resampling(self, repeats: Iterable[list[Fold]]) -> "Resampling":
        """Record what a significance test must know of these folds."""
        sizes, scored = {}, np.empty(0, int)
        for repeat, folds in enumerate(repeats):
            scored = np.union1d(scored, splitters.scored_rows(folds))
            for position, (train, test) in enumerate(folds):
                digest = hashlib.sha256(train.tobytes()).hexdigest()
                sizes[repeat, position] = FoldSize(digest, len(train), len(test))
        units = scored if self.groups is None else np.unique(self.groups[scored])
        return Resampling(sizes, len(scored), len(units))


def _usable(folds: list[Fold]) -> list[Fold]:
    return [fold for fold in folds if len(fold.train) and len(fold.test)]


def _has_several(keys: np.ndarray | None) -> bool:
    return keys is not None and len(np.unique(keys)) > 1


class FoldSize(NamedTuple):
    digest: str
    """Equal for folds that train on the same rows."""
    train: int
    test: int


@dataclass(frozen=True)
class Resampling:
    """The splits that were really made."""

    sizes: Mapping[Place, FoldSize]
    n_rows: int
    """How many different rows were scored."""
    n_units: int
    """How many of them are independent: the rows, or else their groups."""

    @property
    def places(self) -> list[Place]:
        """The folds of every repeat that differs from all before it."""
        digests: dict[int, set[str]] = {}
        for (repeat, _), size in self.sizes.items():
            digests.setdefault(repeat, set()).add(size.digest)
        first_with = {frozenset(each): repeat for repeat, each in reversed(digests.items())}
        return [place for place in self.sizes if place[0] in first_with.values()]

    @property
    def n_repeats(self) -> int:
        return len({repeat for repeat, _ in self.places})

    @property
    def n_folds(self) -> int:
        return 1 + max(position for _, position in self.sizes)

    def test(self, differences: Mapping[Place, float]) -> Difference:
        """Whether a difference in score, known on some or all of the folds, is more than chance."""
        known = {place: gap for place, gap in differences.items() if not np.isnan(gap)}
        sizes = [self.sizes[place] for place in known]
        tested, trained = sum(s.test for s in sizes), sum(s.train for s in sizes)
        return corrected_t_test(
            np.array(list(known.values())),
            test_to_train=tested / max(1, trained),
            rows=min(self.n_rows, tested),
            folds=[size.digest for size in sizes],
            units=self.n_units,
        )
