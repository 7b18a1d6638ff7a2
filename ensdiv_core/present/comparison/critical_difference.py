"""The critical-difference diagram of Demšar (2006)."""

from collections.abc import Mapping
from math import ceil

import plotly.graph_objects as go

from ensdiv_core.measures.ranks import Ranking
from ensdiv_core.messages import tr
from ensdiv_core.present.charts.headings import headed
from ensdiv_core.present.charts.style import BLUE, GREY, ORANGE, Chart, figure, name_axis, short

_BAR_SPACING = 0.35


def critical_difference_diagram(ranking: Ranking, titles: Mapping[str, str]) -> Chart:
    """Draw the axis of ranks on top, and a line from each mean rank down to its method."""
    ranks, groups, n_methods = ranking.mean_ranks, ranking.groups, ranking.n_methods
    top = -1.4 - _BAR_SPACING * len(groups)
    leads = go.Scatter(
        x=[x for rank in ranks for x in (rank, rank, 0.8, None)],
        y=[y for row in range(n_methods) for y in (top, row, row, None)],
        mode="lines",
        line={"color": GREY, "width": 1},
        hoverinfo="skip",
        showlegend=False,
    )
    points = go.Scatter(
        x=ranks.tolist(),
        y=list(range(n_methods)),
        mode="markers",
        marker={"color": BLUE, "size": 9},
        cliponaxis=False,
        hoverinfo="skip",
        showlegend=False,
    )
    bar_ends = [(ranks.iloc[first] - 0.04, ranks.iloc[last] + 0.04) for first, last in groups]
    bar_levels = [top + 0.8 + _BAR_SPACING * number for number in range(len(groups))]
    bars = go.Scatter(
        name=tr("Not told apart"),
        x=[x for left, right in bar_ends for x in (left, right, None)],
        y=[y for level in bar_levels for y in (level, level, None)],
        mode="lines",
        line={"color": BLUE, "width": 5},
        hoverinfo="skip",
    )
    distance = ranking.critical_difference
    ruler = go.Scatter(
        name=tr("Critical difference: {distance:.2f}", distance=distance),
        x=[1, 1 + distance],
        y=[top + 0.25] * 2,
        mode="lines+markers",
        line={"color": ORANGE, "width": 2},
        marker={"symbol": "line-ns-open", "size": 10, "line": {"width": 2}},
        hoverinfo="skip",
    )
    highest = max(n_methods, 1 + distance)
    names = [str(titles[key]) for key in ranks.index]
    # Beside its point, a rank would be crossed by the lines of the methods below.
    labels = [f"{short(name, 44)} ({rank:.2f})" for name, rank in zip(names, ranks, strict=True)]
    chart = figure(
        [leads, points, bars, ruler],
        round(110 + 26 * (n_methods - top)),
        xaxis={
            "title": tr("Mean rank; 1 is best"),
            "side": "top",
            "range": [0.8, highest + 0.2],
            "tickvals": list(range(1, n_methods + 1, ceil(n_methods / 15))),
            "showgrid": False,
            "showline": True,
            "linecolor": GREY,
            "ticks": "outside",
            "fixedrange": True,
        },
        yaxis=name_axis(labels, longest=60, range=[n_methods - 0.5, top], fixedrange=True),
        legend={"y": 0, "yanchor": "top"},
        showlegend=True,
    )
    numbers = ranks.set_axis(names).rename_axis("method").reset_index(name="mean_rank")
    return Chart(chart, headed(numbers.assign(critical_difference=distance)))
