"""Heatmaps of a measure between every two classifiers or members."""

import re

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.measures.pairwise import PAIRWISE
from ensdiv_core.measures.report import DiversityReport
from ensdiv_core.messages import joined, tr
from ensdiv_core.present.charts.print_style import SELECTION
from ensdiv_core.present.charts.style import (
    ORANGE,
    PAGE_INK,
    Chart,
    as_text,
    figure,
    name_axis,
    short,
)
from ensdiv_core.present.diversity.sentences import shown
from ensdiv_core.words import unused_name

_MAX_WITH_THREE_DECIMALS = 8
_MAX_ANNOTATED = 13
# These charts explain and do not choose, so they have no colour.
_GREYS = ["rgba(139, 145, 154, 0.06)", "rgba(139, 145, 154, 0.6)"]


def diversity_heatmap(
    report: DiversityReport, key: str, selected: tuple[str, str] | None = None
) -> Chart:
    """Draw a measure for each pair, greyer for more alike, with averages in a last column."""
    measure, matrix, n = PAIRWISE[key], report.matrix(key), len(report.names)
    average, accuracy, index = (
        unused_name(name, report.names)
        for name in (tr("Average"), tr("Accuracy"), tr("Classifier"))
    )
    numbers = matrix.join(report.averages(key).rename(average))
    low, high = _spread(matrix.to_numpy())
    columns = [*range(n), n + 0.25]
    rows = [f"{short(name, 15)}  {share:.1%}" for name, share in report.accuracy.items()]
    shades = {"zmin": low, "zmax": high, "reversescale": not measure.lower_is_diverse}
    averages = _cells(numbers[[average]], n, x0=columns[-1], showscale=False, **shades)
    chart = figure(
        [_cells(matrix, n, name=str(measure.title), **shades), averages],
        height=heatmap_height(n),
        xaxis=name_axis(numbers.columns, side="top", tickvals=columns, fixedrange=True),
        yaxis=name_axis(rows, autorange="reversed", fixedrange=True),
    )
    if selected:
        outline(chart, *map(report.names.index, selected))
    return Chart(chart, numbers.join(report.accuracy.rename(accuracy)).rename_axis(index))


def heatmap_height(n: int) -> int:
    return int(np.clip(115 + 34 * n, 240, 460))


def text_size(n: int) -> int:
    return 13 if n <= _MAX_WITH_THREE_DECIMALS else 10


def cell_text(number: str, n: int) -> str:
    """Shorten a number, or leave it out, so that it fits a heatmap of `n` classifiers."""
    if n > _MAX_ANNOTATED:
        return ""
    return number if n <= _MAX_WITH_THREE_DECIMALS else re.sub(r"^(-?)0\.", r"\1.", number)


def outline(chart: go.Figure, row: int, column: int) -> None:
    box = {"x0": column - 0.5, "x1": column + 0.5, "y0": row - 0.5, "y1": row + 0.5}
    chart.add_shape(type="rect", name=SELECTION, line={"color": ORANGE, "width": 3}, **box)


def _spread(values: np.ndarray) -> tuple[float, float]:
    """Give the range that the values span, so that colours tell close ones apart."""
    defined = values[~np.isnan(values)]
    low, high = (defined.min(), defined.max()) if len(defined) else (0, 1)
    return (low, high) if low < high else (low - 0.01, high + 0.01)


def _cells(values: pd.DataFrame, n: int, **options: object) -> go.Heatmap:
    def label(row: str, column: str) -> str:
        value = values.at[row, column]
        if row == column:
            return ""
        return cell_text(tr("n/a") if np.isnan(value) else shown(value), n)

    def hover(row: str, column: str) -> str:
        if row == column:
            return ""
        value = shown(values.at[row, column])
        if column not in values.index:
            return tr("Average: {value}", value=value)
        return tr("{pair}: {value}", pair=joined(as_text([row, column])), value=value)

    return go.Heatmap(
        z=values.to_numpy().tolist(),
        text=[[label(row, column) for column in values] for row in values.index],
        customdata=[[hover(row, column) for column in values] for row in values.index],
        texttemplate="%{text}",
        textfont={"size": text_size(n), "color": PAGE_INK},
        hovertemplate="%{customdata}<extra></extra>",
        colorscale=_GREYS,
        colorbar={"thickness": 8, "outlinewidth": 0, "xpad": 4, "tickfont": {"size": 11}},
        xgap=2,
        ygap=2,
        **options,
    )
