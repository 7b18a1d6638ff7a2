"""How sure a team may be, where there are no held-out folds to ask.

A member's cross-validated scores are optimistic: those rows chose its subset. So small searches
are made without some rows, and those rows tell how far such a team's log-odds can be believed.
"""

from dataclasses import replace

import numpy as np

from ensdiv_core.learners.calibration import CALIBRATION_FOLDS, Calibration
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.folds import Fold, disjoint, scored_rows, stratified_sample
from ensdiv_core.learners.temperature import MIN_FACTOR
from ensdiv_core.search.by_preset import search_for
from ensdiv_core.search.member import ParallelMap, train_members
from ensdiv_core.search.search import Base
from ensdiv_core.search.settings import Settings

MEMBERS = 3
ENOUGH_ROWS = 2000


def nested_calibration(
    dataset: Dataset, settings: Settings, base: Base | None, seed: int, parallel_map: ParallelMap
) -> Calibration:
    n_members = min(MEMBERS, settings.n_members)
    small = replace(settings, n_members=n_members, n_growing=min(n_members, settings.n_growing))
    folds, log_odds = _folds(dataset, seed), []
    if not folds:
        return Calibration.temperature(MIN_FACTOR, dataset.n_classes)
    for number, fold in enumerate(folds, start=1):
        known = dataset.take(fold.train)
        joined = search_for(known, small, base, (seed, number)).joined(parallel_map)
        members = [event.member for event in joined]
        team = train_members(members, known, parallel_map, base.learner if base else None)
        log_odds.append(team.scores(dataset.X.iloc[fold.test]))
    scores, method = np.concatenate(log_odds), settings.calibration_method
    return Calibration.on_rows(scores, scored_rows(folds), dataset.y, dataset.validation, method)


def _folds(dataset: Dataset, seed: int) -> list[Fold]:
    """Give only as many folds as it takes to score enough rows."""
    folds, rng = list[Fold](), np.random.default_rng(seed)
    for known, new in disjoint(
        dataset.validation.inner(dataset.y, CALIBRATION_FOLDS, seed), CALIBRATION_FOLDS
    ):
        if len(known) > 1 and sum(len(fold.test) for fold in folds) < ENOUGH_ROWS:
            folds.append(Fold(known, new[stratified_sample(dataset.y[new], ENOUGH_ROWS, rng)]))
    return folds
