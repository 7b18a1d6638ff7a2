"""The question whether the model will predict later rows, for a table with dates."""

import streamlit as st

from ensdiv_core.messages import paragraph, tr
from ensdiv_core.tables.guards import LATER_ROWS
from ensdiv_core.tables.task import Task
from pages.parts.common import text, workspace

_ANSWERED = "table-later-rows-answered"


def ask(task: Task) -> None:
    column = task.date_for_folds
    if column is None or workspace.get(_ANSWERED):
        return
    by_time = {_ANSWERED: True, "table-folds": "time", "table-folds-column": column}
    with st.container(border=True, key="later-rows"):
        question = tr("Will the model predict rows that come later than these?")
        st.markdown(f"**{text.plain(question)}**")
        text.aside(paragraph(LATER_ROWS, tr("The rows would go by “{column}”.", column=column)))
        with st.container(horizontal=True):
            file = workspace.get("table-file")
            yes, no = tr("Yes, make the folds by time"), tr("No, keep these folds")
            st.button(yes, f"later-yes-{file}", on_click=workspace.change, args=[by_time])
            st.button(no, f"later-no-{file}", on_click=workspace.keep, args=[_ANSWERED, True])
