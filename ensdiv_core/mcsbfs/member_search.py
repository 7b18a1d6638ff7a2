"""The search for one member: several colonies that advance together under one objective."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np

from ensdiv_core.colony.archives import best_first, non_dominated
from ensdiv_core.colony.colonies import Colony
from ensdiv_core.mcsbfs.events import Iteration, as_bits, points
from ensdiv_core.mcsbfs.objectives import Objective, Proposal

ParallelMap = Callable[..., Iterable[Any]]
"""The built-in `map`, or that of a pool of threads. Results do not depend on which."""

_POINTS_SHOWN = 1200


@dataclass(frozen=True)
class LearnerColony:
    """A colony, which has one subset size, and the learner that its subsets are for."""

    learner: str
    colony: Colony


@dataclass(frozen=True, eq=False)
class Scored:
    """Subsets of one size for one learner, with the accuracy and dissimilarity of each."""

    learner: str
    subsets: np.ndarray
    measured: np.ndarray

    @property
    def size(self) -> int:
        return self.subsets.shape[1]

    @property
    def points(self) -> np.ndarray:
        return points(self.measured, self.size, self.learner)


class MemberSearch:
    """`scouted` are subsets that were tried before the colonies in `colonies` were chosen."""

    def __init__(
        self,
        colonies: Sequence[LearnerColony],
        objective: Objective,
        scouted: Sequence[Scored] = (),
        scouts_may_win: bool = True,
    ) -> None:
        self._colonies, self.objective, self._scouted = colonies, objective, scouted
        self._offered = list(scouted) if scouts_may_win else []
        self.best: Proposal

    def run(self, member: int, n_iterations: int, parallel_map: ParallelMap) -> Iterator[Iteration]:
        n_features, n_candidates = self._colonies[0].colony.pheromone.shape[1], len(self._scouted)
        samples = [found.points for found in self._scouted]
        sample_bits = [as_bits([found.subsets[0] for found in self._scouted], n_features)]
        for number in range(1, n_iterations + 1):
            steps = list(parallel_map(self._step, self._colonies))
            scored = np.concatenate([found.points for found in steps])
            n_candidates += len(scored)
            stride = ceil(len(scored) * n_iterations / _POINTS_SHOWN)
            shown = slice(number % stride, None, stride)
            subsets = [subset for found in steps for subset in found.subsets]
            samples = [np.concatenate([*samples, scored[shown]])]
            sample_bits = [np.concatenate([*sample_bits, as_bits(subsets[shown], n_features)])]
            kept, archive = self._merged_archive()
            self.best = kept[0]
            bits = np.concatenate([as_bits([p.subset for p in kept], n_features), *sample_bits])
            pheromone = np.mean([each.colony.pheromone for each in self._colonies], axis=0)
            yield Iteration(member, number, n_candidates, samples[0], archive, pheromone, bits)

    def _step(self, each: LearnerColony) -> Scored:
        subsets = each.colony.ask()
        measured = self.objective.measure(each.learner, subsets)
        each.colony.tell(subsets, self.objective.to_maximise(measured), measured)
        return Scored(each.learner, subsets, measured)

    def _merged_archive(self) -> tuple[list[Proposal], np.ndarray]:
        """Its subsets and their points, with the one to choose first. Of equals, the smallest."""
        kept = [
            Scored(n.learner, n.colony.archive.subsets, n.colony.archive.notes)
            for n in self._colonies
        ]
        offered = self._offered if self.objective.has_front else self._best_scout()
        sources = sorted([*kept, *offered], key=lambda found: found.size)
        proposals = [Proposal(found.learner, s) for found in sources for s in found.subsets]
        objectives = self._objectives(sources)
        if self.objective.has_front:
            order = non_dominated(objectives).tolist()
            order.insert(0, order.pop(self.objective.prefer([proposals[at] for at in order])))
        else:
            order = best_first(objectives).tolist()
        all_points = np.concatenate([found.points for found in sources])
        return [proposals[at] for at in order], all_points[order]

    def _best_scout(self) -> list[Scored]:
        if not self._offered:
            return []
        return [self._offered[best_first(self._objectives(self._offered))[0]]]

    def _objectives(self, sources: Sequence[Scored]) -> np.ndarray:
        return self.objective.to_maximise(np.concatenate([found.measured for found in sources]))
