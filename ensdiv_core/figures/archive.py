"""A member's archive, over the candidates that were tried."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.figures.style import BLUE, GREY, ORANGE, Chart, figure
from ensdiv_core.mcsbfs.events import Iteration

HEIGHT = 340


def archive_chart(iteration: Iteration, method: str, is_final: bool) -> Chart:
    """Accuracy against dissimilarity or, for the first member, which has none, against size."""
    across = "dissimilarity" if iteration.member else "size"
    is_front = method == "pareto" and across == "dissimilarity"
    kept = "Pareto archive" if is_front else "Best of each size"
    best = "Chosen" if is_final else "Best so far"
    groups = {"Tried": iteration.tried, kept: iteration.archive, best: iteration.archive[:1]}

    def dots(name: str, **style: Any) -> go.Scatter:
        points = np.sort(groups[name], order=across) if name == kept else groups[name]
        apart = "<br>Dissimilarity %{x:.4f}" if iteration.member else ""
        return go.Scatter(
            name=name,
            x=points[across].tolist(),
            y=points["accuracy"].tolist(),
            text=points["size"].tolist(),
            hovertemplate=f"Accuracy %{{y:.1%}}{apart}<br>%{{text}} features<extra></extra>",
            **style,
        )

    traces = [
        dots("Tried", mode="markers", marker={"color": GREY, "size": 4, "opacity": 0.4}),
        dots(
            kept,
            mode="markers+text+lines" if is_front or across == "size" else "markers+text",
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
    title = "Dissimilarity from earlier members, 1 − Sc" if iteration.member else "Subset size"
    chart = figure(
        traces,
        HEIGHT,
        xaxis={"title": title},
        yaxis={"title": "Accuracy on the search's own folds", "tickformat": ".1~%"},
        uirevision=across,
    )
    numbers = pd.concat(pd.DataFrame(points).assign(point=name) for name, points in groups.items())
    return Chart(chart, numbers)
