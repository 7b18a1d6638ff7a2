"""A score against the values of one parameter."""

from itertools import product

import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.compare.keys import MCSBFS, METHODS
from ensdiv_core.compare.results import Comparison
from ensdiv_core.compare.sweep import as_written
from ensdiv_core.measures.rates import RATES
from ensdiv_core.messages import tr
from ensdiv_core.present.charts.headings import headed
from ensdiv_core.present.charts.style import BLUE, GREY, ORANGE, PINK, TEAL, VIOLET, Chart, figure
from ensdiv_core.present.scores import PROTOCOL_NAMES
from ensdiv_core.search.settings import PARAMETERS

_MARKS = ((BLUE, "circle"), (ORANGE, "square"), (TEAL, "diamond"), (PINK, "triangle-up"))
_DASHES = ("dash", "dot", "dashdot", "longdash")


def sweep_chart(comparison: Comparison, table: str, score: str) -> Chart:
    """Draw the values evenly spaced, whatever their scale, and other methods as level lines."""
    design, sweep = comparison.design, comparison.design.sweep
    assert sweep is not None
    summary = comparison.with_methods(comparison.summary[comparison.summary["data"] == table])
    is_swept, is_main = summary["method"].isin(MCSBFS), summary["protocol"] == design.main_protocol
    searches = [method for method in design.methods if method in MCSBFS]
    curves = list(product(searches, design.protocols))
    traces = []
    for number, (method, protocol) in enumerate(curves):
        curve = summary[(summary["method"] == method) & (summary["protocol"] == protocol)]
        # Side by side, so that their bars do not hide each other.
        offset = 0.07 * (number - (len(curves) - 1) / 2)
        places = [sweep.values.index(value) + offset for value in curve[sweep.parameter]]
        name = tr("{method}, {protocol}", method=METHODS[method], protocol=PROTOCOL_NAMES[protocol])
        traces.append(_curve(name, places, curve, score, *_MARKS[number]))
    ends = [-0.4, len(sweep.values) - 0.6]
    others = summary[~is_swept & is_main]
    for number, (method, level) in enumerate(zip(others["method"], others[score], strict=True)):
        line = {"color": (GREY, VIOLET)[number // 4 % 2], "dash": _DASHES[number % 4], "width": 1.5}
        traces.append(
            go.Scatter(name=str(METHODS[method]), x=ends, y=[level] * 2, mode="lines", line=line)
        )
    chart = figure(
        traces,
        380,
        xaxis={
            "title": str(PARAMETERS[sweep.parameter].title),
            "tickvals": list(range(len(sweep.values))),
            "ticktext": [as_written(value) for value in sweep.values],
            "range": ends,
            "showgrid": False,
        },
        yaxis={
            "title": tr("{score}, ± SD over the folds", score=RATES[score].title),
            "tickformat": ".1~%",
        },
        showlegend=True,
        uirevision=f"{table} {score} {sweep.flag}",
    )
    columns = ["method", sweep.parameter, "protocol", score, f"{score}_sd", f"{score}_seed_sd"]
    return Chart(chart, headed(summary.filter(columns)))


def _curve(
    name: str, places: list[float], curve: pd.DataFrame, score: str, colour: str, symbol: str
) -> go.Scatter:
    spread = curve[f"{score}_sd"].fillna(0).tolist()
    return go.Scatter(
        name=name,
        x=places,
        y=curve[score].tolist(),
        error_y={"array": spread, "thickness": 1.2, "width": 4, "color": colour},
        mode="lines+markers",
        marker={"color": colour, "symbol": symbol, "size": 10},
        hovertemplate="%{y:.1%}",
    )
