"""The button that trains the strong set and weighs it, and the way back."""

import streamlit as st

from ensdiv_core.messages import tr
from ensdiv_core.tables.task import Task
from pages.parts.common import table, text, workspace
from pages.parts.diversity import classifiers, pool


def offer(task: Task) -> None:
    if table.are_predictions().value:
        return
    # What the visitor has changed since the last press. Their other choices are kept apart.
    changed, is_on = workspace.names(classifiers.STRONG_PREFIX), classifiers.STRONG_SET.value

    def find() -> None:
        pool.resume_if_stopped()
        workspace.change({classifiers.STRONG_SET.name: True}, forget=changed)

    def go_back() -> None:
        pool.stop_training(task)
        pool.resume_if_stopped()
        classifiers.STRONG_SET.keep(False)

    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.button(
            tr("Find the best team"),
            "best-team",
            on_click=find,
            icon=":material/auto_awesome:",
            disabled=is_on and not changed,
        )
        text.aside(
            tr(
                "This trains six classifiers that fit their settings to your table, and weighs "
                "them."
            )
        )
        if is_on:
            st.button(
                tr("Back to my classifiers"),
                "own-classifiers",
                on_click=go_back,
                type="tertiary",
                icon=":material/undo:",
            )
