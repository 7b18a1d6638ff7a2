"""Record matching as it runs, and its matches."""

from dataclasses import replace
from functools import partial

import streamlit as st

from ensdiv_core.export.differences import side_by_side
from ensdiv_core.figures.threshold import threshold_chart
from ensdiv_core.measures.rates import RATES
from ensdiv_core.records.matches import Matches, blocking_sentence, scope_sentence
from ensdiv_core.records.pairs import CLASSES, GROUP, LABEL, MATCH
from ensdiv_core.runs import matchings
from ensdiv_core.runs.store import Run
from pages.parts import charts, runs, table, text, workspace

DOUBTFUL, MOST_ROWS = 15, 1000
THRESHOLD = 0.5


def draw(run: Run) -> None:
    now = _look(run.id, run.n_steps, run)
    if now.matches is None:
        runs.state(run, None)
        if now.pairs:
            text.say(blocking_sentence(now.linkage, now.pairs))
        return
    headline = st.container()
    controls, chart = st.columns(2, gap="large")
    with controls:
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            threshold = st.slider(
                "Threshold", 0.02, 0.98, step=0.02, **workspace.widget("match-threshold", THRESHOLD)
            )
            help_ = "Each record keeps only its best match."
            one_to_one = st.toggle(
                "One to one", help=help_, **workspace.widget("match-one-to-one", False)
            )
        found = replace(now.matches, threshold=threshold, one_to_one=one_to_one)
        for column, key in zip(st.columns(3), ("f1", "false_alarm", "miss"), strict=True):
            column.metric(RATES[key][0], f"{getattr(found.held_out, key):.2%}", help=RATES[key][1])
        moved = "" if threshold == THRESHOLD else "A threshold picked here scores a little high."
        text.aside(blocking_sentence(now.linkage, found.pairs), scope_sentence(now.linkage), moved)
        with st.container(horizontal=True):
            charts.download(found.table(found.chosen), "matches", "Matches", "primary")
            if now.linkage.is_one_table:
                charts.download(found.clusters(), "clusters", "Clusters", "secondary")
    with chart:
        charts.show(
            threshold_chart(found.by_threshold(), threshold), "Scores by threshold", "threshold"
        )
    with headline:
        runs.state(run, found.headline)
    views = {
        "Doubtful pairs": partial(_doubtful, found),
        "Matches": partial(_matches, found),
        "The pairs as a table": partial(_as_table, found),
    }
    text.tabs("match-tabs", views)


@st.cache_resource(max_entries=4, ttl="30m", show_spinner=False)
def _look(run_id: str, n_steps: int, _run: Run) -> matchings.Snapshot:
    return matchings.look(workspace.store(), _run)


def _doubtful(found: Matches) -> None:
    st.caption("The pairs nearest to the threshold, with their differences marked.")
    st.html(side_by_side(found.table(found.doubtful(DOUBTFUL)), list(found.linkage.records)))


def _matches(found: Matches) -> None:
    st.dataframe(found.table(found.chosen[:MOST_ROWS]), hide_index=True)
    st.caption("A labelled pair's score comes from a team that was not trained on it.")


def _as_table(found: Matches) -> None:
    pairs = found.pairs.as_table()
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(
            "Open it for Diversity, Team, Search and Compare", "open-pairs", type="primary"
        ):
            choices = {
                "label": LABEL,
                "positive": CLASSES[MATCH],
                "folds": "group",
                "folds-column": GROUP,
            }
            table.open_file("pairs.parquet", pairs.to_parquet(), **choices)
            for aim in ("search-aim", "team-aim", "compare-aim"):
                workspace.keep(aim, "f1")
            st.switch_page("pages/diversity.py")
        charts.download(
            pairs, "pairs", f"{len(pairs):,} labelled pairs, {pairs.shape[1] - 2} features"
        )
    st.dataframe(pairs[:200].round(3), hide_index=True)
