"""The class balance, and the histogram of a label that is a measurement."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.messages import tr
from ensdiv_core.present.charts.style import BLUE, ORANGE, Chart, as_text, figure, name_axis, short
from ensdiv_core.tables.task import Task

_MAX_BINS = 40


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


def label_histogram(values: pd.Series, cuts: Sequence[float]) -> Chart:
    """Plot a label's values, with a line at each cut. The end bars also hold any far outliers."""
    numbers = values.dropna().to_numpy(float)
    low, high = np.quantile(numbers, [0.005, 0.995], method="nearest")
    shown = numbers.clip(low, high) if low < high else numbers
    counts, edges = np.histogram(shown, min(_MAX_BINS, values.nunique()))
    bars = go.Bar(
        x=((edges[:-1] + edges[1:]) / 2).tolist(),
        y=counts.tolist(),
        marker_color=BLUE,
        hovertemplate=tr("Rows near {value}: {n}", value="%{x:,.4~r}", n="%{y:,}")
        + "<extra></extra>",
    )
    [title] = as_text([short(str(values.name))])
    chart = figure(
        [bars],
        190,
        margin={"t": 4},
        bargap=0.05,
        xaxis={"title": title},
        yaxis={"title": tr("Rows")},
    )
    for cut in cuts:
        chart.add_vline(cut, line={"color": ORANGE, "width": 3})
    numbers_shown = {tr("From"): edges[:-1], tr("To"): edges[1:], tr("Rows"): counts}
    return Chart(chart, pd.DataFrame(numbers_shown))
