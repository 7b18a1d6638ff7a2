"""Which features the search favours: their pheromone, and the members that use them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.present.charts.style import BLUE, FAINT, ORANGE, Chart, as_text, figure, name_axis
from ensdiv_core.search.events import Iteration

MAX_FEATURES, _MAX_ANTS = 60, 18


def pheromone_chart(
    iteration: Iteration, features: Sequence[str], most: int = 30, is_sorted: bool = True
) -> Chart:
    """The default for `most` features suits half a page's width."""
    trails = (
        ["For accuracy", "For dissimilarity"] if len(iteration.pheromone) > 1 else ["Pheromone"]
    )
    numbers = pd.DataFrame(iteration.pheromone.T, pd.Index(features, name="Feature"), trails)
    leading = _leading(numbers.sum(axis=1), most)
    drawn = numbers.iloc[leading if is_sorted else np.sort(leading)]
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
        yaxis={"title": "Pheromone, mean over colonies"},
        uirevision="kept",
    )
    return Chart(chart, numbers)


def picks_chart(iteration: Iteration, features: Sequence[str], most: int = 30) -> Chart:
    """The latest ants' subsets, with the features in the order of their pheromone."""
    positions = range(len(iteration.archive), len(iteration.points))[-_MAX_ANTS:]
    subsets = [[features[at] for at in iteration.subset(position)] for position in positions]
    order = _leading(pd.Series(iteration.pheromone.sum(axis=0)), len(features))
    return subset_map(subsets, [features[at] for at in order], "Ant", most)


def subset_map(
    subsets: Sequence[Sequence[str]],
    features: Sequence[str],
    of_what: str = "Member",
    most: int = MAX_FEATURES,
) -> Chart:
    """The first of `features` are drawn, in their order."""
    members = pd.RangeIndex(1, len(subsets) + 1, name=of_what)
    used = [pd.Index(features).isin(subset) for subset in subsets]
    numbers = pd.DataFrame(np.array(used, dtype=int), members, features)
    drawn = numbers.iloc[:, :most]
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
        hovertemplate=f"{of_what} %{{y}}, %{{customdata}}<extra></extra>",
    )
    chart = figure(
        [cells],
        height=int(np.clip(140 + 12 * len(subsets), 320, 640)),
        xaxis=_feature_axis(drawn.columns, len(features)),
        yaxis={"title": of_what, "autorange": "reversed", "showgrid": False}
        | {"tick0": 1, "dtick": 2 * (1 + len(subsets) // 50)},
        uirevision="kept",
    )
    return Chart(chart, numbers)


def _leading(weights: pd.Series, most: int) -> np.ndarray:
    """Positions of as many features as fit on an axis, the heaviest first."""
    return np.argsort(-weights.to_numpy(), kind="stable")[:most]


def _feature_axis(names: pd.Index, total: int) -> dict[str, object]:
    title = f"The leading {len(names)} of {total:,} features" if len(names) < total else None
    return name_axis(names, title=title, tickfont={"size": 11})
