"""A team as it was in some of its folds, trained again so that changed rows can be tried on it."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from ensdiv_core.candidates.stored import StoredCandidate, lone_search
from ensdiv_core.candidates.trainer import CrossValidation
from ensdiv_core.learners.folds import stratified_sample
from ensdiv_core.search.member_search import ParallelMap
from ensdiv_core.team.model import columns_used
from ensdiv_core.team.reasons.columns import MAX_COLUMNS, worth_trying
from ensdiv_core.team.reasons.importance import MAX_ROWS, Importance, Part, Predict, measure
from ensdiv_core.team_model.combiner import Combiner

_MAX_CELLS, _MIN_ROWS = 200_000_000, 300


def importance_of(
    cv: CrossValidation,
    members: Sequence[StoredCandidate],
    by_fold: Sequence[Sequence[np.ndarray]],
    combiner: Combiner,
    rows: np.ndarray,
    parallel_map: ParallelMap = map,
    progress: Callable[[float], object] = lambda share: None,
) -> Importance:
    """`by_fold` has each member's stored predictions. Only `rows` are scored."""
    task, search = cv.task, lone_search(members)

    def fold_team(number: int) -> Predict:
        if search:
            return search.fold_model_with_members(cv, number, by_fold[0])
        models = [m.fold_model(cv, number, own) for m, own in zip(members, by_fold, strict=True)]

        def predict(X: pd.DataFrame) -> np.ndarray:
            each = np.array([model(X) for model in models])
            return np.array([combiner.with_probabilities.combine(each), *each])

        return predict

    tested = _rows_by_fold(cv, rows)
    parts = [
        Part(predict, task.X.iloc[test], task.y[test])
        for predict, test in zip(parallel_map(fold_team, tested), tested.values(), strict=True)
    ]
    names = [member.name for member in members]
    if search:
        names = [f"Member {number + 1}" for number in range(len(search.teams[0]))]
    used = columns_used(task, members)
    return measure(parts, worth_trying(task, used), names, bool(search), len(used), progress)


def _rows_by_fold(cv: CrossValidation, rows: np.ndarray) -> dict[int, np.ndarray]:
    """From the last fold on, which by time has the most training rows, until there are enough."""
    width = cv.task.X.shape[1]
    wanted = int(np.clip(_MAX_CELLS // (width * min(width, MAX_COLUMNS)), _MIN_ROWS, MAX_ROWS))
    tested: dict[int, np.ndarray] = {}
    for number, fold in reversed(list(enumerate(cv.folds))):
        test, missing = fold.test[np.isin(fold.test, rows)], wanted - sum(map(len, tested.values()))
        if len(test) and missing >= wanted // 10:
            rng = np.random.default_rng(0)
            tested[number] = test[stratified_sample(cv.task.y[test], missing, rng)]
    return tested
