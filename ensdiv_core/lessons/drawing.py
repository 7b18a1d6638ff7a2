"""The parts of charts that several lessons share."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.lessons.lesson import TitledChart
from ensdiv_core.messages import tr
from ensdiv_core.present.charts.headings import headed
from ensdiv_core.present.charts.style import BLUE, GREY, ORANGE, PINK, Chart, figure

HEIGHT = 300
PROJECTED_FONT_SIZE = 18
_ACROSS, _UP = np.linspace(-1.8, 2.8, 70), np.linspace(-1.4, 1.9, 70)
GRID = np.dstack(np.meshgrid(_ACROSS, _UP)).reshape(-1, 2)
"""Shape (places, 2): where a classifier of two simulated features is asked, to shade its map."""
_CLASS_LOOKS = ((BLUE, "circle"), (ORANGE, "triangle-up"))


def projected(chart: Chart, height: int) -> Chart:
    """Give a copy of the chart in large type."""
    font = {"size": PROJECTED_FONT_SIZE}
    axis = {"title": {"font": font}}
    enlarged = go.Figure(chart.figure).update_layout(
        height=height, font=font, hoverlabel={"font": font}, xaxis=axis, yaxis=axis
    )
    return Chart(enlarged, chart.numbers)


def line(name: str, values: pd.Series, colour: str, dash: str = "solid") -> go.Scatter:
    return go.Scatter(
        name=name,
        x=values.index.tolist(),
        y=values.tolist(),
        mode="lines",
        line={"color": colour, "width": 3, "dash": dash},
    )


def setting_marker(x: float, y: float) -> go.Scatter:
    """Mark the point of a curve at which the controls stand."""
    marker = {"color": ORANGE, "size": 18, "symbol": "diamond"}
    return go.Scatter(
        name=tr("Your setting"), x=[x], y=[y], mode="markers", marker=marker, hoverinfo="skip"
    )


def percent_axis(title: str, **axis: Any) -> dict[str, Any]:
    return {"title": title, "tickformat": ".0%", "hoverformat": ".1%"} | axis


def points_of(X: np.ndarray, y: np.ndarray, **more: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(X, columns=["x", "y"]).assign(true=y, **more)


def class_map(
    title: str, points: pd.DataFrame, shades: np.ndarray, weights: np.ndarray | None = None
) -> TitledChart:
    """Draw rows of two features, on the regions that a classifier gives to each of two classes.

    `shades` runs from 0 for the first class to 1 for the second, at each place of `GRID`. A
    point's area follows its weight, which is 1 for a usual row. If `points` has a column
    `predicted`, the missed rows are ringed.
    """
    sizes = 7 * np.sqrt(np.ones(len(points)) if weights is None else weights)
    regions = go.Heatmap(
        x=_ACROSS,
        y=_UP,
        z=shades.reshape(len(_UP), -1).astype(np.float32),
        colorscale=[[0, BLUE], [1, ORANGE]],
        zmin=0,
        zmax=1,
        opacity=0.25,
        showscale=False,
        hoverinfo="skip",
    )

    def dots(rows: np.ndarray, **marker: object) -> go.Scatter:
        part = points[rows]
        return go.Scatter(x=part["x"], y=part["y"], mode="markers", marker=marker, hoverinfo="skip")

    traces = [regions]
    for label, (colour, symbol) in enumerate(_CLASS_LOOKS):
        rows = (points["true"] == label).to_numpy() & (sizes > 0)
        look = {"color": colour, "symbol": symbol, "opacity": 0.9, "line": {"width": 0}}
        traces.append(dots(rows, size=sizes[rows].clip(min=2), **look))
    if "predicted" in points:
        missed = (points["true"] != points["predicted"]).to_numpy()
        traces.append(dots(missed, color=PINK, size=15, symbol="circle-open", line={"width": 2.5}))
    axes = {
        name: {"visible": False, "fixedrange": True, "range": at[[0, -1]]}
        for name, at in [("xaxis", _ACROSS), ("yaxis", _UP)]
    }
    margin = {"t": 4, "l": 0, "r": 0}
    return TitledChart(
        figure(traces, HEIGHT, showlegend=False, margin=margin, **axes), headed(points), title
    )


def growth_chart(accuracy: pd.DataFrame, count: int, axis_title: str) -> TitledChart:
    """Draw a table from `accuracy_by_count`, up to `count` trees."""
    so_far = accuracy.loc[:count]
    titles = {"each_tree": tr("Each tree"), "vote": tr("Vote")}
    trees = go.Scatter(
        name=titles["each_tree"],
        x=so_far.index.tolist(),
        y=so_far["each_tree"].tolist(),
        mode="markers",
        marker={"color": GREY, "size": 7},
    )
    vote = line(titles["vote"], so_far["vote"], BLUE)
    newest = setting_marker(count, so_far["vote"].iloc[-1])
    newest.update(showlegend=False, cliponaxis=False)
    low, high = so_far.min(axis=None), so_far.max(axis=None)
    chart = figure(
        [trees, vote, newest],
        HEIGHT,
        xaxis={"title": axis_title, "range": [0, 1.08 * max(count, 10)]},
        yaxis=percent_axis("", range=[max(0, low - 0.03), min(1.005, high + 0.03)]),
    )
    numbers = so_far.rename(columns=titles).rename_axis(axis_title)
    return TitledChart(chart, numbers, tr("Test accuracy"))
