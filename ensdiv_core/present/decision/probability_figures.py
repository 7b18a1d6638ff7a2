"""How true a model's probabilities are, and how well they rank one class against the others."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from sklearn.metrics import average_precision_score, roc_auc_score

from ensdiv_core.present.charts.style import BLUE, GREY, Chart, as_text, figure, short
from ensdiv_core.team.decision.cut_offs import CutOffs
from ensdiv_core.team.held_out import HeldOut

_HEIGHT, _MAX_POINTS = 270, 300
_PERCENT = {"tickformat": ".0%", "range": [-0.02, 1]}


def reliability_chart(held_out: HeldOut) -> Chart:
    bins, task = held_out.reliability.bins, held_out.task
    name = as_text([short(task.positive_class or "")])[0]
    of_what = f"“{name}”" if len(task.classes) == 2 else "the most likely class"
    points = go.Scatter(
        x=bins["predicted"].tolist(),
        y=bins["observed"].tolist(),
        customdata=bins["rows"].tolist(),
        mode="lines+markers",
        line={"color": BLUE},
        cliponaxis=False,
        marker={"size": (5 + 15 * np.sqrt(bins["rows"] / bins["rows"].max())).tolist()},
        hovertemplate="%{customdata:,} rows: predicted %{x:.1%}, observed %{y:.1%}<extra></extra>",
    )
    chart = figure(
        [_reference([0, 1]), points],
        _HEIGHT,
        xaxis={"title": f"Predicted probability of {of_what}", **_PERCENT},
        yaxis={"title": "How often it happened", **_PERCENT},
        showlegend=False,
        margin={"t": 8},
    )
    return Chart(chart, bins)


def ranking_charts(held_out: HeldOut, of_class: int) -> dict[str, Chart]:
    """ROC, precision-recall and lift, by title. There are none unless both sides have rows."""
    probability, is_positive = held_out.probabilities[:, of_class], held_out.truth == of_class
    if is_positive.all() or not is_positive.any():
        return {}
    found, share = CutOffs.of(probability, is_positive), float(is_positive.mean())
    numbers = pd.DataFrame(
        {
            "Cut-off": found.values,
            "False alarm rate": found.false_alarm_rate,
            "Recall": found.recall,
            "Precision": found.precision,
            "Share flagged": found.share_flagged,
            "Lift": found.precision / share,
        }
    )
    # Even steps along the ROC curve keep its shape, also where a rare class makes it steep.
    way = (found.recall + found.false_alarm_rate) / 2
    drawn = numbers.iloc[np.unique(np.searchsorted(way, np.linspace(0, 1, _MAX_POINTS)))]
    auc = roc_auc_score(is_positive, probability)
    precision = average_precision_score(is_positive, probability)
    return {
        f"ROC: AUC {auc:.3f}": _curve(drawn, "False alarm rate", "Recall", [0, 1]),
        f"Precision and recall: average precision {precision:.3f}": _curve(
            drawn, "Recall", "Precision", [share, share]
        ),
        "Lift over flagging at random": _curve(drawn, "Share flagged", "Lift", [1, 1]),
    }


def _curve(numbers: pd.DataFrame, x: str, y: str, by_chance: list[float]) -> Chart:
    numbers, is_rate = numbers[["Cut-off", x, y]].dropna(), y != "Lift"
    line = go.Scatter(
        x=numbers[x].tolist(),
        y=numbers[y].tolist(),
        customdata=numbers["Cut-off"].tolist(),
        mode="lines",
        line={"color": BLUE, "width": 2.5},
        hovertemplate=f"Cut-off %{{customdata:.1%}}<br>{x} %{{x:.1%}}<br>{y} "
        f"%{{y:{'.1%' if is_rate else '.2f'}}}<extra></extra>",
    )
    chart = figure(
        [_reference(by_chance), line],
        _HEIGHT,
        xaxis={"title": x, **_PERCENT},
        yaxis={"title": y, **(_PERCENT if is_rate else {"rangemode": "tozero"})},
        showlegend=False,
        margin={"t": 8},
    )
    return Chart(chart, numbers)


def _reference(ends: list[float]) -> go.Scatter:
    line = {"color": GREY, "dash": "dash", "width": 1}
    return go.Scatter(x=[0, 1], y=ends, mode="lines", line=line, hoverinfo="skip")
