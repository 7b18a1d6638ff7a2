"""Two classifiers in detail: their four counts, the formulas, and the rows that both miss."""

import streamlit as st

from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.messages import tr
from ensdiv_core.present.diversity.sentences import Pair
from ensdiv_core.present.diversity.tables import pair_counts
from pages.parts.common import downloads, results, table, text

MAX_ROWS, MAX_COLUMNS = 1000, 200


def show(pair: Pair, predicted: Predictions, names: list[str], measures: list[str]) -> None:
    """Draw a pair. It holds the two classifiers' titles, and `names` are their keys."""
    counts, formulas = st.columns([2, 5], gap="large")
    with counts:
        results.show(pair_counts(pair), "pair-counts")
    with formulas, st.container(horizontal=True, gap="large"):
        for key in measures:
            st.latex(pair.worked_formula(key), width="content")
    if not len(pair.both_miss):
        st.write(tr("There is no row that both miss."))
        return
    rows = predicted.show_rows(pair.both_miss, names, table.current().typed)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(tr("**Rows that both miss: {n:,}**", n=len(rows)), width="content")
        downloads.csv(rows, "both-miss", "CSV")
    text.rows(rows.iloc[:MAX_ROWS, :MAX_COLUMNS])
