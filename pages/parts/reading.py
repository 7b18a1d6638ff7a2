"""What the reader decided, and the widgets that overrule it."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from ensdiv_core.tables.containers import ENCODINGS, sheet_names
from ensdiv_core.tables.options import CHOOSABLE_KINDS, SEPARATORS
from ensdiv_core.tables.reading import Table
from ensdiv_core.words import unused_name
from pages.parts import table as tables
from pages.parts import widgets, workspace
from pages.parts.choices import Choice, Number, Select, Toggle, as_options
from pages.parts.panels import Panel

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
_WIDTH = 190


@dataclass(frozen=True)
class _Kinds(Choice):
    @property
    def in_words(self) -> str:
        return ", ".join(f"{name} as {kind}" for name, kind in self.value.items())


_KINDS = _Kinds("table-read-kinds", "Kinds", {})
_HEADER_ROW = Number(
    "table-read-header_row",
    "Header row",
    None,
    0,
    None,
    help="The line that holds the columns' names, or 0 if none does.",
)
_KEEP_CASE = Toggle("table-read-keep_case", "Tell “Yes” from “yes”", False)


class ReadingForm:
    """`table` is None for a file that could not be read."""

    def __init__(self, table: Table | None) -> None:
        self._table = table
        if table:
            form, sheets = table.form, table.sheets
        else:
            sheets = sheet_names(workspace.store().files.get(workspace.get("table-file")))
            form = "workbook" if sheets else "text"
        encodings = ENCODINGS | as_options(_MORE_ENCODINGS)
        days = {True: "1 February", False: "January 2"}
        by_form: list[tuple[Select | Number, bool]] = [
            (self._select("sheet", "Sheet", as_options(sheets)), form == "workbook"),
            (self._select("encoding", "Encoding", encodings, True), form in ("text", "ARFF")),
            (self._select("separator", "Separator", SEPARATORS, True), form == "text"),
            (
                self._select("decimal", "Decimal mark", {".": "point", ",": "comma"}),
                form in ("text", "workbook"),
            ),
            (_HEADER_ROW, form in ("text", "workbook")),
            (self._select("day_first", "01/02/2024 is", days), True),
        ]
        self._fields = [field for field, applies in by_form if applies]
        every = [field for field, _ in by_form]
        self._panel = Panel.of("How it was read", "reading", [*every, _KEEP_CASE])

    def notices(self) -> None:
        self._panel.notice()
        Panel.of("Columns", "kinds", [_KINDS]).notice()

    def _select(
        self, option: str, label: str, titles: dict[Any, str], takes_any_text: bool = False
    ) -> Select:
        name, found = f"table-read-{option}", None
        if self._table and workspace.get(name) is None:
            found = titles.get(getattr(self._table.decided, option))
        automatic = unused_name(f"Found: {found}" if found else "Automatic", titles.values())
        return Select(name, label, None, {None: automatic} | titles, takes_any_text)

    def draw(self) -> None:
        found = f"Found: {self._table.decided.header_row}" if self._table else "Automatic"
        with st.container(horizontal=True):
            for field in self._fields:
                field.draw(_WIDTH, found if field is _HEADER_ROW else "Automatic")
        _KEEP_CASE.draw()


def kinds(table: Table) -> None:
    st.caption("Numbers and categories are features. Click a kind to change it.")
    overview = (
        pd.DataFrame(table.columns)
        .drop(columns=["is_doubtful", "is_index"])
        .rename(columns=str.capitalize)
    )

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
