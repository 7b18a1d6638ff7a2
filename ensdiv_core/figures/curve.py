"""Held-out scores against the member count."""

import pandas as pd
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from ensdiv_core.figures.archive import HEIGHT
from ensdiv_core.figures.style import BLUE, CLEAR, ORANGE, PINK, TEAL, VIOLET, Chart, figure
from ensdiv_core.measures.rates import RATES

LOOKS = {
    "accuracy": (BLUE, "circle", "solid"),
    "balanced_accuracy": (VIOLET, "diamond", "solid"),
    "precision": (ORANGE, "triangle-up", "dot"),
    "recall": (TEAL, "triangle-down", "dot"),
    "f1": (PINK, "square", "dash"),
}


def member_count_curve(curve: pd.DataFrame | None, n_members: int, aim: str) -> Chart:
    """Each score with a band of one standard deviation over the folds. None is no members yet."""
    traces = []
    if curve is not None:
        traces = [
            t for score in LOOKS if score in curve for t in _traces(curve, score, score == aim)
        ]
    chart = figure(
        traces,
        HEIGHT,
        xaxis={
            "title": "Members",
            "range": [0.5, n_members + 0.5],
            "tick0": 1,
            "dtick": 2 * (1 + n_members // 28),
        },
        yaxis={"title": "Held-out score", "tickformat": ".1~%"}
        | ({"range": [0.5, 1]} if curve is None else {}),
        hovermode="x unified",
        uirevision=f"{n_members} {curve is None}",
    )
    return Chart(chart, pd.DataFrame(columns=["members"]) if curve is None else curve)


def _traces(curve: pd.DataFrame, score: str, is_main: bool) -> list[go.Scatter]:
    colour, symbol, dash = LOOKS[score]
    counts, values, spread = curve.index.tolist(), curve[score], curve[f"{score}_sd"]
    line = go.Scatter(
        name=RATES[score][0],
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
