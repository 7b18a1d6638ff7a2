"""What a team and its members rely on, and what counts for one row."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.candidates.keys import title_of
from ensdiv_core.messages import tr
from ensdiv_core.present.charts.style import (
    BLUE,
    ORANGE,
    PAGE_INK,
    SHADES,
    Chart,
    as_text,
    figure,
    name_axis,
    short,
)
from ensdiv_core.present.reasons import sentences as wording
from ensdiv_core.present.reasons.rows import with_cell
from ensdiv_core.tables.date_parts import POSITION, DatePart, feature_title
from ensdiv_core.team.reasons.importance import Effect, Importance

_MAX_FEATURES, _MAX_CONTRIBUTIONS = 12, 6
_LONGEST_NAME = 42
"""The name of a gap holds the names of two dates."""


def _height(n_features: int) -> int:
    return 110 + 24 * n_features


def importance_chart(importance: Importance) -> Chart:
    """Plot the most important features. The numbers also hold the groups of correlated ones."""
    drawn = importance.single[:_MAX_FEATURES]
    names = [feature_title(each.columns[0]) for each in drawn]
    bars = go.Bar(
        x=[each.team for each in drawn],
        y=list(range(len(drawn))),
        error_x={"array": [1.96 * each.standard_error for each in drawn], "color": PAGE_INK},
        orientation="h",
        marker_color=BLUE,
        customdata=as_text(names),
        hovertemplate="%{customdata}: %{x:.4f}<extra></extra>",
    )
    chart = figure(
        [bars],
        _height(len(drawn)),
        xaxis={"title": tr("Rise in the Brier score")},
        yaxis=name_axis(names, _LONGEST_NAME, autorange="reversed", fixedrange=True),
        margin={"t": 8},
    )
    lines = [
        (" + ".join(map(feature_title, each.columns)), each.team, each.standard_error)
        for each in (*importance.single, *importance.correlated)
    ]
    headings = [tr("Feature"), tr("Importance"), tr("Standard error")]
    return Chart(chart, pd.DataFrame(lines, columns=headings))


def member_importance_chart(importance: Importance) -> Chart:
    """Plot importance by member, each shaded up to its own highest, as a surer one loses more."""
    names = pd.Index(
        [feature_title(each.columns[0]) for each in importance.single], name=tr("Feature")
    )
    members = [str(title_of(name)) for name in importance.members]
    numbers = pd.DataFrame([each.members for each in importance.single], names, members)
    relative = (numbers.clip(0) / numbers.max().clip(1e-12))[:_MAX_FEATURES]
    labels = [
        [f"{member}, {name}: {numbers.iat[row, at]:.4f}" for at, member in enumerate(members)]
        for row, name in enumerate(relative.index)
    ]
    cells = go.Heatmap(
        z=relative.to_numpy().tolist(),
        zmin=0,
        zmax=1,
        colorscale=SHADES,
        showscale=False,
        xgap=2,
        ygap=2,
        text=list(map(as_text, labels)),
        hovertemplate="%{text}<extra></extra>",
    )
    chart = figure(
        [cells],
        _height(len(relative)),
        xaxis=name_axis(members, fixedrange=True),
        yaxis=name_axis(relative.index, _LONGEST_NAME, autorange="reversed", fixedrange=True),
        margin={"t": 8},
    )
    return Chart(chart, numbers)


def effect_chart(
    effect: Effect, classes: Sequence[str], of_class: int, y_range: tuple[float, float]
) -> Chart:
    probabilities = np.array(effect.probabilities)
    labels = [wording.value(value, effect.column) for value in effect.values]
    y, part = probabilities[:, of_class].tolist(), DatePart.named(effect.column)
    hover = {
        "customdata": as_text(labels),
        "hovertemplate": "%{customdata}: %{y:.1%}<extra></extra>",
    }
    if all(isinstance(value, float) for value in effect.values):
        x = labels if part and part.part == POSITION else effect.values
        trace, x_axis = go.Scatter(x=x, y=y, line_color=BLUE, **hover), {}
    else:
        trace = go.Bar(x=list(range(len(y))), y=y, marker_color=BLUE, **hover)
        x_axis = name_axis([short(label, 16) for label in labels])
    column, class_name = as_text(
        [short(feature_title(effect.column), 30), short(classes[of_class], 14)]
    )
    chart = figure(
        [trace],
        250,
        xaxis=x_axis | {"title": column},
        yaxis={
            "title": tr("Probability of “{name}”", name=class_name),
            "tickformat": ".1~%",
            "range": y_range,
        },
        margin={"t": 8},
    )
    headings = [tr("Probability of {name}", name=name) for name in classes]
    return Chart(chart, pd.DataFrame(probabilities, pd.Index(labels, name=tr("Value")), headings))


def contribution_chart(contributions: pd.Series, typed: pd.Series, towards: str) -> Chart:
    """Plot one row's largest contributions. `contributions` and `typed` are both by column."""
    ordered = contributions[contributions.abs().sort_values(ascending=False, kind="stable").index]
    cells = typed[ordered.index].fillna("")
    drawn = 100 * ordered[:_MAX_CONTRIBUTIONS]
    labels = [
        with_cell(short(feature_title(name), _LONGEST_NAME), short(cells[name], 40))
        for name in drawn.index
    ]
    bars = go.Bar(
        x=drawn.tolist(),
        y=list(range(len(drawn))),
        orientation="h",
        marker_color=[ORANGE if points > 0 else BLUE for points in drawn],
        hovertemplate=tr("{n} points", n="%{x:+.1f}") + "<extra></extra>",
    )
    [class_name] = as_text([short(towards)])
    chart = figure(
        [bars],
        70 + 28 * len(drawn),
        xaxis={"title": tr("Points towards “{name}”", name=class_name), "tickformat": "+~r"},
        yaxis=name_axis(labels, ticktext=as_text(labels), autorange="reversed", fixedrange=True),
        margin={"t": 8},
    )
    numbers = pd.DataFrame({tr("Value"): cells, tr("Contribution"): ordered})
    return Chart(chart, numbers.rename(feature_title).rename_axis(tr("Feature")))
