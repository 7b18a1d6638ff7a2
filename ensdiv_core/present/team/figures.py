"""Charts for choosing a team. A point's id says what a click on it stands for."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.messages import Message, joined, tr
from ensdiv_core.present.charts.style import (
    BLUE,
    FAINT,
    GREY,
    ORANGE,
    Chart,
    as_text,
    colour_of,
    figure,
    name_axis,
    short,
)
from ensdiv_core.present.team.tables import decomposition_cells
from ensdiv_core.team.aims import TEAM_AIMS, is_loss, merit
from ensdiv_core.team.review import ChosenTeam
from ensdiv_core.team_model.combiner import FITTED_VOTES

HEIGHT = 330
_MAX_PATTERNS, _BARS_HEIGHT = 20, 150
_LONGEST_LABEL = 12
_WIDE_RANGE = 5
# The ticks stand at 1, 2 and 5, and each is written in full.
_LOG_SCALE = {"type": "log", "dtick": "D2", "minorloglabels": "complete"}
_PERCENT = {"tickformat": ".1~%"}
_LOSS_BARS = (Message("Members' mean"), Message("less diversity"), Message("is the team's"))
_LOSS_AXIS_TITLES = {
    "brier": Message("Brier score; lower is better"),
    "log_loss": Message("Log loss; lower is better"),
}


def classifier_map(chosen: ChosenTeam) -> Chart:
    """Plot each classifier's score against its disagreement. Only the members are filled."""
    table, aim = chosen.review.classifiers, chosen.review.aim
    is_member = table.index.isin(chosen.names)
    titled = table.rename(index=chosen.review.predictions.title).rename_axis(tr("Classifier"))
    drawn = _side_by_side(table)
    heights = np.log10(drawn["score"]) if _has_log_scale(chosen) else drawn["score"]
    upright = drawn.assign(score=merit(aim, heights.to_numpy()))
    dots = go.Scatter(
        x=drawn["disagreement"].tolist(),
        y=drawn["score"].tolist(),
        ids=table.index.tolist(),
        text=as_text(short(name, _LONGEST_LABEL) for name in titled.index),
        customdata=list(zip(as_text(titled.index), table["disagreement"], strict=True)),
        mode="markers+text",
        textposition=_label_places(upright),
        cliponaxis=False,
        marker={
            "color": [colour_of(name) for name in table.index],
            "symbol": np.where(is_member, "circle", "circle-open").tolist(),
            "size": np.where(is_member, 18, 13).tolist(),
            "opacity": 1,
            "line": {"width": np.where(is_member, 0, 2.5).tolist()},
        },
        hovertemplate=_hover(aim, "%{customdata[0]}", "%{customdata[1]:.1%}"),
    )
    chart = figure(
        [dots],
        HEIGHT,
        xaxis={
            "title": tr("Mean disagreement with the others"),
            "range": _padded(drawn["disagreement"]),
        }
        | _PERCENT,
        yaxis=_score_axis(chosen, str(TEAM_AIMS[aim]), heights),
        uirevision=aim,
    )
    return Chart(chart, titled.assign(member=is_member))


def _hover(aim: str, name: str, disagreement: str) -> str:
    """Give a point's hover template. `name` and `disagreement` are Plotly's placeholders."""
    score = "%{y:.3f}" if is_loss(aim) else "%{y:.1%}"
    last_line = tr("Disagreement {share}", share=disagreement)
    return f"{name}<br>{TEAM_AIMS[aim]} {score}<br>{last_line}<extra></extra>"


def _score_axis(
    chosen: ChosenTeam, title: str, heights: pd.Series | None = None
) -> dict[str, object]:
    """Give the axis of the scores. Better is always higher up, so a loss runs downwards."""
    bounds = None if heights is None else _padded(heights)
    if not is_loss(chosen.review.aim):
        return {"title": title, "range": bounds, **_PERCENT}
    direction = {"range": bounds[::-1]} if bounds else {"autorange": "reversed"}
    scale = _LOG_SCALE if _has_log_scale(chosen) else {}
    return {"title": tr("{score}; lower is better", score=title), **scale, **direction}


