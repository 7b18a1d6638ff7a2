"""Can MCSBFS build a better team from feature subsets? How many members does it need?"""

from functools import partial

import streamlit as st

from ensdiv_core.messages import Message, tr
from ensdiv_core.present.search import sentences as wording
from ensdiv_core.present.settings import of_search
from ensdiv_core.runs.kinds import searches
from pages.parts.common import opening, runs, table, text
from pages.parts.search import search_form, search_run

task = opening.task_or_offer(tr("Can an ant colony build a better team?"))
with st.container():
    if table.are_predictions().value:
        notice = Message(
            "This table holds your models' predictions, which the search would take as features. "
            "To search among the real features, open their table on the Data page."
        )
        text.warn([notice])
run, chosen = runs.latest("search", task.digest), None
form = search_form.SearchForm()
with form.row, text.explained():
    spec = form.spec()
    chosen = spec.design_for(task)
    source = searches.Source(table.name(), table.current().layout, table.flags())
    request = partial(searches.request, source, task, chosen, spec.time_limit)
    runs.start_button(run, request, is_primary=run is None)

if run:
    now_set = of_search(task.label, task.positive_class, chosen, spec.time_limit) if chosen else {}
    runs.other_settings(run, now_set)
    runs.follow(run, lambda now: search_run.draw(now, task))
else:
    st.info(str(wording.INTRODUCTION), icon=":material/travel_explore:")
    text.aside(*(wording.limits(task, chosen) if chosen else []), *task.guard_notices)
    text.warn(task.other_notices)

# Last, because timing this machine takes a moment, and nothing else should wait for it.
if chosen and not (run and run.is_active):
    with form.row:
        search_form.time_needed(task, chosen, spec.time_limit)
