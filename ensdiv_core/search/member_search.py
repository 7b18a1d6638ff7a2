"""The search for one member: several colonies that advance together under one objective."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import ceil

import numpy as np

from ensdiv_core.search.colony.archives import best_first, non_dominated
from ensdiv_core.search.colony.colonies import Colony
from ensdiv_core.search.events import Iteration, as_bits, points
from ensdiv_core.search.member import ParallelMap
from ensdiv_core.search.objectives import Objective, Proposal
from ensdiv_core.search.resampling import ResamplingColony

_POINTS_SHOWN = 1200


@dataclass(frozen=True, eq=False)
class Scored:
    """Subsets of one size for one learner, with the accuracy and dissimilarity of each."""

    learner: str
    subsets: np.ndarray
    measured: np.ndarray

    @property
    def size(self) -> int:
        return self.subsets.shape[1]


@dataclass(frozen=True)
class LearnerColony:
    """A colony, which has one subset size, and the learner that its subsets are for."""

    learner: str
    colony: Colony

    def scout(self, objective: Objective) -> Scored:
        """Score a scout, which is one subset from a colony that has learnt nothing yet."""
        subsets = self.colony.ask()[:1]
        return Scored(self.learner, subsets, objective.measure(self.learner, subsets))

    def iterate(self, objective: Objective) -> Scored:
        """Score a subset from each ant, and let the colony learn from them."""
        subsets = self.colony.ask()
        measured = objective.measure(self.learner, subsets)
        self.colony.tell(subsets, objective.to_maximise(measured), measured)
        return Scored(self.learner, subsets, measured)


def _proposals(sources: Sequence[Scored]) -> list[Proposal]:
    return [Proposal(scored.learner, subset) for scored in sources for subset in scored.subsets]


class MemberSearch:
    """The search for member `number`. `scouted` were tried before the colonies were chosen.

    `resampling` is the one of the colonies, if any, that knows how steadily a feature is chosen.
    """

    def __init__(
        self,
        number: int,
        n_iterations: int,
        colonies: Sequence[LearnerColony],
        objective: Objective,
        scouted: Sequence[Scored] = (),
        resampling: ResamplingColony | None = None,
    ) -> None:
        self._number, self._n_iterations = number, n_iterations
        self._colonies, self.objective = colonies, objective
        self._scouted, self._resampling = list(scouted), resampling
        self._shown = list(scouted)
        self._n_tried, self._n_done = len(scouted), 0

    def run(self, parallel_map: ParallelMap, stride: int = 1) -> Iterator[int]:
        """Run the iterations, and yield the number of each when it is done.

        A thread takes a colony through `stride` iterations at once, so that threads seldom wait.
        The result is the same, but the state within a stride is not one to show.
        """
        while n_left := self._n_iterations - self._n_done:
            iterate = partial(self._iterate, min(stride, n_left))
            # As published, the colonies are in order of size, and the slowest should start first.
            by_colony = list(parallel_map(iterate, self._colonies[::-1]))[::-1]
            for steps in zip(*by_colony, strict=True):
                self._n_done += 1
                self._n_tried += sum(len(scored.subsets) for scored in steps)
                self._shown += self._sample(steps)
                yield self._n_done

    def _iterate(self, count: int, colony: LearnerColony) -> list[Scored]:
        return [colony.iterate(self.objective) for _ in range(count)]

    @property
    def best(self) -> Proposal:
        return self._merged_archive()[0][0]

    def state(self) -> Iteration:
        n_features = self._colonies[0].colony.pheromone.shape[1]
        kept, archive = self._merged_archive()
        subsets = [proposal.subset for proposal in (*kept, *_proposals(self._shown))]
        trails = np.broadcast_arrays(*(each.colony.pheromone for each in self._colonies))
        return Iteration(
            member=self._number,
            number=self._n_done,
            n_candidates=self._n_tried,
            tried=self._points(self._shown),
            archive=archive,
            pheromone=np.mean(trails, axis=0),
            bits=as_bits(subsets, n_features),
        )

    def _points(self, sources: Sequence[Scored]) -> np.ndarray:
        proposals = _proposals(sources)
        more = self.objective.describe(proposals)
        if self._resampling:
            subsets = [proposal.subset for proposal in proposals]
            more["steadiness"] = self._resampling.steadiness(subsets)
        return points(
            np.concatenate([np.empty((0, 2)), *(scored.measured for scored in sources)]),
            np.array([len(proposal.subset) for proposal in proposals], int),
            np.array([proposal.learner for proposal in proposals], str),
            **more,
        )

    def _sample(self, steps: Sequence[Scored]) -> list[Scored]:
        """Sample one iteration evenly, so that a whole search has few enough points to draw."""
        n_ants = min(len(scored.subsets) for scored in steps)
        stride = ceil(len(steps) * n_ants * self._n_iterations / _POINTS_SHOWN)
        firsts = [(self._n_done - at * n_ants) % stride for at in range(len(steps))]
        return [
            Scored(scored.learner, scored.subsets[first::stride], scored.measured[first::stride])
            for scored, first in zip(steps, firsts, strict=True)
            if first < n_ants
        ]

    def _merged_archive(self) -> tuple[list[Proposal], np.ndarray]:
        """Give the subsets that were kept and their points, with the one to choose first.

        Of equal subsets, the smallest comes first.
        """
        kept = [
            Scored(each.learner, each.colony.archive.subsets, each.colony.archive.notes)
            for each in self._colonies
        ]
        has_front = self.objective.has_front
        looks_at_team = has_front and self.objective.looks_at_team
        if looks_at_team:
            others = self._shown
        elif has_front:
            others = self._scouted
        else:
            others = self._best_scout()
        sources = sorted([*kept, *others], key=lambda scored: scored.size)
        proposals, found = _proposals(sources), self._points(sources)
        order = (non_dominated if has_front else best_first)(self._objectives(sources)).tolist()
        if looks_at_team:
            helps_most = int(found["team_score"].argmax())
            order = [helps_most, *(at for at in order if at != helps_most)]
        return [proposals[at] for at in order], found[order]

    def _best_scout(self) -> list[Scored]:
        if not self._scouted:
            return []
        return [self._scouted[best_first(self._objectives(self._scouted))[0]]]

    def _objectives(self, sources: Sequence[Scored]) -> np.ndarray:
        return self.objective.to_maximise(np.concatenate([scored.measured for scored in sources]))
