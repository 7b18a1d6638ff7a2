"""The exact parts of a team's expected Brier loss: noise + bias + variance − diversity.

After Wood et al. (2023). For this loss the team is the arithmetic mean of its members.

On one row, let p be the true probabilities, q a tree's, t the mean of its team's, and m the mean of
all trees. Noise is 1 − |p|², and bias is |m − p|². Variance is the mean of |q − m|², and diversity
that of |q − t|². Since m comes from only a few training sets, a little of the variance counts as
bias.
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
from ensdiv_core.lessons.lesson import Lesson, TitledChart
from ensdiv_core.lessons.trees import forest_tree, probabilities_by_depth
from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.charts.headings import headed
from ensdiv_core.present.charts.style import BLUE, GREY, ORANGE, PINK, TEAL, figure

DEPTHS, SIZES = range(1, 11), range(1, 16)
START_DEPTH, START_SIZE = 6, 10
TRAINING_SETS = 10
_LOOKS = {
    "noise": (GREY, "dot"),
    "bias": (ORANGE, "dash"),
    "variance": (PINK, "dashdot"),
    "diversity": (TEAL, "longdash"),
    "loss": (BLUE, "solid"),
}

LESSON = Lesson(
    key="bias-variance",
    title=Message("Bias and variance"),
    minutes=7,
    question=Message(
        "We train a team of random trees on each of ten training sets, and average its members' "
        "probabilities. Where does its loss come from, and which part can a team remove?"
    ),
    terms=(
        Message("**Loss** is the squared error of the probabilities (the Brier score)."),
        Message("**Noise** is the loss that even a perfect model would have."),
        Message("**Bias** is how far the average tree of all teams is from the truth."),
        Message("**Variance** is how far single trees are from that average."),
        Message("**Diversity** is how far trees are from the average of their own team."),
    ),
    exercise=Message(
        "On the simulated rows, find the best depth for one tree, and then for 15 trees. Why do "
        "they differ?"
    ),
    answer=Message(
        "One tree is best at a depth of 3 or 4, and 15 trees at 5 or 6. Deeper trees have less "
        "bias but more variance. One tree pays for all of that variance, while a team's diversity "
        "removes most of it. So a team can use deeper trees, but it cannot remove their bias."
    ),
)


class Axis(StrEnum):
    DEPTH = "depth"
    SIZE = "size"


def decompose(forests: Iterable[np.ndarray], truth: np.ndarray) -> pd.DataFrame:
    """Tabulate the loss and its parts by depth and size, as means over rows and training sets.

    There is one forest for each training set, with probabilities of shape (trees, depths, rows,
    classes). `truth` has shape (rows, classes). The figures for a team size are the mean over
    every team of that size within a forest, which has a closed form.
    """

    def squared(values: np.ndarray) -> np.ndarray:
        """Sum the squares over the classes, and average them over the rows."""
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
            "noise": noise,
            "bias": bias,
            "variance": variance,
            "diversity": reached * forest_diversity,
            "loss": forest_loss + (1 - reached) * forest_diversity,
        }
        tables[size] = pd.DataFrame(parts, range(1, len(bias) + 1))
    return pd.concat(tables, names=[Axis.SIZE.value, Axis.DEPTH.value]).swaplevel().sort_index()


def forests_of(split: Split) -> Iterator[np.ndarray]:
    """Yield a forest's probabilities for each training set.

    Simulated training sets are new each time. Others are random halves of the training rows.
    Those overlap, so they vary less than new samples would.
    """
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
    """Decompose the loss. Real rows have no known probabilities, so their noise counts as bias."""
    if split.is_simulated:
        return decompose(forests_of(split), datasets.true_probabilities(split.X_test))
    parts = decompose(forests_of(split), np.eye(split.n_classes)[split.y_test])
    return parts.drop(columns="noise")


def description(split: Split) -> Message:
    if split.is_simulated:
        training = Message("The training rows are simulated anew for each team.")
    else:
        training = Message(
            "Each team trains on a random half of the training rows. The noise is not known, so it "
            "counts as bias."
        )
    return paragraph(split.description, training)


def _part_titles() -> dict[str, str]:
    return {
        "noise": tr("Noise"),
        "bias": tr("Bias"),
        "variance": tr("Variance"),
        "diversity": tr("Diversity"),
        "loss": tr("Loss"),
    }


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

    def sentence(self) -> Message:
        now = self._now
        if "noise" in now:
            total = Message(
                "Noise {noise:.3f} + bias {bias:.3f} + variance {variance:.3f} − diversity "
                "{diversity:.3f} gives a loss of about {loss:.3f} on the test rows.",
                **now,
            )
        else:
            total = Message(
                "Bias with noise {bias:.3f} + variance {variance:.3f} − diversity {diversity:.3f} "
                "gives a loss of about {loss:.3f} on the test rows.",
                **now,
            )
        if self.size == 1:
            effect = Message("One tree has no diversity, so all of its variance stays.")
        elif f"{now['variance']:.3f}" == "0.000":
            effect = Message("The trees have almost no variance for a team to remove.")
        else:
            effect = Message(
                "The diversity of {n} trees removes {share:.0%} of the variance, and none of the "
                "bias.",
                n=self.size,
                share=now["diversity"] / now["variance"],
            )
        return paragraph(total, effect)

    def charts(self) -> dict[str, TitledChart]:
        curves_id = "against-depth" if self.axis == Axis.DEPTH else "against-team-size"
        return {"the-parts-of-the-loss": self._bars(), curves_id: self._curves()}

    def _bars(self) -> TitledChart:
        now, titles = self._now, _part_titles()
        steps = now.drop("loss") * np.where(now.index[:-1] == "diversity", -1, 1)
        bases = [*np.minimum(steps.cumsum(), steps.cumsum() - steps), 0]
        signs = {"bias": "+ ", "variance": "+ ", "diversity": "− ", "loss": "= "}
        signs[now.index[0]] = ""
        bars = go.Bar(
            y=[signs[name] + titles[name] for name in now.index],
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
        xaxis = {
            "title": tr("Brier loss"),
            "range": [0, 1.3 * self.parts["loss"].max()],
            "nticks": 5,
        }
        yaxis = {"autorange": "reversed", "showgrid": False}
        chart = figure([bars], HEIGHT, xaxis=xaxis, yaxis=yaxis, margin={"t": 4})
        numbers = now.rename(titles).rename_axis(tr("Part")).to_frame(tr("Brier loss"))
        return TitledChart(chart, numbers, tr("The parts of the loss"))

    def _curves(self) -> TitledChart:
        if self.axis == Axis.DEPTH:
            title, axis_title = tr("Against depth"), tr("Depth")
            at, curves = self.depth, self.parts.xs(self.size, level=Axis.SIZE)
        else:
            title, axis_title = tr("Against team size"), tr("Trees")
            at, curves = self.size, self.parts.xs(self.depth, level=Axis.DEPTH)
        titles = _part_titles()
        setting = {"type": "line", "x0": at, "x1": at, "y0": 0, "y1": 1, "yref": "paper"}
        chart = figure(
            [line(titles[name], curves[name], *_LOOKS[name]) for name in curves],
            HEIGHT,
            xaxis={"title": axis_title},
            yaxis={"range": [0, 1.05 * self.parts["loss"].max()], "hoverformat": ".3f"},
            shapes=[setting | {"line": {"color": GREY, "width": 2}}],
            legend={"orientation": "v", "x": 1.02, "yanchor": "top"},
            margin={"t": 4},
            hovermode="x unified",
        )
        return TitledChart(chart, headed(curves.rename(columns=titles)), title)
