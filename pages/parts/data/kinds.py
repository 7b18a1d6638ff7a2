"""The kind of each of the table's columns, and the editor that changes it."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from ensdiv_core.messages import Message, tr, with_commas
from ensdiv_core.present import column_uses
from ensdiv_core.tables.columns import KIND_TITLES
from ensdiv_core.tables.options import CHOOSABLE_KINDS
from ensdiv_core.tables.reading import Table
from ensdiv_core.tables.task import Task
from ensdiv_core.words import width_of
from pages.parts.common import table as tables
from pages.parts.common import widgets
from pages.parts.common.choices import Choice
from pages.parts.common.panels import Panel


@dataclass(frozen=True)
class _Kinds(Choice):
    @property
    def in_words(self) -> str:
        kinds = [
            Message("{column} as {kind}", column=name, kind=KIND_TITLES[kind])
            for name, kind in self.value.items()
        ]
        return with_commas(kinds)


_KINDS = _Kinds(f"{tables.READING}kinds", Message("Kinds"), {})
_MIN_NOTE_WIDTH, _LETTER_WIDTH = 100, 7
PANEL = Panel.of(Message("Columns"), "kinds", [_KINDS])


def _width_of(notes: pd.Series) -> int:
    """Give the pixels that the longest note needs. Streamlit would share the room evenly."""
    return max(_MIN_NOTE_WIDTH, _LETTER_WIDTH * max(map(width_of, notes), default=0))


def draw(table: Table, task: Task | None) -> None:
    st.caption(tr("Click a kind to change it. An identifier is never a feature."))
    uses, otherwise = (column_uses.uses(task), column_uses.NOT_USED) if task else ({}, "")
    overview = pd.DataFrame(
        [
            (c.name, c.kind, str(uses.get(c.name, otherwise)), c.missing, str(c.note))
            for c in table.columns
        ],
        columns=["name", "kind", "use", "missing", "note"],
    )

    def keep(edits: dict[str, Any]) -> None:
        rows = edits["edited_rows"]
        changes = {table.columns[int(row)].name: cells["kind"] for row, cells in rows.items()}
        detected = {(column.name, column.kind) for column in tables.without_kinds().columns}
        wanted = [pair for pair in (_KINDS.value | changes).items() if pair not in detected]
        _KINDS.keep({name: kind for name, kind in wanted if kind in CHOOSABLE_KINDS})

    options = list(dict.fromkeys([*CHOOSABLE_KINDS, *overview["kind"]]))
    kind_column = st.column_config.SelectboxColumn(
        tr("Kind"),
        options=options,
        format_func=lambda kind: str(KIND_TITLES[str(kind)]),
        required=True,
    )
    with widgets.tied(_KINDS.name, widgets.NO_EDITS, keep, table.columns) as tie:
        st.data_editor(
            overview,
            hide_index=True,
            column_config={
                "name": tr("Name"),
                "kind": kind_column,
                "use": tr("How it is used"),
                "missing": tr("Missing"),
                "note": st.column_config.Column(tr("Note"), width=_width_of(overview["note"])),
            },
            disabled=["name", "use", "missing", "note"],
            **tie,
        )
