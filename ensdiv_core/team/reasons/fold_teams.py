"""A team as it was in some of its folds, trained again so that changed rows can be tried on it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ensdiv_core.candidates.stored import TeamRecipe
from ensdiv_core.candidates.trainer import CrossValidation
from ensdiv_core.learners.folds import stratified_sample
from ensdiv_core.search.member import ParallelMap
from ensdiv_core.team.reasons.columns import MAX_COLUMNS, worth_trying
from ensdiv_core.team.reasons.importance import MAX_ROWS, Importance, Part, measure
from ensdiv_core.team_model.fast.prediction import sped_up
from ensdiv_core.team_model.model import TeamModel

_MAX_CELLS, _MIN_ROWS = 200_000_000, 300


def importance_of(
    cv: CrossValidation,
    recipe: TeamRecipe,
    by_fold: Sequence[Sequence[np.ndarray]],
    rows: np.ndarray,
    parallel_map: ParallelMap = map,
    progress: Callable[[float], object] = lambda share: None,
) -> Importance:
    """Measure what the team relies on.

    `by_fold` has each member's stored predictions. Only `rows` are scored.
    """

    def fold_team(number: int) -> TeamModel:
        members = zip(recipe.members, by_fold, strict=True)
        models = [member.fold_model(cv, number, own) for member, own in members]
        combiner = recipe.combiner.without(cv.folds[number].test)
        return sped_up(replace(recipe, combiner=combiner).team_of(models))

    task, tested = cv.task, _rows_by_fold(cv, rows)
    teams = list(parallel_map(fold_team, tested))
    used = recipe.columns(task)
    tried = worth_trying(task, used)
    X = task.X.assign(**tried.drop(columns=task.X.columns, errors="ignore"))
    parts = [
        Part(team.probabilities_with_members, X.iloc[test], task.y[test])
        for team, test in zip(teams, tested.values(), strict=True)
    ]
    names = [member.name for member in teams[0].members]
    is_search = recipe.lone_search is not None
    return measure(parts, list(tried), names, is_search, len(used), progress)


def _rows_by_fold(cv: CrossValidation, rows: np.ndarray) -> dict[int, np.ndarray]:
    """Give the rows to score in each fold.

    Folds are taken from the last one back, until there are enough rows. By time, the last has the
    most training rows.
    """
    width = cv.task.X.shape[1]
    wanted = int(np.clip(_MAX_CELLS // (width * min(width, MAX_COLUMNS)), _MIN_ROWS, MAX_ROWS))
    tested: dict[int, np.ndarray] = {}
    for number, fold in reversed(list(enumerate(cv.folds))):
        test, missing = fold.test[np.isin(fold.test, rows)], wanted - sum(map(len, tested.values()))
        if len(test) and missing >= wanted // 10:
            rng = np.random.default_rng(0)
            tested[number] = test[stratified_sample(cv.task.y[test], missing, rng)]
    return tested
