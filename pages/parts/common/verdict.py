"""The card that holds a page's answer."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import streamlit as st

from ensdiv_core.team.verdict import Verdict
from pages.parts.common import text


@contextmanager
def card(lead: str, outcome: str = "plain", key: str = "verdict") -> Iterator[None]:
    """Draw the answer `lead` in large type. The block holds its figures and buttons.

    `outcome` gives the card its colour, in theme.css. The words say the same.
    """
    with st.container(key=f"card-{outcome}-{key}"), st.container(key=key, gap="xsmall"):
        st.header(text.plain(lead), anchor=False)
        yield


def colour_of(verdict: Verdict) -> str:
    """Give the card of a team the colour of a warning, unless the advice is to use that team."""
    if verdict.advice != "team":
        return "worse"
    return "better" if verdict.outcome == "better" else "plain"


@dataclass(frozen=True, eq=False)
class Action:
    label: str
    key: str
    on_click: Callable[[], None]
    reason: str | None = None
    """Why it should be done now, if it should."""
    subject: str = ""
    """What it acts on. A click on the button of an earlier subject is dropped."""
    lead: str | None = None
    """What the card says in place of its own answer, while this is the step to take."""


def buttons(actions: Sequence[Action], has_primary: bool = True) -> None:
    """Draw a row of buttons, of which the first is the blue one."""
    with st.container(horizontal=True, vertical_alignment="center"):
        for at, action in enumerate(actions):
            digest = hashlib.sha256(action.subject.encode()).hexdigest()[:12]
            st.container(key=action.key, width="content").button(
                text.plain(action.label),
                f"{action.key}--{digest}",
                on_click=action.on_click,
                type="primary" if has_primary and not at else "secondary",
            )
