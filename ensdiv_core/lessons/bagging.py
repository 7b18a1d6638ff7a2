"""Bagging and random subspaces, tree by tree."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from sklearn.tree import DecisionTreeClassifier

from ensdiv_core.lessons.datasets import Split
from ensdiv_core.lessons.drawing import GRID, HEIGHT, class_map, growth_chart, points_of
from ensdiv_core.lessons.lesson import Lesson, TitledChart, by_comparison
from ensdiv_core.lessons.trees import (
    MAX_TREES,
    accuracy_by_count,
    bootstrap_counts,
    vote_sentence,
)
from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.charts.style import BLUE, FAINT, figure

START_TREES = 25
_DRAWN_COLUMNS = 60

LESSON = Lesson(
    key="bagging",
    title=Message("Bagging"),
    minutes=6,
    question=Message(
        "A deep tree changes a lot when its training data changes a little. Can we use this to get "
        "a diverse team from one table?"
    ),
    terms=(
        Message(
            "**A bootstrap sample** picks rows at random. A row that is picked several times is "
            "drawn larger or darker."
        ),
        Message("**Bagging** trains each tree on its own bootstrap sample. The trees then vote."),
        Message("**Random subspaces** give each tree all rows, but a random half of the features."),
    ),
    exercise=Message(
        "On the simulated rows, choose Subspaces, and then Both. Why is the vote so poor with "
        "Subspaces alone?"
    ),
    answer=Message(
        "With two features, Subspaces can make only two different trees, and each sees one "
        "feature. The vote just copies one of them, and falls from 91% to 65%. With Both, the "
        "trees also get different rows, and the vote reaches 84%. Subspaces need many features: on "
        "Sonar, which has 60, their vote gets 70% and bagging gets 76%."
    ),
)


class Method(StrEnum):
    BAGGING = "bagging"
    SUBSPACES = "subspaces"
    BOTH = "both"


@dataclass(frozen=True, eq=False)
class Member:
    tree: DecisionTreeClassifier
    row_counts: np.ndarray
    """How often each training row is in its sample."""
    has_feature: np.ndarray

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.tree.predict(X[:, self.has_feature])


@dataclass(frozen=True, eq=False)
class Team:
    split: Split
    method: Method
    members: list[Member]
    accuracy: pd.DataFrame
    """On the test rows, by the number of trees."""


def grow(split: Split, method: Method) -> Team:
    rng = np.random.default_rng(0)
    n_rows, n_features = split.X_train.shape
    members = []
    for seed in range(MAX_TREES):
        row_counts, has_feature = np.ones(n_rows, int), np.ones(n_features, bool)
        if method != Method.SUBSPACES:
            row_counts = bootstrap_counts(n_rows, rng)
        if method != Method.BAGGING:
            has_feature = rng.permutation(n_features) < max(1, n_features // 2)
        tree = DecisionTreeClassifier(random_state=seed)
        tree.fit(split.X_train[:, has_feature], split.y_train, sample_weight=row_counts)
        members.append(Member(tree, row_counts, has_feature))
    labels = np.array([member.predict(split.X_test) for member in members])
    return Team(split, method, members, accuracy_by_count(labels, np.ones(MAX_TREES), split))


@dataclass(frozen=True, eq=False)
class FirstTrees:
    team: Team
    count: int

    def sentence(self) -> Message:
        newest, so_far = self.team.members[self.count - 1], self.team.accuracy.loc[: self.count]
        sample = Message(
            "Tree {number} sees {n_drawn_rows} of {n_rows:# training row|# training rows} and "
            "{n_drawn_features} of {n_features:# feature|# features}.",
            number=self.count,
            n_drawn_rows=np.count_nonzero(newest.row_counts),
            n_rows=len(newest.row_counts),
            n_drawn_features=newest.has_feature.sum(),
            n_features=len(newest.has_feature),
        )
        vote, alone = so_far["vote"].iloc[-1], so_far["each_tree"].mean()
        comparison = by_comparison(
            vote,
            alone,
            more=Message(
                "That is more than the average of its trees, {accuracy:.1%}.", accuracy=alone
            ),
            less=Message(
                "That is less than the average of its trees, {accuracy:.1%}.", accuracy=alone
            ),
            same=Message(
                "That is the same as the average of its trees, {accuracy:.1%}.", accuracy=alone
            ),
        )
        return paragraph(
            sample, vote_sentence(self.count, vote), comparison if self.count > 1 else None
        )

    def charts(self) -> dict[str, TitledChart]:
        pictures = self._maps() if self.team.split.is_simulated else self._samples()
        return pictures | {
            "test-accuracy": growth_chart(self.team.accuracy, self.count, tr("Trees"))
        }

    def _maps(self) -> dict[str, TitledChart]:
        split, members = self.team.split, self.team.members[: self.count]
        regions = np.array([member.predict(GRID) for member in members])
        drawn = members[-1].row_counts
        sample = points_of(split.X_train, split.y_train, times_drawn=drawn)
        everything = points_of(split.X_train, split.y_train)
        return {
            "tree": class_map(tr("Tree {number}", number=self.count), sample, regions[-1], drawn),
            "vote-of": class_map(tr("Vote of {n}", n=self.count), everything, regions.mean(axis=0)),
        }

    def _samples(self) -> dict[str, TitledChart]:
        members, charts = self.team.members[: self.count], {}
        if self.team.method != Method.SUBSPACES:
            counts = np.array([member.row_counts for member in members])
            charts["rows-drawn"] = _sample_chart(
                counts,
                title=tr("Rows drawn"),
                axis_title=tr("Row", "serial number"),
                cut_axis_title=tr("First {n} rows", n=_DRAWN_COLUMNS),
                hover=tr("Tree {tree}, row {row}: drawn {n} ×", tree="%{y}", row="%{x}", n="%{z}"),
                heading=lambda number: tr("Row {number}", number=number),
            )
        if self.team.method != Method.BAGGING:
            counts = np.array([member.has_feature for member in members], int)
            charts["features-drawn"] = _sample_chart(
                counts,
                title=tr("Features drawn"),
                axis_title=tr("Feature"),
                cut_axis_title=tr("First {n} features", n=_DRAWN_COLUMNS),
                hover=tr(
                    "Tree {tree}, feature {feature}: drawn {n} ×",
                    tree="%{y}",
                    feature="%{x}",
                    n="%{z}",
                ),
                heading=lambda number: tr("Feature {number}", number=number),
            )
        return charts


def _sample_chart(
    counts: np.ndarray,
    *,
    title: str,
    axis_title: str,
    cut_axis_title: str,
    hover: str,
    heading: Callable[[int], str],
) -> TitledChart:
    """Draw a line of `counts` for each tree. The more often something is drawn, the bluer it is."""
    n_trees, n_columns = counts.shape
    cells = go.Heatmap(
        z=counts[:, :_DRAWN_COLUMNS].tolist(),
        x0=1,
        y0=1,
        colorscale=[[0, FAINT], [1, BLUE]],
        zmin=0,
        zmax=min(3, counts.max()),
        showscale=False,
        hovertemplate=f"{hover}<extra></extra>",
    )
    xaxis = {
        "title": axis_title if n_columns <= _DRAWN_COLUMNS else cut_axis_title,
        "showgrid": False,
        "dtick": 20 if n_columns > 20 else 1,
    }
    yaxis = {
        "title": tr("Tree", "serial number"),
        "range": [max(n_trees, 10) + 0.5, 0.5],
        "showgrid": False,
    }
    chart = figure([cells], HEIGHT, xaxis=xaxis, yaxis=yaxis, margin={"t": 4})
    trees = pd.RangeIndex(1, n_trees + 1, name=tr("Tree", "serial number"))
    numbers = pd.DataFrame(counts, trees, range(1, n_columns + 1)).rename(columns=heading)
    return TitledChart(chart, numbers, title)
