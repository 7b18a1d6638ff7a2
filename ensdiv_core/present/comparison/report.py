"""A whole comparison as one file: a report, or LaTeX for a paper."""

from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.comparison.view import ComparisonView
from ensdiv_core.present.files.latex import escaped, to_latex
from ensdiv_core.present.files.report import Part, Report
from ensdiv_core.present.settings import of_design


def comparison_report(view: ComparisonView, command: str, reference: str | None = None) -> Report:
    """Build the report. Methods are tested against `reference`, which by default is the first."""
    design, names, method = view.comparison.design, view.comparison.names, view.paragraph
    parts: dict[str, Part] = {table.title: table for table in view.all_tables(reference)}
    parts = dict(map(view.main_chart, names)) | view.diagram() | parts
    if design.sensitivity:
        for name in names:
            parts |= view.member_count_charts(name)
    notes: list[str] = [view.design, *view.friedman, *view.too_few_tables, *view.notices]
    notes += view.chart_notes(*names)
    title = Message("A comparison of methods")
    return Report(title, view.headline, notes, parts, of_design(design), command, method=method)


def comparison_latex(view: ComparisonView, reference: str | None = None) -> bytes:
    """Write the tables, and then the method's paragraph with its notes and references."""
    method = view.paragraph
    prose = [f"{_heading(tr('Method.'))} {escaped(method.text)}"]
    if notes := paragraph(*view.notices, *view.chart_notes()):
        prose.append(f"{_heading(tr('Notes.'))} {escaped(notes)}")
    if method.references:
        items = [rf"  \item {escaped(source)}" for source in method.references]
        prose += [_heading(tr("References.")), r"\begin{itemize}", *items, r"\end{itemize}"]
    return to_latex(*view.all_tables(reference), prose="\n".join(prose))


def _heading(text: str) -> str:
    return rf"\paragraph{{{escaped(text)}}}"
