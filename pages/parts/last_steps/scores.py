"""How a model does on new rows that have the label."""

from functools import partial

import streamlit as st

from ensdiv_core.messages import tr
from ensdiv_core.present import scoring as wording
from ensdiv_core.workflows.scoring import Scoring
from pages.parts.common import charts, results, text, verdict


def show(scoring: Scoring) -> None:
    colour = "worse" if scoring.verdict in ("worse", "seen") else "plain"
    with verdict.card(wording.verdict(scoring), colour, "holds"):
        text.say(wording.grounds(scoring))
    text.warn(wording.notices(scoring))
    left, right = st.columns([2, 3], gap="large")
    with left:
        charts.show(wording.scores_chart(scoring), tr("The team's scores"), "new-scores-chart")
    with right:
        if scoring.shifts:
            shifts = wording.shifts_table(scoring)
            results.show(shifts, "shifts", shifts.note)
        else:
            text.aside(wording.shifted(scoring))
    table = wording.scores_table(scoring)
    text.folded("fold-new-scores", table.title, partial(results.with_note, table, "new-scores"))