def _has_log_scale(chosen: ChosenTeam) -> bool:
    """Tell whether one loss would flatten the others, as that of a sure and wrong tree does."""
    scores = chosen.review.classifiers["score"]
    return is_loss(chosen.review.aim) and bool(0 < _WIDE_RANGE * scores.min() < scores.max())


def _side_by_side(table: pd.DataFrame) -> pd.DataFrame:
    """Move classifiers that tie apart, so that each can be seen and clicked."""
    place = table[["disagreement", "score"]].round(9)
    ties_before = place.groupby(["disagreement", "score"], dropna=False).cumcount()
    step = 0.03 * (place["disagreement"].max() - place["disagreement"].min()) or 0.002
    return place.assign(disagreement=place["disagreement"] + step * ties_before)


def _padded(values: pd.Series) -> list[float]:
    margin = 0.14 * (values.max() - values.min()) or 0.01
    return [values.min() - margin, values.max() + margin]


def _label_places(table: pd.DataFrame) -> list[str]:
    """Pick for each point in turn the side on which its name is farthest from all that is drawn."""
    points = table[["disagreement", "score"]].fillna(0).to_numpy()
    # In units of a name's width and height, on a phone.
    points = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9) * [4.5, 12]
    sides = {
        "top center": (0, 1),
        "bottom center": (0, -1),
        "middle right": (0.7, 0),
        "middle left": (-0.7, 0),
    }
    drawn, places = list(points), []
    for at, point in enumerate(points):
        others = np.delete(drawn, at, axis=0)
        room = {
            side: min(1, np.abs(others - point - offset).max(axis=1).min())
            for side, offset in sides.items()
        }
        places.append(max(room, key=room.__getitem__))
        drawn.append(point + sides[places[-1]])
    return places


def all_teams(chosen: ChosenTeam) -> Chart:
    review = chosen.review
    landscape, aim = review.landscape, review.aim
    titles, comma = list(map(review.predictions.title, review.predictions.names)), tr(", ")
    names = [comma.join(titles[at] for at in team) for team in landscape.teams]
    hover = _hover(aim, "%{customdata}", "%{x:.1%}")
    teams = tr("Teams, with equal weights") if review.vote in FITTED_VOTES else tr("Teams")

    def dots(name: str, positions: np.ndarray, **style: object) -> go.Scatter:
        return go.Scatter(
            name=name,
            x=landscape.disagreement[positions],
            y=landscape.scores[positions],
            ids=positions.astype(str),
            customdata=np.array(as_text(short(names[at], 90) for at in positions)),
            hovertemplate=hover,
            **style,
        )

    others = np.setdiff1d(np.arange(len(names)), landscape.front)
    grey = {"color": GREY, "size": 7 if len(others) < 300 else 4, "opacity": 0.5}
    traces = [
        dots(teams, others, mode="markers", marker=grey),
        dots(
            tr("Pareto front"),
            landscape.front,
            mode="lines+markers",
            marker={"color": BLUE, "size": 10},
        ),
        go.Scatter(
            name=tr("Your team"),
            x=[chosen.disagreement],
            y=[chosen.score],
            mode="markers",
            marker={"color": ORANGE, "size": 16, "symbol": "diamond"},
            hoverinfo="skip",
        ),
    ]
    chart = figure(
        traces,
        HEIGHT,
        xaxis={"title": tr("Disagreement within the team")} | _PERCENT,
        yaxis=_score_axis(chosen, tr("{aim}, while choosing", aim=TEAM_AIMS[aim])),
        uirevision=aim,
    )
    numbers = pd.DataFrame(
        {"team": names, "score": landscape.scores, "disagreement": landscape.disagreement}
    )
    return Chart(chart, numbers.assign(on_front=numbers.index.isin(landscape.front)))


