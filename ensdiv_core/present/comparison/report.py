"""A whole comparison as one file: an HTML report, or LaTeX for a paper."""

import pandas as pd

from ensdiv_core.present.charts.style import Chart
from ensdiv_core.present.comparison.sentences import T_TEST
from ensdiv_core.present.comparison.view import ComparisonView
from ensdiv_core.present.files.latex import escaped, to_latex
from ensdiv_core.present.files.report import Report
from ensdiv_core.present.settings import of_design


def comparison_report(view: ComparisonView, command: str, reference: str | None = None) -> Report:
    """`reference` is the method that the others are tested against. By default it is the first."""
    design, names, paragraph = view.found.design, view.found.names, view.paragraph
    parts: dict[str, Chart | pd.DataFrame] = dict(map(view.main_chart, names))
    parts |= view.diagram() | {table.title: table.as_text() for table in view.all_tables(reference)}
    for name in names if design.sensitivity else ():
        parts |= view.member_count_charts(name)
    parts["References"] = pd.DataFrame({"Source": paragraph.references})
    notes = [view.design, *view.friedman, *view.too_few_tables, *view.notices]
    notes += [*view.chart_notes(*names), paragraph.text, T_TEST]
    return Report(
        "A comparison of methods", view.headline, notes, parts, of_design(design), command
    )


def comparison_latex(view: ComparisonView, reference: str | None = None) -> bytes:
    """The tables, and then the method's paragraph with its references."""
    paragraph = view.paragraph
    prose = [rf"\paragraph{{Method.}} {escaped(paragraph.text)}"]
    if paragraph.references:
        items = [rf"  \item {escaped(source)}" for source in paragraph.references]
        prose += [r"\paragraph{References.}", r"\begin{itemize}", *items, r"\end{itemize}"]
    if notes := [*view.notices, *view.chart_notes()]:
        prose.insert(1, rf"\paragraph{{Notes.}} {escaped(' '.join(notes))}")
    return to_latex(*view.all_tables(reference), prose="\n".join(prose))
