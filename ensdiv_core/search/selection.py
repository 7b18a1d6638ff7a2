"""A search as feature selection: what each number of columns gives, and which are chosen."""

import numpy as np
import pandas as pd

from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.folds import stratified_sample
from ensdiv_core.learners.registry import SEARCH_ROWS
from ensdiv_core.search.member import features_of
from ensdiv_core.search.resampling import Shortlist
from ensdiv_core.search.result import SearchResult
from ensdiv_core.search.scoring.encoded import Encoded

N_RESAMPLES = 50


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
    in_model, *by_fold = _uses(result)
    table = pd.DataFrame(
        {
            "folds": np.mean(np.greater(by_fold, 0), axis=0),
            "members": np.mean(by_fold, axis=0),
            "in_model": in_model > 0,
        },
        result.task.features,
    )
    return table.sort_values(list(table.columns), ascending=False, kind="stable")


def resample_shares(result: SearchResult) -> np.ndarray:
    """Give for each feature the share of resamples of the rows whose own panel holds it.

    Each panel is as large as the team's, and comes from forward selection with a linear model.
    """
    dataset, rng = Dataset.of(result.task), np.random.default_rng(result.design.seed)
    pool = dataset.take(stratified_sample(dataset.y, SEARCH_ROWS, rng, favour_rare=True))
    size, weighs_rare = len(result.features), result.design.settings.shifts_scores
    shortlist = Shortlist(Encoded(pool), pool.y, size, weighs_rare)
    shares = np.zeros(len(result.task.features))
    for _ in range(N_RESAMPLES):
        selection = shortlist.selection(shortlist.features, shortlist.resample(rng))
        shares[shortlist.features[selection.improve(selection.add_best(size))]] += 1
    return shares / N_RESAMPLES


def chosen_by_folds(result: SearchResult) -> np.ndarray:
    """Mark the features that each fold's team needs, in the shape (folds, features)."""
    return _uses(result)[1:] > 0


def stability(result: SearchResult) -> float:
    return stability_of(chosen_by_folds(result))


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
    """Give the share of a team's members that use a feature, in the shape (fits, features).

    The all-rows fit comes first.
    """
    uses = np.zeros((len(result.sizes), len(result.task.features)))
    for fit, size in enumerate(result.sizes):
        for member in result.team_of_fit(fit):
            uses[fit, list(member.subset)] += 1
        uses[fit] /= size
    return uses
