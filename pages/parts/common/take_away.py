"""A team's model, its predictions for new rows, and its report."""

from collections.abc import Callable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ensdiv_core.export.loading_lines import loading_lines
from ensdiv_core.export.model import SavedModel, load_model
from ensdiv_core.export.report import Report
from ensdiv_core.runs.kinds import refits
from ensdiv_core.runs.store import Run
from pages.parts.common import downloads, new_rows, runs, text, uploads, workspace

MODEL_FILE = "model.skops"


def columns() -> tuple[DeltaGenerator, DeltaGenerator]:
    """One for the files, and one for new rows."""
    left, right = st.columns(2, gap="large")
    left.markdown("**Files**")
    return left, right


def report_and_command(report: Callable[[], Report], command: str) -> None:
    report_button(report)
    st.caption("The command that repeats this work:")
    st.code(command, "bash", wrap_lines=True)


def show(refit: refits.Refit, report: Callable[[], Report], command: str) -> None:
    left, right = columns()
    with left:
        for_model = st.container()
        report_and_command(report, command)
    with for_model, text.explained():
        model(refit.start(workspace.store(), workspace.owner()), right)


def model(run: Run, beside: DeltaGenerator) -> None:
    """The model of a refit, and `beside` it the predictions for new rows."""
    table_file = refits.Request.of(run).file
    with beside:
        st.markdown("**Predictions for new rows**")
        label = "A table with the same columns. It needs no label."
        file = next(iter(uploads.kept(label, "new-rows", table_file)), None)
    if not run.n_steps:
        runs.wait_for(run)
        return
    data, saved = _loaded(run.id, run)
    downloads.button(
        f"Model, {max(0.1, len(data) / 1e6):.1f} MB", lambda: data, MODEL_FILE, "model", "primary"
    )
    with beside:
        job = new_rows.read(run.id, saved, file)
    with st.expander("Load the model in Python, without ensdiv"):
        name, rows = (file.name, job.rows) if file and job else (table_file, None)
        st.code(loading_lines(saved.card, MODEL_FILE, name, rows), "python")
    if job:
        with beside:
            new_rows.predict(job)


def report_button(report: Callable[[], Report]) -> None:
    help_ = "One HTML file that opens offline."
    downloads.button("Report", lambda: report().to_html(), "report.html", "report", help=help_)


@st.cache_resource(max_entries=6, ttl="30m", show_spinner="Loading the model")
def _loaded(run_id: str, _run: Run) -> tuple[bytes, SavedModel]:
    data = refits.load(workspace.store(), _run) or b""
    return data, load_model(data)[0]
