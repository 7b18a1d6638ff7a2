"""Which features the search favours: their pheromone, and the members that use them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.messages import tr
from ensdiv_core.present.charts.style import BLUE, FAINT, ORANGE, Chart, as_text, figure, name_axis
from ensdiv_core.search.events import Iteration

MAX_FEATURES, _MAX_ANTS = 60, 18
_MAX_FEATURES_ON_HALF_A_PAGE = 30


def pheromone_chart(iteration: Iteration, features: Sequence[str]) -> Chart:
    """Plot the features that have the most pheromone, with a bar for each trail."""
    has_two_trails = len(iteration.pheromone) > 1
    trails = [tr("For accuracy"), tr("For dissimilarity")] if has_two_trails else [tr("Pheromone")]
    numbers = pd.DataFrame(iteration.pheromone.T, pd.Index(features, name=tr("Feature")), trails)
    drawn = numbers.iloc[_by_pheromone(iteration)[:_MAX_FEATURES_ON_HALF_A_PAGE]]
    bars = [
        go.Bar(
            name=trail,
            y=drawn[trail].tolist(),
            marker_color=colour,
            customdata=as_text(drawn.index),
            hovertemplate="%{customdata}: %{y:.3g}<extra></extra>",
        )
        for trail, colour in zip(trails, [BLUE, ORANGE], strict=False)
    ]
    chart = figure(
        bars,
        height=320,
        xaxis=_feature_axis(drawn.index, len(features)),
        yaxis={"title": tr("Pheromone, mean over colonies")},
        uirevision="kept",
    )
    return Chart(chart, numbers)


def picks_chart(iteration: Iteration, features: Sequence[str]) -> Chart:
    """Plot the latest ants' subsets, with the features in the order of their pheromone."""
    positions = range(len(iteration.archive), len(iteration.points))[-_MAX_ANTS:]
    subsets = [[features[at] for at in iteration.subset(position)] for position in positions]
    ordered = [features[at] for at in _by_pheromone(iteration)]
    return _subset_map(subsets, ordered, tr("Ant"), _MAX_FEATURES_ON_HALF_A_PAGE)


def subset_map(subsets: Sequence[Sequence[str]], features: Sequence[str]) -> Chart:
    """Plot which member uses which feature. The first of `features` are drawn, in their order."""
    return _subset_map(subsets, features, tr("Member"), MAX_FEATURES)


def _subset_map(
    subsets: Sequence[Sequence[str]], features: Sequence[str], row_title: str, max_features: int
) -> Chart:
    members = pd.RangeIndex(1, len(subsets) + 1, name=row_title)
    used = [pd.Index(features).isin(subset) for subset in subsets]
    numbers = pd.DataFrame(np.array(used, dtype=int), members, features)
    drawn = numbers.iloc[:, :max_features]
    cells = go.Heatmap(
        z=drawn.to_numpy().tolist(),
        y0=1,
        zmin=0,
        zmax=1,
        colorscale=[[0, FAINT], [1, BLUE]],
        showscale=False,
        xgap=1,
        ygap=1,
        customdata=[as_text(drawn.columns)] * len(drawn),
        hovertemplate=f"{row_title} %{{y}}, %{{customdata}}<extra></extra>",
    )
    chart = figure(
        [cells],
        height=int(np.clip(140 + 12 * len(subsets), 320, 640)),
        xaxis=_feature_axis(drawn.columns, len(features)),
        yaxis={"title": row_title, "autorange": "reversed", "showgrid": False}
        | {"tick0": 1, "dtick": 2 * (1 + len(subsets) // 50)},
        uirevision="kept",
    )
    return Chart(chart, numbers)


def _by_pheromone(iteration: Iteration) -> np.ndarray:
    """Give the positions of the features, the one with the most pheromone first."""
    return np.argsort(-iteration.pheromone.sum(axis=0), kind="stable")


def _feature_axis(names: pd.Index, total: int) -> dict[str, object]:
    title = tr("The leading {n} of {total:,} features", n=len(names), total=total)
    return name_axis(names, title=title if len(names) < total else None, tickfont={"size": 11})
