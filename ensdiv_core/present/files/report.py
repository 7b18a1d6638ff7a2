"""One HTML file that opens offline: the answer, its charts, its settings and its command."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

import jinja2
import pandas as pd
from plotly.offline import get_plotlyjs

from ensdiv_core.messages import tr
from ensdiv_core.present.charts.style import Chart
from ensdiv_core.present.files.control_codes import harmless, pasteable


@dataclass(frozen=True, eq=False)
class Report:
    title: str
    lead: str
    notes: Sequence[str]
    parts: Mapping[str, Chart | pd.DataFrame]
    """The charts and tables, each under its heading."""
    settings: Mapping[str, object]
    command: str
    captions: Mapping[str, str] = field(default_factory=dict)
    """The note under each part that has one, by its heading."""

    def to_html(self) -> bytes:
        source = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
        page = jinja2.Template(source, autoescape=True, finalize=_as_shown).render(
            report=self,
            command=pasteable(self.command),
            parts={heading: _as_html(part) for heading, part in self.parts.items()},
            plotly=get_plotlyjs(),
            language=tr("en"),  # A translation gives the code of its own language.
            settings_heading=tr("Settings"),
            command_heading=tr("To repeat this"),
            footer=tr(
                "Made by ensdiv, with scikit-learn {version}.", version=version("scikit-learn")
            ),
        )
        return page.encode(errors="replace")  # A file's name may hold bytes that are not text.


def _as_shown(value: object) -> object:
    """Translate a value and disarm its control codes, unless the template marks it as safe."""
    return value if hasattr(value, "__html__") else harmless(str(value))


def _as_html(part: Chart | pd.DataFrame) -> str:
    if isinstance(part, pd.DataFrame):
        table = part.reset_index(allow_duplicates=True) if part.index.name else part
        truth = {True: tr("True"), False: tr("False")}
        in_words = dict.fromkeys(table.select_dtypes(bool), truth.__getitem__)
        html = table.round(3).to_html(index=False, na_rep="", border=0, formatters=in_words)
        return f'<div class="table">{harmless(html)}</div>'
    config = {"displaylogo": False, "modeBarButtons": [["resetScale2d", "toImage"]]}
    return part.figure.to_html(config=config, include_plotlyjs=False, full_html=False)
