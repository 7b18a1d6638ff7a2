"""One visual language for every chart, for light and dark pages alike."""

import html
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, Literal

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ensdiv_core import languages
from ensdiv_core.candidates.keys import NAMES
from ensdiv_core.messages import Message
from ensdiv_core.words import width_of

# From Okabe and Ito's palette, which does not rely on telling red from green.
BLUE, ORANGE, TEAL, PINK = "#2b86cc", "#e69f00", "#009e73", "#cc79a7"
VIOLET = "#8a6fd1"
_CLASSIFIERS = (
    BLUE,
    ORANGE,
    TEAL,
    PINK,
    "#d55e00",
    "#56b4e9",
    VIOLET,
    "#a39b2b",
    "#a9744f",
    "#3aa6a6",
    "#7d8590",
)
GREY = "#8b919a"
FAINT = "rgba(139, 145, 154, 0.2)"
# From nearly clear to BLUE, and never too strong for PAGE_INK to be read on it.
SHADES = ["rgba(43, 134, 204, 0.07)", "rgba(43, 134, 204, 0.85)"]
INK = "#0c1118"
PAGE_INK = "#14181e"
"""For lines, and numbers in cells that the page shows through. style.css makes it the page's."""
CLEAR = "rgba(0, 0, 0, 0)"

_AXIS = {
    "gridcolor": FAINT,
    "zeroline": False,
    "automargin": True,
    "ticks": "",
    "ticklabelstandoff": 4,
    "title": {"standoff": 8, "font": {"size": 13}},
}
# Streamlit makes its own template the default, and that one draws black outside its charts.
_TEMPLATE = go.layout.Template(
    layout={
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "font": {"size": 13},
        "margin": {"l": 8, "r": 8, "t": 30, "b": 8},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": "#262b33", "bordercolor": GREY, "font": {"color": "white"}},
        "modebar": {"bgcolor": CLEAR, "color": GREY, "activecolor": BLUE},
        "xaxis": _AXIS,
        "yaxis": _AXIS,
    }
)


@dataclass(frozen=True, eq=False)
class Chart:
    figure: go.Figure
    numbers: pd.DataFrame
    """What the figure shows, for download."""


def figure(traces: list[Any], height: int, **layout: Any) -> go.Figure:
    drawn = go.Figure(traces, go.Layout(template=_TEMPLATE, height=height, **layout))
    for axis in (drawn.layout.xaxis, drawn.layout.yaxis):
        if is_percent(axis):
            axis.autorangeoptions.clipmax = 1
            axis.range = axis.range and [min(1, end) for end in axis.range]
            # A point at 100% then lies on the edge, which would cut its marker in half.
            drawn.update_traces(cliponaxis=False, selector={"type": "scatter"})
    return drawn


def is_percent(axis: go.layout.XAxis | go.layout.YAxis) -> bool:
    """Tell whether an axis shows a share, and so ends at 100% at the latest."""
    return (axis.tickformat or "").endswith("%")


def share_axis(charts: Sequence[Chart], axis: Literal["x", "y"]) -> None:
    """Give charts that stand side by side one range, which holds all that they draw."""
    drawn = [value for chart in charts for t in chart.figure.data for value in _extent(t, axis)]
    if not drawn:
        return
    low, high = np.nanmin(drawn), np.nanmax(drawn)
    margin = 0.06 * (high - low) or 0.01
    for chart in charts:
        layout = chart.figure.layout
        shared = layout[f"{axis}axis"]
        shared.range = [low - margin, min(high + margin, 1 if is_percent(shared) else np.inf)]
        layout.uirevision = f"{layout.uirevision} {low} {high}"


def _extent(trace: go.Scatter, axis: str) -> list[float]:
    values, errors = np.array(trace[axis], float), np.array(trace[f"error_{axis}"].array or 0)
    return [*(values - errors), *(values + errors)]


def as_text(names: Iterable[str]) -> list[str]:
    """Escape names and translate messages for Plotly, which reads tags and entities."""
    return [html.escape(str(name), quote=False) for name in names]


def short(name: str, longest: int = 22) -> str:
    """Cut a long name in the middle, since such names often differ only at one end."""
    name = str(name)
    if width_of(name) <= longest:
        return name
    return f"{_start_of(name, longest - 8)}…{_start_of(name[::-1], 7)[::-1]}"


def _start_of(text: str, width: int) -> str:
    return text[: sum(used <= width for used in accumulate(map(width_of, text[:width])))]


def plotly_words() -> dict[str, Any]:
    """Give the part of Plotly's configuration that translates its buttons and its notes."""
    words = [
        Message("Reset axes"),
        Message("Download plot as a PNG"),
        Message("Double-click to zoom back out"),
        Message("Double-click on legend to isolate one trace"),
    ]
    tag, dictionary = languages.current_tag(), {each.english: str(each) for each in words}
    return {"locale": tag, "locales": {tag: {"dictionary": dictionary}}}


def name_axis(names: Iterable[str], longest: int = 22, **axis: Any) -> dict[str, Any]:
    """Give an axis that has these names at 0, 1, 2 and so on, cut short if they are long."""
    ticks = as_text(short(name, longest) for name in names)
    places = {"tickvals": list(range(len(ticks))), "ticktext": ticks}
    # Otherwise Plotly measures every name in order to hide some, which is most of its drawing time.
    return places | {"showgrid": False, "ticklabeloverflow": "allow"} | axis


def colour_of(name: str) -> str:
    """Give a classifier's colour, which is the same on every page."""
    known = list(NAMES.values())
    at = known.index(name) if name in known else zlib.crc32(name.encode())
    return _CLASSIFIERS[at % len(_CLASSIFIERS)]
