"""The choices before a comparison starts, and how long it would take."""

from dataclasses import replace

import streamlit as st

from ensdiv_core.compare import estimate
from ensdiv_core.compare.design import METHODS, MOST_REPEATS, PROTOCOLS, ComparisonDesign
from ensdiv_core.errors import InputError
from ensdiv_core.measures.rates import AIMS
from ensdiv_core.models.folds import MAX_SEED
from ensdiv_core.runs import hosting, queue
from ensdiv_core.tables.grid import unique_names
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.samples import SAMPLES
from ensdiv_core.tables.task import Task, make_task
from ensdiv_core.wording.search import duration
from pages.parts.common import table, text, widgets, workspace
from pages.parts.common.choices import Number, Select, Several, Text, Toggle
from pages.parts.common.panels import Panel
from pages.parts.search import search_form

_METHODS = Several("compare-methods", "Methods", list(METHODS), METHODS)
_PROTOCOL = Select(
    "compare-protocol",
    "Protocol",
    "held-out",
    {"held-out": "Held out", "optimistic": "Optimistic", "both": "Both"},
    help="Held out chooses features inside the training part. Optimistic chooses them on the "
    "test fold, as the study seems to have done. Both shows the bias.",
)
_REPEATS = Number(
    "compare-repeats", "Repeats", 1, 1, MOST_REPEATS, help="Of five folds. The study has 20."
)
_MEMBERS = search_form.parameter("n_members", 21, "compare-members")
_SEED = Number("compare-seed", "Seed", 0, 0, MAX_SEED)
_SENSITIVITY = Toggle(
    "compare-41",
    "Go on to 41 members",
    False,
    help="The study's sensitivity figure. It about doubles the time of MCSBFS.",
)
_SCHEDULER = Text("compare-scheduler", "Dask scheduler", "")


class ComparisonForm:
    """Draws the methods and the main choices, with the others folded away."""

    def __init__(self) -> None:
        _METHODS.draw_pills()
        self.row = st.container(horizontal=True, vertical_alignment="bottom")
        self._aim = table.aim("compare", AIMS)
        with self.row:
            preset = search_form.preset("compare-preset").draw_segments()
            self._parameters = search_form.Parameters("compare", preset)
            _PROTOCOL.draw_segments()
            _REPEATS.draw(130)
            fields = [_MEMBERS, _SEED, _SENSITIVITY, self._aim, _SCHEDULER]
            more = Panel.of(
                "More", "compare-settings", [*fields, *self._parameters.choices.values()]
            )
            with more.popover():
                self._draw_more()
            _draw_tables()
        more.notice()

    def _draw_more(self) -> None:
        with st.container(horizontal=True, width=680, vertical_alignment="bottom"):
            _MEMBERS.draw()
            _SEED.draw()
            _SENSITIVITY.draw()
        self._aim.draw(200)
        self._parameters.draw()
        if not hosting.limits():
            _SCHEDULER.draw(414, "Empty uses this machine")

    def design(self) -> ComparisonDesign:
        return ComparisonDesign(
            methods=tuple(key for key in METHODS if key in _METHODS.value),
            settings=self._parameters.settings(n_members=_MEMBERS.value, aim=self._aim.value),
            protocols=PROTOCOLS if _PROTOCOL.value == "both" else (_PROTOCOL.value,),
            repeats=_REPEATS.value,
            seed=_SEED.value,
            sensitivity=_SENSITIVITY.value,
        )

    @property
    def scheduler(self) -> str | None:
        return None if hosting.limits() else _SCHEDULER.value.strip() or None


def _further_files() -> dict[str, str]:
    """By name, the digest of each but the open table."""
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


def _draw_tables() -> None:
    problems = _take_uploads()
    label = f"Tables: {1 + len(_further_files())}"
    with st.popover(label, icon=":material/table:", key="compare-tables"):
        st.caption(
            "Further tables get the default reading and label. One that needs others can be the "
            "open table, on the Data page."
        )
        st.file_uploader("Add tables", accept_multiple_files=True, key=widgets.upload_key("tables"))
        with st.container(horizontal=True, width=600):
            for sample in SAMPLES:
                if st.button(sample.title, f"add-{sample.key}", icon=":material/add:"):
                    _add(sample.path.name, sample.path.read_bytes())
                    st.rerun()
        for problem in problems:
            text.refuse(problem)
        for number, (name, digest) in enumerate(_further_files().items()):
            st.button(
                text.plain(f"Remove {name}"),
                f"remove-{number}-{digest[:16]}",
                on_click=_remove,
                args=[name],
                type="tertiary",
                icon=":material/close:",
            )


def _take_uploads() -> list[InputError]:
    """The uploader is emptied only at a later click, since another file may be on its way."""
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


def tables(task: Task) -> tuple[dict[str, Task], list[str]]:
    """The open table and any further ones, by name, and the names of their files."""
    others = {name: _task(name, digest) for name, digest in _further_files().items()}
    files = [table.name(), *others]
    names = unique_names([file.partition(".")[0] for file in files])
    return dict(zip(names, [task, *others.values()], strict=True)), files


@st.cache_resource(max_entries=12, ttl="1h", show_spinner=False)
def _task(name: str, digest: str) -> Task:
    try:
        return make_task(table.read(digest, Options()))
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def time_needed(tasks: dict[str, Task], design: ComparisonDesign) -> None:
    with st.spinner(search_form.TIMING):
        digests = [task.digest for task in tasks.values()]
        seconds = _total_seconds(digests, repr(design), tasks, design)
    st.caption(f"Takes about {duration(seconds)} here", width="content")


@st.cache_data(max_entries=100, show_spinner=False)
def _total_seconds(
    digests: list[str], key: str, _tasks: dict[str, Task], _design: ComparisonDesign
) -> float:
    def time_unit(task: Task, design: ComparisonDesign, method: str) -> float:
        timed = replace(design, methods=("svm",), protocols=PROTOCOLS, repeats=1, seed=0)
        return _unit_seconds(task.digest, repr(timed), method, task, timed)

    return estimate.total_seconds(_tasks.values(), _design, queue.cores_per_run(), time_unit)


@st.cache_data(max_entries=1000, show_spinner=False)
def _unit_seconds(
    digest: str, key: str, method: str, _task: Task, _design: ComparisonDesign
) -> float:
    return estimate.unit_seconds(_task, _design, method)
