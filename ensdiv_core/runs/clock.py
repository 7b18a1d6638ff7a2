"""The time that a run has left."""

import time

from ensdiv_core.mcsbfs.explain import duration


class Clock:
    """Goes by the pace since the first tick, since the time before it may include compiling."""

    def __init__(self, ticks: int) -> None:
        self._total, self._done, self._start = ticks, 0, 0.0

    def tick(self) -> str:
        """Words to put after a status."""
        self._done += 1
        if self._done == 1:
            self._start = time.monotonic()
            return ""
        pace = (time.monotonic() - self._start) / (self._done - 1)
        return f" · about {duration(pace * (self._total - self._done))} left"
