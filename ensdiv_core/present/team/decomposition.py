"""A team's loss as its members' mean loss less their diversity, with each member's share."""

import plotly.graph_objects as go

from ensdiv_core.messages import Message, tr
from ensdiv_core.present.charts.style import (
    GREY,
    Chart,
    as_text,
    colour_of,
    figure,
    name_axis,
    short,
)
from ensdiv_core.present.team.sentences import decomposition_table
from ensdiv_core.team.decomposition import Decomposition

_BARS = (Message("Members' mean"), Message("less diversity"), Message("is the team's"))
_AXIS_TITLES = {
    "brier": Message("Brier score; lower is better"),
    "log_loss": Message("Log loss; lower is better"),
}


def decomposition_chart(decomposition: Decomposition) -> Chart:
    """Draw three bars. That of diversity runs back from the end of the mean to the team's loss."""
    shares = decomposition.shares
    starts = shares.cumsum() - shares + [0, decomposition.team_loss]
    bars = [
        go.Bar(
            name=as_text([short(name)])[0],
            x=share.tolist(),
            base=starts.loc[name].tolist(),
            customdata=share.tolist(),
            y=[0, 1],
            marker={"color": colour_of(name), "line": {"color": "white", "width": 0.5}},
            hovertemplate="%{customdata:.4f}",
        )
        for name, share in shares.iterrows()
    ]
    team = go.Bar(
        name=tr("Team"), x=[decomposition.team_loss], y=[2], marker_color=GREY, hoverinfo="skip"
    )
    totals = decomposition.mean_loss, -decomposition.diversity, decomposition.team_loss
    ends = decomposition.mean_loss, decomposition.mean_loss, decomposition.team_loss
    labels = [
        {
            "x": end,
            "y": at,
            "text": f"{total:z.4f}".replace("-", "−"),
            "xanchor": "left",
            "showarrow": False,
        }
        for at, (end, total) in enumerate(zip(ends, totals, strict=True))
    ]
    chart = figure(
        [*bars, team],
        260,
        barmode="overlay",
        annotations=labels,
        xaxis={
            "title": str(_AXIS_TITLES[decomposition.loss]),
            "range": [0, 1.3 * decomposition.mean_loss or 1],
        },
        yaxis=name_axis(_BARS, autorange="reversed", fixedrange=True),
    )
    return Chart(chart.update_traces(orientation="h"), decomposition_table(decomposition))
