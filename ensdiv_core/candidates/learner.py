"""A learner of the registry as a candidate."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import TypeGuard

import numpy as np
from joblib import cpu_count
from msgspec import Struct, structs
from threadpoolctl import threadpool_limits

from ensdiv_core.candidates.shortcut import Shortcut
from ensdiv_core.candidates.trainer import CrossValidation, Trainer
from ensdiv_core.learners.calibration import Calibration
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.encoders.choice import columns_in_view
from ensdiv_core.learners.learner import Learner
from ensdiv_core.learners.preparation import Needs
from ensdiv_core.learners.rebalancing import Rebalancing
from ensdiv_core.learners.recipe import Classifier, Recipe, RowSample
from ensdiv_core.learners.registry import STRONG_SET
from ensdiv_core.learners.trained import LOG_FLOOR, Trained, smoothed
from ensdiv_core.learners.tuning import Tuned, tune
from ensdiv_core.search.member import ParallelMap
from ensdiv_core.tables.task import Task
from ensdiv_core.team_model.combiner import Combiner
from ensdiv_core.team_model.model import TeamModel, TrainedMember
from ensdiv_core.time_limit import NO_DEADLINE, Deadline

ALL_ROWS = 0


class LearnerCandidate(Struct, frozen=True, tag="learner", omit_defaults=True):
    """A learner with given settings is used as it is, and its model is one fit on all rows.

    A learner that tunes itself is calibrated on its out-of-fold scores, and its model is the
    average of its folds' models.
    """

    classifier: Classifier
    alias: str = ""
    """The user's own name for it."""
    shortcut: Shortcut | None = None
    rebalancing: Rebalancing | None = None
    is_to_be_tuned: bool = False
    tuned: tuple[tuple[int, Tuned], ...] = ()
    """What tuning has found so far: for `ALL_ROWS`, and for each fold, counted from 1."""

    @classmethod
    def of(
        cls,
        classifier: Classifier,
        alias: str = "",
        tune: bool = False,
        rebalancing: Rebalancing | None = None,
    ) -> "LearnerCandidate":
        """Write out every setting, so that equal classifiers are stored alike.

        A learner that tunes itself stays as it is.
        """
        learner, in_full = classifier.learner, Classifier(classifier.key, classifier.values)
        if learner.fit:
            return cls(in_full, alias)
        return cls(in_full, alias, None, rebalancing, tune and learner.space is not None)

    @property
    def learner(self) -> Learner:
        return self.classifier.learner

    @property
    def tunes_itself(self) -> bool:
        return self.learner.fit is not None

    @property
    def takes_own_categories(self) -> bool:
        """SMOTE measures distances, so under it every learner gets one-hot columns."""
        return bool(self.learner.own_categories) and self.rebalancing != "smote"

    @property
    def can_be_stopped(self) -> bool:
        return self.tunes_itself

    @property
    def name(self) -> str:
        return self.alias or self.learner.name.english

    @property
    def max_rows(self) -> float:
        is_cut = self.shortcut and self.shortcut.n_rows  # The time limit's notice speaks of that.
        return np.inf if is_cut else self.learner.max_rows

    @property
    def packages(self) -> set[str]:
        return set(self.learner.packages)

    @property
    def training_order(self) -> int:
        """Its place in the order of training.

        Candidates are trained in this order, so that the first results come soon.
        """
        id_ = self.learner.id
        return 1 + STRONG_SET.index(id_) if id_ in STRONG_SET else int(self.learner.is_slow)

    def taking(self, shortcut: Shortcut) -> "LearnerCandidate":
        return structs.replace(self, shortcut=shortcut)

    def columns(self, task: Task) -> list[str]:
        return columns_in_view(task.X, self.learner.view)

    def predict_fold(self, cv: CrossValidation, number: int) -> np.ndarray:
        return self.scores(self.fit_fold(cv, number), cv, number)

    def probabilities(self, cv: CrossValidation, by_fold: Sequence[np.ndarray]) -> np.ndarray:
        return cv.calibrated(by_fold, "offsets") if self.tunes_itself else np.concatenate(by_fold)

    def fold_model(
        self, cv: CrossValidation, number: int, by_fold: Sequence[np.ndarray]
    ) -> Trained:
        """Train it for one fold again. `by_fold` is what `predict_fold` gave for every fold."""
        trained = self.fit_fold(cv, number)
        if not self.tunes_itself:
            return trained
        return _averaged([trained], cv.calibration(by_fold, "offsets", without=number))

    def fit(self, task: Task, trainer: Trainer) -> Trained:
        if not (self.tunes_itself or self.shortcut):
            return self._train(Dataset.of(task), trainer, self.learner.max_rows)
        cv = (self.shortcut or Shortcut()).applied_to(trainer.cross_validation(task))
        with threadpool_limits(1), ThreadPoolExecutor(cpu_count()) as threads:
            models = list(threads.map(partial(self.fit_fold, cv), range(len(cv.folds))))
            by_fold = [self.scores(model, cv, number) for number, model in enumerate(models)]
            return self.from_fold_models(cv, models, by_fold)

    def fit_fold(self, cv: CrossValidation, number: int) -> Trained:
        known, stream = self._rows_and_stream(cv, number)
        return self._train(known, cv.trainer, self.learner.max_rows, stream)

    def scores(self, trained: Trained, cv: CrossValidation, number: int) -> np.ndarray:
        """Give a fold's probabilities or, if they are yet to be calibrated, their logarithms."""
        probabilities = trained.probabilities(cv.task.X.iloc[cv.folds[number].test])
        if self.tunes_itself:
            return np.log(smoothed(probabilities.astype(np.float64)))
        return probabilities

    def from_fold_models(
        self, cv: CrossValidation, models: Sequence[Trained], by_fold: Sequence[np.ndarray]
    ) -> Trained:
        """Average the folds' models, and calibrate that on their `scores` for held-out rows."""
        if n_rows := self.final_rows(cv, models):
            models = [self._train(Dataset.of(cv.task), cv.trainer, n_rows)]
        if not self.tunes_itself:
            return models[-1]
        return _averaged(models, cv.calibration(by_fold, "offsets"))

    def final_rows(self, cv: CrossValidation, models: Sequence[Trained]) -> int:
        if self.shortcut or (self.tunes_itself and not self._folds_fall_short(cv, models)):
            return 0
        n_rows = len(cv.task.y)
        return n_rows if self.learner.can_use_all_rows else min(n_rows, self.learner.max_rows)

    def _folds_fall_short(self, cv: CrossValidation, models: Sequence[Trained]) -> bool:
        """Say whether one model on all rows would know what the folds' models do not."""
        if any(len(model.classes) < model.n_classes for model in models):
            return True  # A fold lacks a class.
        trained_on = np.unique(np.concatenate([fold.train for fold in cv.folds]))
        if len(trained_on) < len(cv.task.y):
            return True  # By time, or with one split, no fold trains on the last rows.
        is_sampled = max(len(fold.train) for fold in cv.folds) > self.max_rows
        return is_sampled and self.learner.can_use_all_rows

    def tuned_for(
        self, cv: CrossValidation, number: int | None, deadline: Deadline = NO_DEADLINE
    ) -> tuple[int, Tuned]:
        """Tune on one fold's training rows or, with None, on all. Give an item for `tuned`."""
        known, stream = self._rows_and_stream(cv, number)
        return stream, self._tune(known, cv.trainer, deadline)

    def tuned_in_full(
        self,
        cv: CrossValidation,
        parallel_map: ParallelMap,
        deadline: Callable[[], Deadline] = lambda: NO_DEADLINE,
    ) -> "LearnerCandidate":
        """Tune for every fold, and for the final model. `deadline` is asked as a search begins."""
        numbers = [*([] if self.shortcut else [None]), *range(len(cv.folds))]
        return self.with_tuned(parallel_map(lambda n: self.tuned_for(cv, n, deadline()), numbers))

    def with_tuned(self, found: Iterable[tuple[int, Tuned]]) -> "LearnerCandidate":
        return structs.replace(self, tuned=tuple(sorted(dict([*self.tuned, *found]).items())))

    def untuned(self) -> "LearnerCandidate":
        return structs.replace(self, is_to_be_tuned=False)

    @property
    def final_tuned(self) -> Tuned | None:
        """What its final model is trained with. After a shortcut, that is the last fold's model."""
        return self.tuned[-1 if self.shortcut else 0][1] if self.tuned else None

    def _tune(self, known: Dataset, trainer: Trainer, deadline: Deadline = NO_DEADLINE) -> Tuned:
        recipe = self._recipe(trainer, self.learner.max_rows, trainer.seed)
        return tune(recipe, known, self.classifier.changed, deadline)

    def _rows_and_stream(self, cv: CrossValidation, number: int | None) -> tuple[Dataset, int]:
        if number is None:
            return Dataset.of(cv.task), ALL_ROWS
        shortcut = self.shortcut or Shortcut()
        rows = shortcut.training_rows(cv, number, self.name)
        return Dataset.of(cv.task).take(rows), shortcut.n_skipped + number + 1

    def _train(
        self, known: Dataset, trainer: Trainer, max_rows: int, stream: int = ALL_ROWS
    ) -> Trained:
        seed = trainer.seed
        if self.tunes_itself:  # Models that are averaged do better if each has its own seed.
            seed = int(np.random.default_rng([seed, stream]).integers(2**30))
        recipe = self._recipe(trainer, max_rows, seed)
        if self.is_to_be_tuned:
            tuned = dict(self.tuned).get(stream) or self._tune(known, trainer)
            recipe = structs.replace(recipe, settings={**recipe.settings, **tuned.values})
        # Offsets could change the labels that the tutorial's recipe must reproduce.
        is_tutorial = trainer.tutorial and not self.rebalancing
        return recipe.fit(known, calibration="temperature" if is_tutorial else "offsets")

    def _recipe(self, trainer: Trainer, max_rows: int, seed: int) -> Recipe:
        learner = self.learner
        needs: Needs = "none" if trainer.tutorial else learner.scaling
        if learner.own_categories and self.takes_own_categories:
            needs = learner.own_categories.needs
        sample, settings = RowSample(max_rows, (seed,)), self.classifier.values
        return Recipe(learner.id, settings, needs, seed, sample, rebalancing=self.rebalancing)


