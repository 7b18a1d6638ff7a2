"""A table of results under its title, with its downloads."""

from collections.abc import Container
from typing import Any

import pandas as pd
import streamlit as st

from ensdiv_core.present.result_table import MISSING, ResultTable
from pages.parts.common import downloads, text

_BOLD, _SHADED = "font-weight: bold;", "background-color: rgba(230, 159, 0, 0.2);"
_MAX_ROWS_IN_VIEW, _MAX_COLUMNS_IN_VIEW = 20, 6


def show(
    table: ResultTable, key: str, help: str | None = None, shaded: Container[int] = (), **look: Any
) -> None:
    with st.container(key=key, gap=None):
        heading(table, key, help)
        with st.container(key=f"grid-{key}"):
            grid(table, shaded, **look)


def with_note(table: ResultTable, key: str) -> None:
    show(table, key)
    text.aside(table.note)


def heading(table: ResultTable, key: str, help: str | None = None) -> None:
    """Draw only the title and the downloads, for numbers that the page draws in another way."""
    with downloads.beside_title(table.title, key, help):
        downloads.csv(table.cells.reset_index(drop=True), key, "CSV")
        downloads.latex(table, key)


def grid(table: ResultTable, shaded: Container[int] = (), **look: Any) -> None:
    """Draw the cells, with the rows at the positions `shaded`. `look` goes to `st.dataframe`."""
    cells = table.cells.reset_index(drop=True)
    number = st.column_config.NumberColumn(format=f"%.{table.decimals}f")
    columns = dict.fromkeys(cells.select_dtypes("floating").columns, number)
    row_names = {cells.columns[0]: {"pinned": len(cells.columns) > _MAX_COLUMNS_IN_VIEW}}
    defaults: dict[str, Any] = {
        "height": "content" if len(cells) <= _MAX_ROWS_IN_VIEW else "auto",
        "column_config": row_names | columns,
    }
    marked = _marked(cells, table, shaded) if table.best or shaded else cells
    st.dataframe(marked, hide_index=True, placeholder=MISSING, **(defaults | look))


def _marked(cells: pd.DataFrame, table: ResultTable, shaded: Container[int]) -> Any:
    def marks(column: pd.Series) -> list[str]:
        return [
            _BOLD * ((row, column.name) in table.best) + _SHADED * (row in shaded)
            for row in column.index
        ]

    return cells.style.apply(marks)
