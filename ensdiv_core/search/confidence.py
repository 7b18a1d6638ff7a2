"""How sure a team may be, where there are no held-out folds to ask.

A member's cross-validated scores are optimistic: those rows chose its subset. So small searches
are made without some rows, and those rows tell how far such a team's log-odds can be believed.
"""

from dataclasses import replace

import numpy as np
from sklearn.base import BaseEstimator

from ensdiv_core.learners.folds import Fold, scored_rows, stratified_sample
from ensdiv_core.learners.temperature import MIN_FACTOR
from ensdiv_core.search.by_preset import search_for
from ensdiv_core.search.events import Joined, total_weight
from ensdiv_core.search.member_search import ParallelMap
from ensdiv_core.search.search import Dataset
from ensdiv_core.search.settings import Settings
from ensdiv_core.search.true_probabilities import Calibration, scores_of

FOLDS, MEMBERS = 3, 3
ENOUGH_ROWS = 2000


def nested_calibration(
    dataset: Dataset,
    settings: Settings,
    base: BaseEstimator | None,
    seed: int,
    parallel_map: ParallelMap,
) -> Calibration:
    n_members = min(MEMBERS, settings.n_members)
    small = replace(settings, n_members=n_members, n_growing=min(n_members, settings.n_growing))
    folds, log_odds = _folds(dataset, seed), []
    for number, fold in enumerate(folds, start=1):
        search = search_for(dataset.take(fold.train), small, base, (seed, number))
        team = [
            event.member for event in search.grow([], parallel_map) if isinstance(event, Joined)
        ]
        new_rows = [dataset.X.iloc[fold.test]] * len(team)
        scores = parallel_map(search.class_scores, team, range(len(team)), new_rows)
        log_odds.append(sum(scores) / total_weight(team))
    if not folds:
        return Calibration.temperature(MIN_FACTOR, dataset.n_classes)
    scored = scored_rows(folds)
    clusters = dataset.validation.take(scored).clusters
    truth = dataset.y[scored]
    return Calibration.fit(np.concatenate(log_odds), truth, clusters, scores_of(settings))


def _folds(dataset: Dataset, seed: int) -> list[Fold]:
    """Only as many as it takes to score enough rows."""
    folds, rng = list[Fold](), np.random.default_rng(seed)
    for known, new in dataset.validation.calibration(dataset.y, FOLDS, seed):
        if len(known) > 1 and sum(len(fold.test) for fold in folds) < ENOUGH_ROWS:
            folds.append(Fold(known, new[stratified_sample(dataset.y[new], ENOUGH_ROWS, rng)]))
    return folds
