"""MCSBFS as a scikit-learn classifier."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from ensdiv_core.api import tasks
from ensdiv_core.api.estimator_base import TakesTables, refuse_if_frozen
from ensdiv_core.errors import InputError, warn
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.registry import LEARNERS
from ensdiv_core.learners.validation import Validation
from ensdiv_core.present.search.sentences import limits
from ensdiv_core.present.search.time_limit import left_out
from ensdiv_core.search.fitted import fit_search
from ensdiv_core.search.in_time import fitted_to_limit
from ensdiv_core.search.member import features_of
from ensdiv_core.search.presets import PRESETS
from ensdiv_core.search.scoring.data import INNER_FOLDS
from ensdiv_core.search.search import Base
from ensdiv_core.search.settings import CHOICES, PARAMETERS
from ensdiv_core.tables.task import Task, check_features
from ensdiv_core.team_model.export import to_stock
from ensdiv_core.time_limit import Deadline
from ensdiv_core.workflows.search import SearchSpec

_SHARE_BEFORE_EXPORT = 0.95


class MCSBFSClassifier(ClassifierMixin, TakesTables):
    """A voting team whose members each get their own feature subset from an ant colony.

    Parameters
    ----------
    preset : "recommended" or "published"
        Gives its value to every parameter below that is None.
    method : "pareto" or "weighted"
        Accuracy and dissimilarity as two objectives, or as one weighted sum.
    n_members : odd int or None
        None stops when more members no longer help, at 9 to 21. As published, or within
        `max_features`, it is 21. A published team is smaller if `X` has fewer different subsets.
    estimator : classifier or None
        What each member is. None is a learner chosen for each member or, as published, an RBF
        SVM. Compiled code scores those, and any `SVC` that sets only `C` and a numeric `gamma`.
    dissimilarity : "disagreement", "q", "df" or "sc"
        How a candidate's difference from the earlier members is measured.
    aim : "accuracy", "balanced_accuracy" or "f1"
        The last two suit a rare class.
    pos_label : class or None
        The class whose F1 is the aim. Of two classes, None is one named like "yes" or 1, or else
        the rarer. Of more, it is the mean over them.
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
    guards : bool
        Whether to treat `X` as the app treats a file: ids and recodings of the label are left
        out, and copies of a row or the rows of one patient share a fold. A warning says what was
        done. False takes `X` as it is.
    cv : int, splitter or iterable of splits
        The inner folds that score a subset. None is five shuffled, stratified folds.
    random_state : int, RandomState or None
        The seed of the search. It does not seed `estimator`.
    n_jobs : int or None
        Threads; -1 is one for each core. The result does not depend on it.
    time_limit : float or None
        The seconds that `fit` may take. To end in time it trains on fewer rows or builds fewer
        members, and a warning says so. The result then depends on the machine's speed.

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
        preset: str = SearchSpec.preset,
        method: str = SearchSpec.method,
        n_members: int | None = SearchSpec.n_members,
        estimator: BaseEstimator | None = None,
        dissimilarity: str | None = None,
        aim: str = SearchSpec.aim,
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
        guards: bool = True,
        cv: Any = None,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
        time_limit: float | None = None,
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
        self.guards = guards
        self.cv = cv
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.time_limit = time_limit

    def fit(self, X: Any, y: ArrayLike, groups: ArrayLike | None = None, **more: Any) -> Self:
        """Search for the members and train them.

        `X`, of shape (rows, features), is an array, a sparse matrix, or a DataFrame that may hold
        categories and missing values. With `groups`, no inner fold splits a group.
        """
        deadline = Deadline.after(self.time_limit)
        own = self.get_params(deep=False)
        parameters = {name: own[name] for name in CHOICES | PARAMETERS if name in own}
        spec = SearchSpec(parameters.pop("preset"), parameters=parameters)
        settings, seed = spec.settings, self._seed()
        refuse_if_frozen("estimator", self.estimator)
        if not (self.estimator is None or hasattr(self.estimator, "fit")):
            raise InputError(
                "estimator must be a scikit-learn classifier, such as SVC(), or None; got {value}.",
                value=repr(self.estimator),
            )
        X, labels, groups = self._labelled_rows(X, y, groups, more)
        frame = self._as_frame(X, reset=True)
        table, task = self._table_and_task(frame, X, labels, groups)
        warn([*tasks.left_out_notices(table, task), *tasks.task_notices(task)])
        check_features(task)
        dataset = replace(Dataset.of(task), validation=self._validation(task, groups, seed))
        base = None if self.estimator is None else Base.of_estimator(self.estimator)
        settings = fitted_to_limit(settings, base is not None, dataset, self.time_limit, n_fits=2)
        warn(limits(task, replace(spec.design, settings=settings)))
        cores = effective_n_jobs(self.n_jobs)
        before_export = deadline.part(_SHARE_BEFORE_EXPORT)
        self._search = fit_search(dataset, settings, base, seed, cores, before_export)
        joined, in_input = self._search.joined, frame.columns.get_indexer(task.features)
        used = task.X.iloc[:1, features_of([event.member for event in joined])]
        with config_context(transform_output="default"):
            self.team_ = to_stock(self._search.team, used, np.arange(dataset.n_classes))
        self.subsets_ = [in_input[list(event.member.subset)] for event in joined]
        has_base = base or settings.behaviour.base
        self.learners_ = [
            "Base" if has_base else LEARNERS[event.member.learner].name.english for event in joined
        ]
        self.n_candidates_ = sum(event.last_iteration.n_candidates for event in joined)
        if deadline.is_set:
            warn(left_out(settings, len(task.y), len(joined), self._search.is_complete))
        warn(filter(None, [deadline.overrun()]))
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Give the team's vote, shape (rows,). A tie goes to the first of `classes_`."""
        shares = self.predict_proba(X)
        return self.classes_[self._search.team.decision.decide(shares)]

    def predict_proba(self, X: Any) -> np.ndarray:
        """Give probabilities or, as published, vote shares, of shape (rows, n_classes).

        How sure the probabilities are is set on rows that had no part in a search. They stay true
        under every aim, so under balanced accuracy or F1, `predict` may give a less likely class.
        """
        check_is_fitted(self)
        return self._search.shares(self._as_frame(X, reset=False))

    def _validation(self, task: Task, groups: ArrayLike | None, seed: int) -> Validation:
        validation = replace(Validation.of(task), given=self._given_folds(task, task.X, groups))
        # Made in every case, so that groups or splits that give no fold are refused.
        folds = validation.folds(task.y, self.cv if isinstance(self.cv, int) else INNER_FOLDS, seed)
        return validation if self.cv is None else replace(validation, given=folds)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        # Under a preset whose members never take every feature, a team sees one of two.
        preset = PRESETS.get(str(self.preset))
        tags.classifier_tags.poor_score = preset is not None and preset.sizes(2, 2) == [1]
        return tags
