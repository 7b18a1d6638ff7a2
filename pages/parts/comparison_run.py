"""A comparison as it fills in, and after it has ended."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from ensdiv_core.compare.design import METHODS
from ensdiv_core.compare.results import Comparison
from ensdiv_core.compare.study import STUDY
from ensdiv_core.export.reports import comparison_report
from ensdiv_core.figures.comparison import methods_chart, sensitivity_chart
from ensdiv_core.mcsbfs.result import SCORES
from ensdiv_core.measures.rates import AIMS
from ensdiv_core.runs import comparisons
from ensdiv_core.runs.store import Run
from pages.parts import charts, downloads, runs, take_away, text, workspace
from pages.parts.choices import Select, as_options


def draw(run: Run) -> None:
    found = comparisons.look(workspace.store(), run)
    aim, scores = found.design.settings.aim, SCORES | AIMS
    shown = Select(f"compare-score-{aim}", "Score", aim, scores)
    score = shown.value
    runs.state(run, None if run.is_active else found.headline(score))
    chart, controls = st.columns([4, 1], gap="medium")
    with controls:
        tables = Select("compare-table", "Table", found.names[0], as_options(found.names))
        table = tables.draw() if len(found.names) > 1 else found.names[0]
        shown.draw()
    with chart:
        charts.show(methods_chart(found, table, score), f"{scores[score]} on {table}", "methods")
    with st.container():
        if found.tables[table].study:
            text.aside(STUDY)
    text.warn(found.notices)
    views: dict[str, Callable[[], None]] = {"Figures": partial(_figures, found, score)}
    if len(found.design.methods) > 1:
        views["Differences"] = partial(_differences, found, score)
    if not found.by_member_count.empty:
        views["Member count"] = partial(_member_count, found, table)
    if not found.summary.empty:
        views["Take it away"] = partial(_take, found, score, run.request["command"])
    text.tabs("compare-tabs", views)
    text.aside(found.described, f"Run {run.id}.")


def _figures(found: Comparison, score: str) -> None:
    st.dataframe(found.readable(score), hide_index=True)


def _differences(found: Comparison, score: str) -> None:
    methods = {key: METHODS[key] for key in found.design.methods}
    reference = Select("compare-reference", "Against", next(iter(methods)), methods).draw(220)
    st.dataframe(found.differences(reference, score).round(3), hide_index=True)
    st.caption(
        "The score in the chart, by the corrected resampled t-test, which allows for folds that "
        "share training rows. It does not allow for testing many methods at once."
    )
    if len(found.tables) > 1:
        st.markdown("**Mean ranks over the tables; 1 is best**")
        st.dataframe(found.mean_ranks(score).round(2))


def _member_count(found: Comparison, table: str) -> None:
    for column, (score, title) in zip(
        [*st.columns(2), *st.columns(2)], SCORES.items(), strict=True
    ):
        with column:
            charts.show(
                sensitivity_chart(found, table, score),
                f"{title} by member count",
                f"members-{score}",
            )


def _take(found: Comparison, score: str, command: str) -> None:
    with st.container(horizontal=True):
        take_away.report_button(partial(comparison_report, found, score, command))
        downloads.csv(found.summary, "comparison", "Means", "secondary")
        downloads.csv(found.by_fold, "comparison-folds", "Every fold", "secondary")
    st.caption("The command that repeats this work:")
    st.code(command, "bash", wrap_lines=True)
