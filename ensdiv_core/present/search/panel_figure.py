"""A panel's columns against the table's rows, class by class."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.learners.folds import stratified_sample
from ensdiv_core.messages import Message, tr
from ensdiv_core.present.charts.style import GREY, INK, Chart, as_text, figure, name_axis
from ensdiv_core.search.associations import as_numbers
from ensdiv_core.search.panel import Panel
from ensdiv_core.tables.features import of_kind
from ensdiv_core.tables.task import Task
from ensdiv_core.words import unused_name

TITLE = Message("The panel's values, by class")
MAX_ROWS, _MAX_LINES, _MAX_VALUES = 240, 50, 3
ABOUT = Message(
    "Each stripe is a row of the table. Orange is above the column's mean and blue is below it, in "
    "standard deviations; grey is missing. A small class is drawn wider, and a table of over "
    "{n} rows is sampled. A category has a line for each common value, and text is left out. The "
    "columns were chosen on these rows, so the classes differ more here than on new rows.",
    n=MAX_ROWS,
)
_COLOURS = ["#0b4f8a", "#6fb0de", "#f4f4f2", "#f0b04a", "#9c4a00"]
_DARKEST = 2.5
_MIN_CLASS_WIDTH = 1 / 11
"""As a share of the rows. It leaves room for each class's name on a phone."""


def panel_heatmap(task: Task, panel: Panel) -> Chart | None:
    """Plot the standardised values. Give None if the panel has only text."""
    values = _values(task.X[[column.name for column in panel.columns]]).iloc[:, :_MAX_LINES]
    if values.empty:
        return None
    rows = stratified_sample(task.y, MAX_ROWS, np.random.default_rng(0), favour_rare=True)
    rows = rows[np.argsort(task.y[rows], kind="stable")]
    spread = values.std(ddof=0).where(values.nunique() > 1, np.inf)
    drawn = ((values - values.mean()) / spread).iloc[rows]
    present, counts = np.unique(task.y[rows], return_counts=True)
    widths = np.maximum(counts, _MIN_CLASS_WIDTH * len(rows))
    ends, classes = np.cumsum(widths), [task.classes[at] for at in task.y[rows]]
    in_words = [
        tr("Row {number:,}, of the class {name}", number=row + 1, name=name)
        for row, name in zip(drawn.index, as_text(classes), strict=True)
    ]
    cells = go.Heatmap(
        z=drawn.T.round(2).to_numpy().tolist(),
        x=np.append(0, np.cumsum(np.repeat(widths / counts, counts))).tolist(),
        zmin=-_DARKEST,
        zmax=_DARKEST,
        colorscale=_COLOURS,
        colorbar={"thickness": 10, "outlinewidth": 0, "xpad": 4, "dtick": 1},
        customdata=[in_words] * drawn.shape[1],
        hovertemplate="%{customdata}<br>%{y}: %{z:+.2f}<extra></extra>",
        hoverongaps=False,
    )
    line = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "line": {"color": INK, "width": 2}}
    centres = (ends - widths / 2).tolist()
    chart = figure(
        [cells],
        height=int(np.clip(100 + 29 * drawn.shape[1], 200, 860)),
        xaxis=name_axis([task.classes[at] for at in present], 14, tickvals=centres),
        yaxis=name_axis(drawn.columns, 16, autorange="reversed"),
        shapes=[line | {"x0": end, "x1": end} for end in ends[:-1]],
        plot_bgcolor=GREY,
        margin={"t": 4},
    )
    chart.update_xaxes(title=as_text([task.label])[0])
    numbers = drawn.set_axis(drawn.index + 1)
    numbers.insert(0, unused_name(task.label, numbers.columns), classes)
    return Chart(chart, numbers.rename_axis(unused_name(tr("Row"), numbers.columns)))


def _values(X: pd.DataFrame) -> pd.DataFrame:
    """Give a line for each number and date, and for each common value of a category."""
    numbers, categories = as_numbers(X), of_kind(X, "category")
    lines: dict[str, pd.Series] = {}
    for name in X:
        if name in numbers:
            lines[name] = numbers[name]
        elif name in categories:
            for value in _common_values(X[name]):
                lines[f"{name} = {value}"] = (X[name] == value).astype(float).mask(X[name].isna())
    return pd.DataFrame(lines, X.index)


def _common_values(cells: pd.Series) -> Sequence[str]:
    """Of two values, one says it all."""
    values = cells.value_counts().index
    return list(values[: 1 if len(values) == 2 else _MAX_VALUES])
