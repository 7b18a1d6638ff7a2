"""Which rows of these tables describe the same thing?"""

import streamlit as st

from ensdiv_core.messages import Message, tr
from ensdiv_core.present.matching import inputs
from ensdiv_core.present.settings import of_matching
from ensdiv_core.runs.kinds import matchings
from pages.parts.common import runs, text, workspace
from pages.parts.match import files, match_form, matching_run, stray_question

INTRODUCTION = Message("""\
Two tables can hold the same customer or product under different spellings. This page finds such
rows. It can also find the duplicates within one table.

1. Upload one table or two, and press **Start**. The first matches need nothing else.
2. Answer Yes or No on a few hard pairs, until ensdiv says that you can stop.
3. Audit a random sample to learn how good the matches are, and download them.
""")

text.heading(tr("Which records describe the same thing?"))
names = [run.name for run in runs.own(kind="matching")]
has_started = files.is_ready() and files.name() in names
with st.container():
    if not has_started:
        st.markdown(str(INTRODUCTION))
with st.expander(
    text.plain(files.name() or tr("Your files")),
    expanded=not (has_started and files.are_readable()),
):
    files.uploaders()
    files.sample()
if not (files.is_ready() and files.are_readable()):
    st.stop()

run, strays, notices = None, None, []
form = match_form.MatchForm()
spec = form.spec
with form.row, text.explained():
    chosen = form.linkage()
    run = runs.latest("matching", chosen.digest)
    notices = inputs.notices(form.columns, chosen)
    answers = matchings.answers_on(chosen, workspace.store(), workspace.owner())
    is_shown = run is not None and matchings.settings(run) == of_matching(spec)
    strays = stray_question.unanswered(chosen)
    if not strays:
        runs.start_button(
            run,
            lambda: matchings.request(files.name(), chosen, spec, answers.read()),
            is_primary=not is_shown,
        )
    st.caption(text.plain(inputs.compared(form.columns)))

text.warn(notices)
if strays:
    stray_question.ask(chosen, strays, form.leave_out)
if run:
    runs.other_settings(run, of_matching(spec))
    runs.follow(run, matching_run.draw)
