"""The search for a team that needs few columns. Each member is chosen for what it adds."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ensdiv_core.learners.learner import Learner
from ensdiv_core.learners.registry import DISCRIMINANT, KERNEL_RIDGE, LEARNERS
from ensdiv_core.search.colony.ants import Quota
from ensdiv_core.search.colony.colonies import Colony, ParetoColony
from ensdiv_core.search.member import Member, ParallelMap, features_of
from ensdiv_core.search.member_search import LearnerColony, MemberSearch, Scored
from ensdiv_core.search.objectives import Objective, PanelObjective, SoftObjective, TeamObjective
from ensdiv_core.search.recommended import Pair, RecommendedSearch
from ensdiv_core.search.resampling import MAX_BUDGET, ResamplingColony, Shortlist

FEW_ROWS = 600
_MORE_ANTS = 3
"""Within a budget every column counts, so a colony has so many times the ants."""


class BudgetSearch(RecommendedSearch):
    @property
    def objective_kind(self) -> type[SoftObjective]:
        return PanelObjective if self._has_few_rows else TeamObjective

    @property
    def _has_few_rows(self) -> bool:
        """Whether the best of many subsets would owe its cross-validated score mostly to luck."""
        return self.dataset.table_rows < min(FEW_ROWS, self.n_features)

    def _own_learners(self) -> dict[str, Learner]:
        if self._has_few_rows:
            return {id_: LEARNERS[id_] for id_ in (DISCRIMINANT, KERNEL_RIDGE)}
        return super()._own_learners()

    @cached_property
    def _shortlist(self) -> Shortlist:
        weighs_rare = self.settings.shifts_scores
        return Shortlist(self._encoded, self._pool.y, self.settings.max_features, weighs_rare)

    def member_search(self, team: Sequence[Member], parallel_map: ParallelMap) -> MemberSearch:
        if not (resampling := self._resampling_colony(team)):
            return super().member_search(team, parallel_map)
        objective = self.objective(team)
        if self._has_few_rows:
            learner = list(self.learners)[len(team) % len(self.learners)]
            colonies, scouted = list[LearnerColony](), list[Scored]()
        else:
            colonies, scouted = self._best_colonies(
                self._pairs_for(team), team, objective, parallel_map
            )
            learner = colonies[0].learner
        colonies.append(LearnerColony(learner, resampling))
        n_iterations = self.settings.n_iterations
        return MemberSearch(len(team), n_iterations, colonies, objective, scouted, resampling)

    def _resampling_colony(self, team: Sequence[Member]) -> ResamplingColony | None:
        """Give a colony if the member is to take all the team's columns, and some new ones."""
        used, allowed = features_of(team), self._columns_allowed(team)
        n_features, rules = self.n_features, self.settings.rules
        budget = min(self.settings.max_features, n_features)
        if not len(used) < allowed <= self.settings.max_subset_size or budget > MAX_BUDGET:
            return None
        rng, n_new = self._rng(len(team), 0, 0), allowed - len(used)
        return ResamplingColony(
            self._shortlist, used, n_new, budget, n_features, rules, rng, self._has_few_rows
        )

    def _pairs_for(self, team: Sequence[Member]) -> list[Pair]:
        return self._pairs(self.learners.values(), self._sizes(team))

    def _columns_allowed(self, team: Sequence[Member]) -> int:
        opened = self.settings.columns_allowed(len(team) + 1, self.n_features)
        return max(opened, len(features_of(team)))  # A team picked by eye may already have more.

    def _sizes(self, team: Sequence[Member]) -> list[int]:
        """Try as many columns as the member may have and, once none is to be added, also fewer."""
        allowed = self._columns_allowed(team)
        largest = min(allowed, self.settings.max_subset_size)
        if largest < allowed or allowed > len(features_of(team)) or self._has_few_rows:
            return [largest]
        return sorted({max(1, round(0.75 * largest)), largest})

    def _colony(
        self, learner: str, size: int, team: Sequence[Member], objective: Objective
    ) -> LearnerColony:
        used, allowed = features_of(team), self._columns_allowed(team)
        unused = np.setdiff1d(np.arange(self.n_features), used)
        heuristic = self.heuristic.copy()
        if size < allowed:
            # Small members would all take the most promising features, and so be alike.
            for member in team:
                heuristic[list(member.subset)] /= 2
        else:
            heuristic[used] = heuristic.max()
        kind = ParetoColony if objective.has_front else Colony
        rng = self._rng_of_colony(learner, size, team)
        quota = Quota(unused, allowed - len(used))
        has_a_choice = size < allowed or len(used) < allowed
        n_ants = _MORE_ANTS * self.settings.n_ants if has_a_choice else 1
        rules = replace(self.settings.rules, n_ants=n_ants)
        return LearnerColony(learner, kind(heuristic, size, rules, rng, (), quota))
