"""The class balance."""

import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.present.charts.style import BLUE, ORANGE, Chart, as_text, figure, name_axis
from ensdiv_core.tables.task import Task


def class_balance(task: Task) -> Chart:
    counts = pd.Series(task.class_counts, name="Rows").rename_axis("Class")
    marks = [" · positive" if at == task.positive else "" for at in range(len(counts))]
    bars = go.Bar(
        x=counts.to_numpy(),
        orientation="h",
        marker_color=[ORANGE if mark else BLUE for mark in marks],
        text=[f"{n:,} ({n / counts.sum():.0%}){m}" for n, m in zip(counts, marks, strict=True)],
        textposition="outside",
        cliponaxis=False,
        customdata=as_text(counts.index),
        hovertemplate="Rows of %{customdata}: %{x:,}<extra></extra>",
    )
    chart = figure(
        [bars],
        height=max(110, 30 + 24 * len(counts)),
        margin={"t": 4},
        xaxis={"visible": False, "fixedrange": True, "range": [0, 1.5 * counts.max()]},
        yaxis=name_axis(counts.index, autorange="reversed", fixedrange=True, ticklabelstandoff=6),
    )
    return Chart(chart, counts.to_frame())
