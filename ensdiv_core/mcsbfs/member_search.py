"""The search for one member: several colonies that advance together before one judge."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np

from ensdiv_core.colony.archives import best_first, non_dominated
from ensdiv_core.colony.colonies import Colony
from ensdiv_core.mcsbfs.events import Iteration, points
from ensdiv_core.mcsbfs.judges import Candidate, Judge

Map = Callable[..., Iterable[Any]]
"""The built-in `map`, or that of a pool of threads. Results do not depend on which."""

_POINTS_SHOWN = 1200


@dataclass(frozen=True)
class Nest:
    """A colony, which has one subset size, and the learner that its subsets are for."""

    learner: str
    colony: Colony


class MemberSearch:
    """`nests` run from the smallest size up. `scouted` are points that were tried beforehand."""

    def __init__(
        self, nests: Sequence[Nest], judge: Judge, scouted: Sequence[np.ndarray] = ()
    ) -> None:
        self._nests, self.judge, self._scouted = nests, judge, scouted
        self.best: Candidate

    def run(self, member: int, n_iterations: int, spread: Map) -> Iterator[Iteration]:
        samples, n_candidates = list(self._scouted), len(self._scouted)
        for number in range(1, n_iterations + 1):
            scored = np.concatenate(list(spread(self._step, self._nests)))
            n_candidates += len(scored)
            stride = ceil(len(scored) * n_iterations / _POINTS_SHOWN)
            samples = [np.concatenate([*samples, scored[number % stride :: stride]])]
            self.best, archive = self._merged_archive()
            pheromone = np.mean([nest.colony.pheromone for nest in self._nests], axis=0)
            yield Iteration(member, number, n_candidates, samples[0], archive, pheromone)

    def _step(self, nest: Nest) -> np.ndarray:
        subsets = nest.colony.ask()
        measured = self.judge.measure(nest.learner, subsets)
        nest.colony.tell(subsets, self.judge.to_maximise(measured), measured)
        return points(measured, nest.colony.size, nest.learner)

    def _merged_archive(self) -> tuple[Candidate, np.ndarray]:
        """The candidate to choose, and the points with its own first. Of equals, the smallest."""
        archives = [(nest, nest.colony.archive) for nest in self._nests]
        candidates = [Candidate(nest.learner, s) for nest, kept in archives for s in kept.subsets]
        objectives = np.concatenate([kept.objectives for _, kept in archives])
        if self.judge.has_front:
            order = non_dominated(objectives).tolist()
            order.insert(0, order.pop(self.judge.prefer([candidates[at] for at in order])))
        else:
            order = best_first(objectives).tolist()
        drawn = [points(kept.notes, nest.colony.size, nest.learner) for nest, kept in archives]
        return candidates[order[0]], np.concatenate(drawn)[order]
