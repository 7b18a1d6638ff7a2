"""What was chosen to keep the scores honest, with a button that undoes each choice."""

import streamlit as st

from ensdiv_core.messages import Message
from ensdiv_core.tables.task import Task
from pages.parts.common import table, text

_UNDO = {
    "label": Message("Keep it as a class"),
    "leak": Message("Use it anyway"),
    "groups": Message("Split at random"),
    "copies": Message("Let copies split"),
}


def show(task: Task) -> None:
    for guard in task.guards:
        key = f"{guard.kind}-{guard.column}"
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            text.say(guard.sentence)
            st.button(
                str(_UNDO[guard.kind]),
                f"undo-{key}",
                on_click=table.undo,
                args=[guard],
                icon=":material/undo:",
            )
