"""Methods side by side, and the study's sensitivity figure."""

import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.compare.design import METHODS
from ensdiv_core.compare.results import Comparison
from ensdiv_core.compare.study import published
from ensdiv_core.figures.style import BLUE, GREY, ORANGE, Chart, figure, name_axis
from ensdiv_core.mcsbfs.result import SCORES
from ensdiv_core.measures.rates import RATES

_PROTOCOLS = {
    "held-out": ("Held out", BLUE, "circle"),
    "optimistic": ("Optimistic: chosen on the test fold", ORANGE, "diamond"),
}


def methods_chart(found: Comparison, table: str, score: str) -> Chart:
    """Means with one standard deviation over the folds, and on its tables the study's figures."""
    study = found.tables[table].study
    methods, protocols = found.design.methods, found.design.protocols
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
                y=[methods.index(method) + offset for method in part["method"]],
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
    numbers = figures[["method", "protocol", score, f"{score}_sd"]]
    if study and score in SCORES:
        quoted = published().loc[study, score].filter(methods)
        traces.append(
            go.Scatter(
                name=f"Published, on {study}",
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
            [METHODS[m] for m in methods], range=[len(methods) - 0.5, -0.5], fixedrange=True
        ),
        showlegend=True,
        uirevision=f"{table} {score}",
    )
    return Chart(chart, numbers)


def sensitivity_chart(found: Comparison, table: str, score: str) -> Chart:
    curves = found.by_member_count[found.by_member_count["data"] == table]
    traces = [
        go.Scatter(
            name=f"{method}, {protocol}",
            x=curve["members"].tolist(),
            y=curve[score].tolist(),
            mode="lines+markers",
            line={
                "color": _PROTOCOLS[protocol][1],
                "dash": "solid" if method == "pareto" else "dot",
            },
            marker={"symbol": "circle" if method == "pareto" else "square-open", "size": 6},
            hovertemplate="%{y:.1%}",
        )
        for (method, protocol), curve in curves.groupby(["method", "protocol"])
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
    return Chart(chart, curves)
