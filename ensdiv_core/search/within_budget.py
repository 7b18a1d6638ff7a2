"""The search for a team that needs few columns. Each member is chosen for what it adds."""

from collections.abc import Sequence

import numpy as np

from ensdiv_core.search.colony.ants import Quota
from ensdiv_core.search.colony.colonies import Colony, ParetoColony
from ensdiv_core.search.member import Member, features_of
from ensdiv_core.search.member_search import LearnerColony
from ensdiv_core.search.objectives import Objective, SoftObjective, TeamObjective
from ensdiv_core.search.recommended import RecommendedSearch


class BudgetSearch(RecommendedSearch):
    objective_kind: type[SoftObjective] = TeamObjective

    def _columns_allowed(self, team: Sequence[Member]) -> int:
        opened = self.settings.columns_allowed(len(team) + 1, len(self.heuristic))
        return max(opened, len(features_of(team)))  # A team picked by eye may already have more.

    def _sizes(self, team: Sequence[Member]) -> list[int]:
        """Try as many columns as the member may have and, once none is to be added, also fewer."""
        allowed = self._columns_allowed(team)
        largest = min(allowed, self.settings.max_subset_size)
        if largest < allowed or allowed > len(features_of(team)):
            return [largest]
        return sorted({max(1, round(0.75 * largest)), largest})

    def _colony(
        self, learner: str, size: int, team: Sequence[Member], objective: Objective
    ) -> LearnerColony:
        used, allowed = features_of(team), self._columns_allowed(team)
        unused = np.setdiff1d(np.arange(len(self.heuristic)), used)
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
        return LearnerColony(learner, kind(heuristic, size, self.settings.rules, rng, (), quota))
