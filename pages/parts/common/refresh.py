"""Drawing a part of a page again and again, no faster than the visitor's browser can follow."""

import time
from collections.abc import Callable

import streamlit as st

from pages.parts.common import language, scripts

# Each drawing asks for the next. This starts them again if one was stopped, or a request was lost.
_RESTART_SECONDS = 15


def repeat(draw: Callable[[], None], pause: float | None) -> None:
    """Draw again and again, at least `pause` seconds apart. With None, draw only once."""

    @language.fragment(run_every=_RESTART_SECONDS if pause else None)
    def drawing() -> None:
        draw()
        if pause:
            # The component's script runs only when its data changes.
            data = {"pause": 1000 * pause, "drawn_at": time.time()}
            _component()(key="refresh", data=data, on_due_change=lambda: None)

    drawing()


@st.cache_resource(show_spinner=False)
def _component() -> Callable[..., object]:
    return st.components.v2.component("refresh", js=scripts.joined("refresh.js"))
