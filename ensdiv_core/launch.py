"""When ensdiv began to load. The package imports this before any library."""

import time

LAUNCHED = time.monotonic()
