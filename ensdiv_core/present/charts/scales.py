"""Charts that stand side by side share the axis of their scores."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import plotly.graph_objects as go

from ensdiv_core.present.charts.style import Chart, is_percent


def share_axis(charts: Sequence[Chart], axis: Literal["x", "y"]) -> None:
    """Give all the charts one range, which holds all that they draw."""
    drawn = [value for chart in charts for t in chart.figure.data for value in _extent(t, axis)]
    if not drawn:
        return
    low, high = np.nanmin(drawn), np.nanmax(drawn)
    margin = 0.06 * (high - low) or 0.01
    for chart in charts:
        layout = chart.figure.layout
        shared = layout[f"{axis}axis"]
        shared.range = [low - margin, min(high + margin, 1 if is_percent(shared) else np.inf)]
        layout.uirevision = f"{layout.uirevision} {low} {high}"


def _extent(trace: go.Scatter, axis: str) -> list[float]:
    values, errors = np.array(trace[axis], float), np.array(trace[f"error_{axis}"].array or 0)
    return [*(values - errors), *(values + errors)]
