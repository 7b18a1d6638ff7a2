"""What a comparison compares, and the units of work that it falls into.

`ComparisonDesign` holds every default. The Compare page and the command take theirs from it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from ensdiv_core.compare.keys import DEFAULT_METHODS, MCSBFS, METHODS, SELECTORS, TYPED_KEYS
from ensdiv_core.compare.sweep import Sweep, as_written, parameters_in_use
from ensdiv_core.errors import InputError
from ensdiv_core.learners.folds import MAX_SEED, Fold, check_seed
from ensdiv_core.learners.validation import Resampling, Validation
from ensdiv_core.messages import Message
from ensdiv_core.search.settings import Settings, settings_for
from ensdiv_core.tables.task import Task

PROTOCOLS = ("held-out", "optimistic")
PROTOCOL_CHOICES = {"held-out": ("held-out",), "optimistic": ("optimistic",), "both": PROTOCOLS}
"""What users pick from, and the protocols that each choice runs."""
MAX_REPEATS, MAX_FOLDS, MAX_SEEDS = 20, 10, 10
SENSITIVITY_MEMBERS = 41
COMPARISON_VERSION = 2
"""Raise it when a method changes, so that a stored comparison never mixes old and new fits."""


class Variant(NamedTuple):
    """A line of the results: a method or, in a sweep, a method at one of the values."""

    method: str
    title: str
    value: float | None = None

    @property
    def has_protocols(self) -> bool:
        """Whether it chooses features or settings.

        The others never look at the test fold, so one fit stands for both protocols.
        """
        return self.method in MCSBFS | SELECTORS


class Unit(NamedTuple):
    """Which one of a comparison's fits."""

    table: int
    variant: str
    protocol: str
    repeat: int
    fold: int
    seed_number: int = 0


