"""The search on a table of many more rows than subsets can be scored on.

A sample tells which features matter, but not which learner does best with all the rows. So a trial
on all of them says which learner each member is, and the ants look only for its features.
"""

from collections.abc import Sequence
from functools import partial

import msgspec
import numpy as np
from scipy.special import log_softmax

from ensdiv_core.learners.calibration import Calibration
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.folds import Fold, disjoint, stratified_sample
from ensdiv_core.learners.learner import Learner
from ensdiv_core.learners.libraries import can_load_xgboost
from ensdiv_core.learners.likelihood import log_shares
from ensdiv_core.learners.recipe import Recipe
from ensdiv_core.learners.registry import BOOSTED, LEARNERS
from ensdiv_core.search.member import Member, ParallelMap
from ensdiv_core.search.member_search import MemberSearch
from ensdiv_core.search.recommended import Pair, RecommendedSearch, scout
from ensdiv_core.search.scoring.data import INNER_FOLDS
from ensdiv_core.search.search import Base
from ensdiv_core.search.settings import Settings
from ensdiv_core.team_model.fast.prediction import sped_up

LARGE = 2000
"""The fewest rows of a large table."""
_MAX_TESTED_ROWS = 3000
# Boosted trees make use of features that a sample shows no sign of, so few may be left out.
_BOOSTED_SHARES = (0.8, 0.9, 1.0)
_TRIAL = 1_000_000
"""Stands in a member's number for the trial's random streams."""


class LargeTableSearch(RecommendedSearch):
    def __init__(
        self,
        dataset: Dataset,
        settings: Settings,
        base: Base | None,
        stream: tuple[int, int],
    ) -> None:
        super().__init__(dataset, settings, base, stream)
        self.learners = {BOOSTED: LEARNERS[BOOSTED], **self.learners}
        self._plan: list[str] = []

    def member_search(self, team: Sequence[Member], parallel_map: ParallelMap) -> MemberSearch:
        # The first member does not wait for the trial, so that there is soon something to watch.
        if not team and can_load_xgboost():
            return self._search_for(BOOSTED, team, parallel_map)
        if not self._plan:
            self._plan = self._planned_learners(parallel_map)
        return self._search_for(self._plan[len(team)], team, parallel_map)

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
        return self._search_among(self._pairs_of(self.learners[learner]), team, parallel_map)

    def _pairs_of(self, learner: Learner) -> list[Pair]:
        if learner.id != BOOSTED:
            return self._pairs([learner], [])
        largest = min(self._sizes([])[-1], learner.max_features)
        sizes = {round(largest * share) for share in _BOOSTED_SHARES}
        return [(BOOSTED, size) for size in sorted(sizes)]

    def _planned_learners(self, parallel_map: ParallelMap) -> list[str]:
        """Give a learner for each place. A smaller team's plan is the start of a larger one's."""
        has_boosting, dataset = can_load_xgboost(), self.dataset
        learners = [each for each in self.learners.values() if has_boosting or each.id != BOOSTED]
        folds = disjoint(
            dataset.validation.inner(dataset.y, INNER_FOLDS, self._seed(_TRIAL)), INNER_FOLDS
        )
        if not folds:
            return [learners[0].id] * self.settings.n_members
        known, new = folds[-1]
        new = new[stratified_sample(dataset.y[new], _MAX_TESTED_ROWS, self._rng(_TRIAL), True)]
        entrants = [self._entrant(learner) for learner in learners]
        log_odds = list(parallel_map(partial(self._tried, Fold(known, new)), entrants))
        first = [0] if has_boosting else []
        order = greedy_order(np.array(log_odds), dataset.y[new], first, self.settings.n_members)
        return [learners[at].id for at in order]

    def _entrant(self, learner: Learner) -> Member:
        """Give the learner its best scout's subset, and the trial's own sample of rows."""
        objective = self.objective([])
        colonies = [self._colony(*pair, [], objective) for pair in self._pairs_of(learner)]
        scouted = [scout(objective, colony) for colony in colonies]
        best = max(scouted, key=lambda each: each.measured[0, 0])
        recipe = self._recipe(learner.id, _TRIAL)
        sample = msgspec.structs.replace(recipe.sample, seed=self._entropy(_TRIAL))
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


def greedy_order(
    log_odds: np.ndarray, truth: np.ndarray, first: Sequence[int], count: int
) -> list[int]:
    """Pick `count` of the models in `log_odds`, of shape (models, rows, K). One may recur.

    After `first`, each is the one that gives the mean of those so far the least log loss.
    """
    order, rows = list(first), np.arange(len(truth))
    while len(order) < count:
        teams = (log_odds[order].sum(axis=0) + log_odds) / (len(order) + 1)
        order.append(int(log_softmax(teams, axis=2)[:, rows, truth].sum(axis=1).argmax()))
    return order
