"""A team's loss as its members' mean loss less their diversity, with each member's share."""

import plotly.graph_objects as go

from ensdiv_core.present.charts.style import (
    GREY,
    Chart,
    as_text,
    colour_of,
    figure,
    name_axis,
    short,
)
from ensdiv_core.present.team.sentences import LOSSES, decomposition_table
from ensdiv_core.team.decomposition import Decomposition

_BARS = ("Members' mean", "less diversity", "is the team's")


def decomposition_chart(found: Decomposition) -> Chart:
    """The bar of diversity hangs back from the end of the first, to where the team's ends."""
    shares, loss = found.shares, LOSSES[found.loss]
    starts = shares.cumsum() - shares + [0, found.team_loss]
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
    team = go.Bar(name="Team", x=[found.team_loss], y=[2], marker_color=GREY, hoverinfo="skip")
    totals = found.mean_loss, -found.diversity, found.team_loss
    ends = found.mean_loss, found.mean_loss, found.team_loss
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
            "title": f"{loss[0].upper()}{loss[1:]}; lower is better",
            "range": [0, 1.3 * found.mean_loss or 1],
        },
        yaxis=name_axis(_BARS, autorange="reversed", fixedrange=True),
    )
    return Chart(chart.update_traces(orientation="h"), decomposition_table(found))
