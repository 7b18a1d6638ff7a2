"""A member's archive, over the candidates that were tried."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.measures.similarity import DISSIMILARITIES
from ensdiv_core.messages import listed
from ensdiv_core.models.learners import BASE, TITLES
from ensdiv_core.present.charts.style import BLUE, GREY, ORANGE, Chart, as_text, figure, short
from ensdiv_core.present.search.sentences import first_objective
from ensdiv_core.search.colony.archives import non_dominated
from ensdiv_core.search.events import POINT_FIELDS, Iteration
from ensdiv_core.search.settings import Settings
from ensdiv_core.words import counted

_UNDER_WHITE = "#1f72b8"
_POINT_WIDTH = 0.06
"""As a share of an axis, on a phone."""
HEIGHT, _NAMES_IN_HOVER = 340, 12


def archive_chart(
    iteration: Iteration | None, settings: Settings, is_final: bool, features: Sequence[str]
) -> Chart:
    """Accuracy against dissimilarity or, for the first member, which has none, against size.

    A point's id is its position among the iteration's `points`.
    """
    if iteration is None:
        axes = {"xaxis": {"title": "Subset size", "range": [0, 20]}, "yaxis": {"visible": False}}
        return Chart(figure([], HEIGHT, **axes), pd.DataFrame(columns=[*POINT_FIELDS, "point"]))
    across = "dissimilarity" if iteration.member else "size"
    is_front = settings.method == "pareto" and across == "dissimilarity"
    kept = "Pareto archive" if is_front else "Best of each colony"
    best, first = "Chosen" if is_final else "Best so far", first_objective(settings)
    table = pd.DataFrame(iteration.points)
    subsets = [[features[at] for at in iteration.subset(position)] for position in table.index]
    archive, tried = table[: len(iteration.archive)], table[len(iteration.archive) :]
    # The front is of all points, also those that a full archive has dropped.
    front = non_dominated(table[["accuracy", "dissimilarity"]].to_numpy()) if is_front else None
    groups = {
        "Tried": _without_worst(tried),
        kept: (archive if front is None else table.iloc[front]).sort_values(across),
        best: archive[:1],
    }

    def dots(name: str, **style: Any) -> go.Scatter:
        points = groups[name]
        apart = "<br>Dissimilarity %{x:.4f}" if iteration.member else ""
        return go.Scatter(
            name=f"{name}, with subset sizes" if name == kept else name,
            x=points[across].tolist(),
            y=points["accuracy"].tolist(),
            ids=points.index.astype(str).tolist(),
            text=_sizes_in_view(points, across) if name == kept else points["size"].tolist(),
            customdata=[_in_words(id_, subsets[at]) for at, id_ in points["learner"].items()],
            hovertemplate=f"%{{customdata}}<br>{first} %{{y:.1%}}{apart}<extra></extra>",
            **style,
        )

    traces = [
        dots("Tried", mode="markers", marker={"color": GREY, "size": 4, "opacity": 0.4}),
        dots(
            kept,
            mode="markers+text+lines" if is_front else "markers+text",
            marker={"color": _UNDER_WHITE, "size": 17},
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
    unlike = f"Dissimilarity from earlier members ({DISSIMILARITIES[settings.dissimilarity]})"
    wide = {"type": "log"} if iteration.tried["size"].max(initial=0) > 100 else {}
    chart = figure(
        traces,
        HEIGHT,
        xaxis={"title": unlike} if iteration.member else {"title": "Subset size"} | wide,
        yaxis={"title": f"{first}, inner folds", "tickformat": ".2~%"},
        uirevision=across,
    )
    groups["Tried"] = tried
    numbers = pd.concat(points.assign(point=name) for name, points in groups.items())
    names = [", ".join(subsets[position]) for position in numbers.index]
    return Chart(chart, numbers.assign(learner=numbers["learner"].map(TITLES), features=names))


def _sizes_in_view(points: pd.DataFrame, across: str) -> list[str]:
    """Of points that overlap, only the one that is drawn last has its number."""
    places = points[[across, "accuracy"]].to_numpy(float)
    if not len(places):
        return []
    places = places / np.maximum(np.ptp(places, axis=0), 1e-9)
    numbered: list[int] = []
    for at in reversed(range(len(places))):
        if all(np.abs(places[at] - places[other]).max() > _POINT_WIDTH for other in numbered):
            numbered.append(at)
    return [str(size) if at in numbered else "" for at, size in enumerate(points["size"])]


def _in_words(learner: str, names: Sequence[str]) -> str:
    whose = "" if learner == BASE else f"{TITLES[learner]} on "
    return f"{whose}{counted(len(names), 'feature')}{_in_lines(names)}"


def _in_lines(names: Sequence[str]) -> str:
    words = listed([short(name) for name in names[:_NAMES_IN_HOVER]], _NAMES_IN_HOVER)
    more = f" and {len(names) - _NAMES_IN_HOVER:,} more" * (len(names) > _NAMES_IN_HOVER)
    return "".join(f"<br>{line}" for line in as_text(textwrap.wrap(words + more, 50)))


def _without_worst(tried: pd.DataFrame) -> pd.DataFrame:
    """A few hopeless subsets would squeeze all the others into a corner."""
    accuracy = tried["accuracy"]
    return tried[accuracy >= accuracy.quantile(0.2)] if len(tried) > 20 else tried
