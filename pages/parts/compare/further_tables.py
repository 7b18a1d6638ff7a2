"""The tables that a comparison has beside the open one."""

import streamlit as st

from ensdiv_core.errors import InputError, first_line
from ensdiv_core.messages import tr
from ensdiv_core.tables.grid import unique_names
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.samples import SAMPLES
from ensdiv_core.tables.task import Task, make_task
from pages.parts.common import table, text, widgets, workspace


def _further_files() -> dict[str, str]:
    """Give each file's digest by its name, and leave out the open table."""
    files = workspace.get("compare-files", {})
    return {name: digest for name, digest in files.items() if digest != workspace.get("table-file")}


def _add(name: str, data: bytes) -> None:
    digest, files = workspace.put_file(data), workspace.get("compare-files", {})
    _task(name, digest)
    if digest not in files.values():
        workspace.keep("compare-files", files | {unique_names([*files, name])[-1]: digest})


def _remove(name: str) -> None:
    files = workspace.get("compare-files", {})
    workspace.keep("compare-files", {other: files[other] for other in files if other != name})


def draw() -> None:
    problems = _take_uploads()
    label = tr("Tables: {n}", n=1 + len(_further_files()))
    with st.popover(label, icon=":material/table:", key="compare-tables"):
        st.caption(
            tr(
                "These tables are read with the default settings, and the label is usually their "
                "last column. If one needs other settings, open that one on the Data page."
            )
        )
        st.file_uploader(
            tr("Add tables"), accept_multiple_files=True, key=widgets.upload_key("tables")
        )
        with st.container(horizontal=True, width=600):
            for sample in SAMPLES:
                if st.button(str(sample.title), f"add-{sample.key}", icon=":material/add:"):
                    _add(sample.path.name, sample.path.read_bytes())
                    st.rerun()
        for problem in problems:
            text.refuse(problem)
        for number, (name, digest) in enumerate(_further_files().items()):
            st.button(
                text.plain(tr("Remove {file}", file=name)),
                f"remove-{number}-{digest[:16]}",
                on_click=_remove,
                args=[name],
                type="tertiary",
                icon=":material/close:",
            )


def _take_uploads() -> list[InputError]:
    """Add the files that are new in the uploader, and give the errors of any that are refused.

    The uploader is emptied only at a later click, since another file may be on its way.
    """
    held = st.session_state.get(widgets.upload_key("tables")) or []
    taken, problems = st.session_state.setdefault("tables-taken", set()), []
    new = [file for file in held if file.file_id not in taken]
    for file in new:
        try:
            _add(file.name, file.getvalue())
        except InputError as error:
            problems.append(error)
        taken.add(file.file_id)
    if held and not new:
        widgets.empty_upload("tables")
    return problems


def with_the_open_one(task: Task) -> tuple[dict[str, Task], list[str]]:
    """Give the open table and any further ones, by name, and the names of their files."""
    others = {name: _task(name, digest) for name, digest in _further_files().items()}
    files = [table.name(), *others]
    names = unique_names([file.partition(".")[0] for file in files])
    return dict(zip(names, [task, *others.values()], strict=True)), files


@st.cache_resource(max_entries=12, ttl="1h", show_spinner=False)
def _task(name: str, digest: str) -> Task:
    try:
        return make_task(table.read(digest, Options()))
    except InputError as error:
        raise InputError("{file}: {problem}", file=name, problem=first_line(error)) from error
