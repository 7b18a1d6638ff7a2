"""A member's archive, over the candidates that were tried."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.colony.archives import non_dominated
from ensdiv_core.figures.style import BLUE, GREY, ORANGE, Chart, figure
from ensdiv_core.mcsbfs.events import POINT_FIELDS, Iteration
from ensdiv_core.mcsbfs.settings import Settings
from ensdiv_core.measures.rates import AIMS
from ensdiv_core.measures.similarity import DISSIMILARITIES
from ensdiv_core.models.learners import BASE, TITLES

HEIGHT = 340


def archive_chart(iteration: Iteration | None, settings: Settings, is_final: bool) -> Chart:
    """Accuracy against dissimilarity or, for the first member, which has none, against size."""
    if iteration is None:
        axes = {"xaxis": {"title": "Subset size", "range": [0, 20]}, "yaxis": {"visible": False}}
        return Chart(figure([], HEIGHT, **axes), pd.DataFrame(columns=[*POINT_FIELDS, "point"]))
    across = "dissimilarity" if iteration.member else "size"
    is_front = settings.method == "pareto" and across == "dissimilarity"
    kept = "Pareto archive" if is_front else "Best of each colony"
    best = "Chosen" if is_final else "Best so far"
    first = "Smooth accuracy" if settings.behaviour.has_log_odds else AIMS[settings.aim]
    groups = {
        "Tried": _without_worst(iteration.tried),
        kept: _front(iteration) if is_front else iteration.archive,
        best: iteration.archive[:1],
    }

    def dots(name: str, **style: Any) -> go.Scatter:
        points = np.sort(groups[name], order=across) if name == kept else groups[name]
        apart = "<br>Dissimilarity %{x:.4f}" if iteration.member else ""
        return go.Scatter(
            name=f"{name}, with subset sizes" if name == kept else name,
            x=points[across].tolist(),
            y=points["accuracy"].tolist(),
            text=points["size"].tolist(),
            customdata=["" if id_ == BASE else f"{TITLES[id_]} on " for id_ in points["learner"]],
            hovertemplate=f"%{{customdata}}%{{text}} features<br>{first} %{{y:.1%}}{apart}"
            "<extra></extra>",
            **style,
        )

    traces = [
        dots("Tried", mode="markers", marker={"color": GREY, "size": 4, "opacity": 0.4}),
        dots(
            kept,
            mode="markers+text+lines" if is_front else "markers+text",
            marker={"color": BLUE, "size": 17},
            line={"color": BLUE, "width": 1.5},
            textfont={"color": "white", "size": 10},
        ),
        dots(
            best,
            mode="markers+text",
            marker={"color": ORANGE, "size": 21, "symbol": "diamond"},
            textfont={"color": "black", "size": 10},
        ),
    ]
    unlike = f"Dissimilarity from earlier members: {DISSIMILARITIES[settings.dissimilarity]}"
    wide = {"type": "log"} if iteration.tried["size"].max(initial=0) > 100 else {}
    chart = figure(
        traces,
        HEIGHT,
        xaxis={"title": unlike} if iteration.member else {"title": "Subset size"} | wide,
        yaxis={"title": f"{first}, inner cross-validation", "tickformat": ".1~%"},
        uirevision=across,
    )
    groups["Tried"] = iteration.tried
    numbers = pd.concat(pd.DataFrame(points).assign(point=name) for name, points in groups.items())
    return Chart(chart, numbers.assign(learner=numbers["learner"].map(TITLES)))


def _front(iteration: Iteration) -> np.ndarray:
    """Of all points, also those that a full archive has dropped. Of equals, the archive's."""
    points = np.concatenate([iteration.archive, iteration.tried])
    return points[non_dominated(np.column_stack([points["accuracy"], points["dissimilarity"]]))]


def _without_worst(tried: np.ndarray) -> np.ndarray:
    """A few hopeless subsets would squeeze all the others into a corner."""
    accuracy = tried["accuracy"]
    return tried[accuracy >= np.quantile(accuracy, 0.2)] if len(tried) > 20 else tried
