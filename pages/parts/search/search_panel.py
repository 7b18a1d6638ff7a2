"""The columns that a search with a budget has chosen."""

import streamlit as st

from ensdiv_core.messages import Message
from ensdiv_core.present.search import panel as wording
from ensdiv_core.present.search import panel_figure
from ensdiv_core.runs.kinds.searches import Snapshot
from ensdiv_core.search.by_eye import TeamByEye
from ensdiv_core.search.panel import Panel, panel_of
from ensdiv_core.search.result import SearchResult
from pages.parts.common import charts, results, text


def show(now: Snapshot, result: SearchResult, by_eye: TeamByEye | None) -> None:
    if (found := panel(now, result, by_eye)) is None:
        return
    if not by_eye:  # The folds did not repeat the user's changes.
        stability, grounds = wording.stability(found), wording.grounds(found)
        with st.container(key="stability"):
            st.markdown(f"**{text.plain(stability)}** {text.plain(grounds)}")
    left, right = st.columns(2, gap="medium")
    with left:
        table = wording.table(found)
        results.heading(table, "panel", table.note)
        with st.container(key="panel"):
            results.grid(wording.table(found, max_stand_ins=2))
    if heatmap := panel_figure.panel_heatmap(now.task, found):
        with right:
            charts.show(heatmap, panel_figure.TITLE, "panel-heatmap", panel_figure.ABOUT)


def panel(now: Snapshot, result: SearchResult, by_eye: TeamByEye | None) -> Panel | None:
    """Give the panel of the team that is shown, or None if the search has no budget."""
    if not now.design.settings.max_features:
        return None
    return _panel(now.run.id, len(now.rounds), (by_eye or result).features, result)


@st.cache_resource(
    max_entries=24, ttl="30m", show_spinner=Message("Choosing again on resamples of the rows")
)
def _panel(run_id: str, n_rounds: int, names: list[str], _result: SearchResult) -> Panel:
    return panel_of(_result, names)
