"""The search that we recommend. Each member gets new folds, its own learner and a soft say."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from ensdiv_core.errors import InputError
from ensdiv_core.mcsbfs.events import Member
from ensdiv_core.mcsbfs.heuristic import fisher_or_trees
from ensdiv_core.mcsbfs.judges import Candidate, SoftJudge
from ensdiv_core.mcsbfs.member_search import Map, MemberSearch, Nest, Scored
from ensdiv_core.mcsbfs.pooling import offsets_for_aim, pooled_team
from ensdiv_core.mcsbfs.search import Search, Training
from ensdiv_core.mcsbfs.settings import Settings
from ensdiv_core.models.folds import stratified_sample
from ensdiv_core.models.learners import LEARNERS, given
from ensdiv_core.models.preparation import Encoded
from ensdiv_core.scoring.calibration import calibrate
from ensdiv_core.scoring.data import ScoringData
from ensdiv_core.scoring.scorers import Scorer, scorer_for

CALIBRATION_ROWS = 2000
# What a member's random streams are for. Those of its colonies have three numbers.
_SEARCHING, _CALIBRATING, _TRAINING = range(3)


class RecommendedSearch(Search):
    has_log_odds = True

    def __init__(
        self,
        training: Training,
        settings: Settings,
        base: BaseEstimator | None,
        stream: tuple[int, int],
    ) -> None:
        if base is not None and not any(
            hasattr(base, m) for m in ("predict_proba", "decision_function")
        ):
            raise InputError(
                "The recommended preset needs an estimator with predict_proba or "
                'decision_function. For one without, use preset="published".'
            )
        learners = LEARNERS if base is None else [given(base, "standard")]
        super().__init__(training, settings, learners, stream)
        rows = stratified_sample(training.y, settings.max_training_rows, self._rng(), True)
        self._pool = training.take(rows)
        self._encoded = Encoded(self._pool.X)
        self.heuristic = fisher_or_trees(self._encoded, self._pool.y, self._seed())

    def judge(self, team: Sequence[Member]) -> SoftJudge:
        data = self._sample(self.settings.max_search_rows, len(team), _SEARCHING)
        return SoftJudge(data, team, self.settings, cache(partial(self._scorer, data, len(team))))

    def member_search(self, team: Sequence[Member], spread: Map) -> MemberSearch:
        """One scout tries each learner at each size, and colonies settle where they do best."""

        def scout(nest: Nest) -> Scored:
            subsets = nest.colony.ask()[:1]
            return Scored(nest.learner, subsets, judge.measure(nest.learner, subsets))

        judge = self.judge(team)
        nests = [
            self._nest(learner.name, size, team, judge)
            for size in self.settings.sizes(len(self.heuristic))
            for learner in self.learners.values()
            if size <= learner.widest
        ]
        scouted = list(spread(scout, nests))
        ranking = np.argsort([-found.measured[0, 0] for found in scouted], kind="stable")
        settled = sorted(ranking[: self.settings.n_colonies])
        # In the first version of the method, a scout's subset could not be chosen.
        may_win = self.settings.version > 1
        return MemberSearch([nests[at] for at in settled], judge, scouted, may_win)

    def _member(self, chosen: Candidate, number: int) -> Member:
        """Calibrated on new folds, since those that it won on flatter it."""
        rows = max(CALIBRATION_ROWS, self.settings.max_search_rows)
        data = self._sample(rows, number, _CALIBRATING)
        scorer = self._scorer(data, number, chosen.learner, len(chosen.subset))
        [margins] = scorer(chosen.subset[None])
        scale, offsets = calibrate(margins, data.truth)
        offsets += offsets_for_aim(
            scale * margins + offsets, data.truth, self.training.y, self.settings.aim, self.positive
        )
        return Member(tuple(chosen.subset.tolist()), chosen.learner, scale, tuple(offsets.tolist()))

    def _sample(self, size: int, number: int, purpose: int) -> ScoringData:
        rng = self._rng(number, purpose)
        rows = stratified_sample(self._pool.y, size, rng, favour_rare=True)
        return self._pool.scoring_data(self._encoded, rows, int(rng.integers(2**31)))

    def _scorer(self, data: ScoringData, number: int, name: str, size: int) -> Scorer:
        learner = self.learners[name]
        return scorer_for(data, learner.scaling, learner.make(size, self._seed(number)), soft=True)

    def training_rows(self, number: int) -> np.ndarray:
        rng = self._rng(number, _TRAINING)
        return stratified_sample(self.training.y, self.settings.max_training_rows, rng, True)

    def ballot(self, member: Member, number: int, X: pd.DataFrame) -> np.ndarray:
        return member.scale * self._train(member, number).margins(X) + member.offsets

    def team_model(
        self, team: Sequence[Member], labels: np.ndarray, spread: Map, inverse_temperature: float
    ) -> BaseEstimator:
        models = [trained.model for trained in spread(self._train, team, range(len(team)))]
        _, one_of_each = np.unique(self.training.y, return_index=True)
        return pooled_team(
            team, models, self.training.X.iloc[one_of_each], labels, inverse_temperature
        )
