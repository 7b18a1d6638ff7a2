"""The parameters of a search, their limits, and the presets."""

from dataclasses import dataclass, fields, replace
from math import ceil
from numbers import Integral, Real
from typing import Any, NamedTuple

from ensdiv_core.errors import InputError
from ensdiv_core.learners.calibration import Method
from ensdiv_core.learners.registry import SEARCH_ROWS
from ensdiv_core.measures.rates import AIMS
from ensdiv_core.measures.similarity import DISSIMILARITIES
from ensdiv_core.messages import Message
from ensdiv_core.search.colony.colonies import Rules
from ensdiv_core.search.presets import PRESETS, Preset

SEARCH_VERSION = 6
"""Raise it when a search would choose otherwise, and with it that preset's `unchanged_since`."""

_MIN_ROWS = 10
USUAL_MEMBERS = 21
"""The study's team size, and the most that a search builds when it stops by itself."""

CHOICES = {
    "preset": tuple(PRESETS),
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
    "n_members": Parameter(
        Message("Members", "count"),
        1,
        199,
        Message("The size of the team. It must be odd, so that votes do not tie."),
    ),
    "n_iterations": Parameter(
        Message("Iterations"),
        1,
        100_000,
        Message("How many iterations each colony runs to find one member."),
    ),
    "n_ants": Parameter(
        Message("Ants"), 1, 1000, Message("How many subsets a colony proposes in each iteration.")
    ),
    "n_colonies": Parameter(
        Message("Colonies"),
        1,
        100,
        Message("How many pairs of a learner and a subset size get a colony."),
    ),
    "max_subset_size": Parameter(
        Message("Largest subset"),
        1,
        100_000,
        Message("The largest number of features that one member may use."),
    ),
    "max_features": Parameter(
        Message("Most columns"),
        0,
        100_000,
        Message("The largest number of columns that the whole team may use. 0 means no limit."),
    ),
    "n_growing": Parameter(
        Message("Members until all columns"),
        0,
        199,
        Message(
            "With a limit on columns, the team starts with fewer, and may reach the limit once it "
            "has this many members."
        ),
    ),
    "alpha": Parameter(
        Message("Pheromone weight, alpha"),
        0.0,
        100.0,
        Message("How strongly the ants follow the pheromone. At 0, they ignore it."),
    ),
    "beta": Parameter(
        Message("Heuristic weight, beta"),
        0.0,
        100.0,
        Message(
            "How strongly the ants prefer features that look useful on their own. At 0, they have "
            "no such preference."
        ),
    ),
    "rho": Parameter(
        Message("Evaporation, rho"),
        0.0,
        1.0,
        Message("The share of the pheromone that is lost in each iteration."),
    ),
    "deposit_divisor": Parameter(
        Message("Deposit divisor"),
        1e-6,
        1e6,
        Message("A good subset adds pheromone: its objective value, divided by this number."),
    ),
    "initial_pheromone": Parameter(
        Message("Initial pheromone"),
        1e-6,
        1e6,
        Message("A higher value keeps the ants exploring for longer."),
    ),
    "archive_size": Parameter(
        Message("Archive size"),
        1,
        1000,
        Message("The largest number of subsets that a colony keeps on its Pareto front."),
    ),
    "accuracy_weight": Parameter(
        Message("Accuracy weight, r1"),
        0.0,
        1.0,
        Message("How much accuracy counts in the weighted method."),
    ),
    "dissimilarity_weight": Parameter(
        Message("Dissimilarity weight, r2"),
        0.0,
        1.0,
        Message("How much dissimilarity counts in the weighted method."),
    ),
    "max_search_rows": Parameter(
        Message("Most rows to search on"),
        _MIN_ROWS,
        10**9,
        Message("If the table has more rows than this, subsets are scored on a sample."),
    ),
    "max_training_rows": Parameter(
        Message("Most rows to train on"),
        0,
        10**9,
        Message(
            "If the table has more rows than this, members are trained on a sample. 0 means as "
            "many rows as each learner can handle."
        ),
    ),
}
BUDGET_PARAMETERS = ("max_features", "n_growing")


