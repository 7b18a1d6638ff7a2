"""A table whose rows can be clicked, and the reasons for the row that was."""

import hashlib

import pandas as pd
import streamlit as st

from ensdiv_core.messages import Message, tr
from ensdiv_core.present.reasons.one_row import explain_row
from ensdiv_core.present.reasons.sentences import CONTRIBUTIONS
from ensdiv_core.present.result_table import ResultTable, with_row_names
from ensdiv_core.team_model.file import SavedModel
from pages.parts.common import charts, results, text

MAX_ROWS, MAX_COLUMNS = 500, 50


def _height(n_rows: int) -> int:
    return min(280, 38 + 35 * n_rows)


def clicked(rows: pd.DataFrame, key: str, hide_index: bool = False) -> int | None:
    """Draw the first rows, and give the index of the one that is clicked."""
    shown = rows.iloc[:MAX_ROWS, :MAX_COLUMNS]
    # A click belongs to these very rows, in this order.
    subject = hashlib.sha256(shown.index.to_numpy().tobytes()).hexdigest()[:12]
    with st.container(key=key):
        state = st.dataframe(
            shown,
            height=_height(len(shown)),
            hide_index=hide_index,
            placeholder="",
            key=f"{key}-{subject}",
            on_select="rerun",
            selection_mode="single-cell",
        )
    cells = state["selection"]["cells"]
    return int(shown.index[cells[0][0]]) if cells else None


def reasons(model: SavedModel, X: pd.DataFrame, typed: pd.Series, number: int, *notes: str) -> None:
    """Show the reasons for the one row of `X`, which users know by its `number`."""
    row = explain_row(model, X, typed)
    lead = tr("Row {number:,}: {sentence}", number=number, sentence=row.sentence)
    with st.container(key="row-reasons"):
        st.markdown(f"**{text.plain(lead)}**")
        left, right = st.columns([3, 2], gap="large")
        with left:
            charts.show(
                row.contributions, tr("The values that count most"), "contributions", CONTRIBUTIONS
            )
        with right:
            cells = with_row_names(row.opinions)
            opinions = ResultTable(Message("What each member says"), cells, note=row.sentence)
            results.show(opinions, "opinions", height=_height(len(cells)))
        if notes:
            text.aside(*notes)
