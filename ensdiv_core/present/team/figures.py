"""Charts for choosing a team. A point's id says what a click on it stands for."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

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


def classifier_map(chosen: ChosenTeam) -> Chart:
    """Members are filled, and the others hollow."""
    table, aim = chosen.review.classifiers, TEAM_AIMS[chosen.review.aim]
    is_member = table.index.isin(chosen.names)
    drawn = _side_by_side(table)
    heights = np.log10(drawn["score"]) if _has_log_scale(chosen) else drawn["score"]
    upright = drawn.assign(score=merit(chosen.review.aim, heights.to_numpy()))
    dots = go.Scatter(
        x=drawn["disagreement"].tolist(),
        y=drawn["score"].tolist(),
        ids=table.index.tolist(),
        text=as_text(short(name, _LONGEST_LABEL) for name in table.index),
        customdata=list(zip(as_text(table.index), table["disagreement"], strict=True)),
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
        hovertemplate=(
            f"%{{customdata[0]}}<br>{aim} %{{y:{_score_format(chosen)}}}"
            "<br>Disagreement %{customdata[1]:.1%}<extra></extra>"
        ),
    )
    chart = figure(
        [dots],
        HEIGHT,
        xaxis={
            "title": "Mean disagreement with the others",
            "range": _padded(drawn["disagreement"]),
        }
        | _PERCENT,
        yaxis=_score_axis(chosen, aim, heights),
        uirevision=aim,
    )
    return Chart(chart, table.assign(member=is_member))


def _score_format(chosen: ChosenTeam) -> str:
    return ".3f" if is_loss(chosen.review.aim) else ".1%"


def _score_axis(
    chosen: ChosenTeam, title: str, heights: pd.Series | None = None
) -> dict[str, object]:
    """Better is always higher up, so a loss runs downwards."""
    bounds = None if heights is None else _padded(heights)
    if not is_loss(chosen.review.aim):
        return {"title": title, "range": bounds, **_PERCENT}
    direction = {"range": bounds[::-1]} if bounds else {"autorange": "reversed"}
    scale = _LOG_SCALE if _has_log_scale(chosen) else {}
    return {"title": f"{title}; lower is better", **scale, **direction}


def _has_log_scale(chosen: ChosenTeam) -> bool:
    """A tree that is sure and wrong has so large a loss that it would flatten all the others."""
    scores = chosen.review.classifiers["score"]
    return is_loss(chosen.review.aim) and bool(0 < _WIDE_RANGE * scores.min() < scores.max())


def _side_by_side(table: pd.DataFrame) -> pd.DataFrame:
    """Classifiers that tie would hide each other, and only the top one could be clicked."""
    place = table[["disagreement", "score"]].round(9)
    ties_before = place.groupby(["disagreement", "score"], dropna=False).cumcount()
    step = 0.03 * (place["disagreement"].max() - place["disagreement"].min()) or 0.002
    return place.assign(disagreement=place["disagreement"] + step * ties_before)


def _padded(values: pd.Series) -> list[float]:
    margin = 0.14 * (values.max() - values.min()) or 0.01
    return [values.min() - margin, values.max() + margin]


def _label_places(table: pd.DataFrame) -> list[str]:
    """For each point in turn, the side on which its name is farthest from all that is drawn."""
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
        room = {s: min(1, np.abs(others - point - to).max(axis=1).min()) for s, to in sides.items()}
        places.append(max(room, key=room.__getitem__))
        drawn.append(point + sides[places[-1]])
    return places


def all_teams(chosen: ChosenTeam) -> Chart:
    land, scorer, aim = chosen.review.landscape, chosen.review.scorer, TEAM_AIMS[chosen.review.aim]
    names = [", ".join(scorer.names_of(team)) for team in land.teams]
    hover = (
        f"%{{customdata}}<br>{aim} %{{y:{_score_format(chosen)}}}"
        "<br>Disagreement %{x:.1%}<extra></extra>"
    )
    teams = "Teams, with equal weights" if chosen.review.vote in FITTED_VOTES else "Teams"

    def dots(name: str, positions: np.ndarray, **style: object) -> go.Scatter:
        return go.Scatter(
            name=name,
            x=land.disagreement[positions],
            y=land.scores[positions],
            ids=positions.astype(str),
            customdata=np.array(as_text(short(names[at], 90) for at in positions)),
            hovertemplate=hover,
            **style,
        )

    others = np.setdiff1d(np.arange(len(names)), land.front)
    grey = {"color": GREY, "size": 7 if len(others) < 300 else 4, "opacity": 0.5}
    traces = [
        dots(teams, others, mode="markers", marker=grey),
        dots("Pareto front", land.front, mode="lines+markers", marker={"color": BLUE, "size": 10}),
        go.Scatter(
            name="Your team",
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
        xaxis={"title": "Disagreement within the team"} | _PERCENT,
        yaxis=_score_axis(chosen, f"{aim}, while choosing"),
        uirevision=aim,
    )
    numbers = pd.DataFrame({"team": names, "score": land.scores, "disagreement": land.disagreement})
    return Chart(chart, numbers.assign(on_front=numbers.index.isin(land.front)))


def kappa_error(chosen: ChosenTeam) -> Chart:
    pairs = chosen.review.pairs
    inside = pairs["First"].isin(chosen.names) & pairs["Second"].isin(chosen.names)
    traces = [
        go.Scatter(
            name=name,
            x=part["kappa"].tolist(),
            y=part["error"].tolist(),
            ids=part.index.astype(str).tolist(),
            customdata=as_text(part["First"] + " and " + part["Second"]),
            mode="markers",
            marker={"color": colour, "size": size, "symbol": symbol},
            hovertemplate="%{customdata}<br>Kappa %{x:.3f}<br>Mean error %{y:.1%}<extra></extra>",
        )
        for name, part, colour, size, symbol in [
            ("Other pairs", pairs[~inside], BLUE, 9, "circle"),
            ("Pairs in your team", pairs[inside], ORANGE, 13, "diamond"),
        ]
    ]
    chart = figure(
        traces,
        HEIGHT,
        xaxis={"title": "Kappa: agreement beyond chance"},
        yaxis={"title": "Mean error of the pair"} | _PERCENT,
        uirevision="kept",
    )
    return Chart(chart, pairs)


def how_often_chosen(chosen: ChosenTeam) -> Chart:
    names = chosen.review.predictions.names
    shares = dict(
        zip(["In the team", "The best single"], chosen.verdict.how_often(len(names)), strict=True)
    )
    bars = [
        go.Bar(
            name=name,
            y=share.tolist(),
            marker_color=colour,
            hovertemplate="%{y:.0%}<extra></extra>",
        )
        for (name, share), colour in zip(shares.items(), [BLUE, ORANGE], strict=True)
    ]
    axis = {"title": "Share of the splits", "range": [0, 1]} | _PERCENT
    chart = figure(bars, 260, xaxis=name_axis(names), yaxis=axis)
    return Chart(chart, pd.DataFrame(shares, pd.Index(names, name="Classifier")))


def missed_patterns(chosen: ChosenTeam) -> Chart:
    drawn = chosen.misses[:_MAX_PATTERNS]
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
    parting = cells_height / (cells_height + _BARS_HEIGHT)
    chart = figure(
        [cells, bars],
        height=30 + _BARS_HEIGHT + cells_height,
        xaxis={"visible": False, "fixedrange": True},
        yaxis=name_axis(drawn.columns, autorange="reversed", fixedrange=True, domain=[0, parting]),
        yaxis2={"title": "Rows", "domain": [parting + 0.02, 1], "fixedrange": True},
        showlegend=False,
        margin={"t": 20},
    )
    return Chart(chart, chosen.misses)
