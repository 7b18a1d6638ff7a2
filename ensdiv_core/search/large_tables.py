"""The search on a table of many more rows than subsets can be scored on.

A sample tells which features matter, but not which learner does best with all the rows. So a trial
on all of them says which learner each member is, and the ants look only for its features.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.special import log_softmax
from sklearn.base import BaseEstimator

from ensdiv_core.learners.folds import Fold, stratified_sample
from ensdiv_core.learners.likelihood import calibrate, log_shares
from ensdiv_core.learners.registry import can_load_xgboost
from ensdiv_core.learners.strong import boosting
from ensdiv_core.learners.strong.rows import TrainingRows
from ensdiv_core.learners.trained import Trained
from ensdiv_core.models.learners import BOOSTED, Learner
from ensdiv_core.search.events import Member
from ensdiv_core.search.member_search import MemberSearch, ParallelMap
from ensdiv_core.search.recommended import Pair, RecommendedSearch, scout
from ensdiv_core.search.search import INNER_FOLDS, Dataset
from ensdiv_core.search.settings import Settings
from ensdiv_core.team_model.export import log_probabilities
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
        base: BaseEstimator | None,
        stream: tuple[int, int],
    ) -> None:
        super().__init__(dataset, settings, base, stream)
        self.learners = {BOOSTED.id: BOOSTED, **self.learners}
        self._plan: list[str] = []

    def member_search(self, team: Sequence[Member], parallel_map: ParallelMap) -> MemberSearch:
        # The first member does not wait for the trial, so that there is soon something to watch.
        if not team and can_load_xgboost():
            return self._search_for(BOOSTED.id, team, parallel_map)
        if not self._plan:
            self._plan = self._planned_learners(parallel_map)
        return self._search_for(self._plan[len(team)], team, parallel_map)

    def search_again(
        self, member: Member, others: Sequence[Member], parallel_map: ParallelMap
    ) -> MemberSearch:
        """The place keeps its learner, so the trial is not repeated."""
        return self._search_for(member.learner, others, parallel_map)

    def _search_for(
        self, learner: str, team: Sequence[Member], parallel_map: ParallelMap
    ) -> MemberSearch:
        return self._search_among(self._pairs_of(self.learners[learner]), team, parallel_map)

    def _pairs_of(self, learner: Learner) -> list[Pair]:
        if learner is not BOOSTED:
            return self._pairs([learner], [])
        most = min(self._sizes([])[-1], BOOSTED.widest)
        sizes = {round(most * share) for share in _BOOSTED_SHARES}
        return [(BOOSTED.id, size) for size in sorted(sizes)]

    def _planned_learners(self, parallel_map: ParallelMap) -> list[str]:
        """For each place in the team. A smaller team's plan is the start of a larger one's."""
        has_boosting, dataset = can_load_xgboost(), self.dataset
        learners = [each for each in self.learners.values() if has_boosting or each is not BOOSTED]
        folds = dataset.validation.calibration(dataset.y, INNER_FOLDS, self._seed(_TRIAL))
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
        """The learner with its best scout's subset."""
        objective = self.objective([])
        colonies = [self._colony(*pair, [], objective) for pair in self._pairs_of(learner)]
        scouted = [scout(objective, colony) for colony in colonies]
        best = max(scouted, key=lambda found: found.measured[0, 0])
        return Member(tuple(best.subsets[0].tolist()), learner.id)

    def _tried(self, fold: Fold, entrant: Member) -> np.ndarray:
        """Calibrated log-odds for the fold's test rows."""
        y, most = self.dataset.y, self.settings.training_rows(self.learners[entrant.learner])
        rows = fold.train[stratified_sample(y[fold.train], most, self._rng(_TRIAL), True)]
        trained = sped_up(self._train_on(rows, entrant, _TRIAL))
        decision_values = trained.decision_values(self.dataset.X.iloc[fold.test])
        scale, offsets = calibrate(decision_values, y[fold.test])
        return scale * decision_values + offsets

    def _as_trained(self, member: Member, number: int, sample: np.ndarray) -> Member:
        if member.learner != BOOSTED.id:
            return member
        # Stopped early, boosted trees give true log-probabilities for their training rows' shares.
        trained_on = self.dataset.y[self.training_rows(member, number)]
        n_classes = self.dataset.n_classes
        offsets = log_shares(sample, n_classes) - log_shares(trained_on, n_classes)
        return replace(member, scale=1.0, offsets=tuple(offsets.tolist()))

    def _train_on(self, rows: np.ndarray, member: Member, number: int) -> Trained:
        if member.learner != BOOSTED.id:
            return super()._train_on(rows, member, number)
        known = self.dataset.take(rows)
        classes, gapless = np.unique(known.y, return_inverse=True)
        if len(classes) == 1:
            return Trained(None, classes, known.n_classes)
        X = known.X.iloc[:, list(member.subset)]
        learning = TrainingRows(
            X, gapless, known.validation, self._seed(number), refits=self.settings.version > 3
        )
        trees = boosting.as_one_of_many(learning)
        return Trained(log_probabilities(trees, X, gapless), classes, known.n_classes)


def greedy_order(
    log_odds: np.ndarray, truth: np.ndarray, first: Sequence[int], count: int
) -> list[int]:
    """Positions in `log_odds`, of shape (models, rows, K), which may recur.

    After `first`, each is the one that gives the mean of those so far the least log loss.
    """
    order, rows = list(first), np.arange(len(truth))
    while len(order) < count:
        teams = (log_odds[order].sum(axis=0) + log_odds) / (len(order) + 1)
        order.append(int(log_softmax(teams, axis=2)[:, rows, truth].sum(axis=1).argmax()))
    return order
