"""A whole run: one fit on all rows and one for each held-out fold, advancing together."""

from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np

from ensdiv_core.errors import InputError
from ensdiv_core.learners.calibration import Calibration, Method
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.folds import Fold, check_seed, scored_rows
from ensdiv_core.learners.recipe import Classifier, no_such_classifier
from ensdiv_core.learners.registry import BASES
from ensdiv_core.learners.validation import Validation
from ensdiv_core.search.by_preset import search_for
from ensdiv_core.search.events import Iteration, Joined, OwnVotes
from ensdiv_core.search.member import Member, ParallelMap
from ensdiv_core.search.member_search import MemberSearch
from ensdiv_core.search.search import Base, Search
from ensdiv_core.search.settings import Settings
from ensdiv_core.tables.task import Task


@dataclass(frozen=True)
class SearchDesign:
    settings: Settings
    base: Classifier | None = None
    """None leaves the members' classifiers to the preset."""
    n_folds: int = 5
    """Held-out folds. 1 is a single 70/30 split."""
    seed: int = 0

    def __post_init__(self) -> None:
        check_seed(self.seed)
        if self.n_folds < 1:
            raise InputError("The number of folds must be 1 or more; got {n}.", n=self.n_folds)
        if self.base and self.base.learner.fit:
            raise no_such_classifier(self.base.key, BASES)

    def equals(self, other: "SearchDesign") -> bool:
        """Compare two designs, of which one may leave its base classifier to the defaults."""

        def spelled_out(design: SearchDesign) -> tuple[object, ...]:
            base = design.base or design.settings.behaviour.base
            return design.settings, design.n_folds, design.seed, base and (base.key, base.values)

        return spelled_out(self) == spelled_out(other)

    def folds(self, task: Task) -> list[Fold]:
        return Validation.of(task).outer(task.y, self.n_folds, self.seed)

    def search(self, task: Task, rows: np.ndarray | None = None, fold: int = 0) -> Search:
        """Set up the fit on all rows or, counting from 1, that on a fold's training rows."""
        dataset = Dataset.of(task)
        base = Base.of(self.base, self.seed) if self.base else None
        known = dataset if rows is None else dataset.take(rows)
        return search_for(known, self.settings, base, (self.seed, fold))


@dataclass(frozen=True, eq=False)
class Round:
    """One more member in every fit. Held-out rows come fold after fold."""

    members: tuple[Member, ...]
    """The member of the all-rows fit comes first, and then each fold's."""
    held_out: np.ndarray
    """What the folds' new members predict for their held-out rows."""
    vote: np.ndarray
    """What the folds' teams now predict for them."""
    own: OwnVotes
    last_iteration: Iteration
    """These two come from the all-rows fit."""
    inverse_temperature: float
    """It is fitted for the team so far, to the folds' log-odds on their held-out rows."""
    calibration_method: Method
    """How the team's model is calibrated, when it is trained."""
    is_enough: tuple[bool, ...] = ()
    """For each fit, whether its own training rows say that its team needs no more members."""


def sizes_by_own_rows(rounds: Sequence[Round]) -> list[int | None]:
    """Give for each fit the first team size that was enough, or None if there is none yet.

    Each fit decides by its own training rows. The held-out curve has no say, so its scores stay
    fair, and the folds' teams can differ in size.
    """
    sizes: list[int | None] = [None] * len(rounds[0].members)
    for size, round_ in enumerate(rounds, start=1):
        for fit in np.flatnonzero(round_.is_enough):
            sizes[fit] = sizes[fit] or size
    return sizes


def has_ended(settings: Settings, n_features: int, rounds: Sequence[Round]) -> bool:
    """Say whether a search has all its members. A fit that has enough waits for the others."""
    has_enough = bool(rounds) and all(sizes_by_own_rows(rounds))
    return settings.is_complete(len(rounds), n_features, has_enough)


def advance(
    task: Task, design: SearchDesign, folds: list[Fold], done: Sequence[Round], cores: int
) -> Generator[Iteration | Round, None, None]:
    """Go on from the rounds that are done. The iterations are those of the all-rows fit."""
    rounds = list(done)
    with ThreadPoolExecutor(cores) as threads:
        # Whole fits make the better share of work for a thread, while there are enough of them.
        has_enough_fits = cores <= len(folds) + 1
        across_fits, within_fit = (threads.map, map) if has_enough_fits else (map, threads.map)
        training_rows = [None, *(fold.train for fold in folds)]
        fits = range(len(training_rows))
        searches = list(across_fits(partial(design.search, task), training_rows, fits))
        held_out = _HeldOutRows(task, folds, searches[1:], threads.map)
        for round_ in done:
            held_out.add(round_.members[1:])
        streams = [
            search.grow([round_.members[fit] for round_ in done], within_fit)
            for fit, search in enumerate(searches)
        ]
        while not has_ended(design.settings, len(task.features), rounds):
            events = list(across_fits(next, streams))
            if isinstance(events[0], MemberSearch):
                yield events[0].state()
                continue
            joined = [event for event in events if isinstance(event, Joined)]
            members = tuple(each.member for each in joined)
            member_labels = held_out.add(members[1:])
            rounds.append(
                Round(
                    members=members,
                    held_out=member_labels,
                    vote=held_out.team_labels(),
                    own=joined[0].own,
                    last_iteration=joined[0].last_iteration,
                    inverse_temperature=held_out.inverse_temperature(),
                    calibration_method=design.settings.calibration_method,
                    is_enough=tuple(each.is_enough for each in joined),
                )
            )
            yield rounds[-1]


class _HeldOutRows:
    """The sum of the class scores that each fold's members give to that fold's held-out rows."""

    def __init__(
        self, task: Task, folds: list[Fold], searches: Sequence[Search], parallel_map: ParallelMap
    ) -> None:
        self._task, self._folds, self._searches, self._map = task, folds, searches, parallel_map
        self._total: np.ndarray | float = 0.0
        self._weights = np.zeros(len(folds))

    def add(self, members: Sequence[Member]) -> np.ndarray:
        """Train one more member in each fold, and give the labels that they predict."""

        def score(search: Search, member: Member, fold: Fold) -> np.ndarray:
            X = self._task.X.iloc[:, list(member.subset)].iloc[fold.test]
            return search.class_scores(member, X)

        scores = np.concatenate(list(self._map(score, self._searches, members, self._folds)))
        self._total = self._total + scores
        self._weights += [member.weight for member in members]
        return scores.argmax(axis=1).astype(np.int16)

    def team_labels(self) -> np.ndarray:
        return np.argmax(self._total, axis=1).astype(np.int16)

    def inverse_temperature(self) -> float:
        if not self._searches[0].settings.behaviour.has_log_odds:
            return 1.0
        weights = np.repeat(self._weights, [len(fold.test) for fold in self._folds])
        return temperature_of(self._total / weights[:, None], self._task, self._folds)


def temperature_of(scores: np.ndarray, task: Task, folds: list[Fold]) -> float:
    """Give the inverse temperature for a team's scores on all the held-out rows."""
    rows, validation = scored_rows(folds), Validation.of(task)
    return Calibration.on_rows(scores, rows, task.y, validation, "temperature").factor
