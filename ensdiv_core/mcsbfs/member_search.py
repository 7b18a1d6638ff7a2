"""The search for one member: a colony for each subset size, all advancing together."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from math import ceil

import numpy as np

from ensdiv_core.colony.archives import best_first, non_dominated
from ensdiv_core.colony.colonies import Colony
from ensdiv_core.mcsbfs.events import Iteration, points
from ensdiv_core.mcsbfs.objectives import Objectives
from ensdiv_core.scoring.scorers import Scorer

_POINTS_SHOWN = 1200


class MemberSearch:
    """`colonies` run from the smallest size up, and `scorers` has one for each size."""

    def __init__(
        self, colonies: Sequence[Colony], scorers: Mapping[int, Scorer], objectives: Objectives
    ) -> None:
        self._colonies, self._scorers, self._objectives = colonies, scorers, objectives

    def run(self, member: int, n_iterations: int, threads: Executor) -> Iterator[Iteration]:
        samples, n_candidates = [], 0
        for number in range(1, n_iterations + 1):
            scored = np.concatenate(list(threads.map(self._step, self._colonies)))
            n_candidates += len(scored)
            stride = ceil(len(scored) * n_iterations / _POINTS_SHOWN)
            samples.append(scored[number % stride :: stride])
            yield Iteration(
                member,
                number,
                n_candidates,
                tried=np.concatenate(samples),
                archive=self._merged_archive()[1],
                pheromone=np.mean([colony.pheromone for colony in self._colonies], axis=0),
            )

    def best_subset(self) -> np.ndarray:
        return self._merged_archive()[0][0]

    def _step(self, colony: Colony) -> np.ndarray:
        subsets = colony.ask()
        measured = self._objectives.measure(self._scorers[colony.size].predict(subsets))
        colony.tell(subsets, self._objectives.to_maximise(measured))
        return points(measured, colony.size)

    def _merged_archive(self) -> tuple[list[np.ndarray], np.ndarray]:
        """The archives' subsets and their points, best first. Among equals, the smallest leads."""
        subsets = [subset for colony in self._colonies for subset in colony.archive.subsets]
        objectives = np.concatenate([colony.archive.objectives for colony in self._colonies])
        if self._objectives.has_front:
            order, measured = non_dominated(objectives), objectives
        else:
            # An archive of one objective has lost its two parts, so they are measured again.
            again = [self._scorers[c.size].predict(c.archive.subsets) for c in self._colonies]
            order, measured = best_first(objectives), self._objectives.measure(np.vstack(again))
        ranked = [subsets[position] for position in order]
        return ranked, points(measured[order], np.array([len(subset) for subset in ranked]))
