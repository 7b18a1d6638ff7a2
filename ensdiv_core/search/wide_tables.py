"""The search on a table with more features than rows.

There, a few features that were picked for their fit to the rows always score well on those rows.
So a trial picks the features anew inside each fold, and says which learners and sizes the members
get. The ants then look only near that size.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ensdiv_core.learners.calibration import Calibration
from ensdiv_core.learners.learner import Learner
from ensdiv_core.learners.registry import LEARNERS, WIDE_RIDGE
from ensdiv_core.search.colony.ants import draw
from ensdiv_core.search.member import Member
from ensdiv_core.search.objectives import Proposal
from ensdiv_core.search.recommended import TRIAL, Pair, RecommendedSearch, greedy_order

_WIDEST_SHARE = 0.9
"""The widest members leave some features out, so that no two of them are the same."""
_NEAR_SIZES = (0.8, 0.9, 1.0)


@dataclass(frozen=True, eq=False)
class _Trial:
    decision_values: dict[Pair, np.ndarray]
    truth: np.ndarray

    @cached_property
    def calibrations(self) -> dict[Pair, Calibration]:
        return {
            pair: Calibration.fit(values, self.truth, "likelihood")
            for pair, values in self.decision_values.items()
        }

    def plan(self, n_members: int) -> list[Pair]:
        """Give a pair for each place. A smaller team's plan is the start of a larger one's."""
        pairs = list(self.decision_values)
        log_odds = [self.calibrations[p].log_odds(self.decision_values[p]) for p in pairs]
        return [pairs[at] for at in greedy_order(np.array(log_odds), self.truth, [], n_members)]


class WideSearch(RecommendedSearch):
    def _own_learners(self) -> dict[str, Learner]:
        return {WIDE_RIDGE: LEARNERS[WIDE_RIDGE], **super()._own_learners()}

    def _pairs_for(self, team: Sequence[Member]) -> list[Pair]:
        learner, size = self._trial.plan(len(team) + 1)[-1]
        return [(learner, near) for near in sorted({round(share * size) for share in _NEAR_SIZES})]

    def _scored_anew(self, chosen: Proposal, number: int) -> tuple[np.ndarray, np.ndarray]:
        """Give the trial's scores for the nearest size, since new folds would still flatter it."""
        sizes = [size for learner, size in self._trial.decision_values if learner == chosen.learner]
        nearest = min(sizes, key=lambda size: abs(np.log(size / len(chosen.subset))))
        return self._trial.decision_values[chosen.learner, nearest], self._trial.truth

    @cached_property
    def _trial(self) -> _Trial:
        n_features, rng = self.n_features, self._rng(TRIAL)
        largest = min(self.settings.max_subset_size, round(_WIDEST_SHARE * n_features))
        pairs = self._pairs(
            self.learners.values(), self.settings.behaviour.sizes(n_features, largest)
        )
        data = self._sample_to_search(TRIAL)
        by_fold: dict[Pair, list[np.ndarray]] = {pair: [] for pair in pairs}
        for fold in data.folds:
            known = np.setdiff1d(np.arange(len(self._pool.y)), data.rows[fold.test])
            log_weights = self.settings.beta * np.log(self._heuristic.on_rows(known))[None]
            one_fold = data.with_folds([fold])
            subsets = {size: draw(log_weights, size, rng) for size in sorted({s for _, s in pairs})}
            for learner, size in pairs:
                [values] = self._scorer(one_fold, TRIAL, learner, size)(subsets[size])
                by_fold[learner, size].append(values)
        return _Trial({pair: np.concatenate(parts) for pair, parts in by_fold.items()}, data.truth)