def kappa_error(chosen: ChosenTeam) -> Chart:
    pairs = chosen.review.pairs
    inside = pairs["first"].isin(chosen.names) & pairs["second"].isin(chosen.names)
    pairs = pairs.assign(**pairs[["first", "second"]].map(chosen.review.predictions.title))
    kappa = tr("Kappa {kappa}", kappa="%{x:.3f}")
    error = tr("Mean error {error}", error="%{y:.1%}")
    traces = [
        go.Scatter(
            name=name,
            x=part["kappa"].tolist(),
            y=part["error"].tolist(),
            ids=part.index.astype(str).tolist(),
            customdata=as_text(joined(pair) for pair in part[["first", "second"]].to_numpy()),
            mode="markers",
            marker={"color": colour, "size": size, "symbol": symbol},
            hovertemplate=f"%{{customdata}}<br>{kappa}<br>{error}<extra></extra>",
        )
        for name, part, colour, size, symbol in [
            (tr("Other pairs"), pairs[~inside], BLUE, 9, "circle"),
            (tr("Pairs in your team"), pairs[inside], ORANGE, 13, "diamond"),
        ]
    ]
    chart = figure(
        traces,
        HEIGHT,
        xaxis={"title": tr("Kappa: agreement beyond chance")},
        yaxis={"title": tr("Mean error of the pair")} | _PERCENT,
        uirevision="kept",
    )
    return Chart(chart, pairs)


def how_often_chosen(chosen: ChosenTeam) -> Chart:
    predictions = chosen.review.predictions
    names = list(map(predictions.title, predictions.names))
    in_team, as_best_single = chosen.verdict.how_often(len(names))
    shares = {tr("In the team"): in_team, tr("The best single"): as_best_single}
    bars = [
        go.Bar(
            name=name,
            y=share.tolist(),
            marker_color=colour,
            hovertemplate="%{y:.0%}<extra></extra>",
        )
        for (name, share), colour in zip(shares.items(), [BLUE, ORANGE], strict=True)
    ]
    axis = {"title": tr("Share of the splits"), "range": [0, 1]} | _PERCENT
    chart = figure(bars, 260, xaxis=name_axis(names), yaxis=axis)
    return Chart(chart, pd.DataFrame(shares, pd.Index(names, name=tr("Classifier"))))


def decomposition_chart(chosen: ChosenTeam) -> Chart:
    """Draw three bars. That of diversity runs back from the end of the mean to the team's loss."""
    decomposition, title = chosen.decomposition, chosen.review.predictions.title
    shares = decomposition.shares
    starts = shares.cumsum() - shares + [0, decomposition.team_loss]
    bars = [
        go.Bar(
            name=as_text([short(title(name))])[0],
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
            "title": str(_LOSS_AXIS_TITLES[decomposition.loss]),
            "range": [0, 1.3 * decomposition.mean_loss or 1],
        },
        yaxis=name_axis(_LOSS_BARS, autorange="reversed", fixedrange=True),
    )
    return Chart(chart.update_traces(orientation="h"), decomposition_cells(chosen))


def missed_patterns(chosen: ChosenTeam) -> Chart:
    *names, vote = chosen.misses.columns
    headings = [*map(chosen.review.predictions.title, names), str(vote)]
    misses = chosen.misses.set_axis(headings, axis=1).rename_axis(tr("Rows"))
    drawn = misses[:_MAX_PATTERNS]
    cells = go.Heatmap(
        z=(drawn.to_numpy(float) * ([1] * len(chosen.team) + [2])).T.tolist(),
        zmin=0,
        zmax=2,
        colorscale=[[0, FAINT], [0.5, BLUE], [1, ORANGE]],
        showscale=False,
        xgap=3,
        ygap=3,
        hoverinfo="skip",
    )
    counts = drawn.index.tolist()
    bars = go.Bar(
        x=list(range(len(counts))),
        y=counts,
        yaxis="y2",
        marker_color=[ORANGE if is_wrong else GREY for is_wrong in drawn.iloc[:, -1]],
        text=[f"{count:,}" for count in counts],
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    cells_height = 24 * drawn.shape[1]
    cells_share = cells_height / (cells_height + _BARS_HEIGHT)
    chart = figure(
        [cells, bars],
        height=30 + _BARS_HEIGHT + cells_height,
        xaxis={"visible": False, "fixedrange": True},
        yaxis=name_axis(
            drawn.columns, autorange="reversed", fixedrange=True, domain=[0, cells_share]
        ),
        yaxis2={"title": tr("Rows"), "domain": [cells_share + 0.02, 1], "fixedrange": True},
        showlegend=False,
        margin={"t": 20},
    )
    return Chart(chart, misses)
