"""Held-out scores against the number of members, and of columns."""

import pandas as pd
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from ensdiv_core.measures.rates import RATES
from ensdiv_core.messages import tr
from ensdiv_core.present.charts.headings import headed
from ensdiv_core.present.charts.style import (
    BLUE,
    CLEAR,
    GREY,
    ORANGE,
    PINK,
    TEAL,
    VIOLET,
    Chart,
    figure,
)
from ensdiv_core.present.search.archive_figure import HEIGHT, least_range

LOOKS = {
    "accuracy": (BLUE, "circle", "solid"),
    "balanced_accuracy": (VIOLET, "diamond", "solid"),
    "precision": (ORANGE, "triangle-up", "dot"),
    "recall": (TEAL, "triangle-down", "dot"),
    "f1": (PINK, "square", "dash"),
}


def member_count_curve(
    curve: pd.DataFrame | None,
    n_members: int,
    aim: str,
    rival: tuple[str, float] | None = None,
    shows_all: bool = True,
    taken: int | None = None,
) -> Chart:
    """Plot each score with a band of one standard deviation over the folds.

    `curve` is None while there are no members yet. The `rival` is a dashed line's title and
    height. The team of `taken` members is marked.
    """
    traces = _rival_line(rival, n_members)
    if curve is not None:
        scores = [score for score in LOOKS if score in curve and (shows_all or score == aim)]
        for score in scores:
            traces += _traces(curve, score, score == aim)
            if score == aim and taken:
                _mark(traces[-1], curve.index.tolist(), taken, aim)
    chart = figure(
        traces,
        HEIGHT,
        xaxis={
            "title": tr("Members", "count"),
            "range": [0.5, n_members + 0.5],
            "tick0": 1,
            "dtick": 2 * (1 + n_members // 28),
        },
        yaxis=_score_axis(traces, is_empty=curve is None),
        hovermode="x unified",
        showlegend=True,
        uirevision=f"{n_members} {curve is None}",
    )
    return Chart(chart, headed(pd.DataFrame(columns=["members"]) if curve is None else curve))


def column_count_curve(
    table: pd.DataFrame | None,
    budget: int,
    aim: str,
    taken: int,
    rival: tuple[str, float] | None,
) -> Chart:
    """Plot the aim against the number of columns, and mark the team of `taken` members.

    A point's id is the size of its own team.
    """
    traces = _rival_line(rival, budget)
    if table is not None:
        *band, line = _traces(
            table.rename(columns={"score": aim, "score_sd": f"{aim}_sd"}), aim, True
        )
        line.update(ids=table["members"].astype(str).tolist())
        _mark(line, table["members"].tolist(), taken, aim)
        traces += [*band, line]
    chart = figure(
        traces,
        HEIGHT,
        xaxis={
            "title": tr("Columns", "count"),
            "range": [0.5, budget + 0.5],
            "dtick": 1 + budget // 12,
        },
        yaxis=_score_axis(traces, is_empty=table is None),
        showlegend=True,
        uirevision=f"{budget} {table is None}",
    )
    return Chart(chart, headed(pd.DataFrame(columns=["columns"]) if table is None else table))


def _mark(line: go.Scatter, sizes: list[int], taken: int, aim: str) -> None:
    line.update(
        marker_size=[15 if size == taken else 9 for size in sizes],
        marker_opacity=1,
        marker_color=[ORANGE if size == taken else LOOKS[aim][0] for size in sizes],
    )


def _score_axis(traces: list[go.Scatter], is_empty: bool) -> dict[str, object]:
    axis: dict[str, object] = {"title": tr("Held-out score"), "tickformat": ".1~%"}
    if is_empty:
        return axis | {"range": [0.5, 1]}
    return axis | least_range(pd.Series([score for trace in traces for score in trace.y]))


def _rival_line(rival: tuple[str, float] | None, end: int) -> list[go.Scatter]:
    if rival is None:
        return []
    title, score = rival
    line = {"color": GREY, "dash": "dash", "width": 1.5}
    return [
        go.Scatter(
            name=str(title),
            x=[0, end + 1],
            y=[score] * 2,
            mode="lines",
            line=line,
            hoverinfo="skip",
        )
    ]


def _traces(curve: pd.DataFrame, score: str, is_main: bool) -> list[go.Scatter]:
    colour, symbol, dash = LOOKS[score]
    counts, values, spread = curve.index.tolist(), curve[score], curve[f"{score}_sd"]
    line = go.Scatter(
        name=str(RATES[score].title),
        legendgroup=score,
        x=counts,
        y=values.tolist(),
        customdata=[f" ± {sd:.1%}" if pd.notna(sd) else "" for sd in spread],
        mode="lines+markers",
        line={"color": colour, "dash": dash, "width": 3 if is_main else 1.5},
        marker={"symbol": symbol, "size": 8 if is_main else 7},
        hovertemplate="%{y:.1%}%{customdata}",
        zorder=2 if is_main else 1,
    )
    if spread.isna().all():
        return [line]
    upper, lower = (values + spread).clip(upper=1), (values - spread).clip(lower=0)
    band = go.Scatter(
        legendgroup=score,
        showlegend=False,
        x=counts + counts[::-1],
        y=upper.tolist() + lower.tolist()[::-1],
        mode="lines",
        line={"color": CLEAR},
        fill="toself",
        fillcolor=f"rgba{(*hex_to_rgb(colour), 0.2 if is_main else 0.07)}",
        hoverinfo="skip",
    )
    return [band, line]
