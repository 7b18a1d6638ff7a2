"""The choices before a comparison starts, and how long it would take."""

from dataclasses import replace

import streamlit as st

from ensdiv_core.compare import estimate
from ensdiv_core.compare.design import METHODS, MOST_REPEATS, PROTOCOLS, Design
from ensdiv_core.errors import InputError
from ensdiv_core.mcsbfs.explain import duration
from ensdiv_core.measures.rates import AIMS
from ensdiv_core.models.folds import MAX_SEED
from ensdiv_core.runs import hosting, queue
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.reading import unique_names
from ensdiv_core.tables.samples import SAMPLES
from ensdiv_core.tables.task import Task, make_task
from pages.parts import plan, table, workspace


def methods() -> tuple[str, ...]:
    choice = workspace.widget("compare-methods", list(METHODS), METHODS)
    picked = st.pills(
        "Methods",
        METHODS,
        selection_mode="multi",
        format_func=METHODS.__getitem__,
        label_visibility="collapsed",
        **choice,
    )
    return tuple(key for key in METHODS if key in picked)


def choose(methods: tuple[str, ...]) -> tuple[Design, str | None]:
    """The design, and a scheduler's address if there is one."""
    preset = plan.preset("compare-preset")
    protocol = workspace.segments(
        "Protocol",
        "compare-protocol",
        {"held-out": "Held out", "optimistic": "Optimistic", "both": "Both"},
        help="Held out chooses features inside the training part. Optimistic chooses them on the "
        "test fold, as the study seems to have done. Both shows the bias.",
    )
    rounds = workspace.widget("compare-repeats", 1)
    repeats = st.number_input(
        "Rounds", 1, MOST_REPEATS, width=130, help="Of five folds. The study has 20.", **rounds
    )
    with st.popover("More", icon=":material/tune:", key="compare-settings"):
        with st.container(horizontal=True, width=680, vertical_alignment="bottom"):
            members = plan.parameter("n_members", 21, "compare-members", step=2, width=200)
            seed = st.number_input(
                "Seed", 0, MAX_SEED, width=200, **workspace.widget("compare-seed", 0)
            )
            help_ = "The study's sensitivity figure. It about doubles the time of MCSBFS."
            longer = st.toggle(
                "Go on to 41 members", help=help_, **workspace.widget("compare-41", False)
            )
        aim = workspace.select("Aim", "compare-aim", AIMS, width=200)
        settings = plan.expert_settings(preset, "compare", n_members=members, aim=aim)
        scheduler = None
        if not hosting.limits():
            choice = workspace.widget("compare-scheduler", "")
            scheduler = st.text_input(
                "Dask scheduler", placeholder="Empty uses this machine", width=414, **choice
            )
    protocols = PROTOCOLS if protocol == "both" else (protocol,)
    return Design(methods, settings, protocols, repeats, 5, seed, longer), (
        scheduler or ""
    ).strip() or None


def tables(task: Task) -> tuple[dict[str, Task], list[str]]:
    """The open table and any further ones, by name, and the names of their files."""
    files = workspace.get("compare-files", {})
    with st.popover(f"Tables: {1 + len(files)}", icon=":material/table:", key="compare-tables"):
        st.caption("Further tables are read with the defaults, and their last column is the label.")
        key = f"compare-upload-{st.session_state.setdefault('uploads', 0)}"
        added = {
            f.name: f.getvalue()
            for f in st.file_uploader("Add tables", accept_multiple_files=True, key=key)
        }
        with st.container(horizontal=True, width=600):
            for sample in SAMPLES:
                if st.button(sample.title, f"add-{sample.key}", icon=":material/add:"):
                    added[sample.path.name] = sample.path.read_bytes()
        if added:
            digests = {name: workspace.put_file(data) for name, data in added.items()}
            st.session_state.uploads += 1
            for name, digest in digests.items():
                _task(name, digest)
                workspace.keep("compare-files", files := files | {name: digest})
            st.rerun()
        if files:
            st.text(", ".join(files))
            st.button("Remove them", on_click=workspace.forget, args=["compare-files"])
    others = {
        n: _task(n, digest) for n, digest in files.items() if digest != workspace.get("table-file")
    }
    names = [table.name(), *others]
    return dict(
        zip(
            unique_names([n.partition(".")[0] for n in names]),
            [task, *others.values()],
            strict=True,
        )
    ), names


@st.cache_resource(max_entries=12, ttl="1h", show_spinner=False)
def _task(name: str, digest: str) -> Task:
    try:
        return make_task(table.read(digest, Options()))
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def time_needed(tasks: dict[str, Task], design: Design) -> None:
    timed = replace(design, methods=("svm",), protocols=PROTOCOLS, repeats=1, seed=0)
    with st.spinner(plan.TIMING):
        per_unit = {
            method: sum(
                _unit_seconds(task.digest, repr(timed), method, task, timed)
                for task in tasks.values()
            )
            for method in design.methods
        }
    seconds = estimate.total_seconds(per_unit, design, queue.cores_per_run())
    st.caption(f"Takes about {duration(seconds)} here", width="content")


@st.cache_data(max_entries=1000, show_spinner=False)
def _unit_seconds(digest: str, key: str, method: str, _task: Task, _design: Design) -> float:
    return estimate.unit_seconds(_task, _design, method)
