"""A search's members: their features, and the pheromone that led the ants to them."""

from collections.abc import Mapping, Sequence

import streamlit as st

from ensdiv_core.messages import paragraph, tr
from ensdiv_core.present.glossary import explain
from ensdiv_core.present.search import features as wording
from ensdiv_core.present.search import tables as search_tables
from ensdiv_core.present.search.feature_figures import pheromone_chart, subset_map
from ensdiv_core.runs.kinds.searches import Snapshot
from ensdiv_core.search.by_eye import TeamByEye
from ensdiv_core.search.events import Iteration
from ensdiv_core.search.result import SearchResult
from pages.parts.common import charts, results, text


def show(now: Snapshot, iteration: Iteration | None) -> None:
    if iteration is None:
        st.caption(tr("This fills in once the search has started."))
        return
    left, right = st.columns(2, gap="medium")
    with left:
        title = tr("Pheromone on each feature, for member {number}", number=iteration.member + 1)
        chart = pheromone_chart(iteration, now.task.features)
        charts.show(chart, title, "pheromone", explain("pheromone"))
    if (result := now.result) is None:
        return
    with right:
        features(dict(enumerate(result.subsets)))
    if now.run.is_active:
        return
    if not now.design.settings.max_features:  # With a budget, the panel says all this.
        text.say(paragraph(wording.needed(result.features), wording.stability(result)))
        left, right = st.columns(2, gap="medium")
        with left:
            results.show(search_tables.ranking(result), "feature-ranking")
    with st.container() if now.design.settings.max_features else right:
        results.show(search_tables.members(result), "search-member-list")


def features(subsets: Mapping[int, Sequence[str]]) -> None:
    title = tr("The features of each member, the most used first")
    charts.show(subset_map(subsets), title, "subsets")


def by_eye(team: TeamByEye, result: SearchResult) -> None:
    results.show(search_tables.members_by_eye(team, result), "members-by-eye")
