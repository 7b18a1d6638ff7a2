"""The columns that a search with a budget has chosen: how firmly, and what could replace each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.stats import false_discovery_control

from ensdiv_core.learners.folds import stratified_sample
from ensdiv_core.search.associations import Likeness
from ensdiv_core.search.result import SearchResult
from ensdiv_core.search.selection import chosen_by_folds, resample_shares, stability_of
from ensdiv_core.tables.task import Task

MIN_LIKENESS = 0.7
"""Two columns that are so alike share about half of their variance."""
_MIN_SHARE_OF_LINK = 0.7
"""A stand-in's link with the label is at least this share of the column's own."""
_LEVEL = 0.05
_MAX_CELLS, _MIN_ROWS = 5_000_000, 300
STABLE, UNSTABLE = 0.75, 0.4
"""The usual bounds for excellent and for poor agreement, once chance is allowed for."""
FIRM_IN_FOLDS, FIRM_IN_RESAMPLES = 0.8, 0.5

Stability = Literal["stable", "interchangeable", "partly", "unstable", "unknown"]


@dataclass(frozen=True)
class StandIn:
    name: str
    likeness: float


@dataclass(frozen=True)
class Column:
    name: str
    folds: float
    resamples: float
    """These two are the shares in which it was chosen."""
    stand_ins: list[StandIn]
    """The most alike comes first."""

    @property
    def is_firm(self) -> bool:
        return self.folds >= FIRM_IN_FOLDS and self.resamples >= FIRM_IN_RESAMPLES


@dataclass(frozen=True)
class Panel:
    columns: list[Column]
    """The most chosen comes first."""
    stability: Stability
    found_again: float
    """How many of the columns a fold chooses, on average."""
    found_or_replaced: float
    """The same, where a stand-in counts for one column."""


def panel_of(result: SearchResult, names: Sequence[str] | None = None) -> Panel:
    """Describe the columns of the search's team or, for a team picked by eye, those of `names`."""
    task = result.task
    positions = task.X.columns.get_indexer(names or result.features)
    return describe(task, positions.tolist(), chosen_by_folds(result), resample_shares(result))


def describe(task: Task, panel: list[int], is_chosen: np.ndarray, resamples: np.ndarray) -> Panel:
    """`is_chosen` has the shape (folds, features), and `resamples` a share for each feature."""
    folds, names = is_chosen.mean(axis=0), task.features
    panel = sorted(panel, key=lambda at: (-folds[at], -resamples[at]))
    likeness = stand_ins(task, panel)
    columns = []
    for at, row in zip(panel, likeness, strict=True):
        others = np.argsort(-row, kind="stable")[: np.count_nonzero(row)]
        alike = [StandIn(names[other], float(row[other])) for other in others]
        columns.append(Column(names[at], float(folds[at]), float(resamples[at]), alike))
    serves = likeness > 0
    serves[np.arange(len(panel)), panel] = True
    replaced = float(np.mean([_most_served(serves[:, chosen]) for chosen in is_chosen]))
    by_chance = np.mean(1 - (1 - is_chosen.mean()) ** serves.sum(axis=1))

    index = stability_of(is_chosen)
    stability: Stability
    if np.isnan(index):
        stability = "unknown"
    elif index >= STABLE and folds[panel].mean() >= STABLE:
        # Folds share most of their rows, so they can agree on a column by the same luck.
        stability = "stable" if resamples[panel].mean() >= FIRM_IN_RESAMPLES else "partly"
    elif replaced > folds[panel].sum() + 1e-9 and (
        replaced / len(panel) - by_chance >= STABLE * (1 - by_chance)
    ):
        stability = "interchangeable"
    else:
        stability = "partly" if index >= UNSTABLE else "unstable"
    return Panel(columns, stability, float(folds[panel].sum()), replaced)


def stand_ins(task: Task, panel: Sequence[int]) -> np.ndarray:
    """Give each feature's likeness to each column of the panel, or 0 if it cannot stand in.

    The shape is (panel, features). A stand-in is outside the panel, is more alike than chance would
    make any of the table's columns, and tells nearly as much about the label.
    """
    n_features = task.X.shape[1]
    n_rows = max(_MIN_ROWS, _MAX_CELLS // n_features)
    rows = stratified_sample(task.y, n_rows, np.random.default_rng(0), favour_rare=True)
    likeness = Likeness(task.X.iloc[rows])
    label = likeness.to_label(task.y[rows])
    may_serve = false_discovery_control(label.p_value) < _LEVEL
    may_serve[list(panel)] = False
    found = []
    for at in panel:
        link = likeness.to_feature(at)
        is_alike = (link.strength >= MIN_LIKENESS) & (link.p_value < _LEVEL / n_features)
        tells_as_much = label.strength >= _MIN_SHARE_OF_LINK * label.strength[at]
        found.append(link.strength * (may_serve & is_alike & tells_as_much))
    return np.array(found)


def _most_served(serves: np.ndarray) -> int:
    """Count the panel's columns that one fold's can stand for, each of those for only one."""
    return int(serves[linear_sum_assignment(serves, maximize=True)].sum())
