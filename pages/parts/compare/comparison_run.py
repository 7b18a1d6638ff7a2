"""A comparison as it fills in, and after it has ended."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from ensdiv_core.compare.design import METHODS
from ensdiv_core.export.reports import comparison_report
from ensdiv_core.mcsbfs.result import SCORES
from ensdiv_core.measures.rates import AIMS
from ensdiv_core.runs.kinds import comparisons
from ensdiv_core.runs.store import Run
from ensdiv_core.views.comparison import T_TEST, ComparisonView
from pages.parts.common import charts, downloads, runs, text, workspace
from pages.parts.common.choices import Select, as_options


def draw(run: Run) -> None:
    found = comparisons.load(workspace.store(), run)
    aim, scores = found.design.settings.aim, SCORES | AIMS
    shown = Select(f"compare-score-{aim}", "Score", aim, scores)
    view = ComparisonView(found, shown.value)
    runs.state(run, None if run.is_active else view.headline)
    chart, controls = st.columns([4, 1], gap="medium")
    with controls:
        tables = Select("compare-table", "Table", found.names[0], as_options(found.names))
        table = tables.draw() if len(found.names) > 1 else found.names[0]
        shown.draw()
    with chart:
        for title, methods in view.methods_chart(table).items():
            charts.show(methods, title, "methods")
    with st.container():
        for note in view.study_notes(table):
            text.aside(note)
    text.warn(view.notices)
    tabs: dict[str, Callable[[], None]] = {"Figures": lambda: _tables(view.means())}
    if len(found.design.methods) > 1:
        tabs["Differences"] = partial(_differences, view)
    if not found.by_member_count.empty:
        tabs["Member count"] = partial(_member_count, view, table)
    if not found.summary.empty:
        tabs["Take it away"] = partial(_take, view, comparisons.Request.of(run).command)
    text.tabs("compare-tabs", tabs)
    text.aside(view.design, f"Run {run.id}.")


def _tables(tables: dict[str, pd.DataFrame]) -> None:
    for heading, table in tables.items():
        st.markdown(f"**{text.plain(heading)}**")
        st.dataframe(table, hide_index=True)


def _differences(view: ComparisonView) -> None:
    methods = {key: METHODS[key] for key in view.found.design.methods}
    reference = Select("compare-reference", "Against", next(iter(methods)), methods).draw(220)
    _tables(view.differences(reference))
    text.aside(T_TEST)


def _member_count(view: ComparisonView, table: str) -> None:
    columns, drawn = [*st.columns(2), *st.columns(2)], view.member_count_charts(table)
    for column, score, (title, chart) in zip(columns, SCORES, drawn.items(), strict=True):
        with column:
            charts.show(chart, title, f"members-{score}")


def _take(view: ComparisonView, command: str) -> None:
    with st.container(horizontal=True):
        downloads.report(partial(comparison_report, view, command))
        downloads.csv(view.found.summary, "comparison", "Means", "secondary")
        downloads.csv(view.found.by_fold, "comparison-folds", "Every fold", "secondary")
    st.caption("The command that repeats this work:")
    st.code(command, "bash", wrap_lines=True)
