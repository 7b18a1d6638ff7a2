"""Simulated classifiers whose accuracy and likeness can be set."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.figures.style import BLUE, FAINT, GREY, ORANGE, Chart, figure, name_axis
from ensdiv_core.measures.rates import confusion, distribution
from ensdiv_core.measures.report import DiversityReport, measure_diversity
from ensdiv_core.measures.similarity import output_similarity

ROWS = 3000
LIKENESS = np.arange(-5, 11) / 10
"""The correlation of the members' luck. Among three it cannot be under −0.5."""
MISSED = 10


def three_members(accuracy: float, likeness: float) -> DiversityReport:
    noise = np.random.default_rng(0).normal(size=(ROWS, 3))
    common = noise.mean(axis=1, keepdims=True)
    luck = np.sqrt(1 + 2 * likeness) * common + np.sqrt(1 - likeness) * (noise - common)
    return DiversityReport(("A", "B", "C"), luck > np.quantile(luck, 1 - accuracy, axis=0))


def vote_accuracy(report: DiversityReport) -> float:
    return float((report.right.sum(axis=1) >= 2).mean())


def vote_chart(accuracy: float, likeness: float) -> Chart:
    teams = [three_members(accuracy, value) for value in (*LIKENESS, likeness)]
    points = pd.DataFrame({"q": [t.overall("q") for t in teams], "vote": map(vote_accuracy, teams)})
    hover = {"hovertemplate": "Q %{x:.2f}: %{y:.1%}<extra></extra>"}
    traces = [
        go.Scatter(
            name="One member",
            x=[-1, 1],
            y=[accuracy] * 2,
            mode="lines",
            line={"color": GREY, "dash": "dash"},
        ),
        go.Scatter(
            name="The vote of three",
            x=points["q"][:-1],
            y=points["vote"][:-1],
            mode="lines",
            line={"color": BLUE, "width": 3},
            **hover,
        ),
        go.Scatter(
            name="Your setting",
            x=points["q"][-1:],
            y=points["vote"][-1:],
            mode="markers",
            marker={"color": ORANGE, "size": 18, "symbol": "diamond"},
            **hover,
        ),
    ]
    axes = {
        "xaxis": {"title": "Q statistic", "range": [-1.05, 1.05]},
        "yaxis": {"title": "Accuracy", "range": [0, 1.03], "tickformat": ".0%"},
    }
    return Chart(figure(traces, 380, **axes), points[:-1])


@dataclass(frozen=True, eq=False)
class Twins:
    """Two classifiers with the same confusion matrix, on 80 rows of two classes."""

    report: DiversityReport
    sc: float
    chart: Chart


def twins(shared: int) -> Twins:
    """Each misses `MISSED` rows of either class, and `shared` of those are the same rows."""
    truth, place = np.repeat([0, 1], 40), np.tile(np.arange(40), 2)
    start = MISSED - shared
    wrong = pd.DataFrame({"A": place < MISSED, "B": (start <= place) & (place < start + MISSED)})
    labels = wrong.apply(lambda misses: truth ^ misses)
    outputs = distribution(confusion(truth, labels.to_numpy().T, 2))
    cells = go.Heatmap(
        z=wrong.to_numpy(int).T.tolist(),
        x0=1,
        colorscale=[[0, FAINT], [1, ORANGE]],
        showscale=False,
        xgap=2,
        ygap=8,
        hoverinfo="skip",
    )
    halves = {
        "tickvals": [20.5, 60.5],
        "ticktext": ["40 rows of one class", "40 rows of the other"],
        "showgrid": False,
    }
    chart = figure([cells], 200, xaxis=halves, yaxis=name_axis(wrong.columns, autorange="reversed"))
    return Twins(
        measure_diversity(truth, labels),
        float(output_similarity(outputs, outputs)[0, 1]),
        Chart(chart, wrong),
    )
