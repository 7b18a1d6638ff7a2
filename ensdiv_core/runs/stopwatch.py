"""Time that stands still while the machine sleeps. On Windows, `time.monotonic` runs on."""

import threading
import time

_LONGEST_IDLE_SECONDS = 2.0


class Stopwatch:
    """Read it at least once a second: a longer gap counts only as far as this process worked."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._seconds, self._wall, self._processor = 0.0, time.monotonic(), time.process_time()

    def read(self) -> float:
        with self._lock:
            wall, processor = time.monotonic(), time.process_time()
            gap, busy = wall - self._wall, processor - self._processor
            self._seconds += min(gap, busy + _LONGEST_IDLE_SECONDS)
            self._wall, self._processor = wall, processor
            return self._seconds


awake_seconds = Stopwatch().read
"""In a worker, the heartbeat reads it often enough."""
