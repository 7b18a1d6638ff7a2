"""Step through a lesson's frames, or let them play."""

from collections.abc import Sequence

import streamlit as st

from ensdiv_core.lessons.lesson import Experiment
from ensdiv_core.messages import tr
from pages.parts.common import language
from pages.parts.learn import layout

PLAY_SECONDS = 0.9


def play(frames: Sequence[Experiment], source: str) -> None:
    state = st.session_state
    is_playing = state.setdefault("lesson-playing", False)
    state.setdefault("lesson-frame", 0)

    def go(frame: int, plays: bool) -> None:
        state.update({"lesson-frame": min(frame, len(frames) - 1), "lesson-playing": plays})

    def next_frame() -> int:
        """Give the next frame's position. After the last frame comes the first."""
        return (state["lesson-frame"] + 1) % len(frames)

    def start() -> None:
        # The first refresh moves on by one.
        go(next_frame() - 1, True)

    def pause() -> None:
        go(max(0, state["lesson-frame"]), False)

    with st.container(horizontal=True, key="course-controls"):
        st.button(
            tr("Step"),
            "step",
            on_click=lambda: go(next_frame(), False),
            icon=":material/skip_next:",
        )
        if is_playing:
            st.button(tr("Pause"), "play", on_click=pause, icon=":material/pause:", type="primary")
        else:
            st.button(
                tr("Play"), "play", on_click=start, icon=":material/play_arrow:", type="primary"
            )
        st.button(tr("Rewind"), "reset", on_click=go, args=(0, False), icon=":material/replay:")

    @language.fragment(run_every=PLAY_SECONDS if is_playing else None)
    def draw() -> None:
        if is_playing:
            number = state["lesson-frame"] + 1
            go(number, number + 1 < len(frames))
            if not state["lesson-playing"]:
                st.rerun()
        layout.show(frames[state["lesson-frame"]], source=source)

    draw()
