"""The numbers of a search that has ended."""

from dataclasses import asdict

import streamlit as st

from ensdiv_core.figures.heatmaps import member_heatmap
from ensdiv_core.mcsbfs import explain
from ensdiv_core.mcsbfs.result import SIMILARITIES, SearchResult
from ensdiv_core.measures.rates import RATES
from pages.parts import charts, text


def scores(result: SearchResult) -> None:
    st.markdown(f"**Held-out scores of the team of {result.size}**")
    values = asdict(result.held_out)
    for column, (key, (title, meaning)) in zip(st.columns(len(RATES)), RATES.items(), strict=True):
        column.metric(title, f"{values[key]:.1%}", help=meaning)
    text.aside(explain.scope_of_rates(result.task))
    matrix, own = st.columns(2, gap="medium")
    with matrix:
        st.markdown(
            "**Output distribution matrix**",
            help="For each true class, the share of its held-out rows that went to each class.",
        )
        st.dataframe(result.distribution.add_prefix("Called ").rename_axis("True class").round(3))
    with own:
        st.markdown("**The search's own score**")
        text.say(explain.own_score(result))


def between_members(result: SearchResult) -> None:
    if result.size < 2:
        st.write("A team of one has no pairs to compare.")
        return
    means, heatmap = st.columns([2, 3], gap="large")
    with means:
        table = result.mean_similarities.rename(index=SIMILARITIES).round(3)
        st.dataframe(table.set_axis(["Held-out rows", "The search's own"], axis=1))
        st.caption(
            "Means over all pairs of members; lower is more diverse. Sd is the overlap of two "
            "subsets. Sc compares two members' rates of error and, unlike Q and double fault, "
            "cannot see which rows they miss."
        )
        key = st.radio("Heatmap of", SIMILARITIES, format_func=SIMILARITIES.__getitem__)
    with heatmap:
        title = f"{SIMILARITIES[key]}, on the search's own folds"
        charts.show(member_heatmap(result.between_members[key]), title, "between-members")
