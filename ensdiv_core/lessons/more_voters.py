"""The accuracy of a vote against the size of the team: by formula, and with real trees."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pandas as pd
from scipy.stats import binom

from ensdiv_core.lessons.datasets import Split
from ensdiv_core.lessons.drawing import HEIGHT, line, percent_axis, setting_marker
from ensdiv_core.lessons.lesson import Lesson, TitledChart, by_comparison
from ensdiv_core.lessons.trees import forest_tree
from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.charts.style import BLUE, GREY, PINK, figure

SIZES = range(1, 52, 2)
PERCENTS, SHARED_PERCENTS = range(40, 91, 5), range(0, 101, 10)
START_SIZE, START_PERCENT, START_SHARED_PERCENT = 15, 70, 30
_SIMULATED_VOTES = 4000
_INDEX = pd.Index(SIZES)

LESSON = Lesson(
    key="more-voters",
    title=Message("More voters"),
    minutes=5,
    question=Message(
        "Three members can be better than one, so we may want many more. Does the vote come close "
        "to 100% if the team is large enough?"
    ),
    terms=(
        Message(
            "**Independent members** miss rows by chance. One member's error says nothing about "
            "another's."
        ),
        Message("**A shared error** is a row that every member misses. No vote can correct it."),
        Message(
            "**A decision tree** asks yes-or-no questions about features. A random tree trains on "
            "random rows and features."
        ),
    ),
    exercise=Message(
        "Simulate 51 members. Which team is better: one with 80% accuracy where 60% of the errors "
        "are shared, or one with only 60% accuracy where none are shared?"
    ),
    answer=Message(
        "The weaker members win, with 92.6% against 88.0%. The stronger ones all miss the same 12% "
        "of the rows, so no number of them can pass 88%. Members that are trained on the same "
        "table are rarely independent: choose Sonar to see real trees."
    ),
)


def majority_accuracy(accuracy: float) -> pd.Series:
    """Give, by team size, the chance that more than half of the independent members are right."""
    sizes = np.array(SIZES)
    return pd.Series(binom.sf(sizes // 2, sizes, accuracy), _INDEX)


def independent_accuracy(accuracy: float, n_classes: int) -> pd.Series:
    """Give the accuracy by team size, if errors are independent and even over the other classes.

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


def _charts(curves: pd.DataFrame, size: int) -> dict[str, TitledChart]:
    titles = {
        "vote": tr("Vote"),
        "independent": tr("If independent"),
        "limit": tr("Limit from shared errors"),
    }
    looks = {"vote": (BLUE, "solid"), "independent": (GREY, "dash"), "limit": (PINK, "dot")}
    traces = [line(titles[key], curves[key], *looks[key]) for key in curves]
    traces.append(setting_marker(size, curves["vote"][size]))
    chart = figure(
        traces, HEIGHT, xaxis={"title": tr("Members", "count")}, yaxis=percent_axis(tr("Accuracy"))
    )
    numbers = curves.rename(columns=titles).rename_axis(tr("Members", "count"))
    return {"accuracy-by-team-size": TitledChart(chart, numbers, tr("Accuracy by team size"))}


@dataclass(frozen=True)
class SimulatedVoters:
    """All members miss one set of rows together. On the other rows they are independent.

    With accuracy p, and a share c of the rows missed by all, the vote gets (1 − c) times the
    majority's accuracy for p / (1 − c).
    """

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
                "vote": limit * majority_accuracy(float(self._accuracy_elsewhere)),
                "independent": majority_accuracy(self.percent / 100),
                "limit": limit,
            }
        )

    def sentence(self) -> Message:
        vote = self.curves["vote"][self.size]
        result = Message(
            "A vote of {n:# simulated member|# simulated members} is right on {accuracy:.1%} of "
            "the rows.",
            n=self.size,
            accuracy=vote,
        )
        return paragraph(result, self._outlook())

    def _outlook(self) -> Message:
        elsewhere, limit = self._accuracy_elsewhere, float(self._limit)
        if elsewhere == 1:
            return Message("All errors are shared, so more members change nothing.")
        if elsewhere == Fraction(1, 2):
            if self.shared_percent:
                return Message(
                    "Outside the shared errors, a member is right just half of the time, so more "
                    "members change nothing."
                )
            return Message(
                "A member is right just half of the time, so more members change nothing."
            )
        if elsewhere < Fraction(1, 2):
            if self.shared_percent:
                return Message(
                    "Outside the shared errors, a member is wrong more often than right, so more "
                    "members make it worse."
                )
            return Message(
                "A member is wrong more often than right, so more members make it worse."
            )
        if limit == 1:
            return Message("No errors are shared, so more members bring it ever closer to 100%.")
        return Message(
            "A larger team comes close to {limit:.1%}, but never passes it, because all members "
            "miss the same {shared:.1%} of the rows.",
            limit=limit,
            shared=1 - limit,
        )

    def charts(self) -> dict[str, TitledChart]:
        return _charts(self.curves, self.size)


def forest_labels(split: Split) -> np.ndarray:
    """Give what each tree of a random forest predicts, in the shape (trees, test rows)."""
    rng = np.random.default_rng(0)
    trees = [forest_tree(split.X_train, split.y_train, rng) for _ in range(SIZES[-1])]
    return np.array([tree.predict(split.X_test) for tree in trees])


def forest_curves(split: Split) -> pd.DataFrame:
    """Give the test accuracy by team size, as a mean over teams that start at each tree in turn."""
    labels = forest_labels(split)
    votes = np.eye(split.n_classes, dtype=np.int8)[labels]
    tallies, accuracy = np.zeros_like(votes), {}
    for size in range(1, SIZES[-1] + 1):
        tallies += np.roll(votes, 1 - size, axis=0)
        if size in SIZES:
            accuracy[size] = (tallies.argmax(axis=2) == split.y_test).mean()
    independent = independent_accuracy(accuracy[1], split.n_classes)
    return pd.DataFrame({"vote": pd.Series(accuracy, _INDEX), "independent": independent})


@dataclass(frozen=True, eq=False)
class TreeVoters:
    curves: pd.DataFrame
    """From `forest_curves`."""
    n_classes: int
    size: int

    def sentence(self) -> Message:
        alone = self.curves["vote"][1]
        vote, independent = self.curves.loc[self.size]
        if self.size == 1:
            return Message(
                "On average, one random tree is right on {accuracy:.1%} of the test rows.",
                accuracy=alone,
            )
        result = Message(
            "A vote of {n} random trees is right on {accuracy:.1%} of the test rows.",
            n=self.size,
            accuracy=vote,
        )
        comparison = by_comparison(
            vote,
            alone,
            more=Message("That is more than one tree's {accuracy:.1%}.", accuracy=alone),
            less=Message("That is less than one tree's {accuracy:.1%}.", accuracy=alone),
            same=Message("That is the same as one tree's {accuracy:.1%}.", accuracy=alone),
        )
        if self.n_classes == 2:
            ideal = Message(
                "If such trees were independent, their vote would get {accuracy:.1%}.",
                accuracy=independent,
            )
        else:
            ideal = Message(
                "If such trees were independent, with errors spread evenly over the classes, their "
                "vote would get about {accuracy:.0%}.",
                accuracy=independent,
            )
        return paragraph(result, comparison, ideal)

    def charts(self) -> dict[str, TitledChart]:
        return _charts(self.curves, self.size)
