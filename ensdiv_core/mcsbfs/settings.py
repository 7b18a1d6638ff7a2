"""The parameters of a search, their limits, and the presets."""

from dataclasses import dataclass, fields, replace
from numbers import Integral, Real
from typing import Any, NamedTuple

from ensdiv_core.colony.colonies import Rules
from ensdiv_core.errors import InputError
from ensdiv_core.models.catalogue import Recipe

METHODS = ("pareto", "weighted")


class Parameter(NamedTuple):
    title: str
    low: float
    high: float
    """The limits are integers if the parameter is."""
    help: str


PARAMETERS = {
    "n_members": Parameter("Members", 1, 999, "The team's size. Odd, so that votes do not tie."),
    "n_iterations": Parameter("Iterations", 1, 100_000, "Rounds of the colony for each size."),
    "n_ants": Parameter("Ants", 1, 1000, "Subsets proposed in each iteration, for each size."),
    "max_subset_size": Parameter(
        "Largest subset", 1, 1000, "Each size up to this has a colony of its own."
    ),
    "alpha": Parameter("Pheromone weight, alpha", 0.0, 100.0, "0 ignores the pheromone."),
    "beta": Parameter("Heuristic weight, beta", 0.0, 100.0, "0 ignores the Fisher ratio."),
    "rho": Parameter("Evaporation, rho", 0.0, 1.0, "The share of pheromone lost each iteration."),
    "deposit_divisor": Parameter(
        "Deposit divisor", 1e-6, 1e6, "A good subset deposits its objective divided by this."
    ),
    "initial_pheromone": Parameter(
        "Initial pheromone", 1e-6, 1e6, "More keeps the ants exploring for longer."
    ),
    "archive_size": Parameter(
        "Archive size", 1, 1000, "The most subsets on a size's Pareto front."
    ),
    "accuracy_weight": Parameter("Accuracy weight, r1", 0.0, 1.0, "For the weighted method."),
    "dissimilarity_weight": Parameter(
        "Dissimilarity weight, r2", 0.0, 1.0, "For the weighted method."
    ),
    "max_search_rows": Parameter(
        "Most rows to search on", 10, 10**9, "On more rows, subsets are scored on a sample."
    ),
    "max_training_rows": Parameter(
        "Most rows to train on", 10, 10**9, "On more rows, members are trained on a sample."
    ),
}


@dataclass(frozen=True)
class Settings:
    """The defaults are the published study's, where it gives one."""

    preset: str = "published"
    method: str = "pareto"
    n_members: int = 21
    n_iterations: int = 80
    n_ants: int = 20
    max_subset_size: int = 20
    alpha: float = 1.0
    beta: float = 2.0
    rho: float = 0.2
    deposit_divisor: float = 0.2
    initial_pheromone: float = 100.0
    archive_size: int = 40
    accuracy_weight: float = 0.6
    dissimilarity_weight: float = 0.4
    max_search_rows: int = 3000
    max_training_rows: int = 10_000

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise InputError(f"method must be {' or '.join(METHODS)}; got {self.method!r}.")
        for name, parameter in PARAMETERS.items():
            _check(name, getattr(self, name), parameter)
        if self.n_members % 2 == 0:
            raise InputError(
                f"n_members must be odd, so that a vote cannot tie; got {self.n_members}. "
                f"Use {self.n_members - 1} or {self.n_members + 1} members."
            )

    @property
    def rules(self) -> Rules:
        return Rules(**{field.name: getattr(self, field.name) for field in fields(Rules)})


def _check(name: str, value: Any, parameter: Parameter) -> None:
    whole = isinstance(parameter.low, int)
    if isinstance(value, Integral if whole else Real) and parameter.low <= value <= parameter.high:
        return
    raise InputError(
        f"{name} must be a {'whole ' if whole else ''}number from {parameter.low:,} to "
        f"{parameter.high:,}; got {value!r}."
    )


PRESETS = {"published": Settings()}
# The study gives C and a kernel width of 0.4. Read as sigma, that is gamma = 1 / (2 · 0.4²).
PUBLISHED_SVM = Recipe("svm", {"C": 100.0, "gamma": 3.125})
SHORT_BUDGET = {
    "n_iterations": 12,
    "n_ants": 6,
    "max_subset_size": 12,
    "max_search_rows": 250,
    "max_training_rows": 2000,
}


def settings_for(preset: str, **changes: Any) -> Settings:
    """A preset's settings, with every change that is not None."""
    if preset not in tuple(PRESETS):
        raise InputError(f"preset must be {' or '.join(PRESETS)}; got {preset!r}.")
    return replace(PRESETS[preset], **{k: v for k, v in changes.items() if v is not None})


def base_recipe(key: str) -> Recipe:
    """A catalogue classifier as the members' base. The SVM has the study's settings."""
    return PUBLISHED_SVM if key == PUBLISHED_SVM.key else Recipe(key)
