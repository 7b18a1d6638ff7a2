"""Which rows of these tables describe the same thing?"""

import streamlit as st

from ensdiv_core.messages import Message, joined, tr
from ensdiv_core.present.matching import sentences as wording
from ensdiv_core.present.settings import of_matching
from ensdiv_core.runs.kinds import matchings
from pages.parts.common import runs, text
from pages.parts.match import linkage, matching_run

INTRODUCTION = Message("""\
Two tables can hold the same customer or product under different spellings. This page finds such
rows. It can also find the duplicates within one table.

1. Upload your tables. Each needs a column of ids.
2. Upload at least ten matches that you already know, as pairs of ids.
3. Press **Start**. ensdiv learns from them, finds the others, and says how well it does.
""")

text.heading(tr("Which records describe the same thing?"))
names = [run.name for run in runs.own(kind="matching")]
has_started = linkage.is_ready() and linkage.name() in names
with st.container():
    if not has_started:
        st.markdown(str(INTRODUCTION))
with st.expander(
    text.plain(linkage.name() or tr("Your files")),
    expanded=not (has_started and linkage.are_readable()),
):
    linkage.uploaders()
    linkage.sample()
if not (linkage.is_ready() and linkage.are_readable()):
    st.stop()

run, notices = None, []
form = linkage.MatchForm()
spec = form.spec
with form.row, text.explained():
    chosen = form.linkage()
    run = runs.latest("matching", chosen.digest)
    notices = wording.notices(form.columns, chosen)
    runs.start_button(run, lambda: matchings.request(linkage.name(), chosen, spec))
    st.caption(text.plain(tr("Records are compared by {columns}.", columns=joined(chosen.records))))

text.warn(notices)
if run:
    runs.other_settings(run, of_matching(spec.n_members, spec.neighbours, spec.seed))
    runs.follow(run, matching_run.draw)
