"""Rows against classifiers, in blocks of shared and private errors, with the team beneath."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.measures.error_blocks import Block, alike_together
from ensdiv_core.messages import Message, listed, paragraph, tr
from ensdiv_core.present.charts.print_style import SELECTION
from ensdiv_core.present.charts.style import BLUE, FAINT, ORANGE, Chart, as_text, figure, name_axis
from ensdiv_core.team.review import ChosenTeam, Review
from ensdiv_core.words import unused_name

_MIN_WIDTH = 0.006
"""Each block gets this share of the rows on top of its own, so that it can be seen and clicked."""
_MAX_PARTED = 50
"""With more blocks, gaps between them would hide the narrow ones on a phone."""
_WRONG = "#6f7782"
_KINDS = {"all": Message("All"), "several": Message("Several"), "one": Message("One")}


def error_map(chosen: ChosenTeam, selected: int | None = None) -> Chart:
    """Draw a column for each block. A cell is as full as the share of its rows that is missed."""
    review, predictions = chosen.review, chosen.review.predictions
    blocks, order = review.error_blocks, alike_together(~predictions.diversity.right)
    titles = [predictions.title(predictions.names[at]) for at in order]
    team_title, is_team_wrong = unused_name(tr("The team"), titles), _is_wrong(chosen)
    shares = np.array([block.shares[order] for block in blocks]).reshape(-1, len(order)).T
    of_team = np.array([[is_team_wrong[block.rows].mean() for block in blocks]])
    edges, about = _edges(blocks), descriptions(review)

    def cells(values: np.ndarray, top: float, colour: str) -> go.Heatmap:
        return go.Heatmap(
            z=values.round(3).tolist(),
            x=edges.tolist(),
            y=(top + np.arange(len(values) + 1) - 0.5).tolist(),
            zmin=0,
            zmax=1,
            colorscale=[[0, FAINT], [1, colour]],
            showscale=False,
            customdata=[as_text(about)] * len(values),
            hovertemplate="%{customdata}<extra></extra>",
            xgap=int(len(blocks) <= _MAX_PARTED),
            ygap=2,
        )

    marked = [
        tr("{name} ●", name=title) if at in chosen.team else title
        for at, title in zip(order, titles, strict=True)
    ]
    n, row_height = len(titles), int(np.clip(600 / len(titles), 15, 28))
    names = name_axis([*marked, team_title], tickvals=[*range(n), n + 0.4], fixedrange=True)
    chart = figure(
        [cells(shares, 0, _WRONG), cells(of_team, n + 0.4, ORANGE)],
        90 + row_height * (n + 2),
        xaxis=_kinds_axis(blocks, edges),
        yaxis=names | {"range": [n + 1, -0.6], "tickfont": {"size": min(13, row_height - 4)}},
    )
    kinds = [block.kind for block in blocks]
    for kind in list(dict.fromkeys(kinds))[1:]:
        chart.add_vline(edges[kinds.index(kind)], line={"color": _WRONG, "dash": "dot", "width": 1})
    if selected is not None:
        box = {"x0": edges[selected], "x1": edges[selected + 1], "y0": -0.5, "y1": n + 0.9}
        chart.add_shape(type="rect", name=SELECTION, line={"color": BLUE, "width": 3}, **box)
    index = pd.Index(about, name=unused_name(tr("Block"), titles))
    return Chart(chart, pd.DataFrame(np.vstack([shares, of_team]).T, index, [*titles, team_title]))


def _is_wrong(chosen: ChosenTeam) -> np.ndarray:
    return chosen.labels != chosen.review.predictions.truth


def _edges(blocks: Sequence[Block]) -> np.ndarray:
    sizes = np.array([len(block.rows) for block in blocks])
    return np.cumsum([0, *(sizes + _MIN_WIDTH * sizes.sum())])


def block_at(review: Review, x: float) -> int:
    """Give the position of the block that the chart has at `x`."""
    return int(np.searchsorted(_edges(review.error_blocks)[1:-1], x))


def _kinds_axis(blocks: Sequence[Block], edges: np.ndarray) -> dict[str, object]:
    kinds, ticks = np.array([block.kind for block in blocks]), {}
    for kind in dict.fromkeys(kinds):
        places = np.flatnonzero(kinds == kind)
        ticks[_KINDS[kind]] = (edges[places[0]] + edges[places[-1] + 1]) / 2
    title = tr("The rows that are missed, by how many classifiers miss them")
    return name_axis(ticks, tickvals=list(ticks.values()), title=title, fixedrange=True)


def descriptions(review: Review) -> list[str]:
    """Say for each block how many rows it has, and who misses them. No two are the same."""
    titles = np.array(list(map(review.predictions.title, review.predictions.names)))

    def described(number: int, block: Block) -> str:
        values = {"number": number, "n": len(block.rows)}
        if block.kind == "all":
            return tr("Block {number}: {n:# row|# rows}, missed by all", **values)
        if np.isin(block.shares, (0, 1)).all():
            names = listed(titles[block.shares == 1])
            return tr("Block {number}: {n:# row|# rows}, missed by {names}", names=names, **values)
        names = listed(titles[np.argsort(-block.shares)[: round(block.shares.sum())]])
        return tr(
            "Block {number}: {n:# row|# rows}, missed mostly by {names}", names=names, **values
        )

    return [described(at + 1, block) for at, block in enumerate(review.error_blocks)]


def note(chosen: ChosenTeam) -> Message:
    blocks, n_rows = chosen.review.error_blocks, len(chosen.labels)
    n_missed = sum(len(block.rows) for block in blocks)
    if not n_missed:
        return Message("No classifier misses any row.")
    counts = Message(
        "Some classifier misses {n_missed:,} of the {n:# row|# rows}, and all of them miss "
        "{n_by_all:,}. The team, whose members have a dot, misses {n_by_team:,}.",
        n_missed=n_missed,
        n=n_rows,
        n_by_all=sum(len(block.rows) for block in blocks if block.kind == "all"),
        n_by_team=_is_wrong(chosen).sum(),
    )
    cut_off = Message("The team uses the aim's cut-off, and a classifier its most likely class.")
    return paragraph(
        Message("A filled cell is a miss."),
        counts,
        cut_off if np.ptp(chosen.review.scorer.class_weights) else None,
    )
