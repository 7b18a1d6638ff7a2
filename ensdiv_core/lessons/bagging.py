"""Bagging and random subspaces, tree by tree."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from sklearn.tree import DecisionTreeClassifier

from ensdiv_core.lessons.datasets import Split
from ensdiv_core.lessons.drawing import GRID, HEIGHT, class_map, growth_chart, points_of
from ensdiv_core.lessons.lesson import Lesson, compared
from ensdiv_core.lessons.trees import (
    MAX_TREES,
    accuracy_by_count,
    bootstrap_counts,
    running_votes,
)
from ensdiv_core.present.charts.style import BLUE, FAINT, Chart, figure
from ensdiv_core.words import counted

START_TREES = 25
_DRAWN_COLUMNS = 60

LESSON = Lesson(
    key="bagging",
    title="Bagging",
    minutes=6,
    question="A deep tree changes a lot when its training data changes a little. Can we use this "
    "to get a diverse team from one table?",
    terms={
        "A bootstrap sample": "picks rows at random. A row that is picked several times is "
        "drawn larger or darker.",
        "Bagging": "trains each tree on its own bootstrap sample. The trees then vote.",
        "Random subspaces": "give each tree all rows, but a random half of the features.",
    },
    exercise="On the simulated rows, choose Subspaces, and then Both. Why is the vote so poor with "
    "Subspaces alone?",
    answer="With two features, Subspaces can make only two different trees, and each sees one "
    "feature. The vote just copies one of them, and falls from 91% to 65%. With Both, the trees "
    "also get different rows, and the vote reaches 84%. Subspaces need many features: on Sonar, "
    "which has 60, their vote gets 70% and bagging gets 76%.",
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
    votes = running_votes(labels, split.n_classes, np.ones(MAX_TREES))
    return Team(split, method, members, accuracy_by_count(labels, votes, split.y_test))


@dataclass(frozen=True, eq=False)
class FirstTrees:
    team: Team
    count: int

    def sentence(self) -> str:
        newest, so_far = self.team.members[self.count - 1], self.team.accuracy.loc[: self.count]
        sees = (
            f"Tree {self.count} sees {np.count_nonzero(newest.row_counts)} of "
            f"{counted(len(newest.row_counts), 'training row')} and {newest.has_feature.sum()} of "
            f"{counted(len(newest.has_feature), 'feature')}."
        )
        vote, alone = so_far["Vote"].iloc[-1], so_far["Each tree"].mean()
        if self.count == 1:
            return f"{sees} Alone, it is right on {vote:.1%} of the test rows."
        return (
            f"{sees} The vote of {self.count} trees is right on {vote:.1%} of the test rows. That "
            f"is {compared(vote, alone)} the average of its trees, {alone:.1%}."
        )

    def charts(self) -> dict[str, Chart]:
        pictures = self._maps() if self.team.split.is_simulated else self._samples()
        return pictures | {"Test accuracy": growth_chart(self.team.accuracy, self.count)}

    def _maps(self) -> dict[str, Chart]:
        split, members = self.team.split, self.team.members[: self.count]
        regions = np.array([member.predict(GRID) for member in members])
        drawn = members[-1].row_counts
        sample = points_of(split.X_train, split.y_train, times_drawn=drawn)
        everything = points_of(split.X_train, split.y_train)
        return {
            f"Tree {self.count}": class_map(sample, regions[-1], drawn),
            f"Vote of {self.count}": class_map(everything, regions.mean(axis=0)),
        }

    def _samples(self) -> dict[str, Chart]:
        members, charts = self.team.members[: self.count], {}
        if self.team.method != Method.SUBSPACES:
            counts = [member.row_counts for member in members]
            charts["Rows drawn"] = _sample_chart(np.array(counts), "Row")
        if self.team.method != Method.BAGGING:
            features = [member.has_feature for member in members]
            charts["Features drawn"] = _sample_chart(np.array(features, int), "Feature")
        return charts


def _sample_chart(counts: np.ndarray, noun: str) -> Chart:
    """`counts` has a line for each tree. The more often something is drawn, the bluer it is."""
    n_trees, n_columns = counts.shape
    cells = go.Heatmap(
        z=counts[:, :_DRAWN_COLUMNS].tolist(),
        x0=1,
        y0=1,
        colorscale=[[0, FAINT], [1, BLUE]],
        zmin=0,
        zmax=min(3, counts.max()),
        showscale=False,
        hovertemplate=f"Tree %{{y}}, {noun.lower()} %{{x}}: drawn %{{z}} ×<extra></extra>",
    )
    title = noun if n_columns <= _DRAWN_COLUMNS else f"First {_DRAWN_COLUMNS} {noun.lower()}s"
    xaxis = {"title": title, "showgrid": False, "dtick": 20 if n_columns > 20 else 1}
    yaxis = {"title": "Tree", "range": [max(n_trees, 10) + 0.5, 0.5], "showgrid": False}
    trees = pd.RangeIndex(1, n_trees + 1, name="Tree")
    numbers = pd.DataFrame(counts, trees, range(1, n_columns + 1)).add_prefix(f"{noun} ")
    return Chart(figure([cells], HEIGHT, xaxis=xaxis, yaxis=yaxis, margin={"t": 4}), numbers)
