"""Record matching as it runs, and its matches."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from ensdiv_core.measures.rates import RATES
from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.files.csv import to_csv
from ensdiv_core.present.matching import sentences as wording
from ensdiv_core.present.matching import tables
from ensdiv_core.present.matching.differences import side_by_side
from ensdiv_core.present.matching.figures import threshold_chart
from ensdiv_core.records.linkage import MATCH
from ensdiv_core.records.matches import Matches
from ensdiv_core.records.pairs import GROUP, LABEL, THRESHOLD
from ensdiv_core.runs.kinds import matchings
from ensdiv_core.runs.store import Run
from ensdiv_core.workflows.matching import Matching
from pages.parts.common import charts, downloads, results, runs, table, text, verdict, workspace
from pages.parts.common.choices import Slider, Toggle
from pages.parts.common.panels import Panel
from pages.parts.match import questions

DOUBTFUL, MAX_ROWS = 10, 1000
CUT = Slider("match-threshold", Message("Threshold"), THRESHOLD, 0.02, 0.98, 0.02)
ONE_TO_ONE = Toggle(
    "match-one-to-one",
    Message("One to one"),
    False,
    help=Message("Each record keeps only its best match."),
)


def draw(run: Run) -> None:
    snapshot = _load(run.id, run.n_steps, run)
    runs.state(run, None)
    if snapshot.matching is None:
        if snapshot.pairs:
            text.say(wording.blocking(snapshot.pairs))
        return
    stored = matchings.answers_of(run, workspace.store())
    matching = snapshot.matching.cut(CUT.value, ONE_TO_ONE.value).with_answers(stored.read())
    matches = matching.matches
    with verdict.card(wording.headline(matching)):
        reminder = wording.not_learned(matching, snapshot.request.answers)
        text.say(paragraph(wording.shape(matches), reminder))
        _downloads(matching)
    Panel.of("", "match-cut", [CUT, ONE_TO_ONE]).notice()
    views = dict[str, Callable[[], None]]()
    if matches.linkage.is_complete:
        views[Message("Scores")] = partial(_scores, matches)
        views[Message("Doubtful pairs")] = partial(_doubtful, matches)
    elif len(matches.scores):
        if matching.interview:
            views[Message("Questions")] = partial(questions.ask, matching.interview, stored)
        else:
            with st.container(horizontal=True, vertical_alignment="center"):
                text.say(Message("An earlier version made this run. To get questions, repeat it."))
                runs.repeat_button(run)
        views[questions.AUDIT] = lambda: questions.audit(matching.audit, stored)
    if views:
        views[Message("Matches")] = partial(_matches, matching)
        views[Message("The pairs as a table")] = partial(_as_table, matches)
        text.tabs(questions.TABS, views)


@st.cache_resource(max_entries=8, ttl="1h", show_spinner=False)
def _load(run_id: str, n_steps: int, _run: Run) -> matchings.Snapshot:
    return matchings.load(workspace.store(), _run)


def _downloads(matching: Matching) -> None:
    """Offer the files. Each is made only at the click, since the page is drawn for each answer."""
    matches = matching.matches

    def offer(
        name: str, label: str, make: Callable[[], pd.DataFrame], help: str, is_main: bool = False
    ) -> None:
        look: downloads.Look = "primary" if is_main else "secondary"
        downloads.button(
            label, lambda: to_csv(make()), f"{name}.csv", f"{name}-download", look, help
        )

    # Until the audit, the next step is to check the matches, and not to take them.
    is_checked = matches.linkage.is_complete or matching.is_audited
    with st.container(horizontal=True):
        if matches.linkage.is_one_table:
            help_ = tr("Every record with its cluster, and 1 under “keep” for one of each cluster.")
            offer(
                "clusters", tr("Clusters"), partial(tables.of_clusters, matches), help_, is_checked
            )
        else:
            help_ = tr("Every record of both tables, with each match in one row.")
            offer("joined", tr("Joined tables"), partial(tables.joined, matches), help_, is_checked)
        help_ = tr("Only the pairs that match.")
        offer("matches", tr("Matches"), partial(tables.of_matches, matches), help_)
        if matching.answers and len(matches.linkage.known):
            help_ = tr("A list of known matches, for this page or for --matches.")
            offer("answers", tr("Your answers"), partial(tables.of_answers, matches.linkage), help_)


def _cut_controls() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium", width=560):
        CUT.draw()
        ONE_TO_ONE.draw()


def _scores(matches: Matches) -> None:
    """Draw the held-out scores on the user's list."""
    linkage = matches.linkage
    figures, chart = st.columns(2, gap="large")
    with figures:
        if linkage.is_complete:
            _cut_controls()
        results.heading(wording.scores(matches), "match-scores")
        keys = ("f1", "false_alarm", "miss") if linkage.can_tell_precision else ("recall", "miss")
        for column, key in zip(st.columns(3), keys, strict=False):
            rate = RATES[key]
            column.metric(str(rate.title), wording.rate(matches, key), help=str(rate.meaning))
        moved = tr("A threshold picked here scores a little high.") if CUT.is_changed else ""
        text.aside(wording.scope(linkage), moved)
    with chart:
        by_threshold = threshold_chart(matches.by_threshold(), matches.threshold)
        charts.show(by_threshold, tr("Scores by threshold"), "threshold")


def _doubtful(matches: Matches) -> None:
    st.caption(tr("The pairs nearest to the threshold, with their differences marked."))
    for left, right, score, label in matches.doubtful(DOUBTFUL).itertuples(index=False):
        if label == MATCH:
            text.aside(Message("The score is {score:.2f}, and your list has it.", score=score))
        else:
            text.aside(Message("The score is {score:.2f}, and your list lacks it.", score=score))
        st.html(side_by_side(matches.linkage, left, right))


def _matches(matching: Matching) -> None:
    matches = matching.matches
    if not matches.linkage.is_complete:
        _cut_controls()
    text.rows(tables.of_pairs(matches.linkage, matches.found[:MAX_ROWS]), hide_index=True)
    text.aside(wording.blocking(matching.scored.pairs), wording.links_cut(matches))
    if not matches.linkage.is_complete and matching.scored.linkage.can_tell_recall:
        _scores(matching.scored)


def _as_table(matches: Matches) -> None:
    pairs = tables.of_features(matches)
    text.aside(wording.about_features(matches.linkage))
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(
            tr("Open it for Diversity, Team, Search and Compare"), "open-pairs", type="primary"
        ):
            choices = {
                "label": LABEL,
                "positive": tables.feature_classes(matches.linkage)[MATCH],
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
