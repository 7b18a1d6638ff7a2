"""Classifiers on two simulated features, where their boundaries can be seen."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from sklearn.datasets import make_moons

from ensdiv_core.figures.style import BLUE, ORANGE, PINK, Chart, figure
from ensdiv_core.models.catalogue import Classifier
from ensdiv_core.models.training import train

QUICK = ("svm", "tree", "logistic", "knn", "random-forest", "naive-bayes", "lda")
_TRAINING, _TESTED = 120, 160
_ACROSS, _UP = np.linspace(-1.8, 2.8, 70), np.linspace(-1.4, 1.9, 70)


def panels(keys: Sequence[str], noise: float) -> dict[str, Chart]:
    """By title: each classifier, then their vote. The points drawn were not trained on."""
    X, y = make_moons(_TRAINING + _TESTED, noise=noise, random_state=1)
    places = np.vstack([X[_TRAINING:], np.dstack(np.meshgrid(_ACROSS, _UP)).reshape(-1, 2)])
    votes = {
        classifier.name: train(classifier.build(0), X[:_TRAINING], y[:_TRAINING], 2).votes(places)
        for classifier in map(Classifier, keys)
    }
    votes["Their vote"] = np.sum(list(votes.values()), axis=0)
    charts = {}
    for name, tally in votes.items():
        labels, regions = np.split(tally.argmax(axis=1), [_TESTED])
        points = pd.DataFrame(X[_TRAINING:], columns=["x", "y"]).assign(
            true=y[_TRAINING:], predicted=labels
        )
        charts[f"{name} misses {(labels != y[_TRAINING:]).sum()}"] = _panel(points, regions)
    return charts


def _panel(points: pd.DataFrame, regions: np.ndarray) -> Chart:
    def dots(part: pd.DataFrame, **marker: object) -> go.Scatter:
        return go.Scatter(x=part["x"], y=part["y"], mode="markers", marker=marker, hoverinfo="skip")

    shade = {
        "colorscale": [[0, BLUE], [1, ORANGE]],
        "zmin": 0,
        "zmax": 1,
        "opacity": 0.2,
        "showscale": False,
    }
    traces = [
        go.Heatmap(x=_ACROSS, y=_UP, z=regions.reshape(len(_UP), -1), hoverinfo="skip", **shade),
        dots(points[points["true"] == 0], color=BLUE, size=6),
        dots(points[points["true"] == 1], color=ORANGE, size=7, symbol="triangle-up"),
        dots(
            points[points["true"] != points["predicted"]],
            color=PINK,
            size=15,
            symbol="circle-open",
            line={"width": 2.5},
        ),
    ]
    axes = {
        name: {"visible": False, "fixedrange": True, "range": at[[0, -1]]}
        for name, at in [("xaxis", _ACROSS), ("yaxis", _UP)]
    }
    return Chart(
        figure(traces, 340, showlegend=False, margin={"t": 4, "l": 0, "r": 0}, **axes), points
    )
