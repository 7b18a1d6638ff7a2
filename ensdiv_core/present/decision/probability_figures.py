"""How true a model's probabilities are, and how well they rank one class against the others."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from sklearn.metrics import average_precision_score, roc_auc_score

from ensdiv_core.messages import Message, tr
from ensdiv_core.present.charts.headings import headed
from ensdiv_core.present.charts.style import BLUE, GREY, Chart, as_text, figure, short
from ensdiv_core.team.decision.cut_offs import CutOffs
from ensdiv_core.team.held_out import HeldOut

_HEIGHT, _MAX_POINTS = 270, 300
_PERCENT = {"tickformat": ".0%", "range": [-0.02, 1]}
_TITLES = {
    "cut_off": Message("Cut-off"),
    "false_alarm_rate": Message("False alarm rate"),
    "recall": Message("Recall"),
    "precision": Message("Precision"),
    "share_flagged": Message("Share flagged"),
    "lift": Message("Lift"),
}


def reliability_chart(held_out: HeldOut) -> Chart:
    bins, task = held_out.reliability.bins, held_out.task
    if len(task.classes) == 2:
        name = as_text([short(task.positive_class or "")])[0]
        x_title = tr("Predicted probability of “{name}”", name=name)
    else:
        x_title = tr("Predicted probability of the most likely class")
    hover = tr(
        "{n} rows: predicted {predicted}, observed {observed}",
        n="%{customdata:,}",
        predicted="%{x:.1%}",
        observed="%{y:.1%}",
    )
    points = go.Scatter(
        x=bins["predicted"].tolist(),
        y=bins["observed"].tolist(),
        customdata=bins["rows"].tolist(),
        mode="lines+markers",
        line={"color": BLUE},
        cliponaxis=False,
        marker={"size": (5 + 15 * np.sqrt(bins["rows"] / bins["rows"].max())).tolist()},
        hovertemplate=f"{hover}<extra></extra>",
    )
    chart = figure(
        [_reference([0, 1]), points],
        _HEIGHT,
        xaxis={"title": x_title, **_PERCENT},
        yaxis={"title": tr("How often it happened"), **_PERCENT},
        showlegend=False,
        margin={"t": 8},
    )
    return Chart(chart, headed(bins))


def ranking_charts(held_out: HeldOut, of_class: int) -> dict[str, Chart]:
    """Plot ROC, precision-recall and lift, by title. Give none unless both sides have rows."""
    probability, is_positive = held_out.probabilities[:, of_class], held_out.truth == of_class
    if is_positive.all() or not is_positive.any():
        return {}
    cut_offs, share = CutOffs.of(probability, is_positive), float(is_positive.mean())
    numbers = pd.DataFrame(
        {
            "cut_off": cut_offs.values,
            "false_alarm_rate": cut_offs.false_alarm_rate,
            "recall": cut_offs.recall,
            "precision": cut_offs.precision,
            "share_flagged": cut_offs.share_flagged,
            "lift": cut_offs.precision / share,
        }
    )
    # Even steps along the ROC curve keep its shape, also where a rare class makes it steep.
    progress = (cut_offs.recall + cut_offs.false_alarm_rate) / 2
    drawn = numbers.iloc[np.unique(np.searchsorted(progress, np.linspace(0, 1, _MAX_POINTS)))]
    auc = roc_auc_score(is_positive, probability)
    precision = average_precision_score(is_positive, probability)
    roc_title = Message("ROC: AUC {auc:.3f}", auc=auc)
    precision_title = Message("Precision and recall: average precision {mean:.3f}", mean=precision)
    return {
        roc_title: _curve(drawn, "false_alarm_rate", "recall", [0, 1]),
        precision_title: _curve(drawn, "recall", "precision", [share, share]),
        Message("Lift over flagging at random"): _curve(drawn, "share_flagged", "lift", [1, 1]),
    }


def _curve(numbers: pd.DataFrame, x: str, y: str, by_chance: list[float]) -> Chart:
    numbers, is_rate = numbers[["cut_off", x, y]].dropna(), y != "lift"
    titles = {key: str(_TITLES[key]) for key in numbers}
    hover_lines = [
        titles["cut_off"] + " %{customdata:.1%}",
        titles[x] + " %{x:.1%}",
        titles[y] + (" %{y:.1%}" if is_rate else " %{y:.2f}"),
    ]
    line = go.Scatter(
        x=numbers[x].tolist(),
        y=numbers[y].tolist(),
        customdata=numbers["cut_off"].tolist(),
        mode="lines",
        line={"color": BLUE, "width": 2.5},
        hovertemplate="<br>".join(hover_lines) + "<extra></extra>",
    )
    chart = figure(
        [_reference(by_chance), line],
        _HEIGHT,
        xaxis={"title": titles[x], **_PERCENT},
        yaxis={"title": titles[y], **(_PERCENT if is_rate else {"rangemode": "tozero"})},
        showlegend=False,
        margin={"t": 8},
    )
    return Chart(chart, numbers.rename(columns=titles))


def _reference(ends: list[float]) -> go.Scatter:
    line = {"color": GREY, "dash": "dash", "width": 1}
    return go.Scatter(x=[0, 1], y=ends, mode="lines", line=line, hoverinfo="skip")
