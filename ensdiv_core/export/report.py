"""One HTML file that opens offline: the answer, its charts, its settings and its command."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import jinja2
import pandas as pd
from plotly.offline import get_plotlyjs

from ensdiv_core.figures.style import Chart


@dataclass(frozen=True, eq=False)
class Report:
    title: str
    lead: str
    notes: Sequence[str]
    parts: Mapping[str, Chart | pd.DataFrame]
    """By heading."""
    settings: Mapping[str, object]
    command: str

    def to_html(self) -> bytes:
        source = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
        page = jinja2.Template(source, autoescape=True).render(
            report=self,
            parts={heading: _as_html(part) for heading, part in self.parts.items()},
            plotly=get_plotlyjs(),
            scikit_learn=version("scikit-learn"),
        )
        return page.encode()


def _as_html(part: Chart | pd.DataFrame) -> str:
    if isinstance(part, pd.DataFrame):
        table = part.reset_index(allow_duplicates=True) if part.index.name else part
        return (
            f'<div class="table">{table.round(3).to_html(index=False, na_rep="", border=0)}</div>'
        )
    config = {"displaylogo": False, "modeBarButtons": [["resetScale2d", "toImage"]]}
    return part.figure.to_html(config=config, include_plotlyjs=False, full_html=False)
