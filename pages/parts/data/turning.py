"""The offers to turn a table that has its samples in columns, and to turn it back."""

import streamlit as st

from ensdiv_core.messages import tr
from ensdiv_core.tables.orientation import SEEMS_TURNED
from pages.parts.common import table, text, workspace


def offer() -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        text.say(SEEMS_TURNED)
        _button(tr("Turn the table"), True)


def offer_the_way_back() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        text.aside(tr("The table is turned, so that each column of the file is a sample."))
        _button(tr("Turn it back"), False)


def _button(title: str, transpose: bool) -> None:
    st.button(
        title,
        f"turn-{transpose}-{workspace.get('table-file')}",
        on_click=table.turn,
        args=[transpose],
        type="primary" if transpose else "secondary",
        icon=":material/pivot_table_chart:" if transpose else ":material/undo:",
    )
