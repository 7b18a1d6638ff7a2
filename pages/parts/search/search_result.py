"""The numbers of a search that has ended."""

from contextlib import suppress
from functools import partial

import pandas as pd
import streamlit as st

from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.candidates.stored import TeamRecipe
from ensdiv_core.errors import InputError
from ensdiv_core.measures.rates import RATES
from ensdiv_core.messages import tr
from ensdiv_core.present.files.commands import search_command
from ensdiv_core.present.scores import scope_of_rates
from ensdiv_core.present.search import sentences as wording
from ensdiv_core.present.search import tables as search_tables
from ensdiv_core.present.search.report import search_report
from ensdiv_core.runs import baselines
from ensdiv_core.runs.kinds.refits import Refit
from ensdiv_core.runs.kinds.searches import Snapshot
from ensdiv_core.runs.kinds.trainings import Training
from ensdiv_core.search.result import SearchResult
from ensdiv_core.tables.task import Task
from ensdiv_core.team.decision.goals import Goal
from ensdiv_core.team.decision.outcome import decide
from ensdiv_core.team.held_out import HeldOut, of_best_selector
from pages.parts.common import results, runs, table, text, workspace
from pages.parts.last_steps import misses, take_away
from pages.parts.last_steps.subject import Subject
from pages.parts.search import picks, search_baseline, search_panel


def errors(result: SearchResult, subject: Subject) -> None:
    results.heading(search_tables.scores(result), "search-scores")
    for column, (key, rate) in zip(st.columns(len(RATES)), RATES.items(), strict=True):
        title, meaning = rate
        column.metric(str(title), f"{getattr(result.held_out, key):.1%}", help=str(meaning))
    text.aside(scope_of_rates(result.task), wording.own_score(result))
    matrix, pairs = st.columns(2, gap="medium")
    with matrix:
        shares = search_tables.distribution(result)
        results.show(shares, "output-distribution", shares.note)
    if result.size > 1:
        with pairs:
            results.show(search_tables.between_members(result), "member-similarities")
            st.caption(
                tr(
                    "Lower is more diverse. Sd is the overlap of two subsets. Sc compares two "
                    "members' rates of error and, unlike Q and double fault, cannot see which rows "
                    "they miss."
                )
            )
    misses.show(subject)


def subject_of(now: Snapshot, result: SearchResult) -> Subject:
    source, task, search = now.source, now.task, SearchCandidate.of(result)
    key = repr((now.run.id, len(now.rounds), task.classes, task.positive))
    training = baselines.training_with_search(workspace.store(), now, result)

    def held_out() -> HeldOut | None:
        if search not in training.finished():
            run = training.start(source.file)
            if run is None or run.state == "done":
                st.rerun()
            runs.wait_for(run, lambda: search in training.finished(), "held-out-state")
            return None
        return _held_out(key, training, result)

    refit = Refit(source.file, source.layout, task, TeamRecipe.of_search(search))
    return Subject(key, task, held_out, _typed(task), refit, training)


@st.cache_resource(max_entries=12, ttl="30m", show_spinner=False)
def _held_out(key: str, _training: Training, _result: SearchResult) -> HeldOut:
    return baselines.held_out_of(_training, _result)


def _typed(task: Task) -> pd.DataFrame | None:
    """Give the open table, if the search was made on it."""
    with suppress(InputError):
        if table.is_open() and table.task().digest == task.digest:
            return table.current().typed
    return None


def take(chosen: picks.Picks, subject: Subject) -> None:
    now, result, whole = chosen.taken, chosen.taken.result, chosen.whole.result
    assert result is not None
    assert whole is not None
    source, standing = now.source, search_baseline.standing(now, result)
    label = tr("Take the standard selector's model, as the verdict advises")
    if standing and standing.advises_a_selector and st.toggle(label, key=f"rival-{now.run.id}"):
        text.aside(tr("It decides for the search's aim, and not for a goal set under Decide."))
        refit = Refit(source.file, source.layout, *standing.best_selector())
        take_away.only_model(refit, decide(of_best_selector(standing), Goal()))
        return
    panel = search_panel.panel(now, result, None)
    flags = source.flags | {"positive": now.task.positive_class}
    take_away.show(
        subject,
        partial(search_report, source.file, result, whole, standing, panel, now.left_out),
        partial(search_command, source.file, flags, result),
    )
