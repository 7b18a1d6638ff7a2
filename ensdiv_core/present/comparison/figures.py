"""Methods side by side, and the study's sensitivity figure."""

import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.compare.results import Comparison
from ensdiv_core.measures.rates import RATES
from ensdiv_core.present.charts.style import (
    BLUE,
    GREY,
    ORANGE,
    PINK,
    TEAL,
    VIOLET,
    Chart,
    figure,
    name_axis,
)
from ensdiv_core.search.result import SCORES

_PROTOCOLS = {
    "held-out": ("Held out", BLUE, "circle"),
    "optimistic": ("Optimistic: chosen on the test fold", ORANGE, "diamond"),
}
_CURVES = (BLUE, ORANGE, TEAL, PINK, VIOLET, GREY)


def methods_chart(found: Comparison, table: str, score: str) -> Chart:
    """Means with one standard deviation over the folds, and on its tables the study's figures."""
    titles, protocols = found.design.titles, found.design.protocols
    methods = list(titles)
    figures = found.summary[found.summary["data"] == table]
    traces = []
    for shift, protocol in enumerate(protocols):
        part, (name, colour, symbol) = (
            figures[figures["protocol"] == protocol],
            _PROTOCOLS[protocol],
        )
        offset = 0.28 * (shift - (len(protocols) - 1) / 2)
        traces.append(
            go.Scatter(
                name=name,
                x=part[score].tolist(),
                y=[methods.index(method) + offset for method in part["variant"]],
                error_x={
                    "array": part[f"{score}_sd"].fillna(0).tolist(),
                    "thickness": 1.2,
                    "width": 0,
                    "color": colour,
                },
                mode="markers",
                marker={"color": colour, "symbol": symbol, "size": 11},
                hovertemplate=f"%{{x:.1%}}, {protocol}<extra></extra>",
            )
        )
    numbers = found.with_methods(figures)[["method", "protocol", score, f"{score}_sd"]]
    if len(quoted := found.quoted(table, score)):
        traces.append(
            go.Scatter(
                name=f"Published, on {found.tables[table].study}",
                x=quoted.tolist(),
                y=[methods.index(method) for method in quoted.index],
                mode="markers",
                marker={"color": GREY, "symbol": "x", "size": 11},
                hovertemplate="%{x:.2%}, published<extra></extra>",
            )
        )
        numbers = pd.concat(
            [numbers, quoted.rename_axis("method").reset_index().assign(protocol="published")]
        )
    chart = figure(
        traces,
        height=max(240, 100 + 29 * len(methods)),
        xaxis={
            "title": f"{RATES[score][0]}, ± one standard deviation over the folds",
            "tickformat": ".1~%",
        },
        yaxis=name_axis(
            titles.values(), longest=50, range=[len(methods) - 0.5, -0.5], fixedrange=True
        ),
        showlegend=True,
        uirevision=f"{table} {score}",
    )
    return Chart(chart, numbers)


def sensitivity_chart(found: Comparison, table: str, score: str) -> Chart:
    curves = found.by_member_count[found.by_member_count["data"] == table]
    titles = found.design.titles
    traces = [
        go.Scatter(
            name=f"{titles[variant].removeprefix('MCSBFS ')}, {protocol}",
            x=curve["members"].tolist(),
            y=curve[score].tolist(),
            mode="lines+markers",
            line={
                "color": _CURVES[list(titles).index(variant) % len(_CURVES)],
                "dash": "solid" if protocol == "held-out" else "dot",
            },
            marker={"symbol": list(titles).index(variant), "size": 6},
            hovertemplate="%{y:.1%}",
        )
        for (variant, protocol), curve in curves.groupby(["variant", "protocol"], sort=False)
    ]
    chart = figure(
        traces,
        280,
        xaxis={"title": "Members", "tick0": 1, "dtick": 4},
        yaxis={"title": SCORES[score], "tickformat": ".1~%"},
        hovermode="x unified",
        showlegend=True,
        uirevision=table,
    )
    return Chart(chart, found.with_methods(curves))
