"""The rows that every member misses."""

import streamlit as st

from ensdiv_core.present.reasons import sentences as wording
from ensdiv_core.present.result_table import ResultTable
from ensdiv_core.team.held_out import HeldOut
from ensdiv_core.team.reasons.misses import Misses
from ensdiv_core.words import counted
from pages.parts.common import downloads, results, text
from pages.parts.last_steps import reasons
from pages.parts.last_steps.subject import Subject


def show(subject: Subject) -> None:
    if (held_out := subject.held_out()) is None:
        return
    found = _misses(subject.key, held_out)
    st.markdown(f"**{text.plain(wording.missed_by_all(found))}**")
    text.aside(wording.what_a_miss_is(found))
    if found.rules:
        note = "The rules describe these rows, and may overlap."
        rules = ResultTable("Where every member misses", wording.rules(found), note=note)
        results.show(rules, "miss-rules")
        st.caption(note)
    if not (held_out.has_probabilities and found.is_missed.any()):
        return
    text.say(wording.doubtful(found))
    if len(found.doubtful):
        rows = found.doubtful_rows(subject.typed)
        downloads.csv(rows, "doubtful-labels", f"The {counted(len(rows), 'row')} to check")
        reasons.explain_clicked(subject, held_out, rows, "doubtful-rows")


@st.cache_resource(max_entries=16, ttl="30m", show_spinner=False)
def _misses(key: str, _held_out: HeldOut) -> Misses:
    return Misses(_held_out)
