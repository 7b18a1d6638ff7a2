"""The time that a run has left."""

from ensdiv_core.messages import Message
from ensdiv_core.present.search.sentences import duration
from ensdiv_core.runs.stopwatch import awake_seconds


class Countdown:
    """Goes by the pace since the first tick, since the time before it may include compiling."""

    def __init__(self, ticks: int) -> None:
        self._total, self._done, self._start = ticks, 0, 0.0

    def tick(self, status: str) -> str:
        """Count one more step, and give the status with the time that is left."""
        self._done += 1
        if self._done == 1:
            self._start = awake_seconds()
            return status
        pace = (awake_seconds() - self._start) / (self._done - 1)
        left = duration(pace * (self._total - self._done))
        return Message("{status} · about {duration} left", status=status, duration=left)
