"""A search as it runs, and after it has ended."""

import streamlit as st

from ensdiv_core.figures.archive import archive_chart
from ensdiv_core.figures.curve import member_count_curve
from ensdiv_core.figures.features import pheromone_chart, subset_map
from ensdiv_core.mcsbfs import explain
from ensdiv_core.mcsbfs.events import Iteration
from ensdiv_core.mcsbfs.result import SearchResult
from ensdiv_core.mcsbfs.settings import PARAMETERS, Settings
from ensdiv_core.runs import searches
from ensdiv_core.runs.searches import Snapshot
from ensdiv_core.runs.store import Run
from pages.parts import charts, search_result, text, workspace

REFRESH_SECONDS = 0.7


def show(run: Run) -> None:
    st.fragment(_show, run_every=REFRESH_SECONDS if run.is_active else None)(run.id, run.is_active)


def _show(run_id: str, was_active: bool) -> None:
    now = searches.look(workspace.store(), run_id, st.session_state.get("snapshot"))
    st.session_state.snapshot = now
    if now.run.is_active != was_active:
        st.rerun()  # Only a run of the whole page starts or ends the polling.
    with st.container(horizontal=True, vertical_alignment="center", key="run-state", wrap=False):
        (_progress if now.run.is_active else _outcome)(now)
    left, right = st.columns(2, gap="medium")
    with left:
        iteration = _archive(now)
    with right:
        _curve(now)
    _details(now, iteration)


def _progress(now: Snapshot) -> None:
    st.progress(now.share, text.plain(now.status))
    st.button(
        "Stop",
        "stop",
        "The finished members are kept, and make a team.",
        on_click=workspace.store().end,
        args=(now.run, "stopped"),
        icon=":material/stop:",
    )


def _outcome(now: Snapshot) -> None:
    run = now.run
    ending = [] if run.state == "done" else [explain.ending(run.state, run.reason, run.n_steps)]
    text.say(" ".join(ending + ([explain.headline(now.result)] if now.result else [])))
    if run.state != "done":
        st.button(
            "Resume",
            "resume",
            on_click=searches.extend,
            args=(workspace.store(), run, now.plan.settings.n_members),
            icon=":material/play_arrow:",
        )


def _archive(now: Snapshot) -> Iteration | None:
    """Draws the archive of the member being built or of the one called up, and returns it."""
    rounds = now.result.rounds if now.result else ()
    iteration, place = now.iteration, st.container()
    if iteration is None and rounds:
        number = len(rounds)
        if not now.run.is_active and number > 1:
            key = f"member-{now.run.id}-{number}"
            number = st.slider("Member to show", 1, number, number, key=key)
        iteration = rounds[number - 1].last_iteration
    with place:
        settings = now.plan.settings
        is_final = iteration is not None and iteration.member < len(rounds)
        charts.show(
            archive_chart(iteration, settings, is_final),
            _archive_title(iteration, settings),
            "archive",
            explain.archive(settings),
        )
    return iteration


def _archive_title(iteration: Iteration | None, settings: Settings) -> str:
    member = iteration.member if iteration else 0
    kind = "Pareto archive" if member and settings.method == "pareto" else "Candidates"
    return f"{kind} of member {member + 1}"


def _curve(now: Snapshot) -> None:
    result, settings = now.result, now.plan.settings
    charts.show(
        member_count_curve(result and result.curve, settings.team_size(len(now.task.features))),
        "Held-out scores by member count",
        "curve",
        "Each fold's team is scored on rows that had no part in its search. The bands are one "
        "standard deviation over the folds.",
    )
    if result and not now.run.is_active:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.aside(explain.plateau(result))
            _extend(now, result)


def _extend(now: Snapshot, result: SearchResult) -> None:
    least, most = result.size + 2, int(PARAMETERS["n_members"].high)
    if now.run.state != "done" or least > most or result.size < now.plan.settings.n_members:
        return
    with st.popover("Extend", icon=":material/add:", key="extend"):
        counts = range(least, most + 1, 2)
        usual = counts.index(41 if least <= 41 else min(most, result.size + 20))
        count = st.selectbox("Members in all", counts, usual)
        st.button(
            "Build the further members",
            "extend-start",
            type="primary",
            on_click=searches.extend,
            args=(workspace.store(), now.run, count),
        )


def _details(now: Snapshot, iteration: Iteration | None) -> None:
    ended = None if now.run.is_active else now.result
    names = ["Pheromone", "Subsets"]
    if ended:
        names = ["Scores", *names, "Between members"]
    tabs = st.tabs(names, key=f"search-tabs-{len(names)}", on_change="rerun")
    name, tab = next((name, tab) for name, tab in zip(names, tabs, strict=True) if tab.open)
    with tab:
        if name == "Pheromone" and iteration:
            chart = pheromone_chart(iteration, now.task.features)
            title = f"Pheromone on each feature, for member {iteration.member + 1}"
            charts.show(chart, title, "pheromone", "Ants favour features with more pheromone.")
        elif name == "Subsets" and now.result:
            chart = subset_map(now.result.subsets, now.task.features)
            charts.show(chart, "The features of each member", "subsets")
            st.dataframe(now.result.members)
        elif name == "Scores" and ended:
            search_result.scores(ended)
        elif name == "Between members" and ended:
            search_result.between_members(ended)
        else:
            st.caption("This fills in as members are built.")
    text.aside(explain.plan(now.plan), *explain.limits(now.task, now.plan), f"Run {now.run.id}.")
