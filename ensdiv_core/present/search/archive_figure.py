"""A member's archive, over the candidates that were tried."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.learners.registry import LEARNERS, SEARCH_LEARNERS
from ensdiv_core.measures.similarity import DISSIMILARITIES
from ensdiv_core.messages import listed, tr
from ensdiv_core.present.charts.style import BLUE, GREY, ORANGE, Chart, as_text, figure, short
from ensdiv_core.present.search.sentences import first_objective
from ensdiv_core.search.colony.archives import non_dominated
from ensdiv_core.search.events import POINT_FIELDS, Iteration
from ensdiv_core.search.settings import Settings

_UNDER_WHITE = "#1f72b8"
_POINT_WIDTH = 0.06
"""The share of an axis that a point covers on a phone."""
HEIGHT, _NAMES_IN_HOVER = 340, 12


def archive_chart(
    iteration: Iteration | None, settings: Settings, is_final: bool, features: Sequence[str]
) -> Chart:
    """Plot accuracy against dissimilarity or, for the first member, against size.

    A point's id is its position among the iteration's `points`.
    """
    if iteration is None:
        axes = {
            "xaxis": {"title": tr("Subset size"), "range": [0, 20]},
            "yaxis": {"visible": False},
        }
        return Chart(figure([], HEIGHT, **axes), pd.DataFrame(columns=[*POINT_FIELDS, "point"]))
    across = "dissimilarity" if iteration.member else "size"
    is_front = settings.method == "pareto" and across == "dissimilarity"
    kept = tr("Pareto archive") if is_front else tr("Best of each colony")
    titles = {
        "tried": tr("Tried"),
        "kept": kept,
        "best": tr("Chosen") if is_final else tr("Best so far"),
    }
    objective = first_objective(settings)
    hover = f"%{{customdata}}<br>{objective} %{{y:.1%}}"
    if iteration.member:
        hover += f"<br>{tr('Dissimilarity')} %{{x:.4f}}"
    table = pd.DataFrame(iteration.points)
    subsets = [[features[at] for at in iteration.subset(position)] for position in table.index]
    archive, tried = table[: len(iteration.archive)], table[len(iteration.archive) :]
    # The front is of all points, also those that a full archive has dropped.
    front = non_dominated(table[["accuracy", "dissimilarity"]].to_numpy()) if is_front else None
    groups = {
        "tried": _without_worst(tried),
        "kept": (archive if front is None else table.iloc[front]).sort_values(across),
        "best": archive[:1],
    }

    def dots(group: str, **style: Any) -> go.Scatter:
        points, is_kept = groups[group], group == "kept"
        return go.Scatter(
            name=tr("{points}, with subset sizes", points=kept) if is_kept else titles[group],
            x=points[across].tolist(),
            y=points["accuracy"].tolist(),
            ids=points.index.astype(str).tolist(),
            text=_sizes_in_view(points, across) if is_kept else points["size"].tolist(),
            customdata=[_in_words(id_, subsets[at]) for at, id_ in points["learner"].items()],
            hovertemplate=f"{hover}<extra></extra>",
            **style,
        )

    traces = [
        dots("tried", mode="markers", marker={"color": GREY, "size": 4, "opacity": 0.4}),
        dots(
            "kept",
            mode="markers+text+lines" if is_front else "markers+text",
            marker={"color": _UNDER_WHITE, "size": 17},
            line={"color": BLUE, "width": 1.5},
            textfont={"color": "white", "size": 10},
        ),
        dots(
            "best",
            mode="markers+text",
            marker={"color": ORANGE, "size": 21, "symbol": "diamond"},
            textfont={"color": "black", "size": 10},
        ),
    ]
    chart = figure(
        traces,
        HEIGHT,
        xaxis=_x_axis(iteration, settings),
        yaxis={"title": tr("{score}, inner folds", score=objective), "tickformat": ".2~%"},
        uirevision=across,
    )
    groups["tried"] = tried
    numbers = pd.concat(points.assign(point=titles[group]) for group, points in groups.items())
    learners = numbers["learner"].map(_learner_title)
    names = [", ".join(subsets[position]) for position in numbers.index]
    return Chart(chart, numbers.assign(learner=learners, features=names))


def _x_axis(iteration: Iteration, settings: Settings) -> dict[str, str]:
    if iteration.member:
        measure = DISSIMILARITIES[settings.dissimilarity]
        return {"title": tr("Dissimilarity from earlier members ({measure})", measure=measure)}
    is_wide = iteration.tried["size"].max(initial=0) > 100
    return {"title": tr("Subset size")} | ({"type": "log"} if is_wide else {})


def _sizes_in_view(points: pd.DataFrame, across: str) -> list[str]:
    """Give each point's size as text. Of points that overlap, only the last one drawn gets it."""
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
    """Describe a point for its hover label, which is HTML."""
    if learner not in SEARCH_LEARNERS:
        heading = tr("{n:# feature|# features}", n=len(names))
    else:
        heading = tr(
            "{learner} on {n:# feature|# features}", learner=_learner_title(learner), n=len(names)
        )
    features = str(listed(map(short, names), _NAMES_IN_HOVER))
    return "<br>".join([heading, *as_text(textwrap.wrap(features, 50))])


def _without_worst(tried: pd.DataFrame) -> pd.DataFrame:
    """Leave out the worst fifth, since a few hopeless subsets would squeeze all the others."""
    accuracy = tried["accuracy"]
    return tried[accuracy >= accuracy.quantile(0.2)] if len(tried) > 20 else tried


def _learner_title(learner: str) -> str:
    return str(LEARNERS[learner].title) if learner in SEARCH_LEARNERS else tr("Base classifier")
