"""A team's model, its predictions for new rows, and its report."""

from collections.abc import Callable

import streamlit as st

from ensdiv_core.export.model import SavedModel
from ensdiv_core.export.report import Report
from ensdiv_core.tables.options import Options
from ensdiv_core.words import counted
from pages.parts import downloads, text

MODEL_FILE = "model.skops"
MOST_ROWS, MOST_COLUMNS = 500, 50


def show(
    key: str, fit: Callable[[], SavedModel] | None, report: Callable[[], Report], command: str
) -> None:
    """`key` names the team, so that its model is fitted once. Without `fit` there is no model."""
    files, new_rows = st.columns(2, gap="large")
    with files:
        st.markdown("**Files**")
        buttons = st.container(horizontal=True)
        with buttons:
            report_button(report)
        st.caption("The command that repeats this work:")
        st.code(command, "bash", wrap_lines=True)
    if fit is None:
        new_rows.write("The predictions came from your own models, so there is no model to save.")
        return
    with new_rows:
        st.markdown("**Predictions for new rows**")
        file = st.file_uploader("A table with the same columns. It needs no label.", key="new-rows")
    with buttons, st.spinner("Refitting the team on all rows", show_time=True):
        model = _fitted(key, fit)
    with buttons:
        downloads.button("Model", model.to_bytes, MODEL_FILE, "model", "primary")
    with files, st.expander("Load the model in Python, without ensdiv"):
        st.code(model.loading_lines(MODEL_FILE), "python")
    if file:
        with new_rows, text.explained():
            _predictions(model, file.getvalue())


def report_button(report: Callable[[], Report]) -> None:
    help_ = "One HTML file that opens offline."
    downloads.button("Report", lambda: report().to_html(), "report.html", "report", help=help_)


def _predictions(model: SavedModel, data: bytes) -> None:
    with st.spinner("Predicting"):
        table = model.read(data, Options())
        rows = model.predict(table)
    text.warn(table.notices)
    downloads.csv(rows, "predictions", f"Predictions for {counted(len(rows), 'row')}", "primary")
    st.dataframe(rows.iloc[:MOST_ROWS, :MOST_COLUMNS], hide_index=True, height=280)


@st.cache_resource(max_entries=6, ttl="30m", show_spinner=False)
def _fitted(key: str, _fit: Callable[[], SavedModel]) -> SavedModel:
    return _fit()
