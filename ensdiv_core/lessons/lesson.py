"""What every lesson has: fixed words, and an experiment for each setting of its controls."""

from dataclasses import dataclass
from typing import Protocol

from ensdiv_core.messages import Message
from ensdiv_core.present.charts.style import Chart


@dataclass(frozen=True)
class Lesson:
    key: str
    """Its name in the address. Lecturers hand these links out, so a key never changes."""
    title: Message
    minutes: int
    question: Message
    """Two sentences, of which the second asks."""
    terms: tuple[Message, ...]
    """A sentence on each term, with the term between ** and **."""
    exercise: Message
    """Something to try, from the starting settings."""
    answer: Message


@dataclass(frozen=True, eq=False)
class TitledChart(Chart):
    title: str


class Experiment(Protocol):
    """A lesson at one setting of its controls. Charts and sentence read the same numbers."""

    def charts(self) -> dict[str, TitledChart]:
        """Draw the charts, each under an id that also names its downloads.

        Different charts need different ids, or one would keep the margins of the other.
        """

    def sentence(self) -> Message: ...


def by_comparison(
    first: float, second: float, *, more: Message, less: Message, same: Message
) -> Message:
    """Pick the sentence that fits two shares as a reader sees them: in percent, to one decimal."""
    if f"{first:.1%}" == f"{second:.1%}":
        return same
    return more if first > second else less
