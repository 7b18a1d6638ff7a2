"""Can MCSBFS build a better team from feature subsets? How many members does it need?"""

import streamlit as st

from ensdiv_core.export.settings import of_search
from ensdiv_core.mcsbfs import explain
from ensdiv_core.runs import searches
from pages.parts import plan, runs, search_run, table, text

task = table.task_or_offer("Can an ant colony build a better team?")
run, chosen = runs.latest("search", task.digest), None
form = plan.SearchForm()
with form.row, text.explained():
    chosen = wanted = form.plan()
    source = searches.Source(table.name(), table.current().layout, table.flags())
    runs.start_button(run, lambda: searches.order(source, task, wanted))

if run:
    runs.other_settings(run, of_search(task.label, task.positive_class, chosen) if chosen else {})
    runs.follow(run, lambda now: search_run.draw(now, task))
else:
    st.info(explain.INTRODUCTION, icon=":material/travel_explore:")
    text.warn([*task.notices, *(explain.limits(task, chosen) if chosen else [])])

# Last, because timing this machine takes a moment, and nothing else should wait for it.
if chosen and not (run and run.is_active):
    with form.row:
        plan.time_needed(task, chosen)
