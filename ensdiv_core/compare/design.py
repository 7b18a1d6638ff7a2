"""What a comparison compares, and the units of work that it falls into."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ensdiv_core.errors import InputError
from ensdiv_core.mcsbfs.settings import Settings
from ensdiv_core.models.folds import Fold, check_seed
from ensdiv_core.models.validation import Resampling, Validation
from ensdiv_core.tables.task import Task

METHODS = {
    "pareto": "MCSBFS pareto",
    "weighted": "MCSBFS weighted",
    "fsbaco": "FSBACO",
    "ig": "Information gain",
    "relieff": "ReliefF",
    "adaboost": "AdaBoost",
    "random-forest": "Random forest",
    "xgboost": "XGBoost",
    "svm": "Tuned SVM",
}
MCSBFS = ("pareto", "weighted")
CHOOSE_NOTHING = ("adaboost", "random-forest", "xgboost")
"""These are the same under both protocols, so they are run once."""
PROTOCOLS = ("held-out", "optimistic")
MOST_REPEATS, MOST_FOLDS = 20, 10
SENSITIVITY_MEMBERS = 41


class Unit(NamedTuple):
    table: int
    method: str
    protocol: str
    repeat: int
    fold: int


@dataclass(frozen=True)
class ComparisonDesign:
    methods: tuple[str, ...]
    settings: Settings
    """For MCSBFS. Its method is set by each unit."""
    protocols: tuple[str, ...] = ("held-out",)
    repeats: int = 1
    n_folds: int = 5
    seed: int = 0
    sensitivity: bool = False
    """Build MCSBFS teams on to 41 members. They are still compared at the count in `settings`."""

    def __post_init__(self) -> None:
        check_seed(self.seed)
        if not self.methods or not set(self.methods) <= set(METHODS):
            raise InputError(f"Pick one method or more from: {', '.join(METHODS)}.")
        if not self.protocols or not set(self.protocols) <= set(PROTOCOLS):
            raise InputError("The protocol must be held-out, optimistic or both.")
        if not (1 <= self.repeats <= MOST_REPEATS and 2 <= self.n_folds <= MOST_FOLDS):
            raise InputError(f"Use 1 to {MOST_REPEATS} repeats, of 2 to {MOST_FOLDS} folds.")

    def folds(self, task: Task, repeat: int) -> list[Fold]:
        return Validation.of(task).outer(task.y, self.n_folds, self.seed + repeat)

    def resampling(self, task: Task) -> Resampling:
        validation = Validation.of(task, self.repeats)
        return validation.resampling(self.folds(task, repeat) for repeat in range(self.repeats))

    def units(self, resamplings: Sequence[Resampling]) -> list[Unit]:
        """Fold by fold, so that every method has figures early on. No split is run twice."""
        places = [(*place, table) for table, r in enumerate(resamplings) for place in r.places]
        return [
            Unit(table, method, protocol, repeat, fold)
            for repeat, fold, table in sorted(places)
            for method in self.methods
            for protocol in self.protocols[: 1 if method in CHOOSE_NOTHING else None]
        ]

    def settings_of(self, method: str) -> Settings:
        if method in MCSBFS:
            most = max(self.settings.n_members, SENSITIVITY_MEMBERS * self.sensitivity)
            return replace(self.settings, method=method, n_members=most)
        budget = self.settings.behaviour.baseline_budget
        if budget is None:
            return replace(self.settings, n_members=1)
        one_subset = replace(Settings(n_members=1), **dict[str, Any](budget))
        return replace(one_subset, aim=self.settings.aim, version=self.settings.version)
