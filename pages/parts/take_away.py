"""A team's model, its predictions for new rows, and its report."""

from collections.abc import Callable

import streamlit as st

from ensdiv_core.export.loading_lines import loading_lines
from ensdiv_core.export.model import SavedModel
from ensdiv_core.export.report import Report
from pages.parts import downloads, new_rows

MODEL_FILE = "model.skops"


def show(
    key: str,
    fit: Callable[[], SavedModel] | None,
    report: Callable[[], Report],
    command: str,
    table_file: str,
) -> None:
    """`key` names the team, so that its model is fitted once. Without `fit` there is no model."""
    files, predictions = st.columns(2, gap="large")
    with files:
        st.markdown("**Files**")
        buttons = st.container(horizontal=True)
        with buttons:
            report_button(report)
        st.caption("The command that repeats this work:")
        st.code(command, "bash", wrap_lines=True)
    if fit is None:
        predictions.write(
            "The predictions came from your own models, so there is no model to save."
        )
        return
    with predictions:
        st.markdown("**Predictions for new rows**")
        file = new_rows.uploader(table_file)
    with buttons, st.spinner("Refitting the team on all rows", show_time=True):
        model = _fitted(key, fit)
    with buttons:
        downloads.button("Model", model.to_bytes, MODEL_FILE, "model", "primary")
    with predictions:
        job = new_rows.read(key, model, file)
    with files, st.expander("Load the model in Python, without ensdiv"):
        name, rows = (file.name, job.rows) if file and job else (table_file, None)
        st.code(loading_lines(model.card, MODEL_FILE, name, rows), "python")
    if job:
        with predictions:
            new_rows.predict(job)


def report_button(report: Callable[[], Report]) -> None:
    help_ = "One HTML file that opens offline."
    downloads.button("Report", lambda: report().to_html(), "report.html", "report", help=help_)


@st.cache_resource(max_entries=6, ttl="30m", show_spinner=False)
def _fitted(key: str, _fit: Callable[[], SavedModel]) -> SavedModel:
    return _fit()
