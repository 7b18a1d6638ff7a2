"""How sure a team may be, where there are no held-out folds to ask.

A member's cross-validated scores are optimistic: those rows chose its subset. So small searches
are made without some rows, and those rows tell how far such a team's log-odds can be believed.
"""

from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np

from ensdiv_core.learners.calibration import CALIBRATION_FOLDS, Calibration
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.folds import Fold, disjoint, scored_rows, stratified_sample
from ensdiv_core.learners.temperature import MIN_FACTOR
from ensdiv_core.search.by_preset import search_for
from ensdiv_core.search.in_time import until
from ensdiv_core.search.search import Base
from ensdiv_core.search.settings import Settings
from ensdiv_core.time_limit import Deadline

MEMBERS, ITERATIONS = 3, 2
ENOUGH_ROWS = 2000


def nested_calibration(
    dataset: Dataset,
    settings: Settings,
    base: Base | None,
    seed: int,
    cores: int,
    deadline: Deadline,
) -> Calibration:
    """Calibrate on the folds that have a member by the deadline. The first always gets one."""
    folds = _folds(dataset, seed)
    if not folds:
        return Calibration.temperature(MIN_FACTOR, dataset.n_classes)
    n_members = min(MEMBERS, settings.max_members)
    small = replace(
        settings,
        n_members=n_members,
        n_growing=min(n_members, settings.n_growing),
        n_iterations=min(ITERATIONS, settings.n_iterations),
    )

    def scores_so_far() -> Generator[tuple[int, np.ndarray], None, None]:
        with ThreadPoolExecutor(cores) as threads:
            for at, fold in enumerate(folds):
                search = search_for(dataset.take(fold.train), small, base, (seed, 1 + at))
                total, weight = np.zeros((len(fold.test), dataset.n_classes)), 0.0
                for joined in search.joining(threads.map):
                    total += search.class_scores(joined.member, dataset.X.iloc[fold.test])
                    weight += joined.member.weight
                    yield at, total / weight

    by_fold = list(dict(until(deadline, scores_so_far())).values())
    scores, rows = np.concatenate(by_fold), scored_rows(folds[: len(by_fold)])
    fit = partial(Calibration.on_rows, scores, rows, dataset.y, dataset.validation)
    calibration = fit(settings.calibration_method)
    # With more features than rows, these small searches are much weaker than the real one. So they
    # lean on the classes' shares more than it should, and their offsets would cost it accuracy.
    is_in_doubt = settings.calibration_method == "offsets" and len(dataset.y) < dataset.X.shape[1]
    if is_in_doubt and not _clearly_mends(calibration, scores, dataset.y[rows]):
        return fit("temperature")
    return calibration


def _clearly_mends(calibration: Calibration, scores: np.ndarray, truth: np.ndarray) -> bool:
    """Say whether it puts more labels right than wrong, by two standard errors."""
    was_right = scores.argmax(axis=1) == truth
    is_right = calibration.log_odds(scores).argmax(axis=1) == truth
    return bool(is_right.sum() - was_right.sum() > 2 * np.sqrt((is_right != was_right).sum()))


def _folds(dataset: Dataset, seed: int) -> list[Fold]:
    """Give only as many folds as it takes to score enough rows."""
    folds, rng = list[Fold](), np.random.default_rng(seed)
    for known, new in disjoint(
        dataset.validation.inner(dataset.y, CALIBRATION_FOLDS, seed), CALIBRATION_FOLDS
    ):
        if len(known) > 1 and sum(len(fold.test) for fold in folds) < ENOUGH_ROWS:
            folds.append(Fold(known, new[stratified_sample(dataset.y[new], ENOUGH_ROWS, rng)]))
    return folds
