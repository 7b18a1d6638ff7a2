"""MCSBFS as a scikit-learn classifier."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import StratifiedGroupKFold, check_cv
from sklearn.utils import Tags, check_consistent_length, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ensdiv_core.errors import InputError
from ensdiv_core.mcsbfs.events import Iteration, Member
from ensdiv_core.mcsbfs.search import INNER_FOLDS, Search
from ensdiv_core.mcsbfs.settings import PARAMETERS, PUBLISHED_SVM, settings_for
from ensdiv_core.models.folds import Fold
from ensdiv_core.tables.cells import as_typed


class MCSBFSClassifier(ClassifierMixin, BaseEstimator):
    """A voting team whose members each get their own feature subset from an ant colony.

    Parameters
    ----------
    preset : "published"
        Gives its value to every parameter below that is None.
    method : "pareto" or "weighted"
        Accuracy and dissimilarity as two objectives, or as one weighted sum.
    n_members : odd int
        The team is smaller if `X` has fewer different subsets.
    estimator : classifier
        What each member is. The preset's RBF SVM is scored by compiled code, as is any
        `SVC` that sets only `C` and a numeric `gamma`.
    n_iterations, n_ants, max_subset_size : int
        The budget: their product is the number of subsets proposed for each member.
    alpha, beta, rho, deposit_divisor, initial_pheromone, archive_size : number
        The colony's rules. See docs/methods.md.
    accuracy_weight, dissimilarity_weight : float
        The weights of the "weighted" method.
    max_search_rows, max_training_rows : int
        On more rows than these, subsets are scored, and members trained, on a sample.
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
    team_ : sklearn.ensemble.VotingClassifier
        The fitted team. It takes a DataFrame and predicts positions in `classes_`.
    classes_ : array of shape (n_classes,)
    """

    def __init__(
        self,
        *,
        preset: str = "published",
        method: str = "pareto",
        n_members: int = 21,
        estimator: BaseEstimator | None = None,
        n_iterations: int | None = None,
        n_ants: int | None = None,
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
        self.n_iterations = n_iterations
        self.n_ants = n_ants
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

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Search for the members and train them.

        `X`, of shape (rows, features), is a numeric array or a DataFrame that may hold
        categories and missing values. With `groups`, no inner fold splits a group.
        """
        changes = {name: getattr(self, name) for name in PARAMETERS}
        settings = settings_for(self.preset, method=self.method, **changes)
        codes = self._encode_labels(y)
        frame = self._as_frame(X, reset=True)
        check_consistent_length(frame, codes, groups)
        if len(self.classes_) < 2:
            raise InputError("y has only one class, and a classifier needs at least two.")
        seed = self._seed()
        base = PUBLISHED_SVM.build(seed) if self.estimator is None else self.estimator
        folds = self._inner_folds(frame, codes, groups, seed)
        search = Search(frame, codes, settings, base, (seed, 0), folds)

        team: list[Member] = []
        proposed: dict[int, int] = {}
        with ThreadPoolExecutor(effective_n_jobs(self.n_jobs)) as threads:
            for event in search.grow([], threads):
                if isinstance(event, Iteration):
                    proposed[event.member] = event.n_candidates
                else:
                    team.append(event)
        self.subsets_ = [np.array(member.subset) for member in team]
        self.n_candidates_ = sum(proposed.values())
        rows = search.training_rows
        self.team_ = search.team_model(team).fit(frame.iloc[rows], codes[rows])
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The majority vote, shape (rows,). A tie goes to the first of `classes_`."""
        check_is_fitted(self)
        return self.classes_[self.team_.predict(self._as_frame(X, reset=False))]

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Each class's share of the votes, shape (rows, n_classes)."""
        check_is_fitted(self)
        votes = self.team_.transform(self._as_frame(X, reset=False))
        return (votes[:, :, None] == np.arange(len(self.classes_))).mean(axis=1)

    def _encode_labels(self, y: ArrayLike) -> np.ndarray:
        labels = validate_data(self, y=y)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        return codes

    def _as_frame(self, X: ArrayLike, reset: bool) -> pd.DataFrame:
        """Numbers as floats and all else as text, each column of the kind that it had in `fit`."""
        if isinstance(X, pd.DataFrame):
            frame = validate_data(self, X, reset=reset, skip_check_array=True).infer_objects()
        else:
            dtype = "numeric" if reset or all(self._is_number) else object
            array = validate_data(self, X, reset=reset, dtype=dtype, ensure_all_finite="allow-nan")
            frame = pd.DataFrame(array)
        if reset:
            self._is_number = [pd.api.types.is_numeric_dtype(dtype) for dtype in frame.dtypes]
        names = getattr(self, "feature_names_in_", [f"x{n}" for n in range(frame.shape[1])])
        frame = frame.set_axis(names, axis=1)
        if all(self._is_number):
            return frame.astype(np.float64)
        return pd.DataFrame(
            {
                name: column.astype(np.float64) if is_number else as_typed(column)
                for (name, column), is_number in zip(frame.items(), self._is_number, strict=True)
            }
        )

    def _seed(self) -> int:
        rng = check_random_state(self.random_state)
        given = self.random_state
        return int(given if isinstance(given, int | np.integer) else rng.randint(2**31 - 1))

    def _inner_folds(
        self, X: pd.DataFrame, y: np.ndarray, groups: ArrayLike | None, seed: int
    ) -> list[Fold] | None:
        if self.cv is None and groups is None:
            return None
        if groups is not None and isinstance(self.cv, int | None):
            splitter = StratifiedGroupKFold(self.cv or INNER_FOLDS, shuffle=True, random_state=seed)
        else:
            splitter = check_cv(self.cv, y, classifier=True)
        rows = np.arange(len(y))
        return [Fold(rows[train], rows[test]) for train, test in splitter.split(X, y, groups)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        # No published member takes every feature, so on two features the team sees only one.
        tags.classifier_tags.poor_score = self.preset == "published"
        return tags
