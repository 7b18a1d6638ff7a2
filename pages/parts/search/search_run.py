"""A search as it runs, and after it has ended."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from ensdiv_core.figures.archive import archive_chart
from ensdiv_core.figures.curve import member_count_curve
from ensdiv_core.figures.features import MOST_FEATURES, pheromone_chart, subset_map
from ensdiv_core.mcsbfs.events import Iteration
from ensdiv_core.mcsbfs.result import SearchResult
from ensdiv_core.mcsbfs.settings import PARAMETERS, Settings
from ensdiv_core.runs.kinds import searches
from ensdiv_core.runs.kinds.searches import Snapshot
from ensdiv_core.runs.store import Run
from ensdiv_core.tables.task import Task
from ensdiv_core.wording import search as wording
from pages.parts.common import charts, runs, text, workspace
from pages.parts.last_steps import tabs as last_steps
from pages.parts.search import search_baseline, search_result


def draw(run: Run, task: Task | None = None) -> None:
    """`task` is the run's own, but with the positive class that is chosen now."""
    now = searches.load(workspace.store(), run.id, st.session_state.get("snapshot"))
    st.session_state.snapshot = now
    if task and now.design.settings.aim != "f1":  # A search for F1 was made for its own class.
        now = replace(now, task=task)
    runs.state(run, wording.headline(now.result) if now.result and not run.is_active else None)
    with st.container(), text.explained():
        if now.result and not run.is_active:
            search_baseline.show(now, is_of_open_table=task is not None)
    left, right = st.columns(2, gap="medium")
    with left:
        iteration = _archive(now)
    with right:
        _curve(now)
    text.warn([*now.task.notices, *wording.earlier_method(now.design.settings)])
    views: dict[str, Callable[[], None]] = {
        "Pheromone": partial(_pheromone, now, iteration),
        "Subsets": partial(_subsets, now.result),
    }
    if now.result and not run.is_active:
        subject = search_result.subject_of(now, now.result)
        views = {
            "Scores": partial(search_result.scores, now.result),
            **last_steps.views(subject),
            "Take it away": partial(search_result.take, now, now.result, subject),
            **views,
        }
        views["Between members"] = partial(search_result.between_members, now.result)
        views["Replay"] = partial(search_result.replay, now.result)
    text.tabs(f"search-tabs-{len(views)}", views)
    text.aside(wording.design(now.design), *wording.limits(now.task, now.design), f"Run {run.id}.")


def _archive(now: Snapshot) -> Iteration | None:
    """Draws the archive of the member being built or of the one called up, and returns it."""
    iteration, place = now.iteration, st.container()
    if iteration is None and now.rounds:
        number = len(now.rounds)
        if not now.run.is_active and number > 1:
            number = st.slider(
                "Member to show", 1, number, number, key=f"member-{now.run.id}-{number}"
            )
        iteration = now.rounds[number - 1].last_iteration
    with place:
        is_final = iteration is not None and iteration.member < len(now.rounds)
        archive(iteration, now.design.settings, is_final, "archive")
    return iteration


def archive(iteration: Iteration | None, settings: Settings, is_final: bool, key: str) -> None:
    title = wording.archive_title(iteration.member if iteration else 0, settings)
    charts.show(archive_chart(iteration, settings, is_final), title, key, wording.archive(settings))


def _curve(now: Snapshot) -> None:
    result, settings = now.result, now.design.settings
    charts.show(
        member_count_curve(
            result and result.curve, settings.team_size(len(now.task.features)), settings.aim
        ),
        "Held-out scores by member count",
        "curve",
        "Each fold's team is scored on rows that had no part in its search. The bands are one "
        "standard deviation over the folds.",
    )
    if result and not now.run.is_active:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.aside(wording.plateau(result))
            _extend(now, result)


def _extend(now: Snapshot, result: SearchResult) -> None:
    least, most = result.size + 2, int(PARAMETERS["n_members"].high)
    if now.run.state != "done" or least > most or result.size < now.design.settings.n_members:
        return
    with st.popover("Extend", icon=":material/add:", key=f"extend-{now.run.id}"), text.explained():
        counts = range(least, most + 1, 2)
        usual = counts.index(41 if least <= 41 else min(most, result.size + 20))
        count = st.selectbox("Members in all", counts, usual, key=f"extend-to-{now.run.id}-{least}")
        if st.button("Build the further members", f"extend-start-{now.run.id}", type="primary"):
            searches.extend(workspace.store(), now.run, count)
            st.rerun()


def _pheromone(now: Snapshot, iteration: Iteration | None) -> None:
    if iteration is None:
        st.caption("This fills in once the ants are out.")
        return
    title = f"Pheromone on each feature, for member {iteration.member + 1}"
    chart = pheromone_chart(iteration, now.task.features, MOST_FEATURES)
    charts.show(chart, title, "pheromone", "Ants favour features with more pheromone.")


def _subsets(result: SearchResult | None) -> None:
    if result is None:
        st.caption("This fills in as members are built.")
        return
    charts.show(
        subset_map(result.subsets, result.task.features), "The features of each member", "subsets"
    )
    st.dataframe(result.members)
