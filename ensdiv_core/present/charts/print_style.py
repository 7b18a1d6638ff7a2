"""A figure as it goes into a paper: black on white, and of one size wherever it is drawn."""

import html
import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ensdiv_core.words import width_of

# On a line of 16 cm, a pixel is three quarters of a point, so the usual type has 10 points.
WIDTH = 600
SELECTION = "selection"
"""The name of a shape that only marks what was clicked, and is not printed."""
# A picture knows no language, so with no Chinese font named, it might get Japanese shapes.
_CHINESE_FONTS = "Microsoft YaHei, PingFang SC, Noto Sans CJK SC"
_FONT = {
    "family": f"Arial, Helvetica, Liberation Sans, {_CHINESE_FONTS}, sans-serif",
    "color": "black",
}
_RULED = {"showline": True, "linecolor": "black", "ticks": "outside", "ticklen": 4}
_PLOT_WIDTH, _LETTER_WIDTH, _SMALLEST_TYPE, _USUAL_TYPE = 520, 0.55, 9, 13
_MAX_ROOMY_ROWS, _TYPE_IN_CELLS = 6, 11
_LEGEND_SYMBOL_WIDTH, _LEGEND_ROW_HEIGHT = 50, 22


def for_print(figure: go.Figure) -> go.Figure:
    """Give a copy in the print style. It has no title, since a paper gives it a caption."""
    printed = go.Figure(figure)
    printed.update_layout(width=WIDTH, font=_FONT, paper_bgcolor="white", plot_bgcolor="white")
    printed.layout.shapes = [shape for shape in printed.layout.shapes if shape.name != SELECTION]
    for axis in (*printed.select_xaxes(), *printed.select_yaxes()):
        if axis.ticktext is None and axis.showgrid is not False:
            axis.update(_RULED, ticklabeloverflow="allow")
    for heatmap in printed.select_traces({"type": "heatmap"}):
        if heatmap.name:  # On a page, the title says what the shades stand for.
            heatmap.colorbar.title = {"text": heatmap.name, "side": "right"}
        if heatmap.textfont.size and len(heatmap.z) > _MAX_ROOMY_ROWS:
            heatmap.textfont.size = min(heatmap.textfont.size, _TYPE_IN_CELLS)
    _make_room_for_legend(printed)
    _make_room_for_names(printed)
    _stack_in_one_layer(printed)
    return printed


def _stack_in_one_layer(figure: go.Figure) -> None:
    """Sort the traces by `zorder` and drop it, since with it Plotly leaves out the axes' lines."""
    heights = [("zorder" in trace and trace.zorder) or 0 for trace in figure.data]
    if any(heights):
        for position, trace in enumerate(figure.data):
            trace.legendrank = position
        figure.update_traces(zorder=None, selector=lambda trace: "zorder" in trace)
        figure.data = [figure.data[at] for at in np.argsort(heights, kind="stable")]


def _make_room_for_legend(figure: go.Figure) -> None:
    """Make the figure tall enough for all rows of its legend, which cannot scroll on paper."""
    names = [trace.name for trace in figure.select_traces(_is_in_legend)]
    if figure.layout.showlegend is False or not names:
        return
    in_a_row = max(1, _PLOT_WIDTH // (_widest(names, _USUAL_TYPE) + _LEGEND_SYMBOL_WIDTH))
    figure.layout.height += _LEGEND_ROW_HEIGHT * (math.ceil(len(names) / in_a_row) - 1)
    figure.layout.legend.maxheight = 1


def _is_in_legend(trace: Any) -> bool:
    return bool(trace.name) and trace.type != "heatmap" and trace.showlegend is not False


def _widest(names: Iterable[str], size: float) -> float:
    """Estimate the width of the widest name, in pixels."""
    return max(width_of(html.unescape(str(name))) for name in names) * _LETTER_WIDTH * size


def _make_room_for_names(figure: go.Figure) -> None:
    """Turn the names on the x axis if they do not fit side by side, and make the figure taller."""
    axis = figure.layout.xaxis
    if axis.ticktext is None or not len(axis.ticktext):
        return
    room = _PLOT_WIDTH / len(axis.ticktext)
    size = max(_SMALLEST_TYPE, min(axis.tickfont.size or _USUAL_TYPE, room))
    longest = _widest(axis.ticktext, size)
    if longest > room:
        axis.update(tickangle=-90 if room < 2 * size else -45, tickfont_size=size)
        figure.layout.height += round(0.7 * longest)
