"""A member's archive, over the candidates that were tried."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.learners.registry import LEARNERS, SEARCH_LEARNERS
from ensdiv_core.measures.similarity import DISSIMILARITIES
from ensdiv_core.messages import Message, listed, tr
from ensdiv_core.present.charts.headings import headed
from ensdiv_core.present.charts.style import BLUE, GREY, ORANGE, Chart, as_text, figure, short
from ensdiv_core.present.search.sentences import first_objective
from ensdiv_core.search.colony.archives import non_dominated
from ensdiv_core.search.events import POINT_FIELDS, Iteration
from ensdiv_core.search.settings import Settings
from ensdiv_core.words import wrapped

_TEAM_SCORE = Message("Team's smooth accuracy")
_UNDER_WHITE = "#1f72b8"
_POINT_WIDTH = 0.06
"""The share of an axis that a point covers on a phone."""
_MIN_SCORE_RANGE = 0.01
HEIGHT, _NAMES_IN_HOVER = 340, 12


def archive_chart(
    iteration: Iteration | None, settings: Settings, is_final: bool, features: Sequence[str]
) -> Chart:
    """Plot each subset on the two axes of `_axes`.

    A point's id is its position among the iteration's `points`.
    """
    if iteration is None:
        axes = {
            "xaxis": {"title": tr("Subset size"), "range": [0, 20]},
            "yaxis": {"visible": False},
        }
        return Chart(
            figure([], HEIGHT, **axes), headed(pd.DataFrame(columns=[*POINT_FIELDS, "point"]))
        )
    table = pd.DataFrame(iteration.points)
    across, up = _axes(table, iteration.member)
    is_front = up == "team_score" or (settings.method == "pareto" and across == "dissimilarity")
    kept = tr("Pareto archive") if is_front else tr("Best of each colony")
    titles = {
        "tried": tr("Tried"),
        "kept": kept,
        "best": tr("Chosen") if is_final else tr("Best so far"),
    }
    subsets = [[features[at] for at in iteration.subset(position)] for position in table.index]
    archive, tried = table[: len(iteration.archive)], table[len(iteration.archive) :]
    # The front is of all points, also those that a full archive has dropped.
    sign = -1 if across == "size" else 1
    front = non_dominated(table[[up, across]].to_numpy() * [1, sign]) if is_front else None
    groups = {
        "tried": _without_worst(tried, up),
        "kept": (archive if front is None else table.iloc[front]).sort_values(across),
        "best": archive[:1],
    }

    def dots(group: str, **style: Any) -> go.Scatter:
        points, is_kept = groups[group], group == "kept"
        return go.Scatter(
            name=tr("{points}, with subset sizes", points=kept) if is_kept else titles[group],
            x=points[across].tolist(),
            y=points[up].tolist(),
            ids=points.index.astype(str).tolist(),
            text=_sizes_in_view(points, across, up) if is_kept else points["size"].tolist(),
            customdata=[
                _in_words(point, subsets[at], settings)
                for at, point in zip(points.index, points.to_dict("records"), strict=True)
            ],
            hovertemplate="%{customdata}<extra></extra>",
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
    score = _TEAM_SCORE if up == "team_score" else first_objective(settings)
    chart = figure(
        traces,
        HEIGHT,
        xaxis=_x_axis(across, table, settings),
        yaxis={"title": tr("{score}, inner folds", score=score), "tickformat": ".2~%"}
        | least_range(pd.concat(groups.values())[up]),
        uirevision=across,
    )
    groups["tried"] = tried
    numbers = pd.concat(points.assign(point=titles[group]) for group, points in groups.items())
    learners = numbers["learner"].map(_learner_title)
    comma = tr(", ")
    names = [comma.join(subsets[position]) for position in numbers.index]
    return Chart(chart, headed(numbers.assign(learner=learners, features=names)))


def _axes(points: pd.DataFrame, member: int) -> tuple[str, str]:
    """Name the fields that go across and up.

    The recommended search sets what the team gains against what that costs: more columns, or
    columns that other rows would not choose. As published, the axes are the two objectives.
    """
    if "team_score" in points:
        return "steadiness" if "steadiness" in points else "size", "team_score"
    return "dissimilarity" if member else "size", "accuracy"


def _x_axis(across: str, points: pd.DataFrame, settings: Settings) -> dict[str, object]:
    if across == "dissimilarity":
        measure = DISSIMILARITIES[settings.dissimilarity]
        return {"title": tr("Dissimilarity from earlier members ({measure})", measure=measure)}
    if across == "steadiness":
        return {"title": tr("Pheromone on its new columns"), "tickformat": ".0%"}
    sizes = points["size"]
    if sizes.max() > max(100, 10 * sizes.min()):
        return {"title": tr("Subset size"), "type": "log"}
    return {"title": tr("Subset size")} | ({"dtick": 1} if np.ptp(sizes) < 8 else {})


def least_range(scores: pd.Series) -> dict[str, object]:
    """Widen the axis of close scores, which would repeat its ticks and magnify noise."""
    if np.ptp(scores) >= _MIN_SCORE_RANGE:
        return {}
    top = min(1, (scores.min() + scores.max() + _MIN_SCORE_RANGE) / 2)
    return {"autorangeoptions": {"include": [top - _MIN_SCORE_RANGE, top]}}


def _sizes_in_view(points: pd.DataFrame, across: str, up: str) -> list[str]:
    """Give each point's size as text. Of points that overlap, only the last one drawn gets it."""
    places = points[[across, up]].to_numpy(float)
    if not len(places):
        return []
    places = places / np.maximum(np.ptp(places, axis=0), [1e-9, _MIN_SCORE_RANGE])
    numbered: list[int] = []
    for at in reversed(range(len(places))):
        if all(np.abs(places[at] - places[other]).max() > _POINT_WIDTH for other in numbered):
            numbered.append(at)
    return [str(size) if at in numbered else "" for at, size in enumerate(points["size"])]


def _in_words(point: Mapping[Any, Any], names: Sequence[str], settings: Settings) -> str:
    """Describe a point for its hover label, which is HTML."""
    if (learner := point["learner"]) not in SEARCH_LEARNERS:
        heading = tr("{n:# feature|# features}", n=len(names))
    else:
        heading = tr(
            "{learner} on {n:# feature|# features}", learner=_learner_title(learner), n=len(names)
        )
    features = str(listed(map(short, names), _NAMES_IN_HOVER))
    shares = {
        _TEAM_SCORE: point.get("team_score"),
        first_objective(settings): point["accuracy"],
        Message("Pheromone on its new columns"): point.get("steadiness"),
    }
    measure = DISSIMILARITIES[settings.dissimilarity]
    numbers = {
        Message("Dissimilarity ({measure})", measure=measure): point["dissimilarity"],
        Message("Sc with the nearest earlier member"): point.get("sc"),
    }
    lines = [tr("{name}: {x:.1%}", name=name, x=x) for name, x in shares.items() if pd.notna(x)]
    lines += [tr("{name}: {x:.3f}", name=name, x=x) for name, x in numbers.items() if pd.notna(x)]
    return "<br>".join([heading, *as_text(wrapped(features, 50, 50)), *lines])


def _without_worst(tried: pd.DataFrame, up: str) -> pd.DataFrame:
    """Leave out the worst fifth, since a few hopeless subsets would squeeze all the others."""
    return tried[tried[up] >= tried[up].quantile(0.2)] if len(tried) > 20 else tried


def _learner_title(learner: str) -> str:
    return str(LEARNERS[learner].title) if learner in SEARCH_LEARNERS else tr("Base classifier")
