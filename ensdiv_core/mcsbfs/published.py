"""The search as published: one classifier, fixed folds, every size, and a majority vote."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.ensemble import VotingClassifier

from ensdiv_core.mcsbfs.events import Member
from ensdiv_core.mcsbfs.heuristic import fisher_ratio
from ensdiv_core.mcsbfs.judges import Candidate, HardJudge
from ensdiv_core.mcsbfs.member_search import Map, MemberSearch
from ensdiv_core.mcsbfs.search import Search, Training
from ensdiv_core.mcsbfs.settings import PUBLISHED_SVM, Settings
from ensdiv_core.models.folds import stratified_sample
from ensdiv_core.models.learners import given
from ensdiv_core.models.preparation import Encoded
from ensdiv_core.scoring.memory import Memory
from ensdiv_core.scoring.scorers import scorer_for

# Divided by the size: small subsets are the few that recur from one member to the next.
_MEMORY_BYTES = 24_000_000


class PublishedSearch(Search):
    has_log_odds = False

    def __init__(
        self,
        training: Training,
        settings: Settings,
        base: BaseEstimator | None,
        stream: tuple[int, int],
    ) -> None:
        base = PUBLISHED_SVM.build(0) if base is None else base
        self._learner = given(base, "range")
        super().__init__(training, settings, [self._learner], stream)
        rng = self._rng()
        self._rows = stratified_sample(training.y, settings.max_training_rows, rng)
        pool = training.take(self._rows)
        encoded = Encoded(pool.X)
        self.heuristic = fisher_ratio(encoded, pool.y)
        searched = stratified_sample(pool.y, settings.max_search_rows, rng)
        self.data = pool.scoring_data(encoded, searched, self._seed())
        self.scorer = scorer_for(self.data, "range", base, soft=False)
        self._memories = {
            size: Memory(self.scorer, _MEMORY_BYTES // size)
            for size in settings.sizes(len(self.heuristic))
        }

    def judge(self, team: Sequence[Member]) -> HardJudge:
        return HardJudge(self.data, team, self.settings, self._memories, self.positive)

    def member_search(self, team: Sequence[Member], spread: Map) -> MemberSearch:
        judge = self.judge(team)
        sizes = [size for size in self._memories if self._has_free(size, team)]
        return MemberSearch([self._nest(self._learner.name, q, team, judge) for q in sizes], judge)

    def _member(self, chosen: Candidate, number: int) -> Member:
        return Member(tuple(chosen.subset.tolist()), chosen.learner)

    def training_rows(self, number: int) -> np.ndarray:
        return self._rows

    def ballot(self, member: Member, number: int, X: pd.DataFrame) -> np.ndarray:
        return self._train(member, number).votes(X)

    def team_model(
        self, team: Sequence[Member], labels: np.ndarray, spread: Map, inverse_temperature: float
    ) -> BaseEstimator:
        members = [(f"member {n + 1}", self.member_model(m, n)) for n, m in enumerate(team)]
        pool = self.training.take(self._rows)
        return VotingClassifier(members).fit(pool.X, labels[pool.y])
