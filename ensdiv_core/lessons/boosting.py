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
from ensdiv_core.lessons.lesson import Lesson, TitledChart, by_comparison
from ensdiv_core.lessons.trees import MAX_TREES, accuracy_by_count, running_votes, vote_sentence
from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.charts.headings import headed
from ensdiv_core.present.charts.style import BLUE, ORANGE, figure

DEPTHS = range(1, 4)
"""Trees so shallow are too weak for a table with dozens of classes."""
START_ROUND, START_DEPTH = 10, 1
"""No round has a higher test accuracy, so not all of the later fall is overfitting."""
_ROUNDING = 1e-12

LESSON = Lesson(
    key="boosting",
    title=Message("Boosting"),
    minutes=6,
    question=Message(
        "Bagging leaves the differences between its trees to chance. What happens if each new tree "
        "is made to care most about the rows that earlier trees missed?"
    ),
    terms=(
        Message(
            "**A row's weight** is how much it counts in training. Heavy rows have large marks."
        ),
        Message(
            "**AdaBoost** adds a tree in each round, and raises the weights of the rows it misses."
        ),
        Message("**Depth** is how many questions a tree may ask about one row."),
        Message("**A weighted vote** counts a tree more if it missed less weight."),
    ),
    exercise=Message(
        "On the simulated rows, go on to round 50. Which rows are heavy now, and is the vote "
        "better?"
    ),
    answer=Message(
        "The heaviest rows lie where the classes overlap, and several lie among the other class. "
        "Boosting bends its boundary to fit them. On the test rows, the vote gains nothing by "
        "this: it jumps up and down, and ends at 88.6%. This is called overfitting. On Sonar, "
        "round 50 is still better than round 10."
    ),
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
            "On these training rows, a tree of depth {depth} is no better than guessing, so "
            "boosting cannot start. Try a greater depth, or other data.",
            depth=depth,
        )
    labels = np.array([step.tree.predict(split.X_test) for step in rounds])
    weights = np.array([step.vote_weight for step in rounds])
    return Team(split, rounds, ending, accuracy_by_count(labels, weights, split))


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
        """Give the number of rounds to show. Boosting may have stopped before the wanted one."""
        return min(self.wanted, len(self.team.rounds))

    def sentence(self) -> Message:
        votes = self.team.accuracy["vote"]
        first, now = votes[1], votes[self.count]
        comparison = by_comparison(
            now,
            first,
            more=Message("That is more than the first tree's {accuracy:.1%}.", accuracy=first),
            less=Message("That is less than the first tree's {accuracy:.1%}.", accuracy=first),
            same=Message("That is the same as the first tree's {accuracy:.1%}.", accuracy=first),
        )
        return paragraph(
            self._training(), vote_sentence(self.count, now), comparison if self.count > 1 else None
        )

    def _training(self) -> Message:
        newest = self.team.rounds[self.count - 1]
        if not newest.is_missed.any():
            return Message(
                "Tree {number} misses no training row, so boosting stops there.", number=self.count
            )
        misses = {"number": self.count, "n_missed": newest.is_missed.sum(), "error": newest.error}
        is_last = self.count == len(self.team.rounds)
        if is_last and self.team.ending == Ending.NO_BETTER_THAN_GUESSING:
            return Message(
                "Tree {number} misses {n_missed:# training row|# training rows} with {error:.1%} "
                "of the weight, and boosting stops because the next tree can only guess.",
                **misses,
            )
        return Message(
            "Tree {number} misses {n_missed:# training row|# training rows} with {error:.1%} of "
            "the weight. Their share is then raised to {raised:.1%}.",
            raised=newest.next_row_weights[newest.is_missed].sum(),
            **misses,
        )

    def charts(self) -> dict[str, TitledChart]:
        pictures = self._maps() if self.team.split.is_simulated else self._weights()
        return pictures | {
            "test-accuracy": growth_chart(self.team.accuracy, self.count, tr("Round"))
        }

    def _maps(self) -> dict[str, TitledChart]:
        split, rounds = self.team.split, self.team.rounds[: self.count]
        regions = np.array([step.tree.predict(GRID) for step in rounds])
        vote = running_votes(regions, 2, np.array([step.vote_weight for step in rounds]))[-1]
        weights = rounds[-1].row_weights
        weighted = points_of(split.X_train, split.y_train, weight=weights)
        unweighted = points_of(split.X_train, split.y_train)
        return {
            "tree": class_map(
                tr("Tree {number}", number=self.count),
                weighted,
                regions[-1],
                weights * len(weights),
            ),
            "vote-of": class_map(tr("Vote of {n}", n=self.count), unweighted, vote),
        }

    def _weights(self) -> dict[str, TitledChart]:
        newest = self.team.rounds[self.count - 1]
        rows = pd.DataFrame(
            {"weight": newest.row_weights, "missed": newest.is_missed},
            pd.RangeIndex(1, len(newest.is_missed) + 1, name=tr("Training row")),
        )
        usual_weight = 1 / len(rows)
        traces = [
            go.Scatter(
                name=name,
                x=part.index.tolist(),
                y=part["weight"].tolist(),
                mode="markers",
                marker={
                    "color": colour,
                    "symbol": symbol,
                    "size": (7 * np.sqrt(part["weight"] / usual_weight)).clip(3, 24).tolist(),
                    "line": {"width": 0},
                },
            )
            for name, part, colour, symbol in [
                (tr("Right"), rows[~rows["missed"]], BLUE, "circle"),
                (tr("Missed"), rows[rows["missed"]], ORANGE, "x"),
            ]
        ]
        chart = figure(
            traces,
            HEIGHT,
            xaxis={"title": tr("Training row")},
            yaxis={"title": tr("Weight"), "tickformat": ".1%", "rangemode": "tozero"},
            legend={"itemsizing": "constant"},
        )
        title = tr("Row weights for tree {number}", number=self.count)
        return {"row-weights-for-tree": TitledChart(chart, headed(rows), title)}
