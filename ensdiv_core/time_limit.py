"""A limit on the time that a job may take."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, replace
from numbers import Real

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message

_TOLERANCE = 0.1
"""A job has kept its limit if it ends no more than this share over it."""


def check_time_limit(seconds: object) -> None:
    is_number = isinstance(seconds, Real) and not isinstance(seconds, bool)
    if seconds is not None and not (is_number and 0 < seconds < math.inf):  # type: ignore[operator]
        raise InputError(
            "The time limit must be a number of seconds above 0; got {value}.", value=repr(seconds)
        )


@dataclass(frozen=True)
class Deadline:
    """The moment by which a job must end. With no limit, it never comes."""

    seconds: float
    start: float
    clock: Callable[[], float]

    @classmethod
    def after(
        cls, seconds: float | None, clock: Callable[[], float] | None = None, spent: float = 0.0
    ) -> "Deadline":
        """Start the count. `spent` is how much of the limit has passed already."""
        check_time_limit(seconds)
        clock = clock or time.monotonic
        return cls(math.inf if seconds is None else float(seconds), clock() - spent, clock)

    @property
    def is_set(self) -> bool:
        return self.seconds < math.inf

    @property
    def spent(self) -> float:
        return self.clock() - self.start

    @property
    def left(self) -> float:
        return max(0.0, self.seconds - self.spent)

    def allows(self, seconds: float) -> bool:
        """Say whether work of this length would end in time."""
        return self.spent + seconds <= self.seconds

    def part(self, share: float) -> "Deadline":
        """Give the deadline of a step that starts now, and gets this share of what is left."""
        return self.within(share * self.left)

    def within(self, seconds: float) -> "Deadline":
        """Give the deadline of a step that starts now, and gets at most so many seconds."""
        return replace(self, seconds=min(seconds, self.left), start=self.clock())

    def sooner(self, seconds: float) -> "Deadline":
        """Give a deadline that leaves so many seconds for what must follow."""
        return replace(self, start=self.start - seconds)

    def lifted(self) -> "Deadline":
        return replace(self, seconds=math.inf)

    @contextmanager
    def enforced(self) -> Iterator[None]:
        """Leave the block early if this thread calls `stop_if_late` after the deadline."""
        token = _enforced.set(self)
        try:
            with suppress(_OutOfTime):
                yield
        finally:
            _enforced.reset(token)

    def overrun(self) -> Message | None:
        """Say so if the job, ending now, has not kept its limit."""
        if (spent := self.spent) <= (1 + _TOLERANCE) * self.seconds:
            return None
        return Message(
            "The work took {spent:,.1f} s, which is over the time limit of {limit:,g} s.",
            spent=spent,
            limit=self.seconds,
        )


NO_DEADLINE = Deadline.after(None)


class _OutOfTime(BaseException):
    """It is no `Exception`, so that it is not taken for a failure of the work."""


_enforced = ContextVar[Deadline | None]("enforced", default=None)


def stop_if_late() -> None:
    """Give up the work if a deadline is enforced and has passed. Long loops call this."""
    if (deadline := _enforced.get()) and not deadline.left:
        raise _OutOfTime
