"""One small colony, iteration by iteration: on sonar, and on pure noise."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.colony.colonies import Colony, ParetoColony
from ensdiv_core.figures.features import pheromone_chart
from ensdiv_core.figures.style import BLUE, FAINT, GREY, ORANGE, PINK, Chart, figure, name_axis
from ensdiv_core.mcsbfs.events import Iteration, Member
from ensdiv_core.mcsbfs.published import PublishedSearch
from ensdiv_core.mcsbfs.search import Dataset
from ensdiv_core.mcsbfs.settings import Settings
from ensdiv_core.models.learners import BASE
from ensdiv_core.tables.reading import read_table
from ensdiv_core.tables.samples import SAMPLES
from ensdiv_core.tables.task import make_task

ITERATIONS, SIZE = 25, 4
_SETTINGS = Settings(
    dissimilarity="disagreement", n_ants=8, beta=0, rho=0.15, deposit_divisor=2, initial_pheromone=1
)
_NOISE_FEATURES, _NEW_ROWS = 60, 1000


@dataclass(frozen=True, eq=False)
class Frame:
    picks: Chart
    pheromone: Chart
    archive: Chart
    entered: int
    left: int


def _steps(
    search: PublishedSearch, colony: Colony, team: list[Member]
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    objective = search.objective(team)
    for _ in range(ITERATIONS):
        subsets = colony.ask()
        measured = objective.measure(BASE, subsets)
        colony.tell(subsets, objective.to_maximise(measured), measured)
        yield subsets, measured


def frames() -> list[Frame]:
    """The search for a team's second member, among every fourth band of sonar."""
    task = make_task(read_table(SAMPLES[0].path))
    X = task.X.iloc[:, ::4]
    search = PublishedSearch(Dataset(X, task.y, 2), _SETTINGS, None, (0, 0))
    colony = ParetoColony(search.heuristic, SIZE, _SETTINGS.rules, np.random.default_rng(0))
    found, before = [], set[tuple[float, ...]]()
    for number, (subsets, measured) in enumerate(
        _steps(search, colony, [Member((1, 2, 8, 11), BASE)])
    ):
        now = set(map(tuple, colony.archive.objectives.tolist()))
        groups = {"Tried now": set(map(tuple, measured.tolist())) - now, "Kept": now & before}
        groups |= {"Entered": now - before, "Left": before - now}
        state = Iteration(1, number, 0, measured, measured, colony.pheromone.copy())
        charts = (
            _picks(subsets, X.columns),
            pheromone_chart(state, X.columns, is_sorted=False),
            _archive(groups),
        )
        found.append(Frame(*charts, len(now - before), len(before - now)))
        before = now
    return found


def _picks(subsets: np.ndarray, features: pd.Index) -> Chart:
    picked = np.eye(len(features), dtype=int)[subsets].sum(axis=1)
    cells = go.Heatmap(
        z=picked.tolist(),
        y0=1,
        colorscale=[[0, FAINT], [1, BLUE]],
        showscale=False,
        xgap=2,
        ygap=2,
        hoverinfo="skip",
    )
    ants = {"title": "Ant", "autorange": "reversed", "dtick": 1, "showgrid": False}
    return Chart(
        figure([cells], 320, xaxis=name_axis(features), yaxis=ants),
        pd.DataFrame(picked, columns=features),
    )


def _archive(groups: dict[str, set[tuple[float, ...]]]) -> Chart:
    looks = [(GREY, "circle", 6), (BLUE, "circle", 12), (ORANGE, "diamond", 15), (PINK, "x", 12)]
    tables = {
        name: pd.DataFrame(sorted(points), columns=["accuracy", "disagreement"])
        for name, points in groups.items()
    }
    traces = [
        go.Scatter(
            name=name,
            x=points["disagreement"].tolist() or [None],
            y=points["accuracy"].tolist() or [None],
            mode="markers",
            marker={"color": colour, "symbol": symbol, "size": size},
        )
        for (name, points), (colour, symbol, size) in zip(tables.items(), looks, strict=True)
    ]
    chart = figure(
        traces,
        320,
        xaxis={"title": "Disagreement with member 1", "range": [0.15, 0.55], "tickformat": ".0%"},
        yaxis={
            "title": "Accuracy, inner cross-validation",
            "range": [0.45, 0.85],
            "tickformat": ".0%",
        },
    )
    return Chart(chart, pd.concat(tables).droplevel(1).rename_axis("point"))


def selection_bias(rows: int, seed: int) -> Chart:
    """The best subset so far, on features and labels that have nothing to do with each other."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(rows + _NEW_ROWS, _NOISE_FEATURES))).add_prefix("x")
    y = np.arange(len(X)) % 2
    settings = replace(_SETTINGS, n_ants=6, rho=0.05)
    search = PublishedSearch(Dataset(X[:rows], y[:rows], 2), settings, None, (seed, 0))
    colony, scores, known = Colony(search.heuristic, SIZE, settings.rules, rng), [], {}
    for _ in _steps(search, colony, []):
        best = Member(tuple(colony.archive.subsets[0].tolist()), BASE)
        if best not in known:
            known[best] = (search.class_scores(best, 0, X[rows:]).argmax(axis=1) == y[rows:]).mean()
        scores.append((colony.archive.objectives[0, 0], known[best]))
    names = ["The search's own score", f"On {_NEW_ROWS:,} new rows"]
    table = pd.DataFrame(scores, pd.RangeIndex(1, ITERATIONS + 1, name="Iteration"), names)
    traces = [
        go.Scatter(
            name=name,
            x=table.index,
            y=table[name],
            line={"color": colour, "width": 3},
            marker={"symbol": symbol, "size": 8},
            mode="lines+markers",
        )
        for name, colour, symbol in zip(names, [ORANGE, BLUE], ["diamond", "circle"], strict=True)
    ]
    axes = {
        "xaxis": {"title": "Iteration"},
        "yaxis": {"title": "Accuracy", "range": [0.4, 1], "tickformat": ".0%"},
    }
    return Chart(figure(traces, 380, hovermode="x unified", **axes), table)


def selection_bias_sentence(scores: pd.DataFrame) -> str:
    """What the numbers of a `selection_bias` chart show."""
    (first, _), (last, on_new_rows) = scores.iloc[0], scores.iloc[-1]
    course = (
        f"climbs from {first:.1%} to {last:.1%}"
        if last > first
        else f"is {last:.1%} from the first iteration on"
    )
    return (
        f"The labels have nothing to do with the features, yet the search's own score {course}: "
        f"it keeps whatever was lucky on those rows. On new rows the same subset gets "
        f"{on_new_rows:.1%}, where guessing gets 50%."
    )
