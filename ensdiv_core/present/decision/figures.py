"""What each cut-off would cost, or what it would find."""

from typing import Any

import plotly.graph_objects as go

from ensdiv_core.messages import Message, tr
from ensdiv_core.present.charts.headings import headed
from ensdiv_core.present.charts.style import BLUE, GREY, ORANGE, TEAL, Chart, as_text, figure, short
from ensdiv_core.team.decision.goals import positive_of
from ensdiv_core.team.decision.outcome import Outcome

_RATES = {
    "recall": (Message("Recall"), BLUE, "solid"),
    "precision": (Message("Precision"), TEAL, "dash"),
    "share_flagged": (Message("Share flagged"), GREY, "dot"),
}


def cut_off_chart(outcome: Outcome) -> Chart:
    curve, task = outcome.curve, outcome.held_out.task
    x, positive = curve.index.tolist(), positive_of(task)
    counts = curve[["hits", "misses", "false_alarms"]].to_numpy().tolist()
    counts_hover = tr(
        "{hits} found, {misses} missed, {false_alarms} false alarms",
        hits="%{customdata[0]:,}",
        misses="%{customdata[1]:,}",
        false_alarms="%{customdata[2]:,}",
    )
    y_axis: dict[str, Any]
    if outcome.goal.costs:
        cost, hover = curve["cost"], f"%{{y:,.6~r}}: {counts_hover}"
        traces = [_line(tr("Cost"), x, cost.tolist(), BLUE, "solid", counts, hover)]
        of_one_answer = outcome.costs_of_one_answer.tolist()
        cost_of_all, cost_of_none = of_one_answer[positive], of_one_answer[1 - positive]
        traces.append(_line(tr("Flagging everyone"), [0, 1], [cost_of_all] * 2, GREY, "dash"))
        traces.append(_line(tr("Doing nothing"), [0, 1], [cost_of_none] * 2, GREY, "dot"))
        y_axis = {"title": tr("Cost on all these rows"), "rangemode": "tozero", "tickformat": ",~r"}
    else:
        traces = [
            _line(str(title), x, curve[rate].tolist(), colour, dash, counts, "%{y:.1%}")
            for rate, (title, colour, dash) in _RATES.items()
        ]
        traces[-1].hovertemplate = f"%{{y:.1%}}: {counts_hover}"
        y_axis = {"tickformat": ".0%", "range": [0, 1]}
    name = as_text([short(task.classes[positive])])[0]
    chart = figure(
        traces,
        300,
        xaxis={
            "title": tr("Cut-off on the probability of “{name}”", name=name),
            "range": [0, 1],
            "tickformat": ".1~%",
        },
        yaxis=y_axis,
        hovermode="x unified",
        showlegend=True,
    )
    if outcome.cut_off is not None:
        chart.add_vline(min(1, outcome.cut_off), line={"color": ORANGE, "width": 2})
    return Chart(chart, headed(curve))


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
