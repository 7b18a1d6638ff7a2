"""A whole run: one fit on all rows and one for each held-out fold, advancing together."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import cast

import numpy as np

from ensdiv_core.errors import InputError
from ensdiv_core.mcsbfs.events import Iteration, Member
from ensdiv_core.mcsbfs.search import Search
from ensdiv_core.mcsbfs.settings import PUBLISHED_SVM, Settings
from ensdiv_core.models.catalogue import Recipe
from ensdiv_core.models.folds import Fold, check_seed, stratified_folds, stratified_split
from ensdiv_core.models.training import fit_predict
from ensdiv_core.tables.task import Task


@dataclass(frozen=True)
class Plan:
    settings: Settings
    base: Recipe = PUBLISHED_SVM
    n_folds: int = 5
    """Held-out folds. 1 is a single 70/30 split."""
    seed: int = 0

    def __post_init__(self) -> None:
        check_seed(self.seed)
        if self.n_folds < 1:
            raise InputError(f"The number of folds must be 1 or more; got {self.n_folds}.")

    def folds(self, y: np.ndarray) -> list[Fold]:
        if self.n_folds == 1:
            return [stratified_split(y, self.seed)]
        return stratified_folds(y, self.n_folds, self.seed)

    def search(self, task: Task, rows: np.ndarray, fold: int) -> Search:
        base = self.base.build(self.seed)
        return Search(task.X.iloc[rows], task.y[rows], self.settings, base, (self.seed, fold))


@dataclass(frozen=True, eq=False)
class Round:
    """One more member in every fit."""

    members: tuple[Member, ...]
    """The all-rows fit's first, then each fold's."""
    held_out: np.ndarray
    """What the folds' members predict for their held-out rows, fold after fold."""
    last_iteration: Iteration
    """How the all-rows fit's search for this member ended."""


def advance(
    task: Task, plan: Plan, folds: list[Fold], done: Sequence[Round], threads: Executor
) -> Iterator[Iteration | Round]:
    """Go on from the rounds that are done. The iterations are those of the all-rows fit."""
    parts = [np.arange(len(task.y)), *(fold.train for fold in folds)]
    searches = [plan.search(task, rows, fit) for fit, rows in enumerate(parts)]
    streams = [
        search.grow([round_.members[fit] for round_ in done], threads)
        for fit, search in enumerate(searches)
    ]

    def predict(search: Search, member: Member, fold: Fold) -> np.ndarray:
        train = fold.train[search.training_rows]
        model = search.member_model(member.subset)
        return fit_predict(model, task.X.iloc[train], task.y[train], task.X.iloc[fold.test])

    for events in zip(*streams, strict=True):
        if isinstance(events[0], Iteration):
            iteration = events[0]
            yield iteration
        else:
            members = cast(tuple[Member, ...], events)
            held_out = np.concatenate(list(threads.map(predict, searches[1:], members[1:], folds)))
            yield Round(members, held_out.astype(np.int16), iteration)
