"""A search as it runs, and after it has ended."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.glossary import explain
from ensdiv_core.present.search import features as feature_words
from ensdiv_core.present.search import sentences as wording
from ensdiv_core.present.search import tables as search_tables
from ensdiv_core.present.search.feature_figures import pheromone_chart, picks_chart, subset_map
from ensdiv_core.runs.kinds import searches
from ensdiv_core.runs.kinds.searches import Snapshot
from ensdiv_core.runs.store import Run
from ensdiv_core.search import selection
from ensdiv_core.search.events import Iteration
from ensdiv_core.search.result import SearchResult
from ensdiv_core.tables.task import Task
from pages.parts.common import charts, results, runs, text, workspace
from pages.parts.last_steps import tabs as last_steps
from pages.parts.search import picks, search_baseline, search_charts, search_result


def draw(run: Run, task: Task | None = None) -> None:
    """Draw a search. `task` is the run's own, but with the positive class that is chosen now."""
    now = searches.load(workspace.store(), run.id, st.session_state.get("snapshot"))
    st.session_state.snapshot = now
    if task and now.design.settings.aim != "f1":  # A search for F1 was made for its own class.
        now = replace(now, task=task)
    chosen = picks.Picks(now)
    taken, by_eye = chosen.taken, chosen.by_eye
    result = None if run.is_active or by_eye else taken.result
    with st.container(), text.explained():
        if result:
            search_baseline.show(taken, is_of_open_table=task is not None)
    runs.state(run, wording.headline(result) if result else None)
    with st.container(), text.explained():
        picks.notice(chosen)
        if run.is_active and now.rounds:
            text.say(feature_words.just_found(now.rounds, now.task.features))
    best_single = search_baseline.best_single(now, is_of_open_table=task is not None)
    has_budget = bool(now.design.settings.max_features)
    places, under_charts = st.columns(2 + has_budget, gap="medium"), st.container()
    with places[0]:
        iteration = search_charts.archive(chosen, under_charts)
    with places[1]:
        search_charts.by_members(now, best_single, is_by_eye=by_eye is not None)
    if has_budget:
        with places[2]:
            search_charts.by_columns(chosen, best_single)
    text.warn([*now.task.notices, *wording.earlier_method(now.design.settings)])
    views = _views(chosen, iteration)
    text.tabs(f"search-tabs-{len(views)}", views)
    text.aside(wording.design(now.design), *wording.limits(now.task, now.design))


def _views(chosen: picks.Picks, iteration: Iteration | None) -> dict[str, Callable[[], None]]:
    now, result, by_eye = chosen.taken, chosen.taken.result, chosen.by_eye
    ants = partial(_ants, now, iteration)
    if result is None or now.run.is_active:
        return {Message("Ants"): ants, Message("Subsets"): partial(_subsets, result)}
    if by_eye:
        return {
            Message("Members"): partial(picks.members, by_eye, result),
            Message("Take it away"): partial(picks.take, by_eye, now, result),
            Message("Ants"): ants,
        }
    subject, is_current = search_result.subject_of(now, result), now.design.settings.is_current
    return {
        Message("Scores"): partial(search_result.scores, result),
        Message("Subsets"): partial(_subsets, result),
        **last_steps.views(subject),
        Message("Take it away"): partial(search_result.take, now, result, subject),
        Message("Ants"): ants,
        Message("Between members"): partial(search_result.between_members, result),
        **({Message("Replay"): partial(search_result.replay, result)} if is_current else {}),
    }


def _ants(now: Snapshot, iteration: Iteration | None) -> None:
    if iteration is None:
        st.caption(tr("This fills in once the search has started."))
        return
    left, right = st.columns(2, gap="medium")
    with left:
        title = tr("Pheromone on each feature, for member {number}", number=iteration.member + 1)
        chart = pheromone_chart(iteration, now.task.features)
        charts.show(chart, title, "pheromone", explain("pheromone"))
    if len(iteration.bits):
        with right:
            charts.show(
                picks_chart(iteration, now.task.features), tr("The latest ants' picks"), "picks"
            )


def _subsets(result: SearchResult | None) -> None:
    if result is None:
        st.caption(tr("This fills in as members are built."))
        return
    text.say(paragraph(feature_words.needed(result.features), feature_words.stability(result)))
    chart = subset_map(result.subsets, selection.ranking(result).index.tolist())
    charts.show(chart, tr("The features of each member, the most chosen first"), "subsets")
    left, right = st.columns(2, gap="medium")
    with left:
        results.show(search_tables.ranking(result), "feature-ranking")
    with right:
        results.show(search_tables.members(result), "search-member-list")
