"""A search for a learner's settings, on folds within its training rows."""

import logging
from collections.abc import Collection
from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct, structs

from ensdiv_core.learners.calibration import Calibration
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.folds import Fold
from ensdiv_core.learners.learner import Space
from ensdiv_core.learners.prepared import Prepared
from ensdiv_core.learners.recipe import Recipe
from ensdiv_core.learners.registry import LEARNERS
from ensdiv_core.time_limit import Deadline, stop_if_late

if TYPE_CHECKING:
    import optuna

MAX_ROWS, INNER_FOLDS, N_TRIALS = 3000, 3, 20
# Above these many cells, only one of the inner folds is used, and then only half of the trials.
_MANY_CELLS, _VERY_MANY_CELLS = 100_000, 1_000_000
_SHARE_AT_RANDOM = 0.4
_STUDY = "ensdiv-tuning"

# Optuna would announce each study. Its level of logging is the user's to set.
logging.getLogger("optuna.storages._in_memory").addFilter(
    lambda record: _STUDY not in record.getMessage()
)


class Tuned(Struct, frozen=True):
    """What the search found for one set of training rows."""

    values: dict[str, int | float]
    """By their real names. It is empty if nothing beat the settings that the search began with."""
    space: Space
    n_trials: int
    """These include the settings that it began with."""
    n_folds: int
    is_cut: bool = False
    """Whether a deadline ended it."""


def tune(recipe: Recipe, dataset: Dataset, fixed: Collection[str], deadline: Deadline) -> Tuned:
    """Search all settings in the learner's space but the `fixed` ones, for the least Brier score.

    Optuna's TPE proposes them, and its median rule drops a trial that starts badly. At the
    deadline, the best so far is kept.
    """
    import optuna  # Few jobs need it, and every start would wait.

    try:
        rows = recipe.prepared(dataset, MAX_ROWS)
        folds = rows.validation.inner(rows.y, INNER_FOLDS, recipe.seed or 0)
    except (ValueError, MemoryError):  # If the training then fails too, it names the cause.
        return Tuned({}, {}, 0, 0)
    space_of = LEARNERS[recipe.learner].space
    assert space_of is not None
    space = {n: ends for n, ends in space_of(rows.matrix.shape[1]).items() if n not in fixed}
    folds = folds[-1:] if rows.matrix.size > _MANY_CELLS else folds
    n_trials = N_TRIALS // 2 if rows.matrix.size > _VERY_MANY_CELLS else N_TRIALS
    sampler = optuna.samplers.TPESampler(
        n_startup_trials=int(_SHARE_AT_RANDOM * n_trials), seed=recipe.seed
    )
    pruner = optuna.pruners.MedianPruner(n_startup_trials=3)
    study = optuna.create_study(study_name=_STUDY, sampler=sampler, pruner=pruner)

    def loss_of(values: dict[str, int | float], trial: "optuna.Trial | None" = None) -> float:
        changed, total = structs.replace(recipe, settings={**recipe.settings, **values}), 0.0
        for step, fold in enumerate(folds):
            if trial and step and trial.should_prune():
                study.tell(trial, state=optuna.trial.TrialState.PRUNED)
                return np.inf
            stop_if_late()
            total += _brier_score(changed, rows, fold)
            if trial:
                trial.report(total, step)
        if trial:
            study.tell(trial, total)
        return total

    tried, longest = list[tuple[float, dict[str, int | float]]](), 0.0
    with deadline.enforced():
        while space and len(tried) < n_trials and deadline.allows(longest):
            start, trial = deadline.spent, study.ask() if tried else None
            values = _suggested(trial, space) if trial else {}
            tried.append((loss_of(values, trial), values))
            longest = max(longest, deadline.spent - start)
    _, best = min(tried, key=lambda pair: pair[0], default=(0, {}))
    is_cut = bool(space) and len(tried) < n_trials
    return Tuned(best, space, len(tried), len(folds), is_cut)


def _suggested(trial: "optuna.Trial", space: Space) -> dict[str, int | float]:
    """Give the trial's values, in three digits, so that a paper can print them exactly."""
    values = dict[str, int | float]()
    for name, (low, high) in space.items():
        is_wide = high >= 10 * low
        if isinstance(low, int):
            values[name] = trial.suggest_int(name, low, int(high), log=is_wide)
        else:
            values[name] = float(f"{trial.suggest_float(name, low, high, log=is_wide):.3g}")
    return values


def _brier_score(recipe: Recipe, rows: Prepared, fold: Fold) -> float:
    """Sum it over the fold's test rows, once the scores are calibrated, as a team's will be.

    The Brier score is steadier than accuracy, and serves every aim.
    """
    truth = rows.y[fold.test]
    try:
        scores = recipe.inner_scores(rows, fold)
    except Exception:  # Such as more neighbours than rows. No Brier score is worse than this.
        return 2.0 * len(truth)
    calibration = Calibration.fit(scores, truth, "offsets" if recipe.rebalancing else "temperature")
    errors = calibration.probabilities(scores) - np.eye(scores.shape[1])[truth]
    return float(np.nan_to_num((errors**2).sum(), nan=2.0 * len(truth)))
