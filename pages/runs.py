"""Where is my earlier work, and what does its model predict for new rows?"""

import streamlit as st

from ensdiv_core.messages import Message, tr
from ensdiv_core.runs import hosting
from ensdiv_core.runs.kinds import is_listed, offers_model
from ensdiv_core.runs.overview import settings_table
from ensdiv_core.runs.store import Run
from pages.parts.common import results, runs, text
from pages.parts.common.choices import Toggle
from pages.parts.compare import comparison_run
from pages.parts.last_steps import take_away
from pages.parts.match import matching_run
from pages.parts.runs import automatic_runs, run_actions, run_list, two_runs
from pages.parts.search import search_run

VIEWS = {
    "search": search_run.draw,
    "comparison": comparison_run.draw,
    "matching": matching_run.draw,
    "training": automatic_runs.training,
    "timed_training": automatic_runs.timed_training,
    "refit": take_away.stored_model,
    "upload": take_away.stored_model,
    "importance": automatic_runs.importance,
}
AUTOMATIC = Toggle(
    "runs-automatic",
    Message("Also show trainings"),
    False,
    help=Message("ensdiv starts these by itself, for the Diversity and Team pages."),
)


def listed() -> list[Run]:
    return [run for run in runs.own() if AUTOMATIC.value or is_listed(run) or offers_model(run)]


runs_by_id = {run.id: run for run in listed()}
with st.container(horizontal=True, vertical_alignment="center"):
    text.heading(tr("Where is my earlier work?"))
    AUTOMATIC.draw()
if limits := hosting.limits():
    text.aside(
        limits.describe(),
        tr("Keep this page's address to come back: whoever has it sees your work."),
    )
run_actions.confirm_deletion()
if not runs_by_id:
    st.write(tr("Your models, searches, comparisons and record matchings are kept here."))
    st.page_link("pages/search.py", label=tr("Start a search"), icon=":material/travel_explore:")
    st.stop()


run = run_list.draw(listed, list(runs_by_id.values()))
with st.container(horizontal=True, vertical_alignment="bottom"):
    run_actions.rename(run)
    help_ = tr("Do the same work again, as a new run.")
    is_to_repeat = runs.action("repeat", tr("Repeat"), run, help_, "replay")
    run_actions.delete(run)
    beside = two_runs.pick(run, runs_by_id)
with st.container(), text.explained():
    if is_to_repeat:
        run_actions.repeat(run)

if beside:
    two_runs.show(run, beside)
else:
    runs.follow(run, VIEWS[run.kind])
    with st.expander(tr("All its settings")):
        results.show(settings_table([run]), "run-settings", height="content")
