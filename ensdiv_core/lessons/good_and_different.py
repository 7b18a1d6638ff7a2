"""Three simulated classifiers whose accuracy and likeness can be set."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.lessons.drawing import HEIGHT, line, percent_axis, setting_marker
from ensdiv_core.lessons.lesson import Lesson, compared
from ensdiv_core.measures.report import DiversityReport
from ensdiv_core.present.charts.style import BLUE, GREY, INK, SHADES, Chart, figure
from ensdiv_core.present.diversity.sentences import shown

ROWS = 3000
PERCENTS = range(30, 96, 5)
LIKENESS = np.arange(-5, 11) / 10
"""The correlation of the members' luck. Among three it cannot be under −0.5."""
START_PERCENT, START_LIKENESS = 70, 0.3

LESSON = Lesson(
    key="good-and-different",
    title="Why combine?",
    minutes=5,
    question="Three classifiers are equally accurate, and we take the class that most of them "
    "predict. When is this vote right more often than one classifier alone?",
    terms={
        "A team": "is a set of classifiers that vote. Each one is a member.",
        "Diversity": "means that members miss different rows. Likeness is its opposite.",
        "Q": "is 1 for the same errors, 0 for independent ones, and −1 for none in common.",
        "Double fault": "is the share of rows that two members both miss.",
    },
    exercise="Set the likeness to 0, and then lower the accuracy to 40%. Does the vote still help?",
    answer="No. Independent members with 70% give a vote of about 78%, but with 40% they give "
    "about 35%. The vote follows the majority, and now the majority is usually wrong. Members "
    "must be good as well as different.",
)


def three_members(accuracy: float, likeness: float) -> DiversityReport:
    noise = np.random.default_rng(0).normal(size=(ROWS, 3))
    common = noise.mean(axis=1, keepdims=True)
    luck = np.sqrt(1 + 2 * likeness) * common + np.sqrt(1 - likeness) * (noise - common)
    return DiversityReport(("A", "B", "C"), luck > np.quantile(luck, 1 - accuracy, axis=0))


def vote_accuracy(report: DiversityReport) -> float:
    return float((report.right.sum(axis=1) >= 2).mean())


@cache
def _by_likeness(accuracy: float) -> pd.DataFrame:
    teams = [three_members(accuracy, likeness) for likeness in LIKENESS]
    points = [(team.overall("q"), team.overall("df"), vote_accuracy(team)) for team in teams]
    return pd.DataFrame(points, pd.Index(LIKENESS, name="likeness"), ["q", "double fault", "vote"])


@dataclass(frozen=True)
class VoteOfThree:
    accuracy: float
    likeness: float
    """One of `LIKENESS`."""

    @property
    def _point(self) -> pd.Series:
        return _by_likeness(self.accuracy).loc[round(self.likeness, 1)]

    def sentence(self) -> str:
        q, double_fault, vote = self._point
        return (
            f"The vote is right on {vote:.1%} of {ROWS:,} simulated rows. That is "
            f"{compared(vote, self.accuracy)} one member's {self.accuracy:.1%}. On average over "
            f"the three pairs, Q is {shown(q)} and the double fault is {double_fault:.1%}."
        )

    def charts(self) -> dict[str, Chart]:
        return {"The vote against Q": self._vote_chart(), "Rows of two members": self._counts()}

    def _vote_chart(self) -> Chart:
        points = _by_likeness(self.accuracy)
        traces = [
            line("One member", pd.Series(self.accuracy, [-1, 1]), GREY, "dash"),
            line("Vote of three", points.set_index("q")["vote"], BLUE),
            setting_marker(self._point["q"], self._point["vote"]),
        ]
        xaxis = {"title": "Q statistic", "range": [-1.05, 1.05], "hoverformat": ".2f"}
        return Chart(figure(traces, HEIGHT, xaxis=xaxis, yaxis=percent_axis("Accuracy")), points)

    def _counts(self) -> Chart:
        a, b, _ = three_members(self.accuracy, round(self.likeness, 1)).right.T
        counts = pd.DataFrame(
            [[(of_a & of_b).sum() for of_b in (b, ~b)] for of_a in (a, ~a)],
            pd.Index(["A is right", "A is wrong"], name="Rows"),
            ["B is right", "B is wrong"],
        )
        cells = go.Heatmap(
            z=counts.to_numpy().tolist(),
            x=counts.columns,
            y=counts.index,
            texttemplate="%{z:,}",
            textfont={"color": INK, "size": 22},
            colorscale=SHADES,
            zmin=0,
            zmax=ROWS,
            showscale=False,
            xgap=3,
            ygap=3,
            hoverinfo="skip",
        )
        xaxis = {"side": "top", "showgrid": False}
        yaxis = {"autorange": "reversed", "showgrid": False}
        return Chart(figure([cells], HEIGHT, xaxis=xaxis, yaxis=yaxis), counts)
