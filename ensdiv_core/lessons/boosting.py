"""AdaBoost round by round, in its form for any number of classes (SAMME).

scikit-learn's AdaBoost does not keep the rows' weights, which are what this lesson shows.
"""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from sklearn.tree import DecisionTreeClassifier

from ensdiv_core.errors import InputError
from ensdiv_core.lessons.datasets import Split
from ensdiv_core.lessons.drawing import GRID, HEIGHT, class_map, growth_chart, points_of
from ensdiv_core.lessons.lesson import Lesson, compared
from ensdiv_core.lessons.trees import MAX_TREES, accuracy_by_count, running_votes
from ensdiv_core.present.charts.style import BLUE, ORANGE, Chart, figure
from ensdiv_core.words import counted

DEPTHS = range(1, 4)
START_ROUND, START_DEPTH = 10, 1
_ROUNDING = 1e-12

LESSON = Lesson(
    key="boosting",
    title="Boosting",
    minutes=6,
    question="Bagging leaves the differences between its trees to chance. What happens if each "
    "new tree is made to care most about the rows that earlier trees missed?",
    terms={
        "A row's weight": "is how much it counts in training. Heavy rows have large marks.",
        "AdaBoost": "adds a tree in each round, and raises the weights of the rows it misses.",
        "Depth": "is how many questions a tree may ask about one row.",
        "A weighted vote": "counts a tree more if it missed less weight.",
    },
    exercise="On the simulated rows, go on to round 50. Which rows are heavy now, and is the vote "
    "better?",
    answer="The heaviest rows lie where the classes overlap, and several lie among the other "
    "class. Boosting bends its boundary to fit them. On the test rows, the vote gains nothing by "
    "this: it jumps up and down, and ends at 88.6%. This is called overfitting. On Sonar, "
    "round 50 is still better than round 10.",
)


class Ending(Enum):
    ALL_ROUNDS = auto()
    NO_ERRORS = auto()
    NO_BETTER_THAN_GUESSING = auto()


@dataclass(frozen=True, eq=False)
class Round:
    tree: DecisionTreeClassifier
    row_weights: np.ndarray
    """What the tree was trained with. They add up to 1."""
    is_missed: np.ndarray
    """For each training row."""
    vote_weight: float

    @property
    def error(self) -> float:
        return float(self.row_weights[self.is_missed].sum())

    @property
    def next_row_weights(self) -> np.ndarray:
        raised = self.row_weights * np.exp(self.vote_weight * self.is_missed)
        return raised / raised.sum()


@dataclass(frozen=True, eq=False)
class Team:
    split: Split
    rounds: list[Round]
    ending: Ending
    accuracy: pd.DataFrame
    """On the test rows, by round."""


def grow(split: Split, depth: int) -> Team:
    rounds, ending = _boost(split.X_train, split.y_train, depth)
    if not rounds:
        raise InputError(
            f"On these training rows, a tree of depth {depth} is no better than guessing, so "
            "boosting cannot start. Try a greater depth, or other data."
        )
    labels = np.array([step.tree.predict(split.X_test) for step in rounds])
    votes = running_votes(labels, split.n_classes, np.array([step.vote_weight for step in rounds]))
    accuracy = accuracy_by_count(labels, votes, split.y_test).rename_axis("Round")
    return Team(split, rounds, ending, accuracy)


def _boost(X: np.ndarray, y: np.ndarray, depth: int) -> tuple[list[Round], Ending]:
    n_classes = len(np.unique(y))
    rounds, weights = list[Round](), np.full(len(y), 1 / len(y))
    for _ in range(MAX_TREES):
        tree = DecisionTreeClassifier(max_depth=depth, random_state=0)
        is_missed = tree.fit(X, y, sample_weight=weights).predict(X) != y
        if not is_missed.any():
            # The formula gives such a tree an infinite weight. scikit-learn also gives it 1.
            return [*rounds, Round(tree, weights, is_missed, 1)], Ending.NO_ERRORS
        error = weights[is_missed].sum()
        if error >= 1 - 1 / n_classes - _ROUNDING:
            return rounds, Ending.NO_BETTER_THAN_GUESSING
        vote_weight = np.log((1 - error) / error) + np.log(n_classes - 1)
        rounds.append(Round(tree, weights, is_missed, vote_weight))
        weights = rounds[-1].next_row_weights
    return rounds, Ending.ALL_ROUNDS


