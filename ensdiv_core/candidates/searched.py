"""A whole MCSBFS search as one candidate. Each fold has the team that was found without it."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from joblib import cpu_count
from msgspec import Struct
from sklearn.base import BaseEstimator

from ensdiv_core.candidates.calibration import cross_calibrated
from ensdiv_core.mcsbfs.events import Member
from ensdiv_core.mcsbfs.held_out import SearchDesign
from ensdiv_core.mcsbfs.result import SearchResult
from ensdiv_core.models.trainer import CrossValidation, Trainer
from ensdiv_core.tables.task import Task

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

    @property
    def name(self) -> str:
        return NAME

    @property
    def most_rows(self) -> float:
        return self.design.settings.max_training_rows

    @property
    def turn(self) -> int:
        return 1

    def columns(self, task: Task) -> list[str]:
        used = {feature for member in self.teams[0] for feature in member.subset}
        return [task.features[feature] for feature in sorted(used)]

    def predict_fold(self, cv: CrossValidation, number: int) -> np.ndarray:
        """The members' mean class scores. They are trained, but nothing is searched for again."""
        fold, fit = cv.folds[number], number + 1
        search, X = self.design.search(cv.task, fold.train, fit), cv.task.X.iloc[fold.test]
        team = self.teams[fit]
        scores = [search.class_scores(member, at, X) for at, member in enumerate(team)]
        return np.array(scores, np.float64).mean(axis=0)

    def probabilities(self, cv: CrossValidation, by_fold: Sequence[np.ndarray]) -> np.ndarray:
        return cross_calibrated(cv, by_fold)

    def fit(self, task: Task, trainer: Trainer) -> BaseEstimator:
        """On all rows, in stock parts. It gives probabilities of the classes 0 to K − 1."""
        with ThreadPoolExecutor(cpu_count()) as threads:
            search = self.design.search(task)
            return search.probability_model(self.teams[0], threads.map, self.inverse_temperature)

    def fit_alone(self, task: Task) -> BaseEstimator:
        """The search's own model, which predicts the task's labels."""
        with ThreadPoolExecutor(cpu_count()) as threads:
            search = self.design.search(task)
            team, factor = self.teams[0], self.inverse_temperature
            return search.team_model(team, task.labels, threads.map, factor)
