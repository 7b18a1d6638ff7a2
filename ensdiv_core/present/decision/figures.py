"""What each cut-off would cost, or what it would find."""

from typing import Any

import plotly.graph_objects as go

from ensdiv_core.present.charts.style import BLUE, GREY, ORANGE, TEAL, Chart, as_text, figure, short
from ensdiv_core.team.decision.goals import positive_of
from ensdiv_core.team.decision.outcome import Outcome

_RATES = {
    "recall": ("Recall", BLUE, "solid"),
    "precision": ("Precision", TEAL, "dash"),
    "share_flagged": ("Share flagged", GREY, "dot"),
}
_COUNTS = "%{customdata[0]:,} found, %{customdata[1]:,} missed, %{customdata[2]:,} false alarms"


def cut_off_chart(outcome: Outcome) -> Chart:
    curve, task = outcome.curve, outcome.held_out.task
    x, positive = curve.index.tolist(), positive_of(task)
    counts = curve[["hits", "misses", "false_alarms"]].to_numpy().tolist()
    y_axis: dict[str, Any]
    if outcome.goal.costs:
        cost, hover = curve["cost"], f"%{{y:,.6~r}}: {_COUNTS}"
        traces = [_line("Cost", x, cost.tolist(), BLUE, "solid", counts, hover)]
        alone = outcome.costs_of_one_answer.tolist()
        traces.append(_line("Flagging everyone", [0, 1], [alone[positive]] * 2, GREY, "dash"))
        traces.append(_line("Doing nothing", [0, 1], [alone[1 - positive]] * 2, GREY, "dot"))
        y_axis = {"title": "Cost on all these rows", "rangemode": "tozero", "tickformat": ",~r"}
    else:
        traces = [
            _line(title, x, curve[rate].tolist(), colour, dash, counts, "%{y:.1%}")
            for rate, (title, colour, dash) in _RATES.items()
        ]
        traces[-1].hovertemplate = f"%{{y:.1%}}: {_COUNTS}"
        y_axis = {"tickformat": ".0%", "range": [0, 1]}
    name = as_text([short(task.classes[positive])])[0]
    chart = figure(
        traces,
        300,
        xaxis={
            "title": f"Cut-off on the probability of “{name}”",
            "range": [0, 1],
            "tickformat": ".1~%",
        },
        yaxis=y_axis,
        hovermode="x unified",
        showlegend=True,
    )
    if outcome.cut_off is not None:
        chart.add_vline(min(1, outcome.cut_off), line={"color": ORANGE, "width": 2})
    return Chart(chart, curve)


def _line(
    name: str,
    x: list[float],
    y: list[float],
    colour: str,
    dash: str,
    counts: list[list[int]] | None = None,
    hover: str | None = None,
) -> go.Scatter:
    return go.Scatter(
        name=name,
        x=x,
        y=y,
        mode="lines",
        line={"color": colour, "dash": dash, "width": 2.5 if hover else 1.5},
        customdata=counts,
        hovertemplate=hover,
        hoverinfo=None if hover else "skip",
    )
