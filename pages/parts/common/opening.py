"""The ways to open a table, which every page that needs one offers."""

from contextlib import suppress

import streamlit as st

from ensdiv_core.errors import InputError
from ensdiv_core.messages import tr
from ensdiv_core.runs.kinds import uploads
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.orientation import UnturnedError
from ensdiv_core.tables.samples import SAMPLES
from ensdiv_core.tables.task import Task
from ensdiv_core.team_model.card import is_a_model
from pages.parts.common import table, text, widgets, workspace


def task_or_offer(question: str) -> Task:
    """Draw the page's question and give the task. If there is none, offer a way to get one."""
    if not table.is_open():
        text.heading(question)
        st.write(tr("This page needs a table. Upload your own, or try a sample."))
        uploader()
        samples()
        st.stop()
    try:
        task = table.task()
    except InputError as error:
        text.heading(question)
        text.refuse(error)
        st.page_link(
            "pages/data.py", label=tr("Change it on the Data page"), icon=":material/table:"
        )
        st.stop()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text.heading(question)
        summary = tr(
            "{table} · {label} · {n_rows:# row|# rows} · {n_features:# feature|# features}",
            table=table.name(),
            label=task.label,
            n_rows=len(task.y),
            n_features=task.X.shape[1],
        )
        st.caption(text.plain(summary), width="content")
    return task


def uploader() -> None:
    key = widgets.upload_key("table")
    with st.container(key="upload"), text.explained():
        file = st.file_uploader(
            tr(
                "Upload a table: CSV, Excel, Parquet, JSON, SPSS, Stata, SAS, MATLAB, ARFF or "
                "LIBSVM"
            ),
            key=key,
        )
        if file and is_a_model(file.getvalue()):
            _open_model(file.name, file.getvalue())
        elif file and _may_replace(file.getvalue()):
            table.open_file(file.name, file.getvalue())
            widgets.empty_upload("table")
            st.switch_page("pages/data.py")


def _open_model(file_name: str, data: bytes) -> None:
    from ensdiv_core.team_model.file import SavedModel  # skops is slow to import.

    uploads.check_is_allowed()
    with st.spinner(tr("Loading the model")):
        SavedModel.from_bytes(data)  # Only a file that loads is stored.
    widgets.empty_upload("table")
    workspace.keep("runs-open", uploads.add(workspace.store(), file_name, data).id)
    st.switch_page("pages/runs.py")


def _may_replace(data: bytes) -> bool:
    """Tell whether the file can be read, or else the user insists on opening it."""
    digest = workspace.put_file(data)
    with text.explained():
        with suppress(UnturnedError):  # The Data page offers to turn it.
            table.read(digest, Options())
        return True
    return st.button(
        tr("Say how to read it"), "insist", help=tr("Choose its encoding, separator or header row.")
    )


def samples(then: str | None = None) -> None:
    """Draw a button for each sample, which opens it and goes on to the page `then`, if given."""
    for column, sample in zip(st.columns(len(SAMPLES)), SAMPLES, strict=True):
        with column, st.container(gap="xsmall"):
            if st.button(str(sample.title), f"sample-{sample.key}", width="stretch"):
                table.open_file(sample.path.name, sample.path.read_bytes())
                st.switch_page(then) if then else st.rerun()
            st.caption(str(sample.shows))
