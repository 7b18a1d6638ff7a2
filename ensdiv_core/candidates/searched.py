"""A whole MCSBFS search as one candidate. Each fold has the team that was found without it."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
from joblib import cpu_count
from msgspec import Struct
from sklearn.base import BaseEstimator

from ensdiv_core.candidates.calibration import calibration_from, cross_calibrated
from ensdiv_core.candidates.candidate import FoldModel
from ensdiv_core.candidates.trainer import CrossValidation, Trainer
from ensdiv_core.models.learners import BOOSTED, BY_ID
from ensdiv_core.search.confidence import ENOUGH_ROWS
from ensdiv_core.search.events import Member, features_of, total_weight
from ensdiv_core.search.held_out import SearchDesign
from ensdiv_core.search.member_search import ParallelMap
from ensdiv_core.search.result import SearchResult
from ensdiv_core.search.true_probabilities import Calibration, Scores, scores_of
from ensdiv_core.tables.task import Task
from ensdiv_core.team_model.export import calibrated_votes
from ensdiv_core.team_model.fast.prediction import sped_up

KEY, NAME = "mcsbfs", "MCSBFS"


class SearchCandidate(Struct, frozen=True, tag="search"):
    design: SearchDesign
    teams: list[list[Member]]
    """The all-rows fit's first, then each fold's."""
    inverse_temperature: float
    """Of the all-rows team."""

    @classmethod
    def of(cls, result: SearchResult) -> "SearchCandidate":
        teams = [result.team_of_fit(fit) for fit in range(1 + len(result.folds))]
        return cls(result.design, teams, result.inverse_temperature)

    def with_members(self, team: Sequence[Member]) -> "SearchCandidate":
        """Only to be refitted: its folds' teams, and so its calibration, are still the search's."""
        return SearchCandidate(self.design, [list(team), *self.teams[1:]], self.inverse_temperature)

    @property
    def name(self) -> str:
        return NAME

    @property
    def max_rows(self) -> float:
        """Of the member that takes the most."""
        learners = (BY_ID.get(member.learner) for member in self.teams[0])
        settings = self.design.settings
        return max(settings.training_rows(one) if one else settings.pool_rows for one in learners)

    @property
    def uses_xgboost(self) -> bool:
        if self.design.base:
            return self.design.base.key == "xgboost"
        return any(member.learner == BOOSTED.id for member in self.teams[0])

    @property
    def training_order(self) -> int:
        return 1

    @property
    def _scores(self) -> Scores:
        return scores_of(self.design.settings)

    def columns(self, task: Task) -> list[str]:
        return [task.features[feature] for feature in features_of(self.teams[0])]

    def predict_fold(self, cv: CrossValidation, number: int) -> np.ndarray:
        """The members' mean class scores. They are trained, but nothing is searched for again."""
        fold, fit = cv.folds[number], number + 1
        search, X = self.design.search(cv.task, fold.train, fit), cv.task.X.iloc[fold.test]
        team = self.teams[fit]
        scores = [search.class_scores(member, at, X) for at, member in enumerate(team)]
        return np.array(scores, np.float64).sum(axis=0) / total_weight(team)

    def probabilities(self, cv: CrossValidation, by_fold: Sequence[np.ndarray]) -> np.ndarray:
        return cross_calibrated(cv, by_fold, self._scores)

    def fold_model(
        self, cv: CrossValidation, number: int, by_fold: Sequence[np.ndarray]
    ) -> FoldModel:
        with_members = self.fold_model_with_members(cv, number, by_fold)
        return lambda X: with_members(X)[0]

    def fold_model_with_members(
        self, cv: CrossValidation, number: int, by_fold: Sequence[np.ndarray]
    ) -> Callable[[pd.DataFrame], np.ndarray]:
        """It gives the team's probabilities and then each member's: (1 + members, rows, K)."""
        train, team = cv.folds[number].train, self.teams[number + 1]
        search = self.design.search(cv.task, train, number + 1)
        models = [sped_up(search.train(member, at)) for at, member in enumerate(team)]
        calibration = calibration_from(cv, by_fold, train, self._scores)

        def predict(X: pd.DataFrame) -> np.ndarray:
            scores = list(map(search.scores_of, team, models, [X] * len(team)))
            weights = np.array([total_weight(team), *(member.weight for member in team)])
            return calibration.probabilities([sum(scores), *scores] / weights[:, None, None])

        return predict

    def calibration(self, cv: CrossValidation, by_fold: Sequence[np.ndarray]) -> Calibration:
        """Calibrate the all-rows team on the folds' scores for their held-out rows."""
        stored = Calibration.temperature(self.inverse_temperature, len(cv.task.classes))
        if self._scores == "temperature only":
            return stored
        fitted = calibration_from(cv, by_fold, np.arange(len(cv.task.y)), self._scores)
        return fitted if self._scores == "shifted" or fitted.offsets.any() else stored

    def fit(self, task: Task, trainer: Trainer) -> BaseEstimator:
        """On all rows, in stock parts. It gives probabilities of the classes 0 to K − 1."""
        with ThreadPoolExecutor(cpu_count()) as threads:
            calibration = self._calibration_for(task, threads.map)
            model = self._model(task, np.arange(len(task.classes)), calibration, threads.map)
        if hasattr(model, "predict_proba"):
            return model
        return calibrated_votes(model, calibration.factor)

    def fit_alone(self, task: Task) -> BaseEstimator:
        """The search's own model, which predicts the task's labels as its aim decides."""
        with ThreadPoolExecutor(cpu_count()) as threads:
            calibration = self._calibration_for(task, threads.map)
            model = self._model(task, task.labels, calibration, threads.map)
        return calibration.decision(task.positive).around(model, task.X[self.columns(task)])

    def _model(
        self, task: Task, labels: np.ndarray, calibration: Calibration, parallel_map: ParallelMap
    ) -> BaseEstimator:
        """Train the all-rows team. A hard vote stays a plain one, unless it needs offsets."""
        search, team = self.design.search(task), self.teams[0]
        if self.design.settings.behaviour.has_log_odds:
            team = calibration.with_offsets(team)
            return search.team_model(team, labels, parallel_map, calibration.factor)
        majority = search.team_model(team, labels, parallel_map, 1.0)
        if calibration.offsets.any():
            return calibrated_votes(majority, calibration.factor, calibration.offsets)
        return majority

    def _calibration_for(self, task: Task, parallel_map: ParallelMap) -> Calibration:
        """A run stores only a temperature, so for the offsets its folds are scored again."""
        cv = CrossValidation(task, Trainer(), self.design.folds(task))
        numbers = list(range(len(cv.folds))) if self._scores != "temperature only" else []
        if self._scores != "shifted":
            # Each fold trains a whole team, so a large table uses only its last ones.
            while sum(len(cv.folds[number].test) for number in numbers[1:]) >= ENOUGH_ROWS:
                del numbers[0]
        by_fold = list(parallel_map(partial(self.predict_fold, cv), numbers))
        scored = CrossValidation(task, cv.trainer, [cv.folds[number] for number in numbers])
        return self.calibration(scored, by_fold)
