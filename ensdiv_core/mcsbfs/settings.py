"""The parameters of a search, their limits, and the presets."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from math import comb
from numbers import Integral, Real
from typing import Any, NamedTuple

from ensdiv_core.colony.colonies import Rules
from ensdiv_core.errors import InputError
from ensdiv_core.measures.rates import AIMS
from ensdiv_core.measures.similarity import DISSIMILARITIES
from ensdiv_core.measures.voting import voting_size
from ensdiv_core.models.catalogue import Recipe

METHOD_VERSION = 2
"""A run records it, and is resumed, replayed and refitted by the method that it was made with."""

CHOICES = {
    "preset": ("recommended", "published"),
    "method": ("pareto", "weighted"),
    "dissimilarity": tuple(DISSIMILARITIES),
    "aim": tuple(AIMS),
}


class Parameter(NamedTuple):
    title: str
    low: float
    high: float
    """The limits are integers if the parameter is."""
    help: str


PARAMETERS = {
    "n_members": Parameter("Members", 1, 199, "The team's size. Odd, so that votes do not tie."),
    "n_iterations": Parameter("Iterations", 1, 100_000, "Rounds of each colony, for each member."),
    "n_ants": Parameter("Ants", 1, 1000, "Subsets that a colony proposes in each iteration."),
    "n_colonies": Parameter(
        "Colonies", 1, 100, "How many pairs of a learner and a subset size get a colony."
    ),
    "max_subset_size": Parameter(
        "Largest subset", 1, 100_000, "The most features that a member may have."
    ),
    "alpha": Parameter("Pheromone weight, alpha", 0.0, 100.0, "0 ignores the pheromone."),
    "beta": Parameter(
        "Heuristic weight, beta", 0.0, 100.0, "0 ignores how promising a feature looks."
    ),
    "rho": Parameter("Evaporation, rho", 0.0, 1.0, "The share of pheromone lost each iteration."),
    "deposit_divisor": Parameter(
        "Deposit divisor", 1e-6, 1e6, "A good subset deposits its objective divided by this."
    ),
    "initial_pheromone": Parameter(
        "Initial pheromone", 1e-6, 1e6, "More keeps the ants exploring for longer."
    ),
    "archive_size": Parameter(
        "Archive size", 1, 1000, "The most subsets on a colony's Pareto front."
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
    dissimilarity: str = "sc"
    aim: str = "accuracy"
    n_members: int = 21
    n_iterations: int = 80
    n_ants: int = 20
    n_colonies: int = 3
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
    version: int = METHOD_VERSION

    def __post_init__(self) -> None:
        for name, allowed in CHOICES.items():
            if (value := getattr(self, name)) not in allowed:
                raise InputError(f"{name} must be one of {', '.join(allowed)}; got {value!r}.")
        for name, parameter in PARAMETERS.items():
            _check(name, getattr(self, name), parameter)
        if self.n_members % 2 == 0:
            raise InputError(
                f"The number of members must be odd, so that a vote cannot tie; got "
                f"{self.n_members}. Use {self.n_members - 1} or {self.n_members + 1}."
            )

    @property
    def rules(self) -> Rules:
        return Rules(**{field.name: getattr(self, field.name) for field in fields(Rules)})

    def sizes(self, n_features: int) -> list[int]:
        """The subset sizes to try: each one as published, or else a ladder down from the most."""
        if self.preset == "published":
            return list(range(1, max(1, min(self.max_subset_size, n_features - 1)) + 1))
        most = min(self.max_subset_size, n_features)
        ladder = [round(most * share) for share in (0.65, *(0.4**step for step in range(14)))]
        return sorted(
            {size for size in ladder if size >= 2} | {most} | ({1} if most < 5 else set())
        )

    def team_size(self, n_features: int) -> int:
        """The members asked for. As published, fewer if there are not so many different subsets."""
        if self.preset != "published":
            return self.n_members
        subsets = sum(comb(n_features, size) for size in self.sizes(n_features))
        return voting_size(min(self.n_members, subsets))


def _check(name: str, value: Any, parameter: Parameter) -> None:
    whole = isinstance(parameter.low, int)
    is_number = isinstance(value, Integral if whole else Real)
    if is_number and parameter.low <= value <= parameter.high:
        return
    # The member count also has a field and a flag, neither of which is called n_members.
    what = "The number of members" if name == "n_members" else name
    raise InputError(
        f"{what} must be a {'whole ' if whole else ''}number from {parameter.low:,} to "
        f"{parameter.high:,}; got {value!r}."
    )


PRESETS = {
    "recommended": Settings(
        preset="recommended",
        dissimilarity="disagreement",
        n_iterations=6,
        n_ants=6,
        max_subset_size=2000,
        beta=3.0,
        rho=0.3,
        deposit_divisor=1.0,
        initial_pheromone=1.0,
        accuracy_weight=0.9,
        dissimilarity_weight=0.1,
        max_search_rows=600,
        max_training_rows=6000,
    ),
    "published": Settings(),
}
# The study gives C and a kernel width of 0.4. Read as sigma, that is gamma = 1 / (2 · 0.4²).
PUBLISHED_SVM = Recipe("svm", {"C": 100.0, "gamma": 3.125})
SHORT_BUDGET = {
    "n_iterations": 8,
    "n_ants": 4,
    "max_subset_size": 10,
    "max_search_rows": 200,
    "max_training_rows": 2000,
}
"""For a first look at the published preset."""


def settings_for(preset: str, budget: Mapping[str, int] = {}, **changes: Any) -> Settings:
    """A preset's settings, with a budget's, and then with every change that is not None."""
    if preset not in CHOICES["preset"]:
        raise InputError(f"preset must be {' or '.join(PRESETS)}; got {preset!r}.")
    given = {name: value for name, value in changes.items() if value is not None}
    return replace(PRESETS[preset], **{**budget, **given})


def base_recipe(key: str, preset: str) -> Recipe:
    """A catalogue classifier as the members' base. The published SVM has the study's settings."""
    return PUBLISHED_SVM if (key, preset) == ("svm", "published") else Recipe(key)
