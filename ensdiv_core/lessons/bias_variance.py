"""The exact parts of a team's expected Brier loss: noise + bias + variance − diversity.

After Wood et al. (2023). For this loss the team is the arithmetic mean of its members.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.lessons import datasets
from ensdiv_core.lessons.datasets import Split
from ensdiv_core.lessons.drawing import HEIGHT, line
from ensdiv_core.lessons.lesson import Lesson
from ensdiv_core.lessons.trees import forest_tree, probabilities_by_depth
from ensdiv_core.present.charts.style import BLUE, GREY, ORANGE, PINK, TEAL, Chart, figure

DEPTHS, SIZES = range(1, 11), range(1, 16)
START_DEPTH, START_SIZE = 6, 10
TRAINING_SETS = 10
_LOOKS = {
    "Noise": (GREY, "dot"),
    "Bias": (ORANGE, "dash"),
    "Variance": (PINK, "dashdot"),
    "Diversity": (TEAL, "longdash"),
    "Loss": (BLUE, "solid"),
}

LESSON = Lesson(
    key="bias-variance",
    title="Bias and variance",
    minutes=7,
    question="We train a team of random trees on each of ten training sets, and average its "
    "members' probabilities. Where does its loss come from, and which part can a team remove?",
    terms={
        "Loss": "is the squared error of the probabilities (the Brier score).",
        "Noise": "is the loss that even a perfect model would have.",
        "Bias": "is how far the average tree of all teams is from the truth.",
        "Variance": "is how far single trees are from that average.",
        "Diversity": "is how far trees are from the average of their own team.",
    },
    exercise="On the simulated rows, find the best depth for one tree, and then for 15 trees. Why "
    "do they differ?",
    answer="One tree is best at a depth of 3 or 4, and 15 trees at 5 or 6. Deeper trees have less "
    "bias but more variance. One tree pays for all of that variance, while a team's diversity "
    "removes most of it. So a team can use deeper trees, but it cannot remove their bias.",
)


class Axis(StrEnum):
    DEPTH = "depth"
    SIZE = "size"


def decompose(forests: Iterable[np.ndarray], truth: np.ndarray) -> pd.DataFrame:
    """The loss and its parts by depth and team size, as means over rows and training sets.

    There is one forest for each training set, with probabilities of shape (trees, depths, rows,
    classes). `truth` has shape (rows, classes). The figures for a team size are the mean over
    every team of that size within a forest, which has a closed form.
    """

    def squared(values: np.ndarray) -> np.ndarray:
        """Summed over classes, and averaged over rows."""
        return np.einsum("...rk,...rk->...", values, values) / len(truth)

    means, tree_squares = [], []
    for forest in forests:
        n_trees = len(forest)
        means.append(forest.mean(axis=0))
        tree_squares.append(squared(forest).mean(axis=0))
    forest_means, tree_square = np.array(means), np.mean(tree_squares, axis=0)
    centre = forest_means.mean(axis=0)

    noise = max(0, 1 - squared(truth))
    bias = squared(centre - truth)
    variance = (tree_square - squared(centre)).clip(min=0)
    forest_diversity = (tree_square - squared(forest_means).mean(axis=0)).clip(0, variance)
    forest_loss = noise + squared(forest_means - truth).mean(axis=0)

    tables = {}
    for size in range(1, n_trees + 1):
        # The part of the whole forest's diversity that `size` of its trees have, on average.
        reached = (1 - 1 / size) / (1 - 1 / n_trees)
        parts = {
            "Noise": noise,
            "Bias": bias,
            "Variance": variance,
            "Diversity": reached * forest_diversity,
            "Loss": forest_loss + (1 - reached) * forest_diversity,
        }
        tables[size] = pd.DataFrame(parts, range(1, len(bias) + 1))
    return pd.concat(tables, names=[Axis.SIZE.value, Axis.DEPTH.value]).swaplevel().sort_index()


def forests_of(split: Split) -> Iterator[np.ndarray]:
    """Simulated training sets are new each time. Others are random halves of the training rows."""
    rng, n_rows = np.random.default_rng(0), len(split.y_train)
    X_test = np.ascontiguousarray(split.X_test)
    for _ in range(TRAINING_SETS):
        if split.is_simulated:
            X, y = datasets.simulated_rows(n_rows, rng)
        else:
            half = rng.permutation(n_rows)[: max(1, n_rows // 2)]
            X, y = split.X_train[half], split.y_train[half]
        trees = [forest_tree(X, y, rng, DEPTHS[-1]) for _ in SIZES]
        yield np.array(
            [probabilities_by_depth(tree, X_test, DEPTHS[-1], split.n_classes) for tree in trees]
        )


def parts_of(split: Split) -> pd.DataFrame:
    """Real rows have no known probabilities, only labels. Their noise then counts as bias."""
    if split.is_simulated:
        return decompose(forests_of(split), datasets.true_probabilities(split.X_test))
    parts = decompose(forests_of(split), np.eye(split.n_classes)[split.y_test])
    return parts.drop(columns="Noise")


def description(split: Split) -> str:
    if split.is_simulated:
        return f"{split.description} The training rows are simulated anew for each team."
    return (
        f"{split.description} Each team trains on a random half of the training rows. The noise "
        "is not known, so it counts as bias."
    )


@dataclass(frozen=True, eq=False)
class Decomposition:
    parts: pd.DataFrame
    """From `parts_of`."""
    depth: int
    size: int
    axis: Axis

    @property
    def _now(self) -> pd.Series:
        return self.parts.loc[(self.depth, self.size)]

    def sentence(self) -> str:
        now = self._now
        if "Noise" in now:
            start = f"Noise {now['Noise']:.3f} + bias {now['Bias']:.3f}"
        else:
            start = f"Bias with noise {now['Bias']:.3f}"
        if self.size == 1:
            effect = "One tree has no diversity, so all of its variance stays."
        elif f"{now['Variance']:.3f}" == "0.000":
            effect = "The trees have almost no variance for a team to remove."
        else:
            effect = (
                f"The diversity of {self.size} trees removes "
                f"{now['Diversity'] / now['Variance']:.0%} of the variance, and none of the bias."
            )
        return (
            f"{start} + variance {now['Variance']:.3f} − diversity {now['Diversity']:.3f} gives a "
            f"loss of about {now['Loss']:.3f} on the test rows. {effect}"
        )

    def charts(self) -> dict[str, Chart]:
        across = "depth" if self.axis == Axis.DEPTH else "team size"
        return {"The parts of the loss": self._bars(), f"Against {across}": self._curves()}

    def _bars(self) -> Chart:
        now = self._now
        steps = now.drop("Loss") * np.where(now.index[:-1] == "Diversity", -1, 1)
        bases = [*np.minimum(steps.cumsum(), steps.cumsum() - steps), 0]
        signs = {"Bias": "+ " if "Noise" in now else "", "Variance": "+ ", "Diversity": "− "}
        signs |= {"Noise": "", "Loss": "= "}
        bars = go.Bar(
            y=[signs[name] + name for name in now.index],
            x=now.tolist(),
            base=bases,
            orientation="h",
            marker_color=[_LOOKS[name][0] for name in now.index],
            text=[f"{value:.3f}" for value in now],
            textposition="outside",
            cliponaxis=False,
            hoverinfo="skip",
        )
        # A single tree has the highest loss, so this range fits every setting.
        xaxis = {"title": "Brier loss", "range": [0, 1.3 * self.parts["Loss"].max()], "nticks": 5}
        yaxis = {"autorange": "reversed", "showgrid": False}
        chart = figure([bars], HEIGHT, xaxis=xaxis, yaxis=yaxis, margin={"t": 4})
        return Chart(chart, now.rename("Brier loss").rename_axis("Part").to_frame())

    def _curves(self) -> Chart:
        if self.axis == Axis.DEPTH:
            title, at, curves = "Depth", self.depth, self.parts.xs(self.size, level=Axis.SIZE)
        else:
            title, at, curves = "Trees", self.size, self.parts.xs(self.depth, level=Axis.DEPTH)
        setting = {"type": "line", "x0": at, "x1": at, "y0": 0, "y1": 1, "yref": "paper"}
        chart = figure(
            [line(name, curves[name], *_LOOKS[name]) for name in curves],
            HEIGHT,
            xaxis={"title": title},
            yaxis={"range": [0, 1.05 * self.parts["Loss"].max()], "hoverformat": ".3f"},
            shapes=[setting | {"line": {"color": GREY, "width": 2}}],
            legend={"orientation": "v", "x": 1.02, "yanchor": "top"},
            margin={"t": 4},
            hovermode="x unified",
        )
        return Chart(chart, curves)
