"""A comparison as it fills in, and after it has ended."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from ensdiv_core.measures.rates import AIMS
from ensdiv_core.present.comparison.report import comparison_latex, comparison_report
from ensdiv_core.present.comparison.sentences import DIAGRAM, T_TEST
from ensdiv_core.present.comparison.view import ComparisonView
from ensdiv_core.present.result_table import ResultTable
from ensdiv_core.runs.kinds import comparisons
from ensdiv_core.runs.store import Run
from ensdiv_core.search.result import SCORES
from pages.parts.common import charts, downloads, results, runs, text, workspace
from pages.parts.common.choices import Select, as_options

_LEADING_COLUMNS = ("Table", "Method", "Against", "Protocol", "Verdict")


def draw(run: Run) -> None:
    found = comparisons.load(workspace.store(), run)
    aim, scores = found.design.settings.aim, SCORES | AIMS
    shown = Select(f"compare-score-{aim}", "Score", aim, scores)
    view = ComparisonView(found, shown.value)
    runs.answer(run, view.headline, view.design)
    text.warn(view.notices)
    picture, controls = st.columns([4, 1], gap="medium")
    with controls:
        tables = Select("compare-table", "Table", found.names[0], as_options(found.names))
        table = tables.draw() if len(found.names) > 1 else found.names[0]
        shown.draw()
    with picture:
        title, chart = view.main_chart(table)
        charts.show(chart, title, "sweep" if found.design.sweep else "methods")
        text.aside(*view.chart_notes(table))
    if found.summary.empty:
        return
    tabs: dict[str, Callable[[], None]] = {}
    if view.over_tables():
        tabs["Over the tables"] = partial(_over_tables, view)
    tabs["Scores"] = partial(_scores, view, table)
    if len(found.design.variants) > 1:
        tabs["Differences"] = partial(_differences, view, table)
    if not found.by_member_count.empty:
        tabs["Member count"] = partial(_member_count, view, table)
    tabs["Take it away"] = partial(_take_away, view, comparisons.Request.of(run).command)
    text.tabs("compare-tabs", tabs)


def _scores(view: ComparisonView, table: str) -> None:
    means = view.means(table)
    results.show(means, "scores")
    text.aside(means.note)


def _reference(view: ComparisonView) -> Select:
    titles = view.found.design.titles
    return Select("compare-reference", "Against", next(iter(titles)), titles)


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
    for key, table in zip(("by-table", "pairs"), view.over_tables(), strict=False):
        results.show(table, key, help=text.plain(table.note), column_order=_verdict_first(table))


def _verdict_first(table: ResultTable) -> list[str]:
    """A phone shows only the first columns, so the verdict follows the names at once."""
    leading = [name for name in _LEADING_COLUMNS if name in table.cells]
    return [*leading, *table.cells.columns.drop(leading)]


def _member_count(view: ComparisonView, table: str) -> None:
    columns, drawn = [*st.columns(2), *st.columns(2)], view.member_count_charts(table)
    for column, score, (title, chart) in zip(columns, SCORES, drawn.items(), strict=True):
        with column:
            charts.show(chart, title, f"members-{score}")


def _take_away(view: ComparisonView, command: str) -> None:
    found, reference = view.found, _reference(view).value
    latex = partial(comparison_latex, view, reference)
    with st.container(horizontal=True):
        about = "Every table and the paragraph below, in one file for a paper."
        downloads.button("LaTeX", latex, "comparison.tex", "latex", "primary", about)
        downloads.report(partial(comparison_report, view, command, reference))
        downloads.csv(found.with_methods(found.summary), "comparison", "Means", "secondary")
        downloads.csv(
            found.with_methods(found.by_fit), "comparison-folds", "Every fit", "secondary"
        )
    st.caption("The method, for a paper:")
    st.container(key="method").code(str(view.paragraph), None, wrap_lines=True)
    st.caption("The command that repeats this work:")
    st.code(command, "bash", wrap_lines=True)
