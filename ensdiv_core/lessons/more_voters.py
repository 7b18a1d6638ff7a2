"""The accuracy of a vote against the size of the team: by formula, and with real trees."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pandas as pd
from scipy.stats import binom

from ensdiv_core.lessons.datasets import Split
from ensdiv_core.lessons.drawing import HEIGHT, line, percent_axis, setting_marker
from ensdiv_core.lessons.lesson import Lesson, compared
from ensdiv_core.lessons.trees import forest_tree
from ensdiv_core.present.charts.style import BLUE, GREY, PINK, Chart, figure
from ensdiv_core.words import counted

SIZES = range(1, 52, 2)
PERCENTS, SHARED_PERCENTS = range(40, 91, 5), range(0, 101, 10)
START_SIZE, START_PERCENT, START_SHARED_PERCENT = 15, 70, 30
_SIMULATED_VOTES = 4000
_INDEX = pd.Index(SIZES, name="Members")

LESSON = Lesson(
    key="more-voters",
    title="More voters",
    minutes=5,
    question="Three members can be better than one, so we may want many more. Does the vote come "
    "close to 100% if the team is large enough?",
    terms={
        "Independent members": "miss rows by chance. One member's error says nothing about "
        "another's.",
        "A shared error": "is a row that every member misses. No vote can correct it.",
        "A decision tree": "asks yes-or-no questions about features. A random tree trains on "
        "random rows and features.",
    },
    exercise="Simulate 51 members. Which team is better: one with 80% accuracy where 60% of the "
    "errors are shared, or one with only 60% accuracy where none are shared?",
    answer="The weaker members win, with 92.6% against 88.0%. The stronger ones all miss the same "
    "12% of the rows, so no number of them can pass 88%. Members that are trained on the same "
    "table are rarely independent: choose Sonar to see real trees.",
)


def majority_accuracy(accuracy: float) -> pd.Series:
    """By team size, the chance that more than half of the independent members are right."""
    sizes = np.array(SIZES)
    return pd.Series(binom.sf(sizes // 2, sizes, accuracy), _INDEX)


def independent_accuracy(accuracy: float, n_classes: int) -> pd.Series:
    """By team size, for independent members whose errors go evenly to the other classes.

    Among several classes, a vote can be won with less than half of the members. That chance is
    simulated, with ties settled at random.
    """
    if n_classes == 2:
        return majority_accuracy(accuracy)
    rng, others = np.random.default_rng(0), n_classes - 1
    chances = [accuracy, *[(1 - accuracy) / others] * others]
    tie_breaks = rng.random((_SIMULATED_VOTES, n_classes))
    tallies = (rng.multinomial(size, chances, _SIMULATED_VOTES) + tie_breaks for size in SIZES[1:])
    return pd.Series([accuracy, *((tally.argmax(axis=1) == 0).mean() for tally in tallies)], _INDEX)


def _chart(curves: pd.DataFrame, size: int) -> dict[str, Chart]:
    looks = {
        "Vote": (BLUE, "solid"),
        "If independent": (GREY, "dash"),
        "Limit from shared errors": (PINK, "dot"),
    }
    traces = [line(name, curves[name], *looks[name]) for name in curves]
    traces.append(setting_marker(size, curves["Vote"][size]))
    axes = {"xaxis": {"title": "Members"}, "yaxis": percent_axis("Accuracy")}
    return {"Accuracy by team size": Chart(figure(traces, HEIGHT, **axes), curves)}


@dataclass(frozen=True)
class SimulatedVoters:
    """All members miss one set of rows together. On the other rows they are independent."""

    percent: int
    """Each member's accuracy."""
    shared_percent: int
    """The part of a member's errors that all members make."""
    size: int

    @property
    def _limit(self) -> Fraction:
        return 1 - Fraction(self.shared_percent, 100) * Fraction(100 - self.percent, 100)

    @property
    def _accuracy_elsewhere(self) -> Fraction:
        return Fraction(self.percent, 100) / self._limit

    @property
    def curves(self) -> pd.DataFrame:
        limit = float(self._limit)
        return pd.DataFrame(
            {
                "Vote": limit * majority_accuracy(float(self._accuracy_elsewhere)),
                "If independent": majority_accuracy(self.percent / 100),
                "Limit from shared errors": limit,
            }
        )

    def sentence(self) -> str:
        vote = self.curves["Vote"][self.size]
        return (
            f"A vote of {counted(self.size, 'simulated member')} is right on {vote:.1%} of the "
            f"rows. {self._outlook()}"
        )

    def _outlook(self) -> str:
        elsewhere, limit = self._accuracy_elsewhere, float(self._limit)
        where = "Outside the shared errors, a member" if self.shared_percent else "A member"
        if elsewhere == 1:
            return "All errors are shared, so more members change nothing."
        if elsewhere == Fraction(1, 2):
            return f"{where} is right just half of the time, so more members change nothing."
        if elsewhere < Fraction(1, 2):
            return f"{where} is wrong more often than right, so more members make it worse."
        if limit == 1:
            return "No errors are shared, so more members bring it ever closer to 100%."
        return (
            f"A larger team comes close to {limit:.1%}, but never passes it, because all members "
            f"miss the same {1 - limit:.1%} of the rows."
        )

    def charts(self) -> dict[str, Chart]:
        return _chart(self.curves, self.size)


def forest_labels(split: Split) -> np.ndarray:
    """Shape (trees, test rows): what each tree of a random forest predicts."""
    rng = np.random.default_rng(0)
    trees = [forest_tree(split.X_train, split.y_train, rng) for _ in range(SIZES[-1])]
    return np.array([tree.predict(split.X_test) for tree in trees])


def forest_curves(split: Split) -> pd.DataFrame:
    """Test accuracy by team size. It is the mean over teams that start at each tree in turn."""
    labels = forest_labels(split)
    votes = np.eye(split.n_classes, dtype=np.int8)[labels]
    tallies, accuracy = np.zeros_like(votes), {}
    for size in range(1, SIZES[-1] + 1):
        tallies += np.roll(votes, 1 - size, axis=0)
        if size in SIZES:
            accuracy[size] = (tallies.argmax(axis=2) == split.y_test).mean()
    independent = independent_accuracy(accuracy[1], split.n_classes)
    return pd.DataFrame({"Vote": pd.Series(accuracy, _INDEX), "If independent": independent})


@dataclass(frozen=True, eq=False)
class TreeVoters:
    curves: pd.DataFrame
    """From `forest_curves`."""
    n_classes: int
    size: int

    def sentence(self) -> str:
        alone = self.curves["Vote"][1]
        vote, independent = self.curves.loc[self.size]
        if self.size == 1:
            return f"On average, one random tree is right on {alone:.1%} of the test rows."
        if self.n_classes == 2:
            ideal = f"were independent, their vote would get {independent:.1%}"
        else:
            ideal = (
                "were independent, with errors spread evenly over the classes, their vote would "
                f"get about {independent:.0%}"
            )
        return (
            f"A vote of {self.size} random trees is right on {vote:.1%} of the test rows. That is "
            f"{compared(vote, alone)} one tree's {alone:.1%}. If such trees {ideal}."
        )

    def charts(self) -> dict[str, Chart]:
        return _chart(self.curves, self.size)
