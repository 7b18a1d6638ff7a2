"""What every lesson has: fixed words, and an experiment for each setting of its controls."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from ensdiv_core.present.charts.style import Chart


@dataclass(frozen=True)
class Lesson:
    key: str
    """Its name in the address. Lecturers hand these links out, so a key never changes."""
    title: str
    minutes: int
    question: str
    """Two sentences, of which the second asks."""
    terms: Mapping[str, str]
    """Each term, and the rest of a sentence that starts with it."""
    exercise: str
    """Something to try, from the starting settings."""
    answer: str


class Experiment(Protocol):
    """A lesson at one setting of its controls. Charts and sentence read the same numbers."""

    def charts(self) -> dict[str, Chart]:
        """By title."""

    def sentence(self) -> str: ...


def compared(first: float, second: float) -> str:
    """How one share stands to another, as a reader sees them: in percent, with one decimal."""
    if f"{first:.1%}" == f"{second:.1%}":
        return "the same as"
    return "more than" if first > second else "less than"
