"""MCSBFS as a scikit-learn classifier."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_consistent_length
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data
from threadpoolctl import threadpool_limits

from ensdiv_core.errors import InputError
from ensdiv_core.mcsbfs.by_preset import search_for
from ensdiv_core.mcsbfs.confidence import nested_calibration
from ensdiv_core.mcsbfs.events import Joined
from ensdiv_core.mcsbfs.presets import PRESETS
from ensdiv_core.mcsbfs.search import INNER_FOLDS, Dataset
from ensdiv_core.mcsbfs.settings import CHOICES, PARAMETERS, settings_for
from ensdiv_core.mcsbfs.true_probabilities import Calibration
from ensdiv_core.models.frames import TakesTables
from ensdiv_core.models.learners import public_name
from ensdiv_core.models.training import Trained
from ensdiv_core.models.validation import Validation
from ensdiv_core.tables.task import default_positive

# scikit-learn's settings belong to one thread, and the search's threads have the defaults. So a
# member that is trained in one thread and predicts in another must get arrays in both.
_with_arrays = config_context(transform_output="default")


class MCSBFSClassifier(ClassifierMixin, TakesTables):
    """A voting team whose members each get their own feature subset from an ant colony.

    Parameters
    ----------
    preset : "recommended" or "published"
        Gives its value to every parameter below that is None.
    method : "pareto" or "weighted"
        Accuracy and dissimilarity as two objectives, or as one weighted sum.
    n_members : odd int
        A published team is smaller if `X` has fewer different subsets.
    estimator : classifier or None
        What each member is. None is a learner chosen for each member or, as published, an RBF
        SVM. Compiled code scores those, and any `SVC` that sets only `C` and a numeric `gamma`.
    dissimilarity : "disagreement", "q", "df" or "sc"
        How a candidate's difference from the earlier members is measured.
    aim : "accuracy", "balanced_accuracy" or "f1"
        The last two suit a rare class.
    pos_label : class or None
        The class whose F1 is the aim. None is the rarer of two classes, or the mean over more.
    max_features : int or None
        The most columns that the whole team may use. Not for the published preset.
    n_iterations, n_ants, n_colonies, max_subset_size : int
        The effort. As published, each size has a colony, and `n_colonies` is not used.
    alpha, beta, rho, deposit_divisor, initial_pheromone, archive_size : number
        The colony's rules. See docs/methods.md.
    accuracy_weight, dissimilarity_weight : float
        The weights of the "weighted" method.
    max_search_rows, max_training_rows : int
        On more rows than these, subsets are scored, and members trained, on a sample.
        `max_training_rows=0` is as many as each learner can take.
    cv : int, splitter or iterable of splits
        The inner folds that score a subset. None is five shuffled, stratified folds.
    random_state : int, RandomState or None
        The seed of the search. It does not seed `estimator`.
    n_jobs : int or None
        Threads; -1 is one for each core. The result does not depend on it.

    Attributes
    ----------
    subsets_ : list of int arrays
        Each member's input columns, by position.
    n_candidates_ : int
        How many subsets the ants proposed.
    learners_ : list of str
        Each member's learner.
    team_ : classifier
        The fitted team, in stock scikit-learn parts. It takes a DataFrame, and predicts
        positions in `classes_`.
    classes_ : array of shape (n_classes,)
    """

    def __init__(
        self,
        *,
        preset: str = "recommended",
        method: str = "pareto",
        n_members: int = 21,
        estimator: BaseEstimator | None = None,
        dissimilarity: str | None = None,
        aim: str = "accuracy",
        pos_label: Any = None,
        max_features: int | None = None,
        n_iterations: int | None = None,
        n_ants: int | None = None,
        n_colonies: int | None = None,
        max_subset_size: int | None = None,
        alpha: float | None = None,
        beta: float | None = None,
        rho: float | None = None,
        deposit_divisor: float | None = None,
        initial_pheromone: float | None = None,
        archive_size: int | None = None,
        accuracy_weight: float | None = None,
        dissimilarity_weight: float | None = None,
        max_search_rows: int | None = None,
        max_training_rows: int | None = None,
        cv: Any = None,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.preset = preset
        self.method = method
        self.n_members = n_members
        self.estimator = estimator
        self.dissimilarity = dissimilarity
        self.aim = aim
        self.pos_label = pos_label
        self.max_features = max_features
        self.n_iterations = n_iterations
        self.n_ants = n_ants
        self.n_colonies = n_colonies
        self.max_subset_size = max_subset_size
        self.alpha = alpha
        self.beta = beta
        self.rho = rho
        self.deposit_divisor = deposit_divisor
        self.initial_pheromone = initial_pheromone
        self.archive_size = archive_size
        self.accuracy_weight = accuracy_weight
        self.dissimilarity_weight = dissimilarity_weight
        self.max_search_rows = max_search_rows
        self.max_training_rows = max_training_rows
        self.cv = cv
        self.random_state = random_state
        self.n_jobs = n_jobs

    @_with_arrays
    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Search for the members and train them.

        `X`, of shape (rows, features), is a numeric array or a DataFrame that may hold
        categories and missing values. With `groups`, no inner fold splits a group.
        """
        own = self.get_params(deep=False)
        settings = settings_for(**{name: own[name] for name in CHOICES | PARAMETERS if name in own})
        codes = self._encode_labels(y)
        frame = self._as_frame(X, reset=True)
        check_consistent_length(frame, codes, groups)
        if len(self.classes_) < 2:
            raise InputError("y has only one class, and a classifier needs at least two.")
        seed = self._seed()
        dataset = Dataset(
            frame, codes, len(self.classes_), self._validation(frame, codes, groups, seed)
        )
        # The search has threads of its own, and one for BLAS keeps its sums in one order.
        with threadpool_limits(1), ThreadPoolExecutor(effective_n_jobs(self.n_jobs)) as threads:
            search = search_for(dataset, settings, self.estimator, (seed, 0))
            joined = [e for e in search.grow([], threads.map) if isinstance(e, Joined)]
            team = [event.member for event in joined]
            calibration = (
                nested_calibration(dataset, settings, self.estimator, seed, threads.map)
                if settings.behaviour.has_log_odds
                else Calibration.temperature(1.0, dataset.n_classes)
            )
            classes = np.arange(dataset.n_classes)
            self._team = search.team_model(
                calibration.with_offsets(team), classes, threads.map, calibration.factor
            )
        self.team_ = calibration.decision(dataset.validation.positive).around(self._team, frame)
        self._settings, self._joined, self._positive_class = (
            settings,
            joined,
            dataset.validation.positive,
        )
        self._features = [str(name) for name in frame.columns]
        self.subsets_ = [np.array(member.subset) for member in team]
        self.learners_ = [public_name(member.learner) for member in team]
        self.n_candidates_ = sum(event.last_iteration.n_candidates for event in joined)
        return self

    @_with_arrays
    def predict(self, X: ArrayLike) -> np.ndarray:
        """The team's vote, shape (rows,). A tie goes to the first of `classes_`."""
        check_is_fitted(self)
        return self.classes_[self.team_.predict(self._as_frame(X, reset=False))]

    @_with_arrays
    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Probabilities or, as published, vote shares. Shape (rows, n_classes).

        How sure the probabilities are is set on rows that had no part in a search. They stay true
        under every aim, so under balanced accuracy or F1, `predict` may give a less likely class.
        """
        check_is_fitted(self)
        frame = self._as_frame(X, reset=False)
        if hasattr(self._team, "predict_proba"):
            return self._team.predict_proba(frame)
        votes = self._team.transform(frame)
        return (votes[:, :, None] == np.arange(len(self.classes_))).mean(axis=1)

    @_with_arrays
    def _staged_labels(self, X: ArrayLike) -> np.ndarray:
        """What the first 1, 2, 3 and so on members predict, as positions in `classes_`."""
        frame, classes = self._as_frame(X, reset=False), np.arange(len(self.classes_))
        scores = []
        for event, model in zip(self._joined, self._team.estimators_, strict=True):
            trained, member = Trained(model, classes, len(classes)), event.member
            if self._settings.behaviour.has_log_odds:
                log_odds = member.scale * trained.decision_values(frame) + member.offsets
                scores.append(member.weight * log_odds)
            else:
                scores.append(trained.votes(frame))
        return np.cumsum(scores, axis=0).argmax(axis=2)

    def _encode_labels(self, y: ArrayLike) -> np.ndarray:
        labels = validate_data(self, y=y)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        return codes

    def _validation(
        self, X: pd.DataFrame, y: np.ndarray, groups: ArrayLike | None, seed: int
    ) -> Validation:
        codes = None if groups is None else pd.factorize(np.asarray(groups))[0]
        given = self._given_folds(X, y, groups)
        validation = Validation(groups=codes, positive=self._positive(y), given=given)
        # Made in every case, so that groups or splits that give no fold are refused.
        folds = validation.folds(y, self.cv if isinstance(self.cv, int) else INNER_FOLDS, seed)
        return validation if self.cv is None else replace(validation, given=folds)

    def _positive(self, y: np.ndarray) -> int | None:
        classes = self.classes_.tolist()
        if self.pos_label is None:
            return default_positive(y, len(classes))
        if self.pos_label not in classes:
            raise InputError(
                f"pos_label must be one of the classes {classes}; got {self.pos_label!r}."
            )
        return classes.index(self.pos_label)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        # Under a preset whose members never take every feature, a team sees one of two.
        preset = PRESETS.get(str(self.preset))
        tags.classifier_tags.poor_score = preset is not None and preset.sizes(2, 2) == [1]
        return tags
