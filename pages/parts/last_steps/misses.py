"""The rows that every member misses."""

import streamlit as st

from ensdiv_core.messages import Message, tr
from ensdiv_core.present.reasons import sentences as wording
from ensdiv_core.present.result_table import ResultTable
from ensdiv_core.team.held_out import HeldOut
from ensdiv_core.team.reasons.misses import Misses
from pages.parts.common import downloads, results, text
from pages.parts.last_steps import reasons
from pages.parts.last_steps.subject import Subject


def show(subject: Subject) -> None:
    if (held_out := subject.held_out()) is None:
        return
    misses = _misses(subject.key, held_out)
    st.markdown(f"**{text.plain(wording.missed_by_all(misses))}**")
    text.aside(wording.what_a_miss_is(misses))
    if misses.rules:
        note = tr("The rules describe these rows, and may overlap.")
        rules = ResultTable(Message("Where every member misses"), wording.rules(misses), note=note)
        results.show(rules, "miss-rules")
        st.caption(note)
    if not (held_out.has_probabilities and misses.is_missed.any()):
        return
    text.say(wording.doubtful(misses))
    if len(misses.doubtful):
        rows = misses.doubtful_rows(subject.typed)
        label = tr("The {n:# row|# rows} to check", n=len(rows))
        downloads.csv(rows, "doubtful-labels", label)
        reasons.explain_clicked(subject, held_out, rows, "doubtful-rows")


@st.cache_resource(max_entries=16, ttl="30m", show_spinner=False)
def _misses(key: str, _held_out: HeldOut) -> Misses:
    return Misses(_held_out)
