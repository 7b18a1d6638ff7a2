"""The limits of a shared server. `ensdiv app --shared` passes them on in the environment.

The queue and the time limit do not cover the work in the server's own process: reading a table,
scoring teams, time estimates, replays, reports, and new rows.
"""

import json
import os
from dataclasses import asdict, dataclass

from ensdiv_core.messages import Message

VARIABLE = "ENSDIV_SHARED"


@dataclass(frozen=True)
class Limits:
    workers: int
    upload_mb: int = 20
    run_minutes: float = 10
    visitor_mb: float = 100
    total_mb: float = 5000
    keep_days: float = 7
    waiting_runs: int = 3
    """For each visitor, those that are running included."""

    def to_environment(self) -> dict[str, str]:
        return {VARIABLE: json.dumps(asdict(self))}

    def describe(self) -> str:
        return Message(
            "On this shared server an upload may have up to {upload_mb} MB, and a run may last "
            "{minutes:# minute|# minutes} at a time. You can store {stored_mb:g} MB, which is "
            "kept for {days:# day|# days} after your last visit.",
            upload_mb=self.upload_mb,
            minutes=self.run_minutes,
            stored_mb=self.visitor_mb,
            days=self.keep_days,
        )


def limits() -> Limits | None:
    """Give the server's limits, or None unless the app is shared."""
    return Limits(**json.loads(os.environ[VARIABLE])) if os.environ.get(VARIABLE) else None
