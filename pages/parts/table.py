"""The visitor's table and the task on it. The names of choices about it start with `table`."""

import json
from dataclasses import asdict, replace
from typing import Any

import streamlit as st

from ensdiv_core.errors import InputError
from ensdiv_core.export.commands import Flags, reading_flags
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.reading import Table, read_with
from ensdiv_core.tables.samples import SAMPLES
from ensdiv_core.tables.task import Task, default_label, make_task, usable_features
from pages.parts import text, workspace

OPTIONS = (
    "encoding",
    "separator",
    "decimal",
    "header_row",
    "sheet",
    "day_first",
    "keep_case",
    "kinds",
)


def name() -> str:
    return workspace.get("table-name")


def is_open() -> bool:
    return workspace.get("table-file") is not None


def open_file(file_name: str, data: bytes, **choices: Any) -> None:
    digest = workspace.put_file(data)
    workspace.forget("table")
    for choice, value in {"file": digest, "name": file_name, **choices}.items():
        workspace.keep(f"table-{choice}", value)


def options() -> Options:
    given = {option: workspace.get(f"table-read-{option}") for option in OPTIONS}
    return Options(**{option: value for option, value in given.items() if value not in (None, "")})


def read(digest: str, how: Options) -> Table:
    return _read(digest, json.dumps(asdict(how)))


def current() -> Table:
    return read(workspace.get("table-file"), options())


def label() -> str:
    table = current()
    return workspace.chosen("table-label", default_label(table), table.frame.columns)


def fold_keys() -> list[str]:
    """The columns that folds can go by."""
    return [
        c.name
        for c in current().columns
        if c.kind not in ("empty", "constant") and c.name != label()
    ]


def choices() -> dict[str, Any]:
    """What makes a task of the table, under the names of the command line's flags."""
    table, rule = current(), workspace.get("table-folds", "random")
    key = workspace.chosen("table-folds-column", None, table.frame.columns)
    return {
        "label": label(),
        "leave_out": workspace.chosen("table-left-out", [], set(usable_features(table, label()))),
        "group": key if rule == "group" else None,
        "time": key if rule == "time" else None,
        "split_copies": rule == "split",
    }


def flags() -> Flags:
    return choices() | {"positive": task().positive_class} | reading_flags(options())


def task() -> Task:
    rule = workspace.get("table-folds")
    if rule in ("group", "time") and choices()[rule] is None:
        raise InputError(f"Folds are to go by {rule}. Pick the column that holds it.")
    made = _task(workspace.get("table-file"), json.dumps(asdict(options())), **choices())
    positive = workspace.chosen("table-positive", made.positive_class, made.classes)
    if positive == made.positive_class:
        return made
    return replace(made, positive=made.classes.index(positive))


def task_or_offer(question: str) -> Task:
    """The task under the page's question or, if there is none, a way to get one."""
    if not is_open():
        text.heading(question)
        st.write("Open a table first: your own, or a sample.")
        uploader()
        samples()
        st.stop()
    try:
        made = task()
    except InputError as error:
        text.heading(question)
        text.refuse(error)
        st.page_link("pages/data.py", label="Change it on the Data page", icon=":material/table:")
        st.stop()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text.heading(question)
        about = f"{name()} · {made.label} · {len(made.y):,} rows · {made.X.shape[1]:,} features"
        st.caption(text.plain(about), width="content")
    return made


def uploader() -> None:
    # A new key empties the widget, so that it never shows a file that is no longer the table.
    key = f"upload-{st.session_state.setdefault('uploads', 0)}"
    with st.container(key="upload"), text.explained():
        file = st.file_uploader(
            "A table with a row for each example: CSV, .xlsx, Parquet or ARFF", key=key
        )
        if file and _may_replace(file.getvalue()):
            open_file(file.name, file.getvalue())
            st.session_state.uploads += 1
            st.switch_page("pages/data.py")


def _may_replace(data: bytes) -> bool:
    """A file that cannot be read leaves the present table in place, unless the user insists."""
    digest = workspace.put_file(data)
    with text.explained():
        read(digest, Options())
        return True
    return st.button(
        "Say how to read it", "insist", help="Choose its encoding, separator or header row."
    )


def samples(then: str | None = None) -> None:
    """A card for each sample. A click opens it, and goes on to the page `then` if there is one."""
    for column, sample in zip(st.columns(len(SAMPLES), border=True), SAMPLES, strict=True):
        with column:
            if st.button(sample.title, f"sample-{sample.key}", type="primary", width="stretch"):
                open_file(sample.path.name, sample.path.read_bytes())
                st.switch_page(then) if then else st.rerun()
            st.write(sample.shows)
            st.caption(sample.credit)


@st.cache_resource(max_entries=12, ttl="1h", show_spinner="Reading the file")
def _read(digest: str, how: str) -> Table:
    data = workspace.store().files.get(digest)
    return read_with(data, Options(**json.loads(how)), skip_absent_kinds=True)


@st.cache_resource(max_entries=12, ttl="1h", show_spinner="Checking the label")
def _task(digest: str, how: str, label: str, leave_out: list[str], **folds: Any) -> Task:
    return make_task(_read(digest, how), label, None, leave_out, **folds)
