"""A whole result as one file: the answer, its tables and charts, its method and its command."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from typing import TypeAlias

import jinja2
import pandas as pd
from plotly.offline import get_plotlyjs

from ensdiv_core import languages
from ensdiv_core.messages import tr
from ensdiv_core.present.charts.style import Chart, plotly_words
from ensdiv_core.present.files.control_codes import harmless, pasteable
from ensdiv_core.present.method import MethodParagraph
from ensdiv_core.present.result_table import ResultTable, with_row_names

Part: TypeAlias = Chart | ResultTable | pd.DataFrame


@dataclass(frozen=True, eq=False)
class Report:
    title: str
    lead: str
    notes: Sequence[str]
    parts: Mapping[str, Part]
    """The charts and tables, each under its heading."""
    settings: Mapping[str, object]
    command: str
    captions: Mapping[str, str] = field(default_factory=dict)
    """The note under each part, by its heading. A `ResultTable` may bring its own."""
    method: MethodParagraph | None = None
    n_main_parts: int = 0
    """So many of the first parts are what a paper prints. They stay ahead of any that are added."""

    @property
    def charts(self) -> list[Chart]:
        return [part for part in self.parts.values() if isinstance(part, Chart)]

    @property
    def sections(self) -> list[tuple[str, Chart | ResultTable, str]]:
        """Give each part with its heading and its note."""
        sections = []
        for heading, part in self.parts.items():
            if isinstance(part, pd.DataFrame):
                part = ResultTable(heading, with_row_names(part) if part.index.name else part)
            own_note = part.note if isinstance(part, ResultTable) else ""
            sections.append((heading, part, self.captions.get(heading, own_note)))
        return sections

    def adding(self, parts: Mapping[str, Part], is_urgent: bool) -> "Report":
        """Put more parts at the end or, if they are urgent, right after the main ones."""
        known = list(self.parts.items())
        at = self.n_main_parts if is_urgent else len(known)
        return replace(self, parts=dict([*known[:at], *parts.items(), *known[at:]]))

    @property
    def footer(self) -> str:
        return tr("Made by ensdiv, with scikit-learn {version}.", version=version("scikit-learn"))

    def to_html(self) -> bytes:
        """Write one file that opens offline."""
        source = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
        page = jinja2.Template(source, autoescape=True, finalize=_as_shown).render(
            report=self,
            command=pasteable(self.command),
            drawn=_drawn,
            plotly=get_plotlyjs(),
            language=languages.current_tag(),
            method_heading=tr("Method"),
            settings_heading=tr("Settings"),
            command_heading=tr("To repeat this"),
        )
        return page.encode(errors="replace")  # A file's name may hold bytes that are not text.


def _as_shown(value: object) -> object:
    """Translate a value and disarm its control codes, unless the template marks it as safe."""
    return value if hasattr(value, "__html__") else harmless(str(value))


def _drawn(chart: Chart) -> str:
    config = {
        "displaylogo": False,
        "modeBarButtons": [["resetScale2d", "toImage"]],
    } | plotly_words()
    return chart.figure.to_html(config=config, include_plotlyjs=False, full_html=False)