@dataclass(frozen=True)
class ComparisonDesign:
    methods: tuple[str, ...] = DEFAULT_METHODS
    settings: Settings = field(default_factory=lambda: settings_for("recommended"))
    """The settings of MCSBFS. Its method is set by each unit."""
    protocols: tuple[str, ...] = ("held-out",)
    repeats: int = 1
    n_folds: int = 5
    seed: int = 0
    sensitivity: bool = False
    """Build MCSBFS teams on to 41 members. They are still compared at the count in `settings`."""
    sweep: Sweep | None = None
    """It changes MCSBFS alone. The other methods are fitted once, for reference."""
    n_seeds: int = 1
    """How often each method is fitted on each fold, each time with another seed."""
    version: int = COMPARISON_VERSION

    @property
    def is_current(self) -> bool:
        """Whether today's methods made its fits, so that more of them can be added."""
        return self.version == COMPARISON_VERSION and self.settings.is_current

    @staticmethod
    def default_methods(is_sweep: bool) -> tuple[str, ...]:
        """Give the methods that run if none is named.

        A sweep changes only the search, so by default it runs nothing else.
        """
        return ("pareto",) if is_sweep else DEFAULT_METHODS

    def __post_init__(self) -> None:
        # The folds' curves are averaged, so every team is built to the same size.
        object.__setattr__(
            self, "settings", replace(self.settings, n_members=self.settings.max_members)
        )
        check_seed(self.seed)
        if not self.methods or not set(self.methods) <= set(METHODS):
            raise InputError(
                "Pick one method or more from: {methods}.", methods=TYPED_KEYS.values()
            )
        if not self.protocols or not set(self.protocols) <= set(PROTOCOLS):
            raise InputError("The protocol must be held-out, optimistic or both.")
        if not (1 <= self.repeats <= MAX_REPEATS and 2 <= self.n_folds <= MAX_FOLDS):
            raise InputError(
                "Use 1 to {max_repeats} repeats, of 2 to {max_folds} folds.",
                max_repeats=MAX_REPEATS,
                max_folds=MAX_FOLDS,
            )
        if not 1 <= self.n_seeds <= MAX_SEEDS:
            raise InputError(
                "Use 1 to {max_seeds} seeds; got {n_seeds}.",
                max_seeds=MAX_SEEDS,
                n_seeds=self.n_seeds,
            )
        if self.sweep:
            self._check(self.sweep)

    def _check(self, sweep: Sweep) -> None:
        if not MCSBFS.keys() & self.methods:
            raise InputError("A sweep changes MCSBFS, so add pareto or weighted to the methods.")
        in_use = parameters_in_use(self.settings, self.methods)
        if sweep.parameter not in in_use:
            raise InputError(
                "{parameter} has no effect on this search. Sweep one of {in_use}.",
                parameter=sweep.parameter,
                in_use=in_use,
            )
        for value in sweep.values:
            sweep.applied(self.settings, value)  # It refuses a value that is out of range.

    @cached_property
    def variants(self) -> dict[str, Variant]:
        """The variants, by the key that units store. Without a sweep, that is the method's own."""
        variants = {}
        for method in self.methods:
            if not (self.sweep and method in MCSBFS):
                variants[method] = Variant(method, METHODS[method])
                continue
            for position, value in enumerate(self.sweep.values):
                title = Message(
                    "{method} ({parameter} = {value})",
                    method=METHODS[method],
                    parameter=self.sweep.short_name,
                    value=as_written(value),
                )
                variants[f"{method}:{position}"] = Variant(method, title, value)
        return variants

    @property
    def titles(self) -> dict[str, str]:
        return {key: variant.title for key, variant in self.variants.items()}

    @property
    def protocol_choice(self) -> str:
        return self.protocols[0] if len(self.protocols) == 1 else "both"

    @property
    def moves_cut_offs(self) -> bool:
        """Whether the aim needs a cut-off of its own.

        Accuracy is served best by the most likely class. The other aims are not.
        """
        return self.settings.aim != "accuracy"

    @property
    def main_protocol(self) -> str:
        return "held-out" if "held-out" in self.protocols else "optimistic"

    @property
    def optimistic_methods(self) -> list[str]:
        """The methods that are also, or only, run with a look at the test fold."""
        choosing = [method for method in self.methods if method in MCSBFS | SELECTORS]
        return choosing if "optimistic" in self.protocols else []

    @property
    def follows_the_study(self) -> bool:
        """Whether it runs the study's own search, so that the study's figures bear on it."""
        return self.settings.preset == "published" and not self.sweep

    def folds(self, task: Task, repeat: int) -> list[Fold]:
        return Validation.of(task).outer(task.y, self.n_folds, self.seed + repeat)

    def seed_of(self, unit: Unit) -> int:
        """Give the seed of the method that is fitted.

        No two pairs of a repeat and a seed number share one.
        """
        return (self.seed + unit.repeat + MAX_REPEATS * unit.seed_number) % (MAX_SEED + 1)

    def resampling(self, task: Task) -> Resampling:
        validation = Validation.of(task, self.repeats)
        return validation.resampling(self.folds(task, repeat) for repeat in range(self.repeats))

    def units(self, resamplings: Sequence[Resampling]) -> list[Unit]:
        """List the fits fold by fold, so that every method has figures early on.

        No split is run twice.
        """
        places = [(*place, table) for table, r in enumerate(resamplings) for place in r.places]
        return [
            Unit(table, key, protocol, repeat, fold, seed_number)
            for repeat, fold, table in sorted(places)
            for key, variant in self.variants.items()
            for protocol in (self.protocols if variant.has_protocols else self.protocols[:1])
            for seed_number in range(self.n_seeds)
        ]

    def compared_settings(self, variant: Variant) -> Settings:
        if self.sweep and variant.value is not None:
            return self.sweep.applied(self.settings, variant.value)
        return self.settings

    def settings_of(self, variant: Variant) -> Settings:
        """Give the settings that the variant's search runs with."""
        settings = self.compared_settings(variant)
        if variant.method in MCSBFS:
            n_members = max(settings.max_members, SENSITIVITY_MEMBERS * self.sensitivity)
            return replace(settings, method=variant.method, n_members=n_members)
        budget = settings.behaviour.baseline_budget
        if budget is None:
            return replace(settings, n_members=1)
        one_subset = replace(Settings(n_members=1), **dict[str, Any](budget))
        return replace(one_subset, aim=settings.aim)


DEFAULTS = ComparisonDesign()
