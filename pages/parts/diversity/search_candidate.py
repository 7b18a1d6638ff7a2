"""MCSBFS among the visitor's candidates: which search stands for it."""

import streamlit as st

from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.candidates.trainer import CrossValidation
from ensdiv_core.messages import Message, tr
from ensdiv_core.present.search import sentences as wording
from ensdiv_core.runs import queue
from ensdiv_core.runs.kinds import searches
from ensdiv_core.runs.overview import title, titles
from ensdiv_core.runs.store import Run
from ensdiv_core.workflows.search import SearchSpec
from pages.parts.common import runs, table, text, workspace
from pages.parts.common.choices import Select


def run_on(cv: CrossValidation) -> Run | None:
    """Give the search on these folds and show its progress. If there is none, start one."""
    store, owner = workspace.store(), workspace.owner()
    by_id = {run.id: run for run in searches.on_folds(store, owner, cv)}
    if not by_id:
        if workspace.get("table-searched") == cv.digest and not _is_wanted_again():
            return None
        source = searches.Source(table.name(), table.current().layout, table.flags())
        design = SearchSpec(seed=cv.trainer.seed).design
        started = queue.submit(store, searches.request(source, cv.task, design), owner)
        by_id = {started.id: started}
    if workspace.get("table-searched") != cv.digest:
        workspace.keep("table-searched", cv.digest)
    # The first that finished, so that a later search does not take its place unasked.
    first = min(by_id.values(), key=lambda run: (run.state != "done", run.created))
    choice = Select(
        "table-search", Message("The search that is MCSBFS here"), first.id, titles(by_id.values())
    )
    run = by_id[choice.value]
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        if len(by_id) > 1:
            choice.draw(380)
        about = [
            tr("MCSBFS is the run “{run}”, on the same folds.", run=title(run)),
            wording.design(searches.Request.of(run).design),
        ]
        if run.n_steps and not run.is_active and run.state != "done":
            n_members = len(of(run).teams[0])
            about.append(
                tr("It was cut short, so it votes with {n:# member|# members}.", n=n_members)
            )
        text.aside(*about)
    if run.state != "done":
        runs.wait_for(run)
    return run


def _is_wanted_again() -> bool:
    with st.container(horizontal=True, vertical_alignment="center"):
        text.aside(tr("MCSBFS is left out, since its search was deleted."))
        return st.button(tr("Search again"), "search-again")


def of(run: Run) -> SearchCandidate:
    return _candidate(run.id, run.n_steps)


@st.cache_resource(max_entries=12, ttl="30m", show_spinner=False)
def _candidate(run_id: str, n_steps: int) -> SearchCandidate:
    result = searches.load(workspace.store(), run_id).result
    assert result is not None
    return SearchCandidate.of(result)