def is_to_be_tuned(candidate: object) -> TypeGuard[LearnerCandidate]:
    return isinstance(candidate, LearnerCandidate) and candidate.is_to_be_tuned


def training_packages(candidates: Iterable[object]) -> set[str]:
    """Give the packages that it takes to train them, besides scikit-learn."""
    packages = set[str]()
    for each in candidates:
        if isinstance(each, LearnerCandidate):
            further = {"optuna": each.is_to_be_tuned, "imblearn": each.rebalancing == "smote"}
            packages |= each.packages | {name for name, is_used in further.items() if is_used}
    return packages


def _averaged(models: Sequence[Trained], calibration: Calibration) -> Trained:
    """Give a team that takes the mean of the models' log-probabilities."""
    members = tuple(TrainedMember(f"fold {at}", model) for at, model in enumerate(models, start=1))
    n_classes, weights = models[0].n_classes, (1 / len(models),) * len(models)
    mean = Combiner("stacked", weights, (0.0,) * n_classes, LOG_FLOOR)
    return Trained.of_all_classes(TeamModel(members, mean, calibration), n_classes)


@dataclass(frozen=True, eq=False)
class KeepingFolds:
    """A self-tuning candidate that keeps its folds' models, so that `fit` need not train them."""

    candidate: LearnerCandidate
    cv: CrossValidation
    _models_and_scores: dict[int, tuple[Trained, np.ndarray]] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.candidate.name

    @property
    def max_rows(self) -> float:
        return self.candidate.max_rows

    def predict_fold(self, cv: CrossValidation, number: int) -> np.ndarray:
        model = self.candidate.fit_fold(cv, number)
        scores = self.candidate.scores(model, cv, number)
        self._models_and_scores[number] = model, scores
        return scores

    def probabilities(self, cv: CrossValidation, by_fold: Sequence[np.ndarray]) -> np.ndarray:
        return self.candidate.probabilities(cv, by_fold)

    def fit(self, task: Task, trainer: Trainer) -> Trained:
        kept = [self._models_and_scores[number] for number in range(len(self.cv.folds))]
        return self.candidate.from_fold_models(self.cv, *zip(*kept, strict=True))
