"""Can MCSBFS build a better team from feature subsets? How many members does it need?"""

import streamlit as st

from ensdiv_core.mcsbfs import explain
from ensdiv_core.runs import searches
from pages.parts import plan, search_run, table, text, workspace

QUESTION = "Can an ant colony build a better team?"

task = table.task_or_offer(QUESTION)
table.title(QUESTION, task)
store = workspace.store()
run = searches.latest(store, task, workspace.get("search-run"))
controls = st.container(horizontal=True, vertical_alignment="bottom")
chosen = None
with controls, text.explained():
    chosen = plan.choose()
    if st.button("Start", "start", type="primary", disabled=bool(run and run.is_active)):
        workspace.keep("search-run", searches.start(store, table.name(), task, chosen).id)
        st.rerun()

if run:
    search_run.show(run)
else:
    st.info(explain.INTRODUCTION, icon=":material/travel_explore:")

# Last, because timing this machine takes a moment, and nothing else should wait for it.
if chosen and not (run and run.is_active):
    with controls, st.spinner("Timing it. The first time, this compiles code for this machine."):
        needed = plan.time_needed(task, chosen)
    controls.caption(f"Takes about {needed}", width="content")
    if not run:
        text.aside(*explain.limits(task, chosen))
