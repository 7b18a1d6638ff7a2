"""Which features the search favours: their pheromone, and the members that use them."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.messages import tr
from ensdiv_core.present.charts.style import BLUE, FAINT, ORANGE, Chart, as_text, figure, name_axis
from ensdiv_core.search.events import Iteration

_MAX_FEATURES = 30
"""So many names fit on half a page."""


def pheromone_chart(iteration: Iteration, features: Sequence[str]) -> Chart:
    """Plot the features that have the most pheromone, with a bar for each trail."""
    has_two_trails = len(iteration.pheromone) > 1
    trails = [tr("For accuracy"), tr("For dissimilarity")] if has_two_trails else [tr("Pheromone")]
    numbers = pd.DataFrame(iteration.pheromone.T, pd.Index(features, name=tr("Feature")), trails)
    drawn = numbers.iloc[_by_pheromone(iteration)[:_MAX_FEATURES]]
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


def subset_map(subsets: Mapping[int, Sequence[str]]) -> Chart:
    """Plot which member uses which feature, the most used first. The keys count from 0."""
    row_title = tr("Member")
    uses = Counter(name for subset in subsets.values() for name in subset)
    features = pd.Index([name for name, _ in uses.most_common()])
    members = pd.Index([place + 1 for place in subsets], name=row_title)
    used = [features.isin(subset) for subset in subsets.values()]
    numbers = pd.DataFrame(np.array(used, dtype=int), members, features)
    drawn = numbers.iloc[:, :_MAX_FEATURES]
    cells = go.Heatmap(
        z=drawn.to_numpy().tolist(),
        y=members.astype(str).tolist(),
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
        | {"type": "category", "dtick": 1 + len(subsets) // 14},
        uirevision="kept",
    )
    return Chart(chart, numbers)


def _by_pheromone(iteration: Iteration) -> np.ndarray:
    """Give the positions of the features, the one with the most pheromone first."""
    return np.argsort(-iteration.pheromone.sum(axis=0), kind="stable")


def _feature_axis(names: pd.Index, total: int) -> dict[str, object]:
    title = tr("The leading {n} of {total:,} features", n=len(names), total=total)
    return name_axis(names, title=title if len(names) < total else None, tickfont={"size": 11})
