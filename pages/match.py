"""Which rows of these tables describe the same thing?"""

import streamlit as st

from ensdiv_core.records.candidates import NEIGHBOURS
from ensdiv_core.runs import matchings
from pages.parts import linkage, matching_run, plan, runs, text, workspace

text.heading("Which records describe the same thing?")
has_started = workspace.get("match-input-started", False)
with st.expander(text.plain(linkage.name() or "Files"), expanded=not has_started):
    linkage.uploaders()
    linkage.sample()
if not linkage.is_ready():
    st.write(
        "Link two tables, or find the duplicates in one. ensdiv learns from matches that you "
        "already know (ten at least), and finds the rest."
    )
    st.stop()

run, notices = None, []
with st.container(horizontal=True, vertical_alignment="bottom"), text.explained():
    chosen = linkage.choose()
    members = plan.parameter("n_members", 21, "match-input-members", step=2, width=130)
    neighbours = st.number_input(
        "Neighbours",
        1,
        matchings.MOST_NEIGHBOURS,
        width=130,
        help="Candidates for each record. More keep more of the matches, and take longer.",
        **workspace.widget("match-neighbours", NEIGHBOURS),
    )
    notices = chosen.notices
    run = runs.latest("matching", chosen.digest)
    runs.start_button(run, lambda: matchings.order(linkage.name(), chosen, neighbours, members, 0))
    st.caption(text.plain(f"Comparing {', '.join(chosen.records)}"))

text.warn(notices)
if run:
    if not has_started:
        workspace.keep("match-input-started", True)
        st.rerun()
    runs.follow(run, matching_run.draw)
