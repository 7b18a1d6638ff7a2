"""Spend on tuning what time is left, once the candidates are trained as they are."""

from collections.abc import Callable
from functools import partial

from msgspec import structs

from ensdiv_core.candidates.attempt import Attempt
from ensdiv_core.candidates.learner import LearnerCandidate, is_to_be_tuned
from ensdiv_core.candidates.schedule import Threads
from ensdiv_core.candidates.shortcut import Shortcut
from ensdiv_core.candidates.trainer import CrossValidation
from ensdiv_core.time_limit import Deadline

_SLOWER = 2.5
"""Tuned settings can make a fit take so many times as long."""
_FEWEST_FITS = 6
"""A search with no time for so many fits is not begun."""


def tuned_in_time(
    attempts: list[Attempt],
    cv: CrossValidation,
    n_skipped: int,
    deadline: Deadline,
    threads: Threads,
) -> dict[Attempt, Attempt]:
    """For each attempt that there is time to tune and to train again, give the new one.

    The quickest come first, and pass on the time that they do not need. Whether a tuned attempt is
    kept depends on the time alone, and never on its score.
    """
    used, numbers = Shortcut(n_skipped=n_skipped).applied_to(cv), range(n_skipped, len(cv.folds))
    n_searches = len(numbers) + 1  # One for each fold, and one for the final model.
    rounds_of_searches = threads.seconds_for([1.0] * n_searches)
    waiting, done = sorted(attempts, key=lambda attempt: attempt.seconds), {}
    for at, attempt in enumerate(waiting):
        to_train = threads.seconds_for([_SLOWER * attempt.seconds] * n_searches)
        least = to_train + rounds_of_searches * _FEWEST_FITS * attempt.seconds
        if not deadline.allows(least):
            break
        share = max(least, deadline.left / (len(waiting) - at))
        if threads.announce:
            threads.announce(attempt)
        for_a_search = partial(deadline.within, (share - to_train) / rounds_of_searches)
        tuned = _tuned(attempt, used, n_skipped, threads, for_a_search)
        again = Attempt(tuned, attempt.n_rows, attempt.all_rows, attempt.smaller)
        list(threads.map(again.run, [cv] * len(numbers), numbers, [deadline] * len(numbers)))
        if len(again.results) == len(numbers):
            done[attempt] = again
    return done


def was_tuned_less(candidate: object) -> bool:
    return is_to_be_tuned(candidate) and any(each.is_cut for _, each in candidate.tuned)


def _tuned(
    attempt: Attempt,
    used: CrossValidation,
    n_skipped: int,
    threads: Threads,
    deadline: Callable[[], Deadline],
) -> LearnerCandidate:
    assert isinstance(attempt.candidate, LearnerCandidate)
    is_cut = attempt.sample_size or n_skipped
    shortcut = Shortcut(attempt.sample_size, n_skipped=n_skipped) if is_cut else None
    wanted = structs.replace(attempt.candidate, is_to_be_tuned=True, shortcut=shortcut)
    return structs.replace(wanted.tuned_in_full(used, threads.map, deadline), shortcut=None)
