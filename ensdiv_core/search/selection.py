"""A search as feature selection: what each number of columns gives, and which are chosen."""

import numpy as np
import pandas as pd

from ensdiv_core.search.member import features_of
from ensdiv_core.search.result import SearchResult


def by_column_count(result: SearchResult) -> pd.DataFrame:
    """Give the largest team that needs each number of columns, and its held-out score.

    It is the most that any fold's team needs, so no score comes from more columns than it says.
    """
    fits, curve = range(1 + len(result.folds)), result.curve
    teams = [result.team_of_fit(fit) for fit in fits]
    table = pd.DataFrame(
        {
            "columns": [max(len(features_of(team[:n])) for team in teams) for n in curve.index],
            "members": curve.index,
            "score": curve[result.aim].to_numpy(),
            "score_sd": curve[f"{result.aim}_sd"].to_numpy(),
        }
    )
    return table.drop_duplicates("columns", keep="last").set_index("columns")


def ranking(result: SearchResult) -> pd.DataFrame:
    """Give for each feature the share of the `folds`, and of their `members`, that use it.

    The most chosen feature comes first.
    """
    uses = _uses(result)
    table = pd.DataFrame(
        {"folds": uses[1:].any(axis=1).mean(axis=0), "members": uses[1:].mean(axis=(0, 1))},
        result.task.features,
    )
    table["in_model"] = uses[0].any(axis=0)
    return table.sort_values(list(table.columns), ascending=False, kind="stable")


def stability(result: SearchResult) -> float:
    return stability_of(_uses(result)[1:].sum(axis=1) > 0)


def stability_of(is_chosen: np.ndarray) -> float:
    """Give Nogueira, Sechidis and Brown's index, from booleans of shape (runs, features).

    It is 1 for identical choices, and about 0 for random ones. It is NaN for a single run, and
    if every run takes every feature.
    """
    share = is_chosen.mean()
    if len(is_chosen) < 2 or share == 1:
        return np.nan
    return float(1 - is_chosen.var(axis=0, ddof=1).mean() / (share * (1 - share)))


def _uses(result: SearchResult) -> np.ndarray:
    """Give booleans of shape (fits, members, features). The all-rows fit comes first."""
    uses = np.zeros((1 + len(result.folds), result.size, len(result.task.features)), bool)
    for fit, by_member in enumerate(uses):
        for row, member in zip(by_member, result.team_of_fit(fit), strict=True):
            row[list(member.subset)] = True
    return uses
