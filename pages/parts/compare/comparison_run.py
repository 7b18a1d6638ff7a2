"""A comparison as it fills in, and after it has ended."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from ensdiv_core.measures.rates import AIMS
from ensdiv_core.messages import Message, tr
from ensdiv_core.present.comparison.report import comparison_latex, comparison_report
from ensdiv_core.present.comparison.sentences import DIAGRAM, T_TEST
from ensdiv_core.present.comparison.tables import VerdictTable
from ensdiv_core.present.comparison.view import ComparisonView
from ensdiv_core.runs.kinds import comparisons
from ensdiv_core.runs.store import Run
from ensdiv_core.search.result import SCORES
from pages.parts.common import charts, downloads, results, runs, text, workspace
from pages.parts.common.choices import Select, as_options


def draw(run: Run) -> None:
    comparison = comparisons.load(workspace.store(), run)
    aim, scores = comparison.design.settings.aim, SCORES | AIMS
    shown = Select(f"compare-score-{aim}", tr("Score"), aim, scores)
    view = ComparisonView(comparison, shown.value)
    runs.answer(run, view.headline, view.design)
    text.warn(view.notices)
    picture, controls = st.columns([4, 1], gap="medium")
    with controls:
        tables = Select(
            "compare-table", tr("Table"), comparison.names[0], as_options(comparison.names)
        )
        table = tables.draw() if len(comparison.names) > 1 else comparison.names[0]
        shown.draw()
    with picture:
        title, chart = view.main_chart(table)
        charts.show(chart, title, "sweep" if comparison.design.sweep else "methods")
        text.aside(*view.chart_notes(table))
    if comparison.summary.empty:
        return
    tabs: dict[str, Callable[[], None]] = {}
    if view.by_table():
        tabs[Message("Over the tables")] = partial(_over_tables, view)
    tabs[Message("Scores")] = partial(_scores, view, table)
    if len(comparison.design.variants) > 1:
        tabs[Message("Differences")] = partial(_differences, view, table)
    if not comparison.by_member_count.empty:
        tabs[Message("Member count")] = partial(_member_count, view, table)
    tabs[Message("Take it away")] = partial(_take_away, view, comparisons.Request.of(run).command)
    text.tabs("compare-tabs", tabs)


def _scores(view: ComparisonView, table: str) -> None:
    means = view.means(table)
    results.show(means, "scores")
    text.aside(means.note)


def _reference(view: ComparisonView) -> Select:
    titles = view.comparison.design.titles
    return Select("compare-reference", tr("Against"), next(iter(titles)), titles)


def _differences(view: ComparisonView, table: str) -> None:
    differences = view.differences(table, _reference(view).draw(320))
    results.show(differences, "differences", column_order=_verdict_first(differences))
    text.aside(T_TEST)


def _over_tables(view: ComparisonView) -> None:
    text.warn(view.too_few_tables)
    for sentence in view.friedman:
        text.say(sentence)
    for title, diagram in view.diagram().items():
        charts.show(diagram, title, "critical-difference")
        text.aside(DIAGRAM)
    if scores := view.by_table():
        results.show(scores, "by-table", help=text.plain(scores.note))
    if pairs := view.pairs():
        results.show(pairs, "pairs", text.plain(pairs.note), column_order=_verdict_first(pairs))


def _verdict_first(table: VerdictTable) -> list[str]:
    """Order the columns so that the verdict follows the names, as a phone shows only a few."""
    *columns, verdict = table.cells.columns
    columns.insert(table.n_name_columns, verdict)
    return columns


def _member_count(view: ComparisonView, table: str) -> None:
    columns, drawn = [*st.columns(2), *st.columns(2)], view.member_count_charts(table)
    for column, score, (title, chart) in zip(columns, SCORES, drawn.items(), strict=True):
        with column:
            charts.show(chart, title, f"members-{score}")


def _take_away(view: ComparisonView, command: str) -> None:
    comparison, reference = view.comparison, _reference(view).value
    latex = partial(comparison_latex, view, reference)
    with st.container(horizontal=True):
        about = tr("Every table and the paragraph below, in one file for a paper.")
        downloads.button("LaTeX", latex, "comparison.tex", "latex", "primary", about)
        downloads.report(partial(comparison_report, view, command, reference))
        downloads.csv(
            comparison.with_methods(comparison.summary), "comparison", tr("Means"), "secondary"
        )
        downloads.csv(
            comparison.with_methods(comparison.by_fit),
            "comparison-folds",
            tr("Every fit"),
            "secondary",
        )
    st.caption(tr("The method, for a paper:"))
    st.container(key="method").code(str(view.paragraph.with_references), None, wrap_lines=True)
    st.caption(tr("The command that repeats this work:"))
    st.code(command, "bash", wrap_lines=True)
