"""What the requests of all kinds of run share."""

from typing import Self

import msgspec

from ensdiv_core.runs.store import Run


class RunRequest(msgspec.Struct, frozen=True):
    """All that a run needs for its work. The store holds it as JSON."""

    @classmethod
    def of(cls, run: Run) -> Self:
        return msgspec.convert(run.request, cls)
