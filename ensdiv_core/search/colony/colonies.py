"""Colonies that search for subsets of one size: `ask` for subsets, `tell` their objectives."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ensdiv_core.search.colony.ants import Quota, avoid, draw
from ensdiv_core.search.colony.archives import Archive, keep_best, keep_converged, keep_spread

CONVERGENCE_CAPACITY = 5
_TRACE = np.finfo(float).tiny


@dataclass(frozen=True)
class Rules:
    n_ants: int
    alpha: float
    beta: float
    rho: float
    deposit_divisor: float
    initial_pheromone: float
    archive_size: int


class Colony:
    """One objective and one pheromone vector. The best subset so far reinforces."""

    n_objectives = 1

    def __init__(
        self,
        heuristic: np.ndarray,
        size: int,
        rules: Rules,
        rng: np.random.Generator,
        taken: Collection[tuple[int, ...]] = (),
        quota: Quota | None = None,
    ) -> None:
        self.size, self._rules, self._rng, self._quota = size, rules, rng, quota
        self._taken = {subset for subset in taken if len(subset) == size}
        self._log_heuristic = rules.beta * np.log(heuristic)
        self.pheromone = np.full(
            (self.n_objectives, len(heuristic)), rules.initial_pheromone, float
        )
        self._start()

    def _start(self) -> None:
        self.archive = Archive.empty(keep_best, 1)
        self._trust = np.ones((self._rules.n_ants, 1))

    def ask(self) -> np.ndarray:
        """Give one subset for each ant, shape (ants, size)."""
        log_pheromone = self._rules.alpha * np.log(self.pheromone + _TRACE)
        log_weights = np.einsum("ak,kf->af", self._trust, log_pheromone) + self._log_heuristic
        subsets = draw(log_weights, self.size, self._rng, self._quota)
        return avoid(subsets, self._taken, len(self._log_heuristic), self._rng)

    def tell(self, subsets: np.ndarray, objectives: np.ndarray, notes: np.ndarray) -> None:
        """Learn from the subsets' objectives, shape (ants, n_objectives), each at least 0."""
        self.archive = self.archive.offered(subsets, objectives, notes)
        self.pheromone *= 1 - self._rules.rho
        for k, trail in enumerate(self.pheromone):
            guides = self._guides(k)
            for subset, value in guides:
                trail[subset] += value / (len(guides) * self._rules.deposit_divisor)

    def _guides(self, objective: int) -> list[tuple[np.ndarray, float]]:
        """Give the subsets that share the reinforcing of one pheromone vector, and their values."""
        values = self.archive.objectives[:, objective]
        best = values.argmax()
        return [(self.archive.subsets[best], values[best])]


class ParetoColony(Colony):
    """Two objectives, a pheromone vector for each, and two archives.

    `archive` is the diversity archive: the Pareto front so far, thinned to its capacity.
    """

    n_objectives = 2

    def _start(self) -> None:
        self.archive = Archive.empty(keep_spread, self._rules.archive_size)
        self.converged = Archive.empty(keep_converged, CONVERGENCE_CAPACITY)
        # The ants range from trusting only the first pheromone to trusting only the second.
        first = np.linspace(1, 0, self._rules.n_ants)
        self._trust = np.column_stack([first, 1 - first])

    def tell(self, subsets: np.ndarray, objectives: np.ndarray, notes: np.ndarray) -> None:
        self.converged = self.converged.offered(subsets, objectives, notes)
        super().tell(subsets, objectives, notes)

    def _guides(self, objective: int) -> list[tuple[np.ndarray, float]]:
        """Give the front's best in this objective, and the convergence archive's runner-up.

        The member is picked for accuracy, and of the rules that we measured, this one gave the most
        accurate subsets. But no reinforcement at all did as well.
        """
        values = self.converged.objectives[:, objective]
        second = (-values).argsort(kind="stable")[:2][-1]
        return [*super()._guides(objective), (self.converged.subsets[second], values[second])]
