"""The kind of each of the table's columns, and the editor that changes it."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from ensdiv_core.tables.options import CHOOSABLE_KINDS
from ensdiv_core.tables.reading import Table
from pages.parts.common import table as tables
from pages.parts.common import widgets
from pages.parts.common.choices import Choice
from pages.parts.common.panels import Panel


@dataclass(frozen=True)
class _Kinds(Choice):
    @property
    def in_words(self) -> str:
        return ", ".join(f"{name} as {kind}" for name, kind in self.value.items())


_KINDS = _Kinds(f"{tables.READING}kinds", "Kinds", {})
PANEL = Panel.of("Columns", "kinds", [_KINDS])


def draw(table: Table) -> None:
    st.caption("Numbers and categories are features. Click a kind to change it.")
    overview = pd.DataFrame(table.columns)[["name", "kind", "missing", "note"]]
    overview = overview.rename(columns=str.capitalize)

    def keep(edits: dict[str, Any]) -> None:
        rows = edits["edited_rows"]
        changes = {table.columns[int(row)].name: cells["Kind"] for row, cells in rows.items()}
        found = {(column.name, column.kind) for column in tables.without_kinds().columns}
        wanted = [pair for pair in (_KINDS.value | changes).items() if pair not in found]
        _KINDS.keep({name: kind for name, kind in wanted if kind in CHOOSABLE_KINDS})

    options = dict.fromkeys([*CHOOSABLE_KINDS, *overview["Kind"]])
    with widgets.tied(_KINDS.name, widgets.NO_EDITS, keep, table.columns) as tie:
        st.data_editor(
            overview,
            hide_index=True,
            column_config={
                "Kind": st.column_config.SelectboxColumn(options=list(options), required=True)
            },
            disabled=["Name", "Missing", "Note"],
            **tie,
        )
