"""The search for a team's second member, among every fourth band of sonar."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.lessons.datasets import sonar_task
from ensdiv_core.lessons.drawing import HEIGHT, percent_axis
from ensdiv_core.lessons.lesson import Lesson, TitledChart
from ensdiv_core.lessons.small_search import ITERATIONS, SETTINGS, SIZE, iterations
from ensdiv_core.messages import Message, tr
from ensdiv_core.present.charts.headings import headed
from ensdiv_core.present.charts.style import (
    BLUE,
    FAINT,
    GREY,
    ORANGE,
    PINK,
    figure,
    name_axis,
)
from ensdiv_core.search.colony.colonies import ParetoColony
from ensdiv_core.search.member import Member
from ensdiv_core.search.published import PublishedSearch

Points = set[tuple[float, ...]]
"""Subsets' accuracy, and their disagreement with the first member."""

LESSON = Lesson(
    key="colony",
    title=Message("The colony"),
    minutes=5,
    question=Message(
        "MCSBFS builds a team one member at a time, and there are too many subsets of features to "
        "try them all. How does it find a second member that is both good and different?"
    ),
    terms=(
        Message(
            "**An ant** picks four Sonar features at random, and prefers those with more pheromone."
        ),
        Message(
            "**Pheromone** is a number for each feature. It grows if good subsets use the feature."
        ),
        Message(
            "**The Pareto archive** keeps the subsets that no other beats in both accuracy and "
            "disagreement."
        ),
        Message("**Disagreement** is the share of rows where just one of two members is right."),
    ),
    exercise=Message(
        "Press Play and watch to the end. Is the most accurate subset in the archive also the most "
        "different from member 1?"
    ),
    answer=Message(
        "No. Along the archive, more disagreement always comes with less accuracy. The published "
        "method takes the most accurate subset as member 2, and then searches for member 3. These "
        "scores guided the search, so the finished team must be tested on other rows. The Search "
        "page does all of this on your own table."
    ),
)
DESCRIPTION = Message(
    "The search uses 15 of Sonar's features, and disagreement in place of Sc. Its accuracy is its "
    "own cross-validation, not a test."
)


@dataclass(frozen=True, eq=False)
class Frame:
    number: int
    """The iteration, counted from 1."""
    features: pd.Index
    subsets: np.ndarray
    measured: np.ndarray
    pheromone: np.ndarray
    """Shape (2, features): for accuracy, and for disagreement."""
    archive_before: Points
    archive: Points

    def sentence(self) -> Message:
        entered, left = self.archive - self.archive_before, self.archive_before - self.archive
        totals = self.pheromone.sum(axis=0)
        leading = np.sort(totals)[-SIZE:].sum() / totals.sum()
        return Message(
            "Iteration {number} of {n_iterations}: {n_entered:# subset|# subsets} entered the "
            "archive and {n_left} went out, so it holds {n_held}. The {size} leading features have "
            "{leading_share:.0%} of the pheromone. Before the first iteration, any {size} had "
            "{even_share:.0%}.",
            number=self.number,
            n_iterations=ITERATIONS,
            n_entered=len(entered),
            n_left=len(left),
            n_held=len(self.archive),
            size=SIZE,
            leading_share=leading,
            even_share=SIZE / len(totals),
        )

    def charts(self) -> dict[str, TitledChart]:
        return {
            "the-ants-picks": self._picks(),
            "pheromone": self._pheromone(),
            "pareto-archive": self._archive(),
        }

    def _picks(self) -> TitledChart:
        picked = np.eye(len(self.features), dtype=int)[self.subsets].sum(axis=1)
        cells = go.Heatmap(
            z=picked.tolist(),
            y0=1,
            colorscale=[[0, FAINT], [1, BLUE]],
            showscale=False,
            xgap=2,
            ygap=2,
            hoverinfo="skip",
        )
        ants = {"title": tr("Ant"), "autorange": "reversed", "dtick": 1, "showgrid": False}
        chart = figure([cells], HEIGHT, xaxis=name_axis(self.features), yaxis=ants, margin={"t": 4})
        return TitledChart(
            chart, pd.DataFrame(picked, columns=self.features), tr("The ants' picks")
        )

    def _pheromone(self) -> TitledChart:
        names = [tr("For accuracy"), tr("For disagreement")]
        trails = pd.DataFrame(self.pheromone.T, self.features.rename(tr("Feature")), names)
        bars = [
            go.Bar(name=name, y=trail.tolist(), marker_color=colour, hoverinfo="y")
            for name, trail, colour in zip(names, self.pheromone, [BLUE, ORANGE], strict=True)
        ]
        xaxis, yaxis = name_axis(self.features), {"hoverformat": ".2f"}
        return TitledChart(figure(bars, HEIGHT, xaxis=xaxis, yaxis=yaxis), trails, tr("Pheromone"))

    def _archive(self) -> TitledChart:
        before, now = self.archive_before, self.archive
        groups = [
            (tr("Tried"), _as_points(self.measured) - now, GREY, "circle", 6),
            (tr("Kept"), now & before, BLUE, "circle", 12),
            (tr("Entered"), now - before, ORANGE, "diamond", 15),
            (tr("Went out"), before - now, PINK, "x", 12),
        ]
        tables, traces = [], []
        for name, points, colour, symbol, size in groups:
            names = pd.Index([name] * len(points), name="point")
            table = pd.DataFrame(sorted(points), names, ["accuracy", "disagreement"])
            tables.append(table)
            traces.append(
                go.Scatter(
                    name=name,
                    x=table["disagreement"].tolist() or [None],
                    y=table["accuracy"].tolist() or [None],
                    mode="markers",
                    marker={"color": colour, "symbol": symbol, "size": size},
                )
            )
        chart = figure(
            traces,
            HEIGHT,
            xaxis=percent_axis(tr("Disagreement with member 1"), range=[0.15, 0.55]),
            yaxis=percent_axis(tr("Search accuracy"), range=[0.45, 0.85]),
        )
        return TitledChart(chart, headed(pd.concat(tables)), tr("Pareto archive"))


def _as_points(scores: np.ndarray) -> Points:
    return set(map(tuple, scores.tolist()))


def frames() -> list[Frame]:
    task = sonar_task()
    X = task.X.iloc[:, ::4]
    search = PublishedSearch(Dataset(X, task.y, 2), SETTINGS, None, (0, 0))
    colony = ParetoColony(search.heuristic, SIZE, SETTINGS.rules, np.random.default_rng(0))
    history, before = [], Points()
    first_member = Member((1, 2, 8, 11), search.recipe)
    for number, (subsets, measured) in enumerate(iterations(search, colony, [first_member]), 1):
        now = _as_points(colony.archive.objectives)
        pheromone = colony.pheromone.copy()
        history.append(Frame(number, X.columns, subsets, measured, pheromone, before, now))
        before = now
    return history
