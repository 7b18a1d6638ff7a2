"""Precision, recall and F1 against the threshold for a match."""

import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.messages import tr
from ensdiv_core.present.charts.headings import headed
from ensdiv_core.present.charts.style import GREY, Chart, figure
from ensdiv_core.present.search.curve_figures import LOOKS
from ensdiv_core.search.result import SCORES

_DASHES = {"precision": "dot", "recall": "dash", "f1": "solid"}


def threshold_chart(scores: pd.DataFrame, threshold: float) -> Chart:
    traces = [
        go.Scatter(
            name=str(SCORES[score]),
            x=values.index.tolist(),
            y=values.tolist(),
            mode="lines",
            line={
                "color": LOOKS[score][0],
                "dash": _DASHES[score],
                "width": 3 if score == "f1" else 2,
            },
            hovertemplate="%{y:.1%}",
        )
        for score, values in scores.items()
    ]
    chart = figure(
        traces,
        260,
        xaxis={"title": tr("Threshold"), "range": [0, 1]},
        yaxis={"title": tr("Held-out score"), "tickformat": ".1~%"},
        hovermode="x unified",
        showlegend=True,
        uirevision="kept",
    )
    chart.add_vline(threshold, line={"color": GREY, "width": 1.5})
    return Chart(chart, headed(scores))
