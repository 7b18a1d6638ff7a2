"""The control for a time limit, which every page that trains draws alike."""

from dataclasses import dataclass

from ensdiv_core.messages import Message
from pages.parts.common.choices import Select

_OPTIONS = {
    0: Message("No limit"),
    **{n: Message("{n:# second|# seconds}", n=n) for n in (10, 20, 30)},
    **{60 * n: Message("{n:# minute|# minutes}", n=n) for n in (1, 2, 5, 10, 30, 60)},
}


@dataclass(frozen=True)
class TimeLimit(Select):
    @classmethod
    def named(cls, name: str, help: str) -> "TimeLimit":
        """Make the choice that is stored under `name`. `help` says what the limit cuts."""
        return cls(name, Message("Time limit"), 0, _OPTIONS, help=help)

    @property
    def seconds(self) -> int | None:
        return self.value or None
