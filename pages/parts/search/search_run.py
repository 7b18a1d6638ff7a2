"""A search as it runs, and after it has ended."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from ensdiv_core.messages import Message
from ensdiv_core.present.search import features as feature_words
from ensdiv_core.present.search import sentences as wording
from ensdiv_core.runs.kinds import searches
from ensdiv_core.runs.store import Run
from ensdiv_core.search.events import Iteration
from ensdiv_core.tables.task import Task
from pages.parts.common import runs, text, workspace
from pages.parts.last_steps import decide, reasons
from pages.parts.search import (
    picks,
    search_baseline,
    search_charts,
    search_members,
    search_panel,
    search_result,
)


def draw(run: Run, task: Task | None = None) -> None:
    """Draw a search. `task` is the run's own, but with the positive class that is chosen now."""
    now = searches.load(workspace.store(), run.id, st.session_state.get("snapshot"))
    st.session_state.snapshot = now
    if task and now.design.settings.aim != "f1":  # A search for F1 was made for its own class.
        now = replace(now, task=task)
    chosen = picks.Picks(now)
    taken, by_eye = chosen.taken, chosen.by_eye
    ended = None if run.is_active else taken.result
    result = None if by_eye else ended
    # These containers keep the places of the charts below, which would otherwise be drawn anew.
    has_verdict = False
    with st.container(), text.explained():
        if result:
            has_verdict = search_baseline.show(taken, result, is_of_open_table=task is not None)
    # The headline would repeat the verdict, but for naming the team that a budget's curve gave.
    is_repeated = has_verdict and not now.design.settings.max_features
    runs.state(run, wording.headline(result) if result and not is_repeated else None)
    with st.container(), text.explained():
        text.warn(now.left_out)
        if ended:
            search_panel.show(taken, ended, by_eye)
        picks.notice(chosen)
        if run.is_active and now.rounds:
            text.say(feature_words.just_found(now.rounds, now.task.features))
    iteration = _charts(chosen, is_of_open_table=task is not None)
    text.warn([*now.task.other_notices, *wording.earlier_method(now.design.settings)])
    views = _views(chosen, iteration)
    text.tabs(f"search-tabs-{len(views)}", views)
    text.aside(wording.design(now.design), *wording.limits(now.task, now.design))
    text.aside(*now.task.guard_notices)


def _charts(chosen: picks.Picks, is_of_open_table: bool) -> Iteration | None:
    """Draw the live charts, and give the archive's iteration.

    A team picked by eye has no held-out scores, so its members take the place of the curves.
    """
    team = chosen.by_eye
    has_third = bool(chosen.whole.design.settings.max_features) and not team
    places, under_charts = st.columns(2 + has_third, gap="medium"), st.container()
    with places[0]:
        iteration = search_charts.archive(chosen, under_charts)
    if team:
        with places[1]:
            search_members.features(team.subsets)
        return iteration
    rival = search_baseline.dashed_line(chosen.taken, is_of_open_table)
    with places[1]:
        search_charts.by_members(chosen, rival)
    if has_third:
        with places[2]:
            search_charts.by_columns(chosen, rival)
    return iteration


def _views(chosen: picks.Picks, iteration: Iteration | None) -> dict[str, Callable[[], None]]:
    now, result, by_eye = chosen.taken, chosen.taken.result, chosen.by_eye
    members, take = Message("Members"), Message("Take it away")
    if result and by_eye:
        return {
            members: partial(search_members.by_eye, by_eye, result),
            take: partial(picks.take, by_eye, now, result),
        }
    of_members = partial(search_members.show, now, iteration)
    if result is None or now.run.is_active:
        return {members: of_members}
    subject = search_result.subject_of(now, result)
    return {
        members: of_members,
        Message("Errors"): partial(search_result.errors, result, subject),
        Message("Decide"): partial(decide.with_probabilities, subject),
        Message("Reasons"): partial(reasons.show, subject),
        take: partial(search_result.take, chosen, subject),
    }
