"""A team's model, its predictions for new rows, and its report."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.decision.report import with_decision, with_goal
from ensdiv_core.present.decision.sentences import decided
from ensdiv_core.present.files.loading_lines import loading_lines
from ensdiv_core.present.files.report import Report
from ensdiv_core.runs.kinds import refits
from ensdiv_core.runs.store import Run
from ensdiv_core.team.decision.goals import Goal
from ensdiv_core.team.decision.outcome import Outcome
from ensdiv_core.team_model.file import SavedModel
from pages.parts.common import downloads, runs, text, uploads, workspace
from pages.parts.last_steps import decide, new_rows
from pages.parts.last_steps.subject import Subject

MODEL_FILE = "model.skops"
STILL_GROWING = Message(
    "The team may still change. Wait for the training, or press **Stop** to keep it."
)


def columns() -> tuple[DeltaGenerator, DeltaGenerator]:
    """Draw a column for the files and one for new rows, and give both."""
    left, right = st.columns(2, gap="large")
    left.markdown(tr("**Files**"))
    return left, right


def report_and_command(report: Callable[[], Report], outcome: Outcome, command: str) -> None:
    downloads.report(lambda: with_decision(replace(report(), command=command), outcome))
    st.caption(tr("The command that repeats this work:"))
    st.code(command, "bash", wrap_lines=True)


def show(subject: Subject, report: Callable[[], Report], command: Callable[[Goal], str]) -> None:
    """Offer the model, its report and predictions. `command` gives a goal's command line."""
    assert subject.refit is not None
    run = subject.refit.start(workspace.store(), workspace.owner())
    if outcome := decision(subject):
        left, right = columns()
        below = st.container()
        with left:
            for_model = st.container()
            report_and_command(report, outcome, command(outcome.goal))
        with for_model, text.explained():
            model(run, right, below, outcome)


def only_model(refit: refits.Refit) -> None:
    """Offer a model and its predictions, with no report."""
    left, right = columns()
    below = st.container()
    with left:
        model(refit.start(workspace.store(), workspace.owner()), right, below)


def decision(subject: Subject) -> Outcome | None:
    """Say what the files will decide by, and give that outcome, or None until it is known."""
    try:
        outcome = decide.outcome_of(subject)
    except InputError as error:
        text.refuse(InputError(paragraph(str(error), Message("The goal is set under Decide."))))
        return None
    if outcome:
        text.aside(decided(outcome), tr("You can change this under Decide."))
    return outcome


def model(
    run: Run, beside: DeltaGenerator, below: DeltaGenerator, outcome: Outcome | None = None
) -> None:
    """Offer a refit's model, with an upload of new rows `beside` it and predictions `below`."""
    table_file = refits.Request.of(run).file
    with beside:
        st.markdown(tr("**Predictions for new rows**"))
        label = tr("Upload a table with the same columns. It needs no label.")
        file = next(iter(uploads.kept(label, "new-rows", table_file)), None)
    if not run.n_steps:
        runs.wait_for(run)
        return
    data, stored = loaded(run)
    saved = with_goal(stored, outcome)
    make = (lambda: data) if saved is stored else saved.to_bytes
    label = tr("Model, {megabytes:.1f} MB", megabytes=max(0.1, len(data) / 1e6))
    downloads.button(label, make, MODEL_FILE, "model", "primary")
    with beside:
        job = new_rows.read(repr((run.id, saved.team.decision)), saved, file)
    if saved.needs_ensdiv:
        label = tr("Load the model in Python. KNORA-U needs ensdiv there")
    else:
        label = tr("Load the model in Python, without ensdiv")
    with st.expander(label):
        name, rows = (file.name, job.rows) if file and job else (table_file, None)
        st.code(loading_lines(saved, MODEL_FILE, name, rows), "python")
    if job:
        with below, text.explained():
            new_rows.predict(job)


def loaded(run: Run) -> tuple[bytes, SavedModel]:
    return _loaded(run.id, run)


@st.cache_resource(max_entries=6, ttl="30m", show_spinner=Message("Loading the model"))
def _loaded(run_id: str, _run: Run) -> tuple[bytes, SavedModel]:
    data = refits.load(workspace.store(), _run) or b""
    return data, SavedModel.from_bytes(data)
