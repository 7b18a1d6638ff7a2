"""The search on a table of many more rows than subsets can be scored on.

A sample tells which features matter, but not which learner does best with all the rows. So a trial
on all of them says which learner each member is, and the ants look only for its features.
"""

from collections.abc import Sequence
from functools import partial

import msgspec
import numpy as np

from ensdiv_core.learners.calibration import Calibration
from ensdiv_core.learners.folds import Fold, disjoint, stratified_sample
from ensdiv_core.learners.learner import Learner
from ensdiv_core.learners.libraries import can_load
from ensdiv_core.learners.likelihood import log_shares
from ensdiv_core.learners.recipe import Recipe
from ensdiv_core.learners.registry import BOOSTED, KERNEL_RIDGE, LEARNERS, SEARCH_SVMS
from ensdiv_core.search.member import Member, ParallelMap
from ensdiv_core.search.member_search import MemberSearch
from ensdiv_core.search.objectives import Objective
from ensdiv_core.search.recommended import TRIAL, Pair, RecommendedSearch, greedy_order
from ensdiv_core.search.scoring.data import INNER_FOLDS
from ensdiv_core.search.search import MANY_CLASSES
from ensdiv_core.team_model.fast.prediction import sped_up

LARGE = 2000
"""The fewest rows of a large table."""
_HEAT_ROWS, _MAX_TESTED_ROWS = 1500, 3000
# Boosted trees make use of features that a sample shows no sign of, so few may be left out.
_BOOSTED_SHARES = (0.8, 0.9, 1.0)


class LargeTableSearch(RecommendedSearch):
    _plan: Sequence[str] = ()

    def _own_learners(self) -> dict[str, Learner]:
        return {BOOSTED: LEARNERS[BOOSTED], **super()._own_learners()}

    @property
    def _has_boosting(self) -> bool:
        """Boosting grows a tree for each class in each round, so many classes go without it."""
        return self.dataset.n_classes <= MANY_CLASSES and can_load("xgboost")

    def member_search(self, team: Sequence[Member], parallel_map: ParallelMap) -> MemberSearch:
        # The first member does not wait for the trial, so that there is soon something to watch.
        if not team:
            return self._search_for(self._first_learner, team, parallel_map)
        if not self._plan:
            self._plan = self._planned_learners(parallel_map)
        return self._search_for(self._plan[len(team)], team, parallel_map)

    @property
    def _first_learner(self) -> str:
        if self._has_boosting:
            return BOOSTED
        return KERNEL_RIDGE if KERNEL_RIDGE in self.learners else "unit-ridge"

    def search_again(
        self, member: Member, others: Sequence[Member], parallel_map: ParallelMap
    ) -> MemberSearch:
        """Set up the search for `member`'s place.

        The place keeps its learner, so the trial is not repeated.
        """
        return self._search_for(member.learner, others, parallel_map)

    def _search_for(
        self, learner: str, team: Sequence[Member], parallel_map: ParallelMap
    ) -> MemberSearch:
        return self._search_among(self._pairs_of(self._learner(learner)), team, parallel_map)

    def _pairs_of(self, learner: Learner) -> list[Pair]:
        sizes = self.settings.sizes(self.n_features)
        if learner.id != BOOSTED:
            return self._pairs([learner], sizes)
        largest = min(sizes[-1], learner.max_features)
        return self._pairs([learner], sorted({round(largest * s) for s in _BOOSTED_SHARES}))

    def _planned_learners(self, parallel_map: ParallelMap) -> list[str]:
        """Give a learner for each place. A smaller team's plan is the start of a larger one's."""
        dataset, first = self.dataset, self._first_learner
        folds = disjoint(
            dataset.validation.inner(dataset.y, INNER_FOLDS, self._seed(TRIAL)), INNER_FOLDS
        )
        if not folds:
            return [first] * self.settings.max_members
        objective = self.objective([])
        entrants = {
            id_: self._entrant(learner, objective)
            for id_, learner in self.learners.items()
            if id_ != BOOSTED or self._has_boosting
        }
        # An SVM's time grows with the square of its rows, so only the best on fewer rows goes on.
        if svms := [id_ for id_ in entrants if id_ in SEARCH_SVMS]:
            heat = self._thinned(folds[-1], _HEAT_ROWS, _HEAT_ROWS)
            [best] = self._order([entrants[id_] for id_ in svms], heat, [], 1, parallel_map)
            entrants = {
                id_: each for id_, each in entrants.items() if id_ == best or id_ not in svms
            }
        final = self._thinned(folds[-1], len(dataset.y), _MAX_TESTED_ROWS)
        start = [list(entrants).index(first)]
        return self._order(
            list(entrants.values()), final, start, self.settings.max_members, parallel_map
        )

    def _thinned(self, fold: Fold, n_known: int, n_new: int) -> Fold:
        y, rng = self.dataset.y, self._rng(TRIAL)
        known = fold.train[stratified_sample(y[fold.train], n_known, rng, favour_rare=True)]
        return Fold(known, fold.test[stratified_sample(y[fold.test], n_new, rng, favour_rare=True)])

    def _order(
        self,
        entrants: Sequence[Member],
        fold: Fold,
        start: Sequence[int],
        count: int,
        parallel_map: ParallelMap,
    ) -> list[str]:
        log_odds = np.array(list(parallel_map(partial(self._tried, fold), entrants)))
        order = greedy_order(log_odds, self.dataset.y[fold.test], start, count)
        return [entrants[at].learner for at in order]

    def _entrant(self, learner: Learner, objective: Objective) -> Member:
        """Give the learner its best scout's subset, and the trial's own sample of rows."""
        pairs = self._pairs_of(learner)
        scouted = [self._colony(*pair, [], objective).scout(objective) for pair in pairs]
        best = max(scouted, key=lambda each: each.measured[0, 0])
        recipe = self._recipe(learner.id, TRIAL)
        sample = msgspec.structs.replace(recipe.sample, seed=self._entropy(TRIAL))
        return Member(
            tuple(best.subsets[0].tolist()), msgspec.structs.replace(recipe, sample=sample)
        )

    def _tried(self, fold: Fold, entrant: Member) -> np.ndarray:
        """Train it on the fold, and give calibrated log-odds for the test rows."""
        known = self.dataset.with_features(entrant.subset).take(fold.train)
        trained = sped_up(entrant.recipe.fit(known))
        values = trained.decision_values(self.dataset.X.iloc[fold.test])
        return Calibration.fit(values, self.dataset.y[fold.test], "likelihood").log_odds(values)

    def _calibration(self, recipe: Recipe, of_scorer: Calibration, y: np.ndarray) -> Calibration:
        if recipe.learner != BOOSTED:
            return of_scorer
        # Stopped early, boosted trees give true log-probabilities for their training rows' shares.
        trained_on, n_classes = (
            self.dataset.y[recipe.sample.rows(self.dataset.y)],
            self.dataset.n_classes,
        )
        return Calibration.of(1.0, log_shares(y, n_classes) - log_shares(trained_on, n_classes))
