"""An uploaded file of new rows: how it is read, its scores and its predictions."""

from dataclasses import dataclass, field

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from ensdiv_core import languages
from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, tr
from ensdiv_core.present.files.csv import csv_chunks
from ensdiv_core.present.predicted_rows import predicted_rows, ranked
from ensdiv_core.tables.cells import is_missing_number
from ensdiv_core.tables.new_rows import NewRows, label_cells
from ensdiv_core.tables.options import Options
from ensdiv_core.team_model.file import SavedModel
from ensdiv_core.workflows.scoring import Scoring, score_rows
from pages.parts.common import downloads, reading, text, workspace
from pages.parts.common.choices import Select, Toggle
from pages.parts.last_steps import one_row, scores

_PREFIX = "new-rows-read-"
_REASONS = Toggle(
    "table-predictions-reasons",
    Message("Add reasons"),
    False,
    help=Message(
        "This adds the three values that count most for each row's class. It takes longer."
    ),
)


@dataclass(eq=False)
class Job:
    """A prediction under way. It is kept in the session, so that a click loses no chunk."""

    subject: tuple[str, str, Options]
    model: SavedModel
    rows: NewRows
    chunks: dict[str | None, list[pd.DataFrame]] = field(default_factory=dict)
    """The chunks that are predicted so far, by the language of their reasons if they have any."""
    scoring: Scoring | None = None


def read(model_key: str, model: SavedModel, file: UploadedFile | None) -> Job | None:
    """Read the file and draw the reader's controls. Give None if no file can be read."""
    if file is None:
        st.session_state.pop("new-rows-job", None)
        return None
    # The choices about one file must not carry over to the next.
    if st.session_state.get("new-rows-file") != file.file_id:
        workspace.change({}, forget=workspace.names(_PREFIX))
        st.session_state["new-rows-file"] = file.file_id
    job, outcome = st.session_state.get("new-rows-job"), st.container()
    try:
        options = reading.stored_options(_PREFIX)
        if job is None or job.subject != (model_key, file.file_id, options):
            with outcome, st.spinner(tr("Reading the file"), show_time=True):
                rows = model.read(file.getvalue(), options)
            job = Job((model_key, file.file_id, options), model, rows)
            st.session_state["new-rows-job"] = job
    except InputError as error:
        job = None
        with outcome:
            text.refuse(error)
    form = reading.ReadingForm(_PREFIX, job.rows.layout if job else None, file.getvalue)
    form.draw_folded()
    text.warn(form.other_notices(job.rows.notices) if job else ())
    return job


def score(job: Job) -> None:
    """Score the rows, unless the file lacks the label or leaves it empty."""
    labels = label_cells(job.rows, job.model.card.schema)
    if labels is None or is_missing_number(labels).all():
        return
    with st.container(), text.explained():
        if job.scoring is None:
            with st.spinner(tr("Scoring the rows"), show_time=True):
                job.scoring = score_rows(job.model, job.rows)
        scores.show(job.scoring)


def predict(job: Job) -> None:
    classes, n_rows = job.model.card.classes, len(job.rows.X)
    orders = {"": Message("As in the file")} | {
        f"={name}": Message("Most likely “{name}” first", name=name) for name in classes
    }
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        order = Select("table-predictions-order", Message("Order of the rows"), "", orders).draw(
            260
        )
        with_reasons, for_download = _REASONS.draw(), st.container(width="content")
    chunks = job.chunks.setdefault(languages.current() if with_reasons else None, [])
    bar = st.empty()
    n_done = sum(map(len, chunks))
    if n_done < n_rows:
        bar.progress(n_done / n_rows, tr("Predicting"))
    for chunk in predicted_rows(job.model, job.rows, n_done, with_reasons):
        chunks.append(chunk)
        n_done += len(chunk)
        bar.progress(
            n_done / n_rows,
            tr("Predicted {n_done:,} of {n_rows:,} rows", n_done=n_done, n_rows=n_rows),
        )
    bar.empty()
    parts = [ranked(chunks, order[1:])] if order else chunks
    with for_download:
        downloads.button(
            tr("Predictions for {n:# row|# rows}", n=n_rows),
            lambda: b"".join(csv_chunks(parts)),
            "predictions.csv",
            "predictions-download",
            "primary",
        )
    # On the page our columns come first, where a wide table would hide them.
    shown, first_added = parts[0], 2 + job.rows.typed.shape[1]
    ours = [shown.columns[0], *shown.columns[first_added:]]
    st.caption(tr("Click a row for its reasons."))
    row = one_row.clicked(shown[[*ours, *shown.columns[2:first_added]]], "predicted-rows", True)
    if row is not None:
        at = job.rows.X.index.get_loc(row)
        one = job.rows.take(slice(at, at + 1))
        one_row.reasons(job.model, one.X, one.typed_features.iloc[0], at + 1)
