"""A whole MCSBFS search as one candidate. Each fold has the team that was found without it.

Its members cannot be candidates one by one, since “member 3” is a different model in each fold.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import msgspec
import numpy as np
from joblib import cpu_count

from ensdiv_core.candidates.keys import NAMES, SEARCH_KEY
from ensdiv_core.candidates.trainer import CrossValidation, Trainer, digest_of_folds
from ensdiv_core.learners.calibration import Calibration, Method
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.folds import Fold
from ensdiv_core.learners.registry import LEARNERS
from ensdiv_core.learners.trained import Trained
from ensdiv_core.search.events import as_bits
from ensdiv_core.search.held_out import SearchDesign
from ensdiv_core.search.member import Member, ParallelMap, features_of, own_decision, train_members
from ensdiv_core.search.nested_calibration import ENOUGH_ROWS
from ensdiv_core.search.result import SearchResult
from ensdiv_core.tables.task import Task
from ensdiv_core.team_model.decisions import Decision, Likeliest
from ensdiv_core.team_model.model import TeamModel


class SearchCandidate(msgspec.Struct, frozen=True, tag="search", omit_defaults=True):
    """Its members are trained from their recipes. Nothing is searched for again."""

    design: SearchDesign
    teams: list[list[Member]]
    """The team of the all-rows fit comes first, and then each fold's."""
    inverse_temperature: float
    """It belongs to the all-rows team."""
    calibration_method: Method
    alias: str = ""
    """The user's own name for it."""
    own_folds: tuple[tuple[bytes, bytes], ...] = ()
    """Each fold's training and test rows as bits, if the design would now give other folds."""

    @classmethod
    def of(cls, result: SearchResult, alias: str = "") -> "SearchCandidate":
        teams = [result.team_of_fit(fit) for fit in range(1 + len(result.folds))]
        method = result.rounds[0].calibration_method
        own_folds = () if method == "temperature" else _own_folds(result)
        return cls(result.design, teams, result.inverse_temperature, method, alias, own_folds)

    def with_members(self, team: Sequence[Member]) -> "SearchCandidate":
        """Swap the all-rows team. The folds' teams, and so the calibration, stay the search's."""
        return msgspec.structs.replace(self, teams=[list(team), *self.teams[1:]])

    @property
    def name(self) -> str:
        return self.alias or NAMES[SEARCH_KEY]

    @property
    def max_rows(self) -> float:
        return max(member.recipe.sample.size for member in self.teams[0])

    @property
    def packages(self) -> set[str]:
        return {name for member in self.teams[0] for name in LEARNERS[member.learner].packages}

    @property
    def training_order(self) -> int:
        return 1

    def columns(self, task: Task) -> list[str]:
        return [task.features[feature] for feature in features_of(self.teams[0])]

    def predict_fold(self, cv: CrossValidation, number: int) -> np.ndarray:
        """Give the members' mean log-odds, or the shares of their votes."""
        return self._fold_team(cv, number).scores(cv.task.X.iloc[cv.folds[number].test])

    def probabilities(self, cv: CrossValidation, by_fold: Sequence[np.ndarray]) -> np.ndarray:
        return cv.calibrated(by_fold, self.calibration_method)

    def fold_model(
        self, cv: CrossValidation, number: int, by_fold: Sequence[np.ndarray]
    ) -> Trained:
        calibration = cv.calibration(by_fold, self.calibration_method, without=number)
        team = replace(self._fold_team(cv, number), calibration=calibration)
        return Trained.of_all_classes(team, team.n_classes)

    def fit(self, task: Task, trainer: Trainer) -> Trained:
        """Train it as a member of a larger team, which makes the decisions."""
        return Trained.of_all_classes(self.team(task).deciding(Likeliest()), len(task.classes))

    def team(self, task: Task) -> TeamModel:
        """Train the all-rows team, which decides as the search's aim does."""
        with ThreadPoolExecutor(cpu_count()) as threads:
            calibration = self.calibration(*self._scored_again(task, threads.map))
            team = train_members(self.teams[0], Dataset.of(task), threads.map)
        return replace(team, calibration=calibration, decision=self.decision(calibration, task))

    def calibration(self, cv: CrossValidation, by_fold: Sequence[np.ndarray]) -> Calibration:
        """Calibrate the all-rows team on the folds' scores for their held-out rows."""
        stored = Calibration.temperature(self.inverse_temperature, len(cv.task.classes))
        if self.calibration_method == "temperature":
            return stored
        fitted = cv.calibration(by_fold, self.calibration_method)
        return stored if self.calibration_method == "offsets" and not fitted.has_offsets else fitted

    def decision(self, calibration: Calibration, task: Task) -> Decision:
        vote = self.teams[0][0].vote
        return own_decision(vote, calibration, self.calibration_method, task.positive)

    def _fold_team(self, cv: CrossValidation, number: int) -> TeamModel:
        known = Dataset.of(cv.task).take(cv.folds[number].train)
        return train_members(self.teams[number + 1], known)

    def _scored_again(
        self, task: Task, parallel_map: ParallelMap
    ) -> tuple[CrossValidation, list[np.ndarray]]:
        """Give the folds that the calibration needs, and their scores.

        A run stores only a temperature, so for the offsets its folds are scored again.
        """
        own_folds = [Fold(*map(_rows_of_bits, fold)) for fold in self.own_folds]
        cv = CrossValidation(task, Trainer(), own_folds or self.design.folds(task))
        numbers = [] if self.calibration_method == "temperature" else list(range(len(cv.folds)))
        if self.calibration_method == "offsets":
            # Each fold trains a whole team, so a large table uses only its last ones.
            while sum(len(cv.folds[number].test) for number in numbers[1:]) >= ENOUGH_ROWS:
                del numbers[0]
        by_fold = list(parallel_map(partial(self.predict_fold, cv), numbers))
        return replace(cv, folds=[cv.folds[number] for number in numbers]), by_fold


def _own_folds(result: SearchResult) -> tuple[tuple[bytes, bytes], ...]:
    """Give the folds of a stored search, if they differ from today's. Only those by group can."""
    task, folds = result.task, result.folds
    if task.groups is None or digest_of_folds(folds) == digest_of_folds(result.design.folds(task)):
        return ()
    bits = (as_bits(fold, len(task.y)) for fold in folds)
    return tuple((train.tobytes(), test.tobytes()) for train, test in bits)


def _rows_of_bits(bits: bytes) -> np.ndarray:
    return np.flatnonzero(np.unpackbits(np.frombuffer(bits, np.uint8)))
