"""What the reader decided, and the widgets that overrule it."""

from typing import Any

import pandas as pd
import streamlit as st

from ensdiv_core.tables.containers import ENCODINGS
from ensdiv_core.tables.options import CHOOSABLE_KINDS, SEPARATORS
from ensdiv_core.tables.reading import Table
from pages.parts import workspace

_MORE_ENCODINGS = (
    "big5",
    "shift_jis",
    "euc_kr",
    "cp1250",
    "cp1251",
    "koi8_r",
    "mac_roman",
    "utf_16_le",
)


def overrule(table: Table | None) -> None:
    """`table` is None for a file that could not be read."""
    form = table.form if table else "text"

    def choose(label: str, option: str, titles: dict[Any, str], **look: Any) -> None:
        found = titles.get(getattr(table.decided, option)) if table else None
        st.selectbox(
            label,
            titles,
            index=None,
            format_func=lambda value: titles.get(value, value),
            placeholder=f"Found: {found}" if found else "Automatic",
            width=190,
            **look,
            **workspace.widget(f"table-read-{option}", None),
        )

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if form == "workbook" and table:
            choose("Sheet", "sheet", {sheet: sheet for sheet in table.sheets})
        if form in ("text", "ARFF"):
            more = {name: name for name in _MORE_ENCODINGS}
            choose("Encoding", "encoding", ENCODINGS | more, accept_new_options=True)
        if form == "text":
            choose("Separator", "separator", SEPARATORS, accept_new_options=True)
        if form in ("text", "workbook"):
            choose("Decimal mark", "decimal", {".": "point", ",": "comma"})
            st.number_input(
                "Header row",
                0,
                value=None,
                placeholder=f"Found: {table.decided.header_row}" if table else "Automatic",
                help="The line that holds the columns' names, or 0 if none does.",
                width=190,
                **workspace.widget("table-read-header_row", None),
            )
        choose("01/02/2024 is", "day_first", {True: "1 February", False: "January 2"})
        st.toggle("Tell “Yes” from “yes”", **workspace.widget("table-read-keep_case", False))
    st.button(
        "Leave it all to the reader", "read-afresh", on_click=workspace.forget, args=["table-read"]
    )


def kinds(table: Table) -> None:
    st.caption("Numbers and categories are features. Click a kind to change it.")
    overview = (
        pd.DataFrame(table.columns)
        .drop(columns=["is_doubtful", "is_index"])
        .rename(columns=str.capitalize)
    )
    # A new key after each edit, because the editor would otherwise replay it on another table.
    key = f"kinds-{st.session_state.setdefault('kind_edits', 0)}"

    def edited() -> None:
        rows = st.session_state[key]["edited_rows"]
        changes = {table.columns[int(row)].name: cells["Kind"] for row, cells in rows.items()}
        wanted = workspace.get("table-read-kinds", {}) | changes
        workspace.keep(
            "table-read-kinds", {n: k for n, k in wanted.items() if k in CHOOSABLE_KINDS}
        )
        st.session_state.kind_edits += 1

    options = dict.fromkeys([*CHOOSABLE_KINDS, *overview["Kind"]])
    st.data_editor(
        overview,
        hide_index=True,
        column_config={
            "Kind": st.column_config.SelectboxColumn(options=list(options), required=True)
        },
        disabled=["Name", "Missing", "Note"],
        key=key,
        on_change=edited,
    )
