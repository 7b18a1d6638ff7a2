"""Settings that are folded away, and that say so when they differ from their defaults."""

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ensdiv_core.messages import Message, tr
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
            Message("{title}: {value}", title=title, value=choice.in_words)
            for title, choice in self.choices
            if choice.is_changed
        ]

    def popover(self, icon: str = ":material/tune:") -> DeltaGenerator:
        n = len(self.changes)
        label = tr("{title} ({n} changed)", title=self.title, n=n) if n else str(self.title)
        return st.popover(label, icon=icon, key=self.key)

    def notice(self, page: str = "") -> None:
        """Say what differs from the defaults, beside a button that resets it.

        `page` is where the panel is, for a notice that also stands on other pages.
        """
        # The row is there in any case, so that what follows it keeps its place and its state.
        row = st.container(horizontal=True, vertical_alignment="center", wrap=False)
        if not (changes := self.changes):
            return
        names = [choice.name for _, choice in self.choices]
        row.button(
            tr("Reset"),
            f"{self.key}-reset",
            on_click=workspace.change,
            args=[{}, names],
            icon=":material/undo:",
            size="small",
        )
        named = tr("; ").join(map(str, changes[:_MAX_NAMED]))
        if len(changes) > _MAX_NAMED:
            named = tr("{changes}; and {n} more", changes=named, n=len(changes) - _MAX_NAMED)
        words = tr("{where} {changes}.", where=self._where(page), changes=named)
        row.caption(text.plain(words))

    def _where(self, page: str) -> Message:
        if not self.title:
            return Message("Changed on {page}.", page=page) if page else Message("Changed.")
        if page:
            return Message("Changed under “{panel}” on {page}.", panel=self.title, page=page)
        return Message("Changed under “{panel}”.", panel=self.title)
