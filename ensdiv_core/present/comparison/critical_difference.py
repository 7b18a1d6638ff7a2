"""The critical-difference diagram of Demšar (2006)."""

from collections.abc import Mapping
from math import ceil

import plotly.graph_objects as go

from ensdiv_core.measures.ranks import Ranking
from ensdiv_core.present.charts.style import BLUE, GREY, ORANGE, Chart, figure, name_axis, short

_BAR_SPACING = 0.35


def critical_difference_diagram(ranking: Ranking, titles: Mapping[str, str]) -> Chart:
    """The axis of ranks is on top, and a line leads from each mean rank down to its method."""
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
    bars = go.Scatter(
        name="Not told apart",
        x=[
            x
            for ends in groups
            for x in (ranks.iloc[ends[0]] - 0.04, ranks.iloc[ends[1]] + 0.04, None)
        ],
        y=[y for at in range(len(groups)) for y in (*[top + 0.8 + _BAR_SPACING * at] * 2, None)],
        mode="lines",
        line={"color": BLUE, "width": 5},
        hoverinfo="skip",
    )
    distance = ranking.critical_difference
    ruler = go.Scatter(
        name=f"Critical difference: {distance:.2f}",
        x=[1, 1 + distance],
        y=[top + 0.25] * 2,
        mode="lines+markers",
        line={"color": ORANGE, "width": 2},
        marker={"symbol": "line-ns-open", "size": 10, "line": {"width": 2}},
        hoverinfo="skip",
    )
    highest = max(n_methods, 1 + distance)
    names = [titles[key] for key in ranks.index]
    # Beside its point, a rank would be crossed by the lines of the methods below.
    labels = [f"{short(name, 44)} ({rank:.2f})" for name, rank in zip(names, ranks, strict=True)]
    chart = figure(
        [leads, points, bars, ruler],
        round(110 + 26 * (n_methods - top)),
        xaxis={
            "title": "Mean rank; 1 is best",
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
    return Chart(chart, numbers.assign(critical_difference=distance))
