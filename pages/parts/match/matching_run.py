"""Record matching as it runs, and its matches."""

from dataclasses import replace
from functools import partial

import streamlit as st

from ensdiv_core.measures.rates import RATES
from ensdiv_core.present.matching import sentences as wording
from ensdiv_core.present.matching.differences import side_by_side
from ensdiv_core.present.matching.figures import threshold_chart
from ensdiv_core.records.matches import Matches
from ensdiv_core.records.pairs import CLASSES, GROUP, LABEL, MATCH
from ensdiv_core.runs.kinds import matchings
from ensdiv_core.runs.store import Run
from ensdiv_core.words import counted
from ensdiv_core.workflows.matching import DEFAULTS
from pages.parts.common import charts, downloads, results, runs, table, text, workspace
from pages.parts.common.choices import Slider, Toggle
from pages.parts.common.panels import Panel

DOUBTFUL, MAX_ROWS = 15, 1000
THRESHOLD = Slider("match-threshold", "Threshold", DEFAULTS.threshold, 0.02, 0.98, 0.02)
ONE_TO_ONE = Toggle(
    "match-one-to-one",
    "One to one",
    DEFAULTS.one_to_one,
    help="Each record keeps only its best match.",
)


def draw(run: Run) -> None:
    now = _load(run.id, run.n_steps, run)
    if now.matches is None:
        runs.state(run, None)
        if now.pairs:
            text.say(wording.blocking(now.pairs))
        return
    headline = st.container()
    controls, chart = st.columns(2, gap="large")
    with controls:
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            threshold, one_to_one = THRESHOLD.draw(), ONE_TO_ONE.draw()
        found = replace(now.matches, threshold=threshold, one_to_one=one_to_one)
        results.heading(wording.scores(found), "match-scores")
        keys = (
            ("f1", "false_alarm", "miss") if now.linkage.can_tell_precision else ("recall", "miss")
        )
        for column, key in zip(st.columns(3), keys, strict=False):
            column.metric(RATES[key].title, wording.rate(found, key), help=RATES[key].meaning)
        Panel.of("", "match-cut", [THRESHOLD, ONE_TO_ONE]).notice()
        moved = "A threshold picked here scores a little high." if THRESHOLD.is_changed else ""
        text.aside(wording.scope(now.linkage), moved)
        with st.container(horizontal=True):
            downloads.csv(found.table(found.chosen), "matches", "Matches", "primary")
            if now.linkage.is_one_table:
                downloads.csv(found.clusters(), "clusters", "Clusters", "secondary")
    with chart:
        charts.show(
            threshold_chart(found.by_threshold(), threshold), "Scores by threshold", "threshold"
        )
    with headline:
        runs.answer(run, wording.headline(found), wording.blocking(found.pairs))
    views = {
        "Doubtful pairs": partial(_doubtful, found),
        "Matches": partial(_matches, found),
        "The pairs as a table": partial(_as_table, found),
    }
    text.tabs("match-tabs", views)


@st.cache_resource(max_entries=4, ttl="30m", show_spinner=False)
def _load(run_id: str, n_steps: int, _run: Run) -> matchings.Snapshot:
    return matchings.load(workspace.store(), _run)


def _doubtful(found: Matches) -> None:
    st.caption("The pairs nearest to the threshold, with their differences marked.")
    st.html(side_by_side(found.table(found.doubtful(DOUBTFUL)), list(found.linkage.records)))


def _matches(found: Matches) -> None:
    text.rows(found.table(found.chosen[:MAX_ROWS]), hide_index=True)
    st.caption("A labelled pair's score comes from a team that was not trained on it.")


def _as_table(found: Matches) -> None:
    pairs = found.pairs.as_table
    if not found.linkage.can_tell_precision:
        st.caption(
            "The other candidates of a listed record are assumed to be non-matches. Those that "
            "look like matches are left out."
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(
            "Open it for Diversity, Team, Search and Compare", "open-pairs", type="primary"
        ):
            choices = {
                "label": LABEL,
                "positive": CLASSES[MATCH],
                "folds": "group",
                "folds-column": GROUP,
                "aim": "f1",
            }
            table.open_file("pairs.parquet", pairs.to_parquet(), **choices)
            st.switch_page("pages/diversity.py")
        downloads.csv(
            pairs,
            "pairs",
            f"{len(pairs):,} labelled pairs, {counted(pairs.shape[1] - 2, 'feature')}",
        )
    st.dataframe(pairs[:200].round(3), hide_index=True)
