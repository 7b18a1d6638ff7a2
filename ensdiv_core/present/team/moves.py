"""The chart of a team's next moves. A point's id is the name of the classifier that it moves."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.charts.style import (
    BLUE,
    FAINT,
    GREY,
    ORANGE,
    Chart,
    as_text,
    figure,
    name_axis,
    short,
)
from ensdiv_core.present.scores import SCORE_NAMES, score
from ensdiv_core.present.team.sentences import guessing
from ensdiv_core.team.aims import is_loss
from ensdiv_core.team.review import ChosenTeam

_MARGINS = 125
_EFFECTS = {
    "helps": Message("Helps"),
    "unclear": Message("Slight, or within the noise"),
    "hurts": Message("Hurts"),
}
_MARKERS = {
    "helps": {"color": BLUE, "size": 18},
    "unclear": {"color": GREY, "size": 10},
    "hurts": {
        "color": ORANGE,
        "size": 9,
        "symbol": "x-thin",
        "line": {"color": ORANGE, "width": 2},
    },
}


def moves_chart(chosen: ChosenTeam) -> Chart:
    """Draw a line from the team's score to its score after each move. Better is to the right."""
    review, aim, now = chosen.review, chosen.review.aim, chosen.score
    moves = chosen.moves.sort_values("gain", ascending=False, kind="stable")
    labels = [_label(move, review.predictions.title(name)) for name, move in moves["move"].items()]
    moves = moves.assign(label=labels, place=range(len(moves)))
    stems = go.Bar(
        x=(moves["score"] - now).tolist(),
        base=now,
        y=moves["place"].tolist(),
        orientation="h",
        width=0.2,
        marker_color=[BLUE if effect == "helps" else FAINT for effect in moves["effect"]],
        hoverinfo="skip",
        showlegend=False,
    )
    dots = [_dots(effect, moves[moves["effect"] == effect], aim) for effect in _EFFECTS]
    rows: dict[str, Any] = {"range": [len(moves) - 0.5, -0.5], "fixedrange": True}
    counts = [f"+{move.mended:,}  −{move.broken:,}" for move in moves.itertuples()]
    # Plotly draws an axis only if a trace is on it.
    for_the_counts = go.Scatter(yaxis="y2", showlegend=False, hoverinfo="skip")
    row_height = 30 if len(moves) <= 15 else 19
    chart = figure(
        [stems, *dots, for_the_counts],
        _MARGINS + row_height * max(4, len(moves)),
        xaxis=_score_axis(pd.Series([now, *moves["score"]]), aim),
        yaxis=name_axis(labels, 26, **rows),
        yaxis2=name_axis(
            counts,
            title={"text": tr("Rows mended, broken"), "font": {"size": 13}},
            overlaying="y",
            side="right",
            automargin=True,
            zeroline=False,
            **rows,
        ),
        shapes=[{"x0": now, "x1": now, "yref": "paper", "y0": 0, "y1": 1, "type": "line"}],
        legend={"itemclick": False, "itemdoubleclick": False},
        hovermode="y",  # A click anywhere in a move's row then makes it.
    )
    return Chart(chart.update_shapes(line={"color": GREY, "width": 1.5}), _cells(moves, aim))


def _label(move: str, title: str) -> str:
    return tr("Add {name}", name=title) if move == "add" else tr("Remove {name}", name=title)


def label(chosen: ChosenTeam, name: str) -> str:
    """Name the move of this classifier, as in “Add SVM”."""
    return _label(chosen.moves.at[name, "move"], short(chosen.review.predictions.title(name), 40))


def _dots(effect: str, moves: pd.DataFrame, aim: str) -> go.Scatter:
    hovers = [
        tr(
            "{move}: {score}. It mends {mended:# row|# rows} and breaks {broken:,}.",
            move=move.label,
            score=score(aim, move.score),
            mended=move.mended,
            broken=move.broken,
        )
        for move in moves.itertuples()
    ]
    return go.Scatter(
        name=str(_EFFECTS[effect]),
        x=moves["score"].tolist(),
        y=moves["place"].tolist(),
        ids=moves.index.tolist(),
        text=[str(score(aim, value)) for value in moves["score"]],
        textposition=["middle right" if gain >= 0 else "middle left" for gain in moves["gain"]],
        mode="markers+text",
        marker=_MARKERS[effect],
        cliponaxis=False,
        customdata=as_text(hovers),
        hovertemplate="%{customdata}<extra></extra>",
    )


def _score_axis(scores: pd.Series, aim: str) -> dict[str, object]:
    """Leave room at both ends for the scores that are written there."""
    margin = 0.4 * (scores.max() - scores.min()) or 0.01
    bounds = [max(0, scores.min() - margin), scores.max() + margin]
    axis = {
        "title": tr("The team's own {aim}; better is to the right", aim=SCORE_NAMES[aim]),
        "fixedrange": True,
    }
    if is_loss(aim):
        return axis | {"range": bounds[::-1]}
    return axis | {"range": bounds, "tickformat": ".1~%"}


def _cells(moves: pd.DataFrame, aim: str) -> pd.DataFrame:
    columns = {
        tr("Move"): moves["label"],
        tr("Own {aim}", aim=SCORE_NAMES[aim]): moves["score"],
        tr("Rows mended"): moves["mended"],
        tr("Rows broken"): moves["broken"],
        tr("Effect"): [str(_EFFECTS[effect]) for effect in moves["effect"]],
    }
    return pd.DataFrame(columns).set_index(tr("Move"))


def moves_note(chosen: ChosenTeam) -> Message:
    review, aim = chosen.review, chosen.review.aim
    now = Message(
        "The upright line is the team's own {aim} now, {score}. {name} alone has {single}.",
        aim=SCORE_NAMES[aim],
        score=score(aim, chosen.score),
        name=review.predictions.title(review.best_single),
        single=score(aim, review.cross_fit.best_single.value),
    )
    no_help = None if chosen.best_move else Message("No move helps clearly.")
    return paragraph(no_help, now, guessing(review))