@dataclass(frozen=True)
class Settings:
    """The defaults are the published study's, where it gives one."""

    preset: str = "published"
    method: str = "pareto"
    dissimilarity: str = "sc"
    aim: str = "accuracy"
    n_members: int | None = USUAL_MEMBERS
    """None lets the search stop by itself."""
    n_iterations: int = 80
    n_ants: int = 20
    n_colonies: int = 3
    max_subset_size: int = 20
    max_features: int = 0
    n_growing: int = 0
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
    version: int = SEARCH_VERSION

    def __post_init__(self) -> None:
        for name, allowed in CHOICES.items():
            if (value := getattr(self, name)) not in allowed:
                raise InputError(
                    "{name} must be one of {allowed}; got {value}.",
                    name=name,
                    allowed=allowed,
                    value=repr(value),
                )
        for name, parameter in PARAMETERS.items():
            _check(
                name, self.max_members if name == "n_members" else getattr(self, name), parameter
            )
        if 0 < self.max_training_rows < _MIN_ROWS:
            raise InputError(
                "max_training_rows must be at least {min_rows}, or 0 for as many as each "
                "learner can take; got {max_training_rows}.",
                min_rows=_MIN_ROWS,
                max_training_rows=self.max_training_rows,
            )
        if self.max_features and not self.behaviour.has_log_odds:
            raise InputError(
                "The published search has no budget of columns. Use the recommended preset, "
                "or leave out the budget."
            )
        if self.n_members and self.n_members % 2 == 0:
            raise InputError(
                "The number of members must be odd, so that a vote cannot tie; got "
                "{n_members}. Use {fewer} or {more}.",
                n_members=self.n_members,
                fewer=self.n_members - 1,
                more=self.n_members + 1,
            )

    @property
    def max_members(self) -> int:
        return USUAL_MEMBERS if self.n_members is None else self.n_members

    @property
    def stops_by_itself(self) -> bool:
        return self.n_members is None

    @property
    def rules(self) -> Rules:
        return Rules(**{field.name: getattr(self, field.name) for field in fields(Rules)})

    @property
    def behaviour(self) -> Preset:
        return PRESETS[self.preset]

    @property
    def shifts_scores(self) -> bool:
        """Whether the aim moves the members' log-odds away from the classes' real shares."""
        return self.behaviour.has_log_odds and self.aim != "accuracy"

    @property
    def calibration_method(self) -> Method:
        """How the team's scores become probabilities that are true whatever the aim is."""
        return "class shares" if self.shifts_scores else "offsets"

    @property
    def is_current(self) -> bool:
        """Whether today's search would make the same choices, and so can go on or replay."""
        return self.version >= self.behaviour.unchanged_since

    @property
    def pool_rows(self) -> int:
        """The most rows that the heuristic sees, and that samples for scoring are drawn from."""
        return self.max_training_rows or SEARCH_ROWS

    def sizes(self, n_features: int) -> list[int]:
        largest = min(self.max_subset_size, self.max_features or n_features)
        return self.behaviour.sizes(n_features, largest)

    def columns_allowed(self, n_members: int, n_features: int) -> int:
        """Give the budget of the first `n_members`. It grows with the team."""
        budget = min(self.max_features, n_features)
        return min(budget, ceil(budget * n_members / max(1, self.n_growing)))

    def team_size(self, n_features: int) -> int:
        """Give the most members that will be built."""
        return self.behaviour.team_size(self.max_members, n_features, self.sizes(n_features))

    def is_complete(self, n_members: int, n_features: int, has_enough: bool) -> bool:
        """Say whether a search with so many members is over.

        `has_enough` says that, by its own rows, further members would no longer help.
        """
        return (self.stops_by_itself and has_enough) or n_members >= self.team_size(n_features)


def _check(name: str, value: Any, parameter: Parameter) -> None:
    whole = isinstance(parameter.low, int)
    is_number = isinstance(value, Integral if whole else Real)
    if is_number and parameter.low <= value <= parameter.high:
        return
    low, high = parameter.low, parameter.high
    # The member count also has a field and a flag, neither of which is called n_members.
    if name == "n_members":
        refusal = Message(
            "The number of members must be a whole number from {low:,} to {high:,}; got {value}.",
            low=low,
            high=high,
            value=repr(value),
        )
    elif whole:
        refusal = Message(
            "{name} must be a whole number from {low:,} to {high:,}; got {value}.",
            name=name,
            low=low,
            high=high,
            value=repr(value),
        )
    else:
        refusal = Message(
            "{name} must be a number from {low:,} to {high:,}; got {value}.",
            name=name,
            low=low,
            high=high,
            value=repr(value),
        )
    raise InputError(refusal)


def settings_for(preset: str, *, is_short: bool = False, **changes: Any) -> Settings:
    """Give a preset's settings or short budget, with every change that is not None."""
    if preset not in CHOICES["preset"]:
        *others, last = PRESETS
        raise InputError(
            "preset must be {others} or {last}; got {preset}.",
            others=others,
            last=last,
            preset=repr(preset),
        )
    usual = {**PRESETS[preset].defaults, **(PRESETS[preset].short_budget if is_short else {})}
    given = {name: value for name, value in changes.items() if value is not None}
    return with_growth(Settings(preset=preset, **usual | given))


def with_growth(settings: Settings) -> Settings:
    """Fill in the size of a team within a budget, and over how many members the budget opens."""
    if settings.max_features:
        # Recorded, so that a run that is extended or cut short keeps its first members.
        n_members = settings.max_members
        n_growing = settings.n_growing or min(2 * settings.max_features, ceil(n_members * 2 / 3))
        return replace(settings, n_members=n_members, n_growing=n_growing)
    return settings
