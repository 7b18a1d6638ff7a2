"""Two simulated classifiers with the same confusion matrix, whose errors can be moved apart."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.lessons.drawing import HEIGHT
from ensdiv_core.lessons.lesson import Lesson, TitledChart
from ensdiv_core.measures.rates import confusion, distribution
from ensdiv_core.measures.report import measure_diversity
from ensdiv_core.measures.similarity import output_similarity
from ensdiv_core.messages import Message, tr
from ensdiv_core.present.charts.style import FAINT, ORANGE, figure, name_axis
from ensdiv_core.present.diversity.sentences import shown

MISSED, _CLASS_ROWS = 10, 40
START_SHARED = 0
_TRUTH = np.repeat([0, 1], _CLASS_ROWS)

LESSON = Lesson(
    key="sc-and-q",
    title=Message("What Sc cannot see"),
    minutes=3,
    question=Message(
        "MCSBFS searches for members that are accurate and different, and its published form "
        "measures their likeness with Sc. Does Sc notice when two members miss different rows?"
    ),
    terms=(
        Message("**MCSBFS** is the Multiple Classifier System Based on Feature Selection."),
        Message("**A confusion matrix** counts the rows by their true and their predicted class."),
        Message(
            "**Sc** is the output similarity. It compares two confusion matrices, and is 1 if they "
            "are equal."
        ),
        Message("**Q and the double fault** grow when two members miss the same rows."),
    ),
    exercise=Message(
        "Move the slider from 0 to {n}. Which of the three measures change, and which one would "
        "you use to choose a member?",
        n=MISSED,
    ),
    answer=Message(
        "Q rises from −1 to 1 and the double fault from 0% to 25%, but Sc stays at 1. Sc sees only "
        "how many rows of each class are missed, and never which. Q and the double fault can tell "
        "a useful member from a copy."
    ),
)


@dataclass(frozen=True)
class Pair:
    """Each misses `MISSED` rows of either class, and `shared` of those are the same rows."""

    shared: int

    @property
    def _is_wrong(self) -> pd.DataFrame:
        place, start = np.tile(np.arange(_CLASS_ROWS), 2), MISSED - self.shared
        return pd.DataFrame({"A": place < MISSED, "B": (start <= place) & (place < start + MISSED)})

    def sentence(self) -> Message:
        wrong = self._is_wrong
        labels = wrong.apply(lambda misses: _TRUTH ^ misses)
        report = measure_diversity(_TRUTH, labels)
        outputs = distribution(confusion(_TRUTH, labels.to_numpy().T, 2))
        sc = float(output_similarity(outputs, outputs)[0, 1])
        return Message(
            "A and B each miss {n_missed} of {n_rows} simulated rows, and have "
            "{n_shared:# error|# errors} in common. Q is {q} and the double fault is "
            "{double_fault:.1%}. Sc is {sc}, as it would be for two copies of one classifier.",
            n_missed=wrong["A"].sum(),
            n_rows=len(wrong),
            n_shared=wrong.all(axis=1).sum(),
            q=shown(report.overall("q")),
            double_fault=report.overall("df"),
            sc=shown(sc),
        )

    def charts(self) -> dict[str, TitledChart]:
        wrong = self._is_wrong
        cells = go.Heatmap(
            z=wrong.to_numpy(int).T.tolist(),
            x0=1,
            colorscale=[[0, FAINT], [1, ORANGE]],
            showscale=False,
            xgap=2,
            ygap=16,
            hoverinfo="skip",
        )
        halves = {
            "tickvals": [20.5, 60.5],
            "ticktext": [
                tr("{n} rows of class {label}", n=_CLASS_ROWS, label=label) for label in (1, 2)
            ],
            "showgrid": False,
        }
        yaxis = name_axis(wrong.columns, autorange="reversed")
        chart = figure([cells], HEIGHT, xaxis=halves, yaxis=yaxis, margin={"t": 4})
        return {"missed-rows-in-orange": TitledChart(chart, wrong, tr("Missed rows, in orange"))}
