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
    """`scouted` are subsets that were tried before the colonies in `nests` were chosen."""

    def __init__(
        self,
        nests: Sequence[Nest],
        judge: Judge,
        scouted: Sequence[Scored] = (),
        scouts_may_win: bool = True,
    ) -> None:
        self._nests, self.judge, self._scouted = nests, judge, scouted
        self._offered = list(scouted) if scouts_may_win else []
        self.best: Candidate

    def run(self, member: int, n_iterations: int, spread: Map) -> Iterator[Iteration]:
        samples, n_candidates = [found.points for found in self._scouted], len(self._scouted)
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
        kept = [
            Scored(n.learner, n.colony.archive.subsets, n.colony.archive.notes) for n in self._nests
        ]
        offered = self._offered if self.judge.has_front else self._best_scout()
        sources = sorted([*kept, *offered], key=lambda found: found.size)
        candidates = [Candidate(found.learner, s) for found in sources for s in found.subsets]
        objectives = self._objectives(sources)
        if self.judge.has_front:
            order = non_dominated(objectives).tolist()
            order.insert(0, order.pop(self.judge.prefer([candidates[at] for at in order])))
        else:
            order = best_first(objectives).tolist()
        return candidates[order[0]], np.concatenate([found.points for found in sources])[order]

    def _best_scout(self) -> list[Scored]:
        if not self._offered:
            return []
        return [self._offered[best_first(self._objectives(self._offered))[0]]]

    def _objectives(self, sources: Sequence[Scored]) -> np.ndarray:
        return self.judge.to_maximise(np.concatenate([found.measured for found in sources]))
