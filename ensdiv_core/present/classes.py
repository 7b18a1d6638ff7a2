"""The class balance."""

import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.messages import tr
from ensdiv_core.present.charts.style import BLUE, ORANGE, Chart, as_text, figure, name_axis
from ensdiv_core.tables.task import Task


def class_balance(task: Task) -> Chart:
    counts = pd.Series(task.class_counts, name=tr("Rows")).rename_axis(tr("Class"))
    colours, labels = [], []
    for at, n in enumerate(counts):
        size = f"{n:,} ({n / counts.sum():.0%})"
        colours.append(ORANGE if at == task.positive else BLUE)
        labels.append(tr("{size} · positive", size=size) if at == task.positive else size)
    hover = tr("Rows of {name}: {n}", name="%{customdata}", n="%{x:,}")
    bars = go.Bar(
        x=counts.to_numpy(),
        orientation="h",
        marker_color=colours,
        text=labels,
        textposition="outside",
        cliponaxis=False,
        customdata=as_text(counts.index),
        hovertemplate=f"{hover}<extra></extra>",
    )
    chart = figure(
        [bars],
        height=max(110, 30 + 24 * len(counts)),
        margin={"t": 4},
        xaxis={"visible": False, "fixedrange": True, "range": [0, 1.5 * counts.max()]},
        yaxis=name_axis(counts.index, autorange="reversed", fixedrange=True, ticklabelstandoff=6),
    )
    return Chart(chart, counts.to_frame())
