"""Spend a limited time on some candidates: first on more of them, then on rows, then on folds."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import product

import numpy as np
from threadpoolctl import threadpool_limits

from ensdiv_core.candidates.attempt import Attempt
from ensdiv_core.candidates.candidate import Shortenable
from ensdiv_core.candidates.trainer import CrossValidation
from ensdiv_core.search.member import ParallelMap
from ensdiv_core.tables.features import many_valued, of_kind
from ensdiv_core.time_limit import Deadline

ENOUGH_SCORED_ROWS = 2000
"""Past this many, more training rows help a team more than more scored rows do."""
_FEWEST_SCORED_ROWS = 20
_FIRST_ROWS, _FEWEST_ROWS, _FIRST_CELLS, _ROWS_OF_A_CLASS = 500, 100, 200_000, 5
# A forecast holds only so far, and a small step would not pay for training again.
_MOST_GROWTH, _LEAST_GROWTH = 8, 2
_SHARE_FOR_FIRST_FITS = 0.4
"""Where samples are to grow, the first and smallest may take only this share of the time."""
_MARGIN = 1.15
_PATIENCE = 2
"""A fit on a larger sample is stopped once it has taken so many times its share."""


@dataclass(frozen=True)
class Threads:
    map: ParallelMap
    count: int
    announce: Callable[[Attempt], object] | None
    """It is called before each fit."""

    @classmethod
    @contextmanager
    def started(
        cls, count: int, announce: Callable[[Attempt], object] | None = None
    ) -> Iterator["Threads"]:
        with threadpool_limits(1), ThreadPoolExecutor(count) as pool:
            yield cls(pool.map, count, announce)

    def seconds_for(self, jobs: Iterable[float]) -> float:
        """Forecast the time for jobs that each start when a thread is free."""
        ends = np.zeros(self.count)
        for seconds in jobs:
            ends[ends.argmin()] += seconds
        return _MARGIN * float(ends.max())


@dataclass(eq=False)
class Schedule:
    """Every fit is timed, and the next starts only if its forecast ends by the deadline.

    No score has a say in what is trained, so the scores stay fair. A fit that cannot be stopped
    overruns the limit if it is much slower than its forecast.
    """

    cv: CrossValidation
    deadline: Deadline
    threads: Threads
    seconds_to_choose: Callable[[int, int], float]
    """From the numbers of candidates and of scored rows, the time to keep for the choice."""
    n_needed: int = 2
    """So many candidates are trained, however late it is."""
    attempts: list[Attempt] = field(default_factory=list)
    n_folds: int = 1
    """How many folds the attempts have finished, counted from the last."""
    _stalled: set[Attempt] = field(default_factory=set)

    def run(self, candidates: Sequence[Shortenable]) -> None:
        """Train the candidates, of which the first matter most."""
        first = self._first_attempts(candidates)
        self._try_each(first)
        while self._grow():
            pass
        while self.n_folds < len(self.cv.folds) and self._add_folds():
            pass
        kept = {attempt.candidate.name for attempt in self.attempts}
        for attempt in first:
            if attempt.candidate.name not in kept and not attempt.sample_size:
                self._add_late(attempt)

    def _first_attempts(self, candidates: Sequence[Shortenable]) -> list[Attempt]:
        X, n_classes = self.cv.task.X, len(self.cv.task.classes)
        n_rows = max(len(fold.train) for fold in self.cv.folds)
        first = int(np.clip(_FIRST_CELLS / max(1, X.shape[1]), _FEWEST_ROWS, _FIRST_ROWS))
        first = max(first, _ROWS_OF_A_CLASS * n_classes)
        # Text is encoded from all rows, also for a learner that then takes a sample of them.
        has_text = of_kind(X, "text") or many_valued(X)
        sizes = [n_rows if has_text else int(min(n_rows, c.max_rows)) for c in candidates]
        return [
            Attempt(candidate, most if most < _LEAST_GROWTH * first else first, most)
            for candidate, most in zip(candidates, sizes, strict=True)
        ]

    def _try_each(self, waiting: list[Attempt]) -> None:
        """Give as many candidates a first fit as could also finish the wanted folds."""
        will_grow = any(attempt.sample_size for attempt in waiting)
        deadline = self.deadline.part(_SHARE_FOR_FIRST_FITS) if will_grow else self.deadline
        while waiting:
            lacking = self.n_needed - sum(not attempt.has_failed for attempt in self.attempts)
            count = max(lacking, 0) or self._n_more_that_fit(len(waiting), deadline)
            if not count:
                return
            batch, waiting = waiting[:count], waiting[count:]
            self.attempts += self._run(batch, [self._last], is_needed=lacking > 0)

    def _n_more_that_fit(self, n_waiting: int, deadline: Deadline) -> int:
        """Say how many to try at once. Each is taken to be as slow as the slowest so far."""
        for count in range(min(n_waiting, self.threads.count), 0, -1):
            new = [max(self._seconds)] * count
            later = [*self._seconds, *new] * (self._n_wanted - 1)
            training = self.threads.seconds_for(new) + self.threads.seconds_for(later)
            choosing = self._choosing(self._n_wanted, count)
            if deadline.allows(training) and self.deadline.allows(training + choosing):
                return count
        return 0

    def _grow(self) -> bool:
        """Train again on larger samples, and say whether any were tried."""
        larger, patience = self._larger_attempts()
        done = self._run(list(larger.values()), [self._last], patience=patience)
        self._stalled |= {attempt for attempt in larger if larger[attempt] not in done}
        self.attempts = [larger[t] if larger.get(t) in done else t for t in self.attempts]
        return bool(larger)

    def _larger_attempts(self) -> tuple[dict[Attempt, Attempt], dict[Attempt, float]]:
        """Share the spare time. Give the new attempts, and the seconds until each is stopped.

        The slowest come first, and pass on what they cannot use.
        """
        growing = [
            attempt
            for attempt in self.attempts
            if attempt.sample_size and attempt not in self._stalled
        ]
        spare = self._spare(self._n_wanted) / _MARGIN
        work, larger, patience = spare * self.threads.count, {}, {}
        for at, attempt in enumerate(sorted(growing, key=lambda attempt: -attempt.seconds)):
            # An attempt's share is on top of what is kept for its later folds.
            share, kept = max(0, work) / (len(growing) - at), (self._n_wanted - 1) * attempt.seconds
            seconds = min(spare, (share + kept) / self._n_wanted)
            most = min(attempt.all_rows, _MOST_GROWTH * attempt.n_rows)
            n_rows = int(min(most, attempt.rows_within(seconds)))
            if n_rows >= min(attempt.all_rows, _LEAST_GROWTH * attempt.n_rows):
                larger[attempt] = attempt.grown(n_rows)
                patience[larger[attempt]] = _PATIENCE * seconds
                work -= self._n_wanted * attempt.seconds_for(n_rows) - kept
        return larger, patience

    def _add_folds(self) -> bool:
        """Train on some more folds, and say whether they were finished."""
        while self._spare(self._n_wanted) <= 0 and self._can_drop_the_last:
            self.attempts.pop()
        is_needed = self._n_scored(self.n_folds) < _FEWEST_SCORED_ROWS
        n_left = len(self.cv.folds) - self.n_folds
        n_in_time = sum(self._spare(self.n_folds + 1 + more) > 0 for more in range(n_left))
        if not (n_in_time or is_needed):
            return False
        # Half of them at a time, so that a wrong forecast is put right.
        numbers = [self._last - self.n_folds - at for at in range(max(1, (n_in_time + 1) // 2))]
        self._run(self.attempts, numbers, is_needed)
        for number in numbers:
            if any(number not in attempt.results for attempt in self.attempts):
                return False
            self.n_folds += 1
        return True

    def _add_late(self, attempt: Attempt) -> None:
        """Spend what time is left on a candidate that was left out. One fit shows its pace."""
        numbers = list(range(self._last, self._last - self.n_folds, -1))
        choosing = self._choosing(self.n_folds, n_more=1)
        is_a_risk = not (attempt.times or attempt.candidate.can_be_stopped)
        if is_a_risk and not self.deadline.allows(_PATIENCE * max(self._seconds) + choosing):
            return
        for batch in (numbers[:1], numbers[1:]):
            seconds = attempt.seconds if attempt.times else float(np.mean(self._seconds))
            missing = [seconds for number in numbers if number not in attempt.results]
            if not self.deadline.allows(self.threads.seconds_for(missing) + choosing):
                return
            if not self._run([attempt], [n for n in batch if n not in attempt.results]):
                return
        self.attempts.append(attempt)

    @property
    def _can_drop_the_last(self) -> bool:
        n_left = sum(not attempt.has_failed for attempt in self.attempts[:-1])
        return self.n_folds < self._n_wanted and n_left >= self.n_needed

    def _run(
        self,
        attempts: list[Attempt],
        numbers: list[int],
        is_needed: bool = False,
        patience: Mapping[Attempt, float] | None = None,
    ) -> list[Attempt]:
        """Train on these folds, and give the attempts that finished them."""
        choosing = self._choosing(self._last + 1 - min(numbers, default=self._last))
        deadline = self.deadline.lifted() if is_needed else self.deadline.sooner(choosing)

        def fit(job: tuple[int, Attempt]) -> None:
            number, attempt = job
            if self.threads.announce:
                self.threads.announce(attempt)
            attempt.run(
                self.cv, number, deadline.within(patience[attempt]) if patience else deadline
            )

        list(self.threads.map(fit, product(numbers, attempts)))
        return [attempt for attempt in attempts if set(numbers) <= set(attempt.results)]

    def _spare(self, n_folds: int) -> float:
        """Give the time that would be left over, were the attempts to finish so many folds."""
        training = self.threads.seconds_for(self._seconds * (n_folds - self.n_folds))
        return max(0.0, self.deadline.left - training - self._choosing(n_folds))

    def _choosing(self, n_folds: int, n_more: int = 0) -> float:
        return self.seconds_to_choose(len(self.attempts) + n_more, self._n_scored(n_folds))

    def _n_scored(self, n_folds: int) -> int:
        return sum(len(fold.test) for fold in self.cv.folds[-n_folds:])

    @property
    def _n_wanted(self) -> int:
        """The fewest folds that score enough rows."""
        counts = range(1, len(self.cv.folds) + 1)
        return next((n for n in counts if self._n_scored(n) >= ENOUGH_SCORED_ROWS), counts[-1])

    @property
    def _seconds(self) -> list[float]:
        return [attempt.seconds for attempt in self.attempts]

    @property
    def _last(self) -> int:
        return len(self.cv.folds) - 1
