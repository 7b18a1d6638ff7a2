"""An uploaded file of new rows: how it is read, and its predictions."""

from dataclasses import dataclass, field

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from ensdiv_core.errors import InputError
from ensdiv_core.export.model import SavedModel
from ensdiv_core.export.tables import csv_chunks
from ensdiv_core.tables.new_rows import NewRows
from ensdiv_core.tables.options import Options
from ensdiv_core.words import counted
from pages.parts.common import downloads, reading, text, workspace

MOST_ROWS, MOST_COLUMNS = 500, 50
_PREFIX = "new-rows-read-"


@dataclass(eq=False)
class Job:
    """It is kept in the session, so that a click during a long prediction loses no chunk."""

    subject: tuple[str, str, Options]
    model: SavedModel
    rows: NewRows
    chunks: list[pd.DataFrame] = field(default_factory=list)

    @property
    def n_done(self) -> int:
        return sum(map(len, self.chunks))


def read(model_key: str, model: SavedModel, file: UploadedFile | None) -> Job | None:
    """Draws the reader's controls. None if there is no file, or if it cannot be read."""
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
            with outcome, st.spinner("Reading the file", show_time=True):
                rows = model.read(file.getvalue(), options)
            job = Job((model_key, file.file_id, options), model, rows)
            st.session_state["new-rows-job"] = job
    except InputError as error:
        job = None
        with outcome:
            text.refuse(error)
    form = reading.ReadingForm(
        _PREFIX, job.rows.layout if job else None, file.getvalue, has_dates=False
    )
    form.draw_folded()
    text.warn(form.other_notices(job.rows.notices) if job else ())
    return job


def predict(job: Job) -> None:
    n_rows, bar = len(job.rows.X), st.empty()
    if not job.chunks:
        bar.progress(0.0, "Predicting")
    for chunk in job.model.predict(job.rows, start=job.n_done):
        job.chunks.append(chunk)
        bar.progress(job.n_done / n_rows, f"Predicted {job.n_done:,} of {n_rows:,} rows")
    bar.empty()
    downloads.button(
        f"Predictions for {counted(n_rows, 'row')}",
        lambda: b"".join(csv_chunks(job.chunks)),
        "predictions.csv",
        "predictions-download",
        "primary",
    )
    text.rows(job.chunks[0].iloc[:MOST_ROWS, :MOST_COLUMNS], hide_index=True, height=280)
