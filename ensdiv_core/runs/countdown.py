"""The time that a run has left."""

from ensdiv_core.present.search.sentences import duration
from ensdiv_core.runs.stopwatch import awake_seconds


class Countdown:
    """Goes by the pace since the first tick, since the time before it may include compiling."""

    def __init__(self, ticks: int) -> None:
        self._total, self._done, self._start = ticks, 0, 0.0

    def tick(self) -> str:
        """Words to put after a status."""
        self._done += 1
        if self._done == 1:
            self._start = awake_seconds()
            return ""
        pace = (awake_seconds() - self._start) / (self._done - 1)
        return f" · about {duration(pace * (self._total - self._done))} left"
