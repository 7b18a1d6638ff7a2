"""The last steps as tabs, in the same order on every page."""

from collections.abc import Callable
from functools import partial

from ensdiv_core.messages import Message
from pages.parts.last_steps import decide, misses, probabilities, reasons
from pages.parts.last_steps.subject import Subject


def views(subject: Subject) -> dict[str, Callable[[], None]]:
    tabs = {
        Message("Decide"): decide,
        Message("Probabilities"): probabilities,
        Message("Reasons"): reasons,
        Message("Missed rows"): misses,
    }
    return {title: partial(tab.show, subject) for title, tab in tabs.items()}
