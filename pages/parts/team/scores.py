"""The five scores, the ROC curves and the confusion matrix, on held-out rows and on a test file."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, tr
from ensdiv_core.present.files.report import Report
from ensdiv_core.present.team import score_sheet
from ensdiv_core.present.team.report import team_report
from ensdiv_core.present.team.training import tuned_table
from ensdiv_core.runs.models import StoredModel
from ensdiv_core.runs.store import Run
from ensdiv_core.team.decision.goals import Goal
from ensdiv_core.team.review import ChosenTeam
from ensdiv_core.team.score_sheet import ScoreSheet, TestFile, on_folds, on_test_file
from ensdiv_core.workflows.test_file import LabelledRows, every_candidate
from pages.parts.common import charts, reading, results, runs, table, text, uploads, workspace
from pages.parts.diversity.pool import Pool
from pages.parts.last_steps import take_away
from pages.parts.last_steps.goal import GoalForm
from pages.parts.last_steps.subject import Subject

_PREFIX = "test-file-read-"


def show(chosen: ChosenTeam, pool: Pool, subject: Subject) -> None:
    with st.container(), text.explained():
        _draw(_sheet(subject.key, _goal(chosen, subject), chosen), "team")
        text.aside(tr("The Word file under Take it away holds these, and the method."))
    if tuned := tuned_table(pool.candidates):
        text.folded("fold-tuned", tuned.title, partial(results.with_note, tuned, "tuned-settings"))
    if subject.refit:
        title = tr("Score them on your own test file")
        text.folded("fold-test-file", title, partial(_on_test_file, chosen, pool, subject))


def report(chosen: ChosenTeam, pool: Pool, subject: Subject) -> Callable[[], Report]:
    """Give what makes the team's report, with the goal and any test file."""
    make = partial(team_report, table.name(), chosen, pool.candidates, "")
    goal, file = _goal(chosen, subject), uploaded()
    if not (file and subject.refit) or pool.is_growing:
        return partial(make, goal)
    try:
        test_file = _predicted(file, pool, subject)
    except InputError:
        text.aside(tr("The report leaves out {file}, which cannot be scored.", file=file.name))
        return partial(make, goal)

    def with_test_file() -> Report:
        if test_file is None:
            raise InputError("The test file is not scored yet. Wait for its training.")
        return make(goal, test_file)

    return with_test_file


def _goal(chosen: ChosenTeam, subject: Subject) -> Goal:
    """Give the goal. One that cannot be used is explained under Decide."""
    try:
        return GoalForm(subject).goal() if chosen.review.predictions.has_probabilities else Goal()
    except InputError:
        return Goal()


def _draw(sheet: ScoreSheet, key: str) -> None:
    scores = score_sheet.scores_table(sheet)
    results.show(scores, f"{key}-scores", shaded=[len(scores.cells) - 1])
    text.aside(scores.note)
    drawn = score_sheet.charts(sheet).items()
    for place, (name, (title, chart, note)) in zip(st.columns(2, gap="large"), drawn, strict=False):
        with place:
            charts.show(chart, title, f"{key}-{name}", note)


def _sheet(
    key: str, goal: Goal, chosen: ChosenTeam, test_file: TestFile | None = None
) -> ScoreSheet:
    task = chosen.review.predictions.task
    return _scored(repr((key, goal, task.classes, task.positive)), goal, chosen, test_file)


@st.cache_resource(max_entries=8, ttl="30m", show_spinner=False)
def _scored(key: str, _goal: Goal, _chosen: ChosenTeam, _test_file: TestFile | None) -> ScoreSheet:
    return on_test_file(_chosen, _goal, _test_file) if _test_file else on_folds(_chosen, _goal)


def uploaded() -> UploadedFile | None:
    """Give the open table's test file, also while its uploader is not drawn."""
    return next(iter(st.session_state.get("test-file-kept", {}).get(_table_id(), [])), None)


def _table_id() -> str:
    return workspace.get("table-file")


def _on_test_file(chosen: ChosenTeam, pool: Pool, subject: Subject) -> None:
    label = tr("Upload other rows with the same columns, and with their labels.")
    file = next(iter(uploads.kept(label, "test-file", _table_id())), None)
    if file is None:
        return
    # The choices about one file must not carry over to the next.
    if st.session_state.get("test-file-id") != file.file_id:
        workspace.change({}, forget=workspace.names(_PREFIX))
        st.session_state["test-file-id"] = file.file_id
    rows = None
    with st.container(), text.explained():
        rows = _read(file, subject)
    form = reading.ReadingForm(_PREFIX, rows.layout if rows else None, file.getvalue)
    form.draw_folded()
    if rows is None:
        return
    text.warn(form.other_notices(rows.notices))
    if pool.is_growing:
        st.write(str(take_away.STILL_GROWING))
        return
    with text.explained():
        if test_file := _predicted(file, pool, subject):
            key = subject.key + _key_of(file, subject)
            with st.spinner(tr("Scoring the test file"), show_time=True):
                _draw(_sheet(key, _goal(chosen, subject), chosen, test_file), "test")
            text.aside(
                tr("If you change the team after seeing these, they are no fair test of it.")
            )


def _key_of(file: UploadedFile, subject: Subject) -> str:
    options, task = reading.stored_options(_PREFIX), subject.task
    return repr((file.file_id, options, task.digest, task.classes))


def _read(file: UploadedFile, subject: Subject) -> LabelledRows:
    return _rows(_key_of(file, subject), file, subject)


@st.cache_resource(max_entries=4, ttl="30m", show_spinner=Message("Reading the file"))
def _rows(key: str, _file: UploadedFile, _subject: Subject) -> LabelledRows:
    options, layout = reading.stored_options(_PREFIX), table.current().layout
    return LabelledRows.read(_file.name, _file.getvalue(), options, _subject.task, layout)


def _predicted(file: UploadedFile, pool: Pool, subject: Subject) -> TestFile | None:
    """Train every candidate on the whole table. Until then, show the progress and give None."""
    assert subject.refit is not None
    rows = _read(file, subject)
    recipe = every_candidate(pool.predictions, pool.candidates)
    everyone = replace(subject.refit, recipe=recipe, is_for_a_test=True)
    run = everyone.start(workspace.store(), workspace.owner())
    if not run.n_steps:
        runs.wait_for(run, key="test-file-state")
        return None
    return _predictions(run.id, _key_of(file, subject), run, rows)


@st.cache_resource(max_entries=4, ttl="30m", show_spinner=Message("Predicting"))
def _predictions(run_id: str, rows_key: str, _run: Run, _rows: LabelledRows) -> TestFile:
    return _rows.predicted_by(StoredModel.of(workspace.store(), _run).saved)
