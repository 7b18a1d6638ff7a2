"""A whole run: one fit on all rows and one for each held-out fold, advancing together."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from ensdiv_core.errors import InputError
from ensdiv_core.mcsbfs.events import Iteration, Joined, Member, OwnScore
from ensdiv_core.mcsbfs.presets import SEARCHES
from ensdiv_core.mcsbfs.search import Search, Training
from ensdiv_core.mcsbfs.settings import Settings
from ensdiv_core.models.catalogue import Recipe
from ensdiv_core.models.folds import Fold, check_seed, scored_rows
from ensdiv_core.models.temperature import inverse_temperature
from ensdiv_core.models.validation import Validation
from ensdiv_core.tables.task import Task


@dataclass(frozen=True)
class Plan:
    settings: Settings
    base: Recipe | None = None
    """None leaves the members' classifiers to the preset."""
    n_folds: int = 5
    """Held-out folds. 1 is a single 70/30 split."""
    seed: int = 0

    def __post_init__(self) -> None:
        check_seed(self.seed)
        if self.n_folds < 1:
            raise InputError(f"The number of folds must be 1 or more; got {self.n_folds}.")

    def folds(self, task: Task) -> list[Fold]:
        return Validation.of(task).outer(task.y, self.n_folds, self.seed)

    def search(self, task: Task, rows: np.ndarray | None = None, fold: int = 0) -> Search:
        """The fit on all rows or, counting from 1, that on a fold's training rows."""
        training = Training.of(task)
        base = self.base and self.base.build(self.seed)
        kind = SEARCHES[self.settings.preset]
        known = training if rows is None else training.take(rows)
        return kind(known, self.settings, base, (self.seed, fold))


@dataclass(frozen=True, eq=False)
class Round:
    """One more member in every fit. Held-out rows come fold after fold."""

    members: tuple[Member, ...]
    """The all-rows fit's first, then each fold's."""
    held_out: np.ndarray
    """What the folds' new members predict for their held-out rows."""
    vote: np.ndarray
    """What the folds' teams now predict for them."""
    own: OwnScore
    last_iteration: Iteration
    """These two are of the all-rows fit."""
    inverse_temperature: float = 1.0
    """For the team so far, from the folds' log-odds on their held-out rows."""


def advance(
    task: Task, plan: Plan, folds: list[Fold], done: Sequence[Round], cores: int
) -> Iterator[Iteration | Round]:
    """Go on from the rounds that are done. The iterations are those of the all-rows fit."""
    with ThreadPoolExecutor(cores) as threads:
        # Whole fits make the better share of work for a thread, while there are enough of them.
        across, within = (threads.map, map) if cores <= len(folds) + 1 else (map, threads.map)
        parts = [None, *(fold.train for fold in folds)]
        searches = list(across(plan.search, [task] * len(parts), parts, range(len(parts))))

        def ballots(members: Sequence[Member], number: int) -> np.ndarray:
            def cast(search: Search, member: Member, fold: Fold) -> np.ndarray:
                X = task.X.iloc[:, list(member.subset)].iloc[fold.test]
                return search.ballot(member, number, X)

            return np.concatenate(list(threads.map(cast, searches[1:], members[1:], folds)))

        scored = scored_rows(folds)
        truth, clusters = task.y[scored], Validation.of(task).take(scored).clusters

        def factor(mean_ballot: np.ndarray) -> float:
            if not searches[0].has_log_odds:
                return 1.0
            return inverse_temperature(mean_ballot, truth, clusters)

        tally = sum(ballots(round_.members, number) for number, round_ in enumerate(done))
        streams = [
            search.grow([round_.members[fit] for round_ in done], within)
            for fit, search in enumerate(searches)
        ]
        while (events := list(across(lambda stream: next(stream, None), streams)))[0]:
            if isinstance(events[0], Iteration):
                yield events[0]
                continue
            joined = [event for event in events if isinstance(event, Joined)]
            members, last = tuple(event.member for event in joined), joined[0].last_iteration
            cast = ballots(members, last.member)
            tally = tally + cast
            held_out, vote = (say.argmax(axis=1).astype(np.int16) for say in (cast, tally))
            yield Round(
                members, held_out, vote, joined[0].own, last, factor(tally / (last.member + 1))
            )
