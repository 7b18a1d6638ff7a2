"""The visitor's table and the task on it. The names of choices about it start with `table`."""

import io
from dataclasses import replace

import streamlit as st

from ensdiv_core.tables.reading import Table, read_table
from ensdiv_core.tables.samples import SAMPLES, Sample
from ensdiv_core.tables.task import Task, default_label, make_task, usable_features
from pages.parts import text, workspace


def name() -> str:
    return workspace.get("table-name")


def is_open() -> bool:
    return workspace.get("table-file") is not None


def open_file(file_name: str, data: bytes) -> None:
    """A file that cannot be read leaves the present table in place."""
    digest = workspace.store().files.put(data)
    _read(digest)
    workspace.forget("table")
    workspace.keep("table-file", digest)
    workspace.keep("table-name", file_name)


def current() -> Table:
    return _read(workspace.get("table-file"))


def label() -> str:
    table = current()
    return workspace.chosen("table-label", default_label(table), table.frame.columns)


def task() -> Task:
    left_out = workspace.chosen("table-left-out", [], usable_features(current(), label()))
    made = _task(workspace.get("table-file"), label(), tuple(left_out))
    positive = workspace.chosen("table-positive", None, made.classes)
    return made if positive is None else replace(made, positive=made.classes.index(positive))


def task_or_offer(question: str) -> Task:
    """The task or, on a page that is opened without one, a way to get one."""
    if not is_open():
        text.heading(question)
        st.write("Open a table first: your own, or a sample.")
        uploader()
        samples()
        st.stop()
    with text.explained():
        return task()
    st.page_link("pages/data.py", label="Change it on the Data page", icon=":material/table:")
    st.stop()


def title(question: str, task: Task) -> None:
    """A page's question, beside a reminder of the table that it is asked of."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text.heading(question)
        about = f"{name()} · {task.label} · {len(task.y):,} rows · {task.X.shape[1]:,} features"
        st.caption(text.plain(about), width="content")


def uploader() -> None:
    # A new key empties the widget, so that it never shows a file that is no longer the table.
    key = f"upload-{st.session_state.setdefault('uploads', 0)}"
    with st.container(key="upload"), text.explained():
        if file := st.file_uploader("A table with one row for each example", key=key):
            with st.spinner("Reading the file"):
                open_file(file.name, file.getvalue())
            st.session_state.uploads += 1
            st.switch_page("pages/data.py")


def samples(then: str | None = None) -> None:
    """A card for each sample. A click opens it, and goes on to the page `then` if there is one."""
    for column, sample in zip(st.columns(len(SAMPLES), border=True), SAMPLES, strict=True):
        with column:
            if st.button(sample.title, f"sample-{sample.key}", type="primary", width="stretch"):
                _open_sample(sample, then)
            st.write(sample.shows)
            st.caption(sample.credit)


def _open_sample(sample: Sample, then: str | None) -> None:
    open_file(sample.path.name, sample.path.read_bytes())
    if then:
        st.switch_page(then)
    st.rerun()


@st.cache_resource(max_entries=8, show_spinner=False)
def _read(digest: str) -> Table:
    return read_table(io.BytesIO(workspace.store().files.get(digest)))


@st.cache_resource(max_entries=8, show_spinner=False)
def _task(digest: str, label: str, left_out: tuple[str, ...]) -> Task:
    return make_task(_read(digest), label, left_out=left_out)
