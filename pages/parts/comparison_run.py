"""A comparison as it fills in, and after it has ended."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from ensdiv_core.compare.design import METHODS
from ensdiv_core.compare.results import STUDY, Comparison, published, study_set
from ensdiv_core.export.reports import comparison_report
from ensdiv_core.figures.comparison import methods_chart, sensitivity_chart
from ensdiv_core.mcsbfs.result import SCORES
from ensdiv_core.measures.rates import AIMS
from ensdiv_core.runs import comparisons
from ensdiv_core.runs.store import Run
from pages.parts import charts, runs, take_away, text, workspace


def draw(run: Run) -> None:
    found = comparisons.look(workspace.store(), run)
    runs.state(run, None if run.is_active else found.headline)
    chart, controls = st.columns([4, 1], gap="medium")
    with controls:
        table = (
            st.selectbox("Table", found.tables, key=f"shown-{run.id}")
            if len(found.tables) > 1
            else found.tables[0]
        )
        scores, aim = SCORES | AIMS, found.design.settings.aim
        score = workspace.select("Score", f"compare-score-{aim}", scores, aim)
        sets = {"": "None"} | {name: name for name in published().index.unique("data")}
        help_ = "Show the study's figures for one of its ten sets alongside."
        study = workspace.select(
            "Published figures", f"compare-study-{table}", sets, study_set(table), help=help_
        )
    with chart:
        charts.show(
            methods_chart(found, table, score, study), f"{scores[score]} on {table}", "methods"
        )
    if study:
        text.aside(STUDY)
    text.warn(found.notices)
    views: dict[str, Callable[[], None]] = {"Figures": partial(_figures, found)}
    if len(found.design.methods) > 1:
        views["Differences"] = partial(_differences, found, score)
    if not found.by_member_count.empty:
        views["Member count"] = partial(_member_count, found, table)
    if not found.summary.empty:
        views["Take it away"] = partial(_take, found, run.request["command"], {table: study})
    text.tabs("compare-tabs", views)
    text.aside(found.described, f"Run {run.id}.")


def _figures(found: Comparison) -> None:
    st.dataframe(found.readable(), hide_index=True)


def _differences(found: Comparison, score: str) -> None:
    methods = {key: METHODS[key] for key in found.design.methods}
    reference = workspace.select("Against", "compare-reference", methods, width=220)
    st.dataframe(found.differences(reference, score).round(3), hide_index=True)
    st.caption(
        "The score in the chart, by the corrected resampled t-test, which allows for "
        "folds that share "
        "training rows. It does not allow for testing many methods at once."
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


def _take(found: Comparison, command: str, studies: dict[str, str]) -> None:
    with st.container(horizontal=True):
        take_away.report_button(partial(comparison_report, found, command, studies))
        charts.download(found.summary, "comparison", "Means", "secondary")
        charts.download(found.by_fold, "comparison-folds", "Every fold", "secondary")
    st.caption("The command that repeats this work:")
    st.code(command, "bash", wrap_lines=True)
