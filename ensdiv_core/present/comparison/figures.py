"""Methods side by side, and the study's sensitivity figure."""

import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.compare.design import ComparisonDesign
from ensdiv_core.compare.results import Comparison
from ensdiv_core.compare.sweep import as_written
from ensdiv_core.measures.rates import RATES
from ensdiv_core.messages import Message, tr
from ensdiv_core.present.charts.headings import headed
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
from ensdiv_core.present.scores import PROTOCOL_NAMES
from ensdiv_core.present.search.sentences import METHOD_NAMES
from ensdiv_core.search.result import SCORES

_PROTOCOLS = {
    "held-out": (Message("Held out"), BLUE, "circle"),
    "optimistic": (Message("Optimistic: chosen on the test fold"), ORANGE, "diamond"),
}
_CURVES = (BLUE, ORANGE, TEAL, PINK, VIOLET, GREY)


def methods_chart(comparison: Comparison, table: str, score: str) -> Chart:
    """Draw each mean with its standard deviation, and any figure that the study published."""
    titles, protocols = comparison.design.titles, comparison.design.protocols
    methods = list(titles)
    summary = comparison.summary[comparison.summary["data"] == table]
    traces = []
    for shift, protocol in enumerate(protocols):
        part = summary[summary["protocol"] == protocol]
        name, colour, symbol = _PROTOCOLS[protocol]
        hover = tr("{score}, {protocol}", score="%{x:.1%}", protocol=PROTOCOL_NAMES[protocol])
        offset = 0.28 * (shift - (len(protocols) - 1) / 2)
        traces.append(
            go.Scatter(
                name=str(name),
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
                hovertemplate=f"{hover}<extra></extra>",
            )
        )
    numbers = comparison.with_methods(summary)[["method", "protocol", score, f"{score}_sd"]]
    if len(quoted := comparison.quoted(table, score)):
        traces.append(
            go.Scatter(
                name=tr("Published, on {table}", table=comparison.tables[table].study),
                x=quoted.tolist(),
                y=[methods.index(method) for method in quoted.index],
                mode="markers",
                marker={"color": GREY, "symbol": "x", "size": 11},
                hovertemplate=tr("{score}, published", score="%{x:.2%}") + "<extra></extra>",
            )
        )
        numbers = pd.concat(
            [numbers, quoted.rename_axis("method").reset_index().assign(protocol="published")]
        )
    chart = figure(
        traces,
        height=max(240, 100 + 29 * len(methods)),
        xaxis={
            "title": tr(
                "{score}, ± one standard deviation over the folds", score=RATES[score].title
            ),
            "tickformat": ".1~%",
        },
        yaxis=name_axis(
            map(str, titles.values()), longest=50, range=[len(methods) - 0.5, -0.5], fixedrange=True
        ),
        showlegend=True,
        uirevision=f"{table} {score}",
    )
    return Chart(chart, headed(numbers))


def sensitivity_chart(comparison: Comparison, table: str, score: str) -> Chart:
    curves = comparison.by_member_count[comparison.by_member_count["data"] == table]
    variants = list(comparison.design.variants)
    traces = [
        go.Scatter(
            name=_curve_name(comparison.design, variant, protocol),
            x=curve["members"].tolist(),
            y=curve[score].tolist(),
            mode="lines+markers",
            line={
                "color": _CURVES[variants.index(variant) % len(_CURVES)],
                "dash": "solid" if protocol == "held-out" else "dot",
            },
            marker={"symbol": variants.index(variant), "size": 6},
            hovertemplate="%{y:.1%}",
        )
        for (variant, protocol), curve in curves.groupby(["variant", "protocol"], sort=False)
    ]
    chart = figure(
        traces,
        280,
        xaxis={"title": tr("Members", "count"), "tick0": 1, "dtick": 4},
        yaxis={"title": str(SCORES[score]), "tickformat": ".1~%"},
        hovermode="x unified",
        showlegend=True,
        uirevision=table,
    )
    return Chart(chart, headed(comparison.with_methods(curves)))


def _curve_name(design: ComparisonDesign, variant: str, protocol: str) -> str:
    """Name a search without “MCSBFS”, since only that has curves."""
    search = design.variants[variant]
    names = {"method": METHOD_NAMES[search.method], "protocol": PROTOCOL_NAMES[protocol]}
    if design.sweep and search.value is not None:
        swept = {"parameter": design.sweep.short_name, "value": as_written(search.value)}
        return tr("{method} ({parameter} = {value}), {protocol}", **names, **swept)
    return tr("{method}, {protocol}", **names)
