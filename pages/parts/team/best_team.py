"""The button that trains the strong set and weighs it, and the way back."""

import streamlit as st

from ensdiv_core.tables.task import Task
from pages.parts.common import text, workspace
from pages.parts.diversity import classifiers


def offer(task: Task) -> None:
    if classifiers.are_predictions(task).value:
        return
    # What the visitor has changed since the last press. Their other choices are kept apart.
    changed = workspace.names(classifiers.STRONG_PREFIX)
    is_on = classifiers.STRONG_SET.value
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.button(
            "Find the best team",
            "best-team",
            on_click=workspace.change,
            args=[{classifiers.STRONG_SET.name: True}, [*changed, "table-team"]],
            type="secondary" if is_on else "primary",
            icon=":material/auto_awesome:",
            disabled=is_on and not (changed or workspace.get("table-team")),
        )
        text.aside(
            "It weighs the strong set, six classifiers that fit their settings to your table."
        )
        if is_on:
            st.button(
                "Back to my classifiers",
                "own-classifiers",
                on_click=classifiers.STRONG_SET.keep,
                args=[False],
                type="tertiary",
                icon=":material/undo:",
            )
