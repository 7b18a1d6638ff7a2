"""A team's model, its results on new rows, and its report."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.decision.report import with_decision
from ensdiv_core.present.decision.sentences import decided
from ensdiv_core.present.files.hand_over import hand_over
from ensdiv_core.present.files.report import Report
from ensdiv_core.present.model_terms import terms_of
from ensdiv_core.present.scoring import about_model
from ensdiv_core.runs import models
from ensdiv_core.runs.kinds import has_model, refits
from ensdiv_core.runs.store import Run
from ensdiv_core.team.decision.goals import Goal
from ensdiv_core.team.decision.outcome import Outcome
from ensdiv_core.team_model.card import MODEL_FILE
from ensdiv_core.team_model.expected import Terms
from ensdiv_core.team_model.file import SavedModel
from pages.parts.common import downloads, runs, text, uploads, workspace
from pages.parts.last_steps import decide, new_rows
from pages.parts.last_steps.subject import Subject

_NEEDS_NO_ENSDIV = Message(
    "The zip has the model, a report, and a script that predicts a file without ensdiv."
)
_NEEDS_ENSDIV = Message(
    "The zip has the model, a report, and a script that predicts a file. For KNORA-U, the "
    "script needs ensdiv."
)
STILL_GROWING = Message(
    "The team may still change. Wait for the training, or press **Stop** to keep it."
)


def columns() -> tuple[DeltaGenerator, DeltaGenerator]:
    """Draw a column for the files and one for new rows, and give both."""
    left, right = st.columns(2, gap="large")
    left.markdown(tr("**Files**"))
    return left, right


def report_and_command(report: Callable[[], Report], outcome: Outcome, command: str) -> None:
    downloads.report(partial(_whole_report, report, outcome, command))
    st.caption(tr("The command that repeats this work:"))
    st.code(command, "bash", wrap_lines=True)


def _whole_report(report: Callable[[], Report], outcome: Outcome, command: str) -> Report:
    return with_decision(replace(report(), command=command), outcome)


def show(subject: Subject, report: Callable[[], Report], command: Callable[[Goal], str]) -> None:
    """Offer the model, its report and predictions. `command` gives a goal's command line."""
    assert subject.refit is not None
    run = subject.refit.start(workspace.store(), workspace.owner())
    if outcome := decision(subject):
        left, right = columns()
        below, command_line = st.container(), command(outcome.goal)
        with left:
            for_model = st.container()
            report_and_command(report, outcome, command_line)
        with for_model, text.explained():
            whole_report = partial(_whole_report, report, outcome, command_line)
            _model(run, right, below, terms_of(outcome), whole_report)


def only_model(refit: refits.Refit, outcome: Outcome | None = None) -> None:
    """Offer a model and its predictions, with no report. `outcome` says what to expect of it."""
    run = refit.start(workspace.store(), workspace.owner())
    _beside_new_rows(run, terms_of(outcome) if outcome else None)


def stored_model(run: Run) -> None:
    """Offer a model as it was last taken. Nothing is trained."""
    terms = models.last_terms(run)
    if has_model(run):
        saved = _loaded(run.id, run).on_terms(terms).saved
        text.say(about_model(saved.card))
        text.warn(saved.notices)
    _beside_new_rows(run, terms)


def _beside_new_rows(run: Run, terms: Terms | None) -> None:
    left, right = columns()
    below = st.container()
    with left:
        _model(run, right, below, terms)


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


def _model(
    run: Run,
    beside: DeltaGenerator,
    below: DeltaGenerator,
    terms: Terms | None,
    report: Callable[[], Report] | None = None,
) -> None:
    """Offer a run's model, with an upload of new rows `beside` it and their results `below`."""
    with beside:
        st.markdown(tr("**New rows**"))
        label = tr("Upload a table with the same columns. If it has the label, it is scored too.")
        file = next(iter(uploads.kept(label, "new-rows", run.request["file"])), None)
    remember = partial(refits.remember, workspace.store(), run, terms)
    remember(is_taken=False)
    if not has_model(run):
        runs.wait_for(run)
        return
    model = _loaded(run.id, run).on_terms(terms)
    with beside:
        job = new_rows.read(repr((run.id, terms)), model.saved, file)

    def take() -> bytes:
        remember(is_taken=True)
        return model.to_bytes()

    def zipped() -> bytes:
        page = report().to_html() if report else None
        return hand_over(model.saved, take(), page, job.rows if job else None)

    with st.container(horizontal=True):
        label = tr("Model, {megabytes:.1f} MB", megabytes=max(0.1, len(model.data) / 1e6))
        downloads.button(label, take, MODEL_FILE, "model", "primary")
        downloads.button(tr("Zip to hand over"), zipped, "model.zip", "hand-over")
    text.aside(_NEEDS_ENSDIV if model.saved.needs_ensdiv else _NEEDS_NO_ENSDIV)
    if job:
        remember(is_taken=True)
        with below, text.explained():
            new_rows.score(job)
            new_rows.predict(job)


def loaded(run: Run, outcome: Outcome | None) -> SavedModel:
    terms = terms_of(outcome) if outcome else None
    refits.remember(workspace.store(), run, terms, is_taken=False)
    return _loaded(run.id, run).on_terms(terms).saved


@st.cache_resource(max_entries=6, ttl="30m", show_spinner=Message("Loading the model"))
def _loaded(run_id: str, _run: Run) -> models.StoredModel:
    return models.StoredModel.of(workspace.store(), _run)