@dataclass(frozen=True, eq=False)
class FirstRounds:
    team: Team
    wanted: int

    @property
    def count(self) -> int:
        """Boosting may have stopped before the round that is wanted."""
        return min(self.wanted, len(self.team.rounds))

    def sentence(self) -> str:
        votes = self.team.accuracy["Vote"]
        first, now = votes[1], votes[self.count]
        if self.count == 1:
            return f"{self._training()} Alone, it is right on {now:.1%} of the test rows."
        return (
            f"{self._training()} The vote of {self.count} trees is right on {now:.1%} of the test "
            f"rows. That is {compared(now, first)} the first tree's {first:.1%}."
        )

    def _training(self) -> str:
        newest = self.team.rounds[self.count - 1]
        if not newest.is_missed.any():
            return f"Tree {self.count} misses no training row, so boosting stops there."
        misses = (
            f"Tree {self.count} misses {counted(newest.is_missed.sum(), 'training row')} with "
            f"{newest.error:.1%} of the weight"
        )
        is_last = self.count == len(self.team.rounds)
        if is_last and self.team.ending == Ending.NO_BETTER_THAN_GUESSING:
            return f"{misses}, and boosting stops because the next tree can only guess."
        raised = newest.next_row_weights[newest.is_missed].sum()
        return f"{misses}. Their share is then raised to {raised:.1%}."

    def charts(self) -> dict[str, Chart]:
        pictures = self._maps() if self.team.split.is_simulated else self._weights()
        return pictures | {"Test accuracy": growth_chart(self.team.accuracy, self.count)}

    def _maps(self) -> dict[str, Chart]:
        split, rounds = self.team.split, self.team.rounds[: self.count]
        regions = np.array([step.tree.predict(GRID) for step in rounds])
        vote = running_votes(regions, 2, np.array([step.vote_weight for step in rounds]))[-1]
        weights = rounds[-1].row_weights
        weighted = points_of(split.X_train, split.y_train, weight=weights)
        return {
            f"Tree {self.count}": class_map(weighted, regions[-1], weights * len(weights)),
            f"Vote of {self.count}": class_map(points_of(split.X_train, split.y_train), vote),
        }

    def _weights(self) -> dict[str, Chart]:
        newest = self.team.rounds[self.count - 1]
        rows = pd.DataFrame(
            {"weight": newest.row_weights, "missed": newest.is_missed},
            pd.RangeIndex(1, len(newest.is_missed) + 1, name="Training row"),
        )
        usual = 1 / len(rows)
        traces = [
            go.Scatter(
                name=name,
                x=part.index.tolist(),
                y=part["weight"].tolist(),
                mode="markers",
                marker={
                    "color": colour,
                    "symbol": symbol,
                    "size": (7 * np.sqrt(part["weight"] / usual)).clip(3, 24).tolist(),
                    "line": {"width": 0},
                },
            )
            for name, part, colour, symbol in [
                ("Right", rows[~rows["missed"]], BLUE, "circle"),
                ("Missed", rows[rows["missed"]], ORANGE, "x"),
            ]
        ]
        chart = figure(
            traces,
            HEIGHT,
            xaxis={"title": "Training row"},
            yaxis={"title": "Weight", "tickformat": ".1%", "rangemode": "tozero"},
            legend={"itemsizing": "constant"},
        )
        return {f"Row weights for tree {self.count}": Chart(chart, rows)}
