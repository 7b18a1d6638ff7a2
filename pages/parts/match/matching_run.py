"""Record matching as it runs, and its matches."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from ensdiv_core.measures.rates import RATES
from ensdiv_core.messages import Message, tr
from ensdiv_core.present.matching import sentences as wording
from ensdiv_core.present.matching.differences import side_by_side
from ensdiv_core.present.matching.figures import threshold_chart
from ensdiv_core.records.matches import Matches
from ensdiv_core.records.pairs import CLASSES, GROUP, LABEL, MATCH
from ensdiv_core.runs.kinds import matchings
from ensdiv_core.runs.store import Run
from ensdiv_core.workflows.matching import DEFAULTS
from pages.parts.common import charts, downloads, results, runs, table, text, workspace
from pages.parts.common.choices import Slider, Toggle
from pages.parts.common.panels import Panel

DOUBTFUL, MAX_ROWS = 15, 1000
THRESHOLD = Slider("match-threshold", Message("Threshold"), DEFAULTS.threshold, 0.02, 0.98, 0.02)
ONE_TO_ONE = Toggle(
    "match-one-to-one",
    Message("One to one"),
    DEFAULTS.one_to_one,
    help=Message("Each record keeps only its best match."),
)


def draw(run: Run) -> None:
    snapshot = _load(run.id, run.n_steps, run)
    if snapshot.matches is None:
        runs.state(run, None)
        if snapshot.pairs:
            text.say(wording.blocking(snapshot.pairs))
        return
    headline = st.container()
    controls, chart = st.columns(2, gap="large")
    with controls:
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            threshold, one_to_one = THRESHOLD.draw(), ONE_TO_ONE.draw()
        matches = replace(snapshot.matches, threshold=threshold, one_to_one=one_to_one)
        results.heading(wording.scores(matches), "match-scores")
        keys = (
            ("f1", "false_alarm", "miss")
            if snapshot.linkage.can_tell_precision
            else ("recall", "miss")
        )
        for column, key in zip(st.columns(3), keys, strict=False):
            rate = RATES[key]
            column.metric(str(rate.title), wording.rate(matches, key), help=str(rate.meaning))
        Panel.of("", "match-cut", [THRESHOLD, ONE_TO_ONE]).notice()
        moved = tr("A threshold picked here scores a little high.") if THRESHOLD.is_changed else ""
        text.aside(wording.scope(snapshot.linkage), moved)
        with st.container(horizontal=True):
            downloads.csv(matches.table(matches.chosen), "matches", tr("Matches"), "primary")
            if snapshot.linkage.is_one_table:
                downloads.csv(matches.clusters(), "clusters", tr("Clusters"), "secondary")
    with chart:
        charts.show(
            threshold_chart(matches.by_threshold(), threshold),
            tr("Scores by threshold"),
            "threshold",
        )
    with headline:
        runs.answer(run, wording.headline(matches), wording.blocking(matches.pairs))
    views: dict[str, Callable[[], None]] = {
        Message("Doubtful pairs"): partial(_doubtful, matches),
        Message("Matches"): partial(_matches, matches),
        Message("The pairs as a table"): partial(_as_table, matches),
    }
    text.tabs("match-tabs", views)


@st.cache_resource(max_entries=4, ttl="30m", show_spinner=False)
def _load(run_id: str, n_steps: int, _run: Run) -> matchings.Snapshot:
    return matchings.load(workspace.store(), _run)


def _doubtful(matches: Matches) -> None:
    st.caption(tr("The pairs nearest to the threshold, with their differences marked."))
    st.html(side_by_side(matches.table(matches.doubtful(DOUBTFUL)), list(matches.linkage.records)))


def _matches(matches: Matches) -> None:
    text.rows(matches.table(matches.chosen[:MAX_ROWS]), hide_index=True)
    st.caption(tr("A labelled pair's score comes from a team that was not trained on it."))


def _as_table(matches: Matches) -> None:
    pairs = matches.pairs.as_table
    if not matches.linkage.can_tell_precision:
        st.caption(
            tr(
                "The other candidates of a listed record are assumed to be non-matches. Those that "
                "look like matches are left out."
            )
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(
            tr("Open it for Diversity, Team, Search and Compare"), "open-pairs", type="primary"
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
        n_features = len(pairs.columns.drop([GROUP, LABEL]))
        label = tr(
            "{n_pairs:,} labelled pairs, {n_features:# feature|# features}",
            n_pairs=len(pairs),
            n_features=n_features,
        )
        downloads.csv(pairs, "pairs", label)
    st.dataframe(pairs[:200].round(3), hide_index=True)
