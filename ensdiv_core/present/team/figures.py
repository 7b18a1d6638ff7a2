"""Charts for choosing a team. A point's id says what a click on it stands for."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.messages import Message, tr
from ensdiv_core.present.charts.headings import headed
from ensdiv_core.present.charts.style import (
    BLUE,
    GREY,
    ORANGE,
    Chart,
    as_text,
    colour_of,
    figure,
    name_axis,
    short,
)
from ensdiv_core.present.scores import SCORE_NAMES
from ensdiv_core.present.team.tables import decomposition_cells
from ensdiv_core.team.aims import TEAM_AIMS, is_loss, merit
from ensdiv_core.team.review import ChosenTeam
from ensdiv_core.team_model.combiner import FITTED_VOTES

HEIGHT = 330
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
    apart = tr("Disagreement {share}", share="%{customdata[1]:.1%}")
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
        hovertemplate=f"%{{customdata[0]}}<br>{_score_in_hover(aim)}<br>{apart}<extra></extra>",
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
    return Chart(chart, headed(titled.assign(member=is_member)))


def _score_in_hover(aim: str) -> str:
    score = "%{y:.3f}" if is_loss(aim) else "%{y:.1%}"
    return f"{TEAM_AIMS[aim]} {score}"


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
    """Plot each team's own score by its size. The teams that beat all smaller ones are bold."""
    review = chosen.review
    landscape, aim = review.landscape, review.aim
    titles, comma = list(map(review.predictions.title, review.predictions.names)), tr(", ")
    names = [comma.join(titles[at] for at in team) for team in landscape.teams]
    sizes = np.array(list(map(len, landscape.teams)))
    teams = tr("Teams, with equal weights") if review.vote in FITTED_VOTES else tr("Teams")

    def dots(name: str, positions: np.ndarray, spread: float, **style: object) -> go.Scatter:
        jitter = np.random.default_rng(0).uniform(-spread, spread, len(positions))
        return go.Scatter(
            name=name,
            x=sizes[positions] + jitter,
            y=landscape.scores[positions],
            ids=positions.astype(str),
            customdata=np.array(as_text(short(names[at], 90) for at in positions)),
            hovertemplate=f"%{{customdata}}<br>{_score_in_hover(aim)}<extra></extra>",
            **style,
        )

    front = landscape.front[np.argsort(sizes[landscape.front])] if review.has_skill else sizes[:0]
    others = np.setdiff1d(np.arange(len(names)), front)
    grey = {"color": GREY, "size": 7 if len(others) < 300 else 4, "opacity": 0.5}
    blue = {"color": BLUE, "size": 11}
    traces = [
        dots(teams, others, 0.3, mode="markers", marker=grey),
        dots(tr("Better than all smaller teams"), front, 0, mode="lines+markers", marker=blue),
        go.Scatter(
            name=tr("Your team"),
            x=[len(chosen.team)],
            y=[chosen.score],
            mode="markers",
            marker={"color": ORANGE, "size": 16, "symbol": "diamond-open", "line": {"width": 3}},
            hoverinfo="skip",
        ),
    ]
    chart = figure(
        traces,
        HEIGHT,
        xaxis={"title": tr("Members", "count"), "dtick": 1 + sizes.max() // 15, "showgrid": False},
        yaxis=_score_axis(chosen, tr("Own {aim}", aim=SCORE_NAMES[aim])),
        uirevision=aim,
    )
    numbers = pd.DataFrame({"team": names, "members": sizes, "score": landscape.scores})
    return Chart(chart, headed(numbers.assign(on_front=numbers.index.isin(front))))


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
