"""Settings that are folded away, and that say so when they differ from their defaults."""

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.parts.common import text, workspace
from pages.parts.common.choices import Choice

_MAX_NAMED = 5


@dataclass(frozen=True)
class Panel:
    title: str
    key: str
    choices: Sequence[tuple[str, Choice]]
    """Each under a title that makes sense outside the panel."""

    @classmethod
    def of(cls, title: str, key: str, choices: Sequence[Choice]) -> "Panel":
        return cls(title, key, [(choice.label, choice) for choice in choices])

    @property
    def changes(self) -> list[str]:
        return [
            f"{title}: {choice.in_words}" for title, choice in self.choices if choice.is_changed
        ]

    def popover(self, icon: str = ":material/tune:") -> DeltaGenerator:
        count = len(self.changes)
        label = f"{self.title} ({count} changed)" if count else self.title
        return st.popover(label, icon=icon, key=self.key)

    def notice(self, page: str = "") -> None:
        """What differs from the defaults, and a button that resets it.

        `page` is where the panel is, for a notice that also stands on other pages.
        """
        # The row is there in any case, so that what follows it keeps its place and its state.
        row = st.container(horizontal=True, vertical_alignment="center", wrap=False)
        if not (changes := self.changes):
            return
        names = [choice.name for _, choice in self.choices]
        row.button(
            "Reset",
            f"{self.key}-reset",
            on_click=workspace.change,
            args=[{}, names],
            icon=":material/undo:",
            size="small",
        )
        more = f"; and {len(changes) - _MAX_NAMED} more" if len(changes) > _MAX_NAMED else ""
        listed = "; ".join(changes[:_MAX_NAMED])
        where = f" under “{self.title}”" if self.title else ""
        where += f" on {page}" if page else ""
        row.caption(text.plain(f"Changed{where}. {listed}{more}."))
