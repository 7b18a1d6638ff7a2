"""Which features the search favours: their pheromone, and the members that use them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.figures.style import BLUE, FAINT, ORANGE, Chart, as_text, figure, name_axis
from ensdiv_core.mcsbfs.events import Iteration

MOST_FEATURES = 60


def pheromone_chart(iteration: Iteration, features: Sequence[str], most: int = 30) -> Chart:
    """The default for `most` features suits half a page's width."""
    trails = (
        ["For accuracy", "For dissimilarity"] if len(iteration.pheromone) > 1 else ["Pheromone"]
    )
    numbers = pd.DataFrame(iteration.pheromone.T, pd.Index(features, name="Feature"), trails)
    drawn = numbers.iloc[_leading(numbers.sum(axis=1), most)]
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


def subset_map(subsets: Sequence[Sequence[str]], features: Sequence[str]) -> Chart:
    members = pd.RangeIndex(1, len(subsets) + 1, name="Member")
    used = [pd.Index(features).isin(subset) for subset in subsets]
    numbers = pd.DataFrame(np.array(used, dtype=int), members, features)
    drawn = numbers.iloc[:, _leading(numbers.sum(), MOST_FEATURES)]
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
        hovertemplate="Member %{y}, %{customdata}<extra></extra>",
    )
    chart = figure(
        [cells],
        height=int(np.clip(140 + 12 * len(subsets), 320, 640)),
        xaxis=_feature_axis(drawn.columns, len(features)),
        yaxis={"title": "Member", "autorange": "reversed", "showgrid": False}
        | {"tick0": 1, "dtick": 2 * (1 + len(subsets) // 50)},
        uirevision="kept",
    )
    return Chart(chart, numbers)


def _leading(weights: pd.Series, most: int) -> np.ndarray:
    """Positions of as many features as fit on an axis, the heaviest, in the table's order."""
    return np.sort(np.argsort(-weights.to_numpy(), kind="stable")[:most])


def _feature_axis(names: pd.Index, total: int) -> dict[str, object]:
    title = f"The leading {len(names)} of {total:,} features" if len(names) < total else None
    return name_axis(names, title=title, tickfont={"size": 11})
