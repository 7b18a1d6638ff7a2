"""Three simulated classifiers whose accuracy and likeness can be set."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.lessons.drawing import HEIGHT, line, percent_axis, setting_marker
from ensdiv_core.lessons.lesson import Lesson, TitledChart, by_comparison
from ensdiv_core.measures.report import DiversityReport
from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.charts.headings import headed
from ensdiv_core.present.charts.style import BLUE, GREY, PAGE_INK, SHADES, figure
from ensdiv_core.present.diversity.sentences import shown

ROWS = 3000
PERCENTS = range(30, 96, 5)
LIKENESS = np.arange(-5, 11) / 10
"""The correlation of the members' luck. Among three it cannot be under −0.5."""
START_PERCENT, START_LIKENESS = 70, 0.3

LESSON = Lesson(
    key="good-and-different",
    title=Message("Why combine?"),
    minutes=5,
    question=Message(
        "Three classifiers are equally accurate, and we take the class that most of them predict. "
        "When is this vote right more often than one classifier alone?"
    ),
    terms=(
        Message("**A team** is a set of classifiers that vote. Each one is a member."),
        Message("**Diversity** means that members miss different rows. Likeness is its opposite."),
        Message(
            "**Q** is 1 for the same errors, 0 for independent ones, and −1 for none in common."
        ),
        Message("**Double fault** is the share of rows that two members both miss."),
    ),
    exercise=Message(
        "Set the likeness to 0, and then lower the accuracy to 40%. Does the vote still help?"
    ),
    answer=Message(
        "No. Independent members with 70% give a vote of about 78%, but with 40% they give about "
        "35%. The vote follows the majority, and now the majority is usually wrong. Members must "
        "be good as well as different. So on a real table, choose a pair by its own score, and "
        "let Q explain that score."
    ),
)


def three_members(accuracy: float, likeness: float) -> DiversityReport:
    """Draw each member's luck on each row. A member is right where its luck is highest."""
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
    return pd.DataFrame(points, pd.Index(LIKENESS, name="likeness"), ["q", "df", "vote"])


@dataclass(frozen=True)
class VoteOfThree:
    accuracy: float
    likeness: float
    """One of `LIKENESS`."""

    @property
    def _point(self) -> pd.Series:
        return _by_likeness(self.accuracy).loc[round(self.likeness, 1)]

    def sentence(self) -> Message:
        q, double_fault, vote = self._point
        result = Message(
            "The vote is right on {accuracy:.1%} of {n_rows:,} simulated rows.",
            accuracy=vote,
            n_rows=ROWS,
        )
        comparison = by_comparison(
            vote,
            self.accuracy,
            more=Message("That is more than one member's {accuracy:.1%}.", accuracy=self.accuracy),
            less=Message("That is less than one member's {accuracy:.1%}.", accuracy=self.accuracy),
            same=Message(
                "That is the same as one member's {accuracy:.1%}.", accuracy=self.accuracy
            ),
        )
        diversity = Message(
            "On average over the three pairs, Q is {q} and the double fault is {double_fault:.1%}.",
            q=shown(q),
            double_fault=double_fault,
        )
        return paragraph(result, comparison, diversity)

    def charts(self) -> dict[str, TitledChart]:
        return {"the-vote-against-q": self._vote_chart(), "rows-of-two-members": self._counts()}

    def _vote_chart(self) -> TitledChart:
        points = _by_likeness(self.accuracy)
        traces = [
            line(tr("One member"), pd.Series(self.accuracy, [-1, 1]), GREY, "dash"),
            line(tr("Vote of three"), points.set_index("q")["vote"], BLUE),
            setting_marker(self._point["q"], self._point["vote"]),
        ]
        xaxis = {"title": tr("Q statistic"), "range": [-1.05, 1.05], "hoverformat": ".2f"}
        chart = figure(traces, HEIGHT, xaxis=xaxis, yaxis=percent_axis(tr("Accuracy")))
        table = points.rename(columns={"df": tr("double fault")})
        return TitledChart(chart, headed(table), tr("The vote against Q"))

    def _counts(self) -> TitledChart:
        a, b, _ = three_members(self.accuracy, round(self.likeness, 1)).right.T
        counts = pd.DataFrame(
            [[(of_a & of_b).sum() for of_b in (b, ~b)] for of_a in (a, ~a)],
            pd.Index([tr("A is right"), tr("A is wrong")], name=tr("Rows")),
            [tr("B is right"), tr("B is wrong")],
        )
        cells = go.Heatmap(
            z=counts.to_numpy().tolist(),
            x=counts.columns,
            y=counts.index,
            texttemplate="%{z:,}",
            textfont={"color": PAGE_INK, "size": 22},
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
        chart = figure([cells], HEIGHT, xaxis=xaxis, yaxis=yaxis)
        return TitledChart(chart, counts, tr("Rows of two members"))
