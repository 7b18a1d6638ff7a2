"""The whole way from a table to a team, as a scikit-learn classifier."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags, get_tags
from sklearn.utils.validation import check_is_fitted, validate_data

from ensdiv_core.api import given_candidates, own_rows, tasks
from ensdiv_core.api.estimator_base import TakesTables, as_input_error
from ensdiv_core.api.given_candidates import Given
from ensdiv_core.api.teams import Costs, TeamResult, goal_of
from ensdiv_core.candidates import keys
from ensdiv_core.candidates.candidate import Candidate, Shortenable
from ensdiv_core.candidates.learner import LearnerCandidate
from ensdiv_core.candidates.own import OwnCandidate
from ensdiv_core.candidates.schedule import Threads
from ensdiv_core.candidates.trainer import FOLDS, CrossValidation, Trainer
from ensdiv_core.errors import InputError, warn
from ensdiv_core.learners.rebalancing import Rebalancing
from ensdiv_core.learners.recipe import Classifier
from ensdiv_core.learners.validation import Validation
from ensdiv_core.present.diversity.predictions import notices
from ensdiv_core.present.team.training import tuned_settings
from ensdiv_core.tables.task import Task, check_features
from ensdiv_core.time_limit import Deadline
from ensdiv_core.workflows.candidates import check_rebalancing, views_of
from ensdiv_core.workflows.search import search_as_candidate
from ensdiv_core.workflows.team import TeamSpec, TrainedTeam, train_team
from ensdiv_core.workflows.team_in_time import train_team_in_time


class TeamClassifier(ClassifierMixin, TakesTables):
    """Cross-validates some candidates, chooses a team of them, and refits its members.

    Parameters
    ----------
    candidates : list, dict or None
        Keys, such as "svm", "random-forest", "mcsbfs" and "strong"; or a dict, or a list of
        pairs, from names to keys or to any scikit-learn classifiers. Your own get `X` in the form
        that you give it, and the classes as the numbers 0 to K − 1. None is the strong set, which
        may improve between releases.
    vote : "weighted", "stacked", "soft", "hard" or None
        None is weighted.
    aim : "log_loss", "accuracy", "balanced_accuracy", "f1", "auc" or None
        None is log loss for a weighted or stacked vote, and otherwise accuracy.
    rule : "greedy", "top", "diverse", "everyone" or "single"
        How the members are picked.
    pos_label : class or None
        The class that a miss, F1 and AUC speak of. Of two classes, None is one named like "yes"
        or 1, or else the rarer. Of more, it is the mean over them.
    costs : dict, array of shape (n_classes, n_classes) or None
        `{"miss": 5, "false_alarm": 1}`, which speak of `pos_label`; or a row for each true class
        and a column for each decision, in sorted order. `predict` then gives the cheapest class.
    guards : bool
        Whether to treat `X` as the app treats a file: ids and recodings of the label are left
        out, and copies of a row or the rows of one patient share a fold. A warning says what was
        done. Your own classifiers get a constant in place of a column that is left out. False takes
        `X` as it is.
    cv : int, splitter or iterable of splits
        The folds for the out-of-fold predictions. No row may be tested twice. None is five
        shuffled, stratified folds.
    random_state : int, RandomState or None
        The seed of the folds and of ensdiv's classifiers. It does not seed your own.
    n_jobs : int or None
        Threads; -1 is one for each core. With no time limit, the result does not depend on it.
    time_limit : float or None
        The seconds that `fit` may take. To end in time it leaves out candidates, rows or folds,
        and a warning says which. The result then depends on the machine's speed.
    tune : bool
        Whether to search for the settings of the candidates that are given by key, within the
        training rows of each fold. The strong set always tunes itself.
    rare_classes : "weights", "smote" or None
        How those candidates are trained on rare classes. Their probabilities are then calibrated.
    meta_learner : key or None
        A classifier, such as "logistic" or "xgboost", in the place of a stacked vote's weights.

    Attributes
    ----------
    weights_ : Series
        By name, for every candidate. One that is no member has 0. They sum to 1, except for a
        stacked vote.
    verdict_
        Whether the team beats the best single candidate; see its `outcome`.
    diversity_
        Of the candidates' out-of-fold predictions, as `measure_diversity` gives it.
    result_
        All of these and the leaderboard, as `choose_team` gives them. Its `decision` has the
        cut-off and the held-out cost.
    tuned_ : dict
        By candidate, the final values of the settings that `tune` searched.
    classes_ : array of shape (n_classes,)
    """

    def __init__(
        self,
        candidates: Sequence[str | tuple[str, Given]] | Mapping[str, Given] | None = None,
        *,
        vote: str | None = TeamSpec.vote,
        aim: str | None = TeamSpec.aim,
        rule: str = TeamSpec.rule,
        pos_label: Any = None,
        costs: Costs = None,
        guards: bool = True,
        cv: Any = None,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
        time_limit: float | None = None,
        tune: bool = False,
        rare_classes: Rebalancing | None = None,
        meta_learner: str | None = None,
    ) -> None:
        self.candidates = candidates
        self.vote = vote
        self.aim = aim
        self.rule = rule
        self.pos_label = pos_label
        self.costs = costs
        self.guards = guards
        self.cv = cv
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.time_limit = time_limit
        self.tune = tune
        self.rare_classes = rare_classes
        self.meta_learner = meta_learner

    def fit(self, X: Any, y: ArrayLike, groups: ArrayLike | None = None, **more: Any) -> Self:
        """Choose the team and train its members.

        `X` has shape (rows, features). With `groups`, no fold splits a group.
        """
        deadline = Deadline.after(self.time_limit)
        spec = TeamSpec(self.vote, self.aim, self.rule, meta_learner=self.meta_learner)
        named = given_candidates.by_name(self.candidates)
        spec.check()
        our_keys = [given for given in named.values() if isinstance(given, str)]
        check_rebalancing(self.rare_classes, our_keys)
        with as_input_error():
            n_threads = effective_n_jobs(self.n_jobs)
        self._own = {name for name, given in named.items() if not isinstance(given, str)}
        self._has_ours = bool(our_keys)
        X, labels, groups = self._labelled_rows(X, y, groups, more)
        frame, X = self._read(X, reset=True)
        features = own_rows.stand_in(X, len(labels)) if frame is None else frame
        table, task = self._table_and_task(features, X, labels, groups)
        self._hidden = own_rows.Hidden.of(X, table, task)
        warn(tasks.task_notices(task))
        warn(tasks.left_out_notices(table, task, None if self._has_ours else self._hidden.names))
        if self._has_ours:
            check_features(task)
        spec = replace(spec, goal=goal_of(self.costs, task, self.pos_label))
        has_views = given_candidates.has_strong_set(self.candidates)
        views = {keys.NAMES[key]: key for key in views_of(task)} if has_views else {}
        named |= {name: key for name, key in views.items() if name not in named}
        cv, X = self._cross_validation(task, X, groups), self._hidden.applied_to(X)
        with Threads.started(n_threads) as threads:
            team = self._train(named, X, cv, spec, deadline, threads)
        predictions = team.choice.chosen.review.predictions
        warn([*notices(predictions), *team.notices])
        self._features, self._team = list(task.features), team.model
        self.result_ = TeamResult(team.choice, predictions.names, self.classes_)
        in_users_order = list(dict(given_candidates.with_names(self.candidates)) | views)
        self.tuned_ = tuned_settings(team.candidates)
        self.weights_ = self.result_.weights.reindex(in_users_order, fill_value=0.0)
        self.verdict_, self.diversity_ = self.result_.verdict, self.result_.diversity
        warn(filter(None, [deadline.overrun()]))
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Give the team's probabilities, of shape (rows, n_classes).

        Under a hard vote without costs, they are the shares of the votes.
        """
        by_member = self._by_member(X)
        return self.result_.combine(by_member).to_numpy(copy=True)

    def predict(self, X: Any) -> np.ndarray:
        """Give each row's class.

        With costs, or under balanced accuracy or F1, it is not always the likeliest.
        """
        by_member = self._by_member(X)
        return np.array(self.result_.predict(by_member), self.classes_.dtype)

    @config_context(transform_output="default")
    def _by_member(self, X: Any) -> dict[Hashable, ArrayLike]:
        check_is_fitted(self)
        frame, X = self._read(X, reset=False, needs_frame=self._has_ours)
        own = self._hidden.applied_to(X)
        ours = None if frame is None else frame[self._features]
        return {
            member.name: member.trained.probabilities(own if member.name in self._own else ours)
            for member in self._team.members
        }

    def _read(
        self, X: Any, reset: bool, needs_frame: bool = True
    ) -> tuple[pd.DataFrame | None, Any]:
        """Give the rows as a frame, if they can be one, and in the form for the user's own."""
        if self._has_ours or (needs_frame and own_rows.is_table(X)):
            return self._as_frame(X, reset), own_rows.indexable(X)
        with as_input_error():
            if own_rows.is_array_of_numbers(X):
                checks = {"allow_nd": True, "ensure_all_finite": False}
            else:  # Such as a list of texts, which only the user's pipelines can check.
                checks = {"skip_check_array": True}
            return None, own_rows.indexable(validate_data(self, X, reset=reset, **checks))

    def _cross_validation(self, task: Task, X: Any, groups: ArrayLike | None) -> CrossValidation:
        trainer = Trainer(seed=self._seed() % 2**31)
        validation = replace(Validation.of(task), given=self._given_folds(task, X, groups))
        count = self.cv if isinstance(self.cv, int) else FOLDS
        folds = validation.outer(task.y, count, trainer.seed)
        if not pd.Index(np.concatenate([fold.test for fold in folds])).is_unique:
            raise InputError(
                "cv tests some rows twice, so the verdict would count them twice. Use a "
                "splitter such as StratifiedKFold."
            )
        if any(np.isin(fold.test, fold.train).any() for fold in folds):
            raise InputError(
                "cv tests some rows that it also trains on. Use a splitter such as StratifiedKFold."
            )
        return CrossValidation(task, trainer, folds)

    def _train(
        self,
        named: Mapping[str, Given],
        X: Any,
        cv: CrossValidation,
        spec: TeamSpec,
        deadline: Deadline,
        threads: Threads,
    ) -> TrainedTeam:
        searches = [name for name, given in named.items() if given == keys.SEARCH_KEY]
        others = {
            n: self._candidate(n, given, X) for n, given in named.items() if n not in searches
        }
        if deadline.is_set:
            return train_team_in_time(cv, list(others.values()), spec, deadline, threads, searches)
        found = {name: search_as_candidate(cv, threads.count, name) for name in searches}
        by_name: dict[str, Candidate] = {**others, **found}
        return train_team(cv, [by_name[name] for name in named], spec, threads.map)

    def _candidate(self, name: str, given: Given, X: Any) -> Shortenable:
        if isinstance(given, str):
            return LearnerCandidate.of(Classifier(given), name, bool(self.tune), self.rare_classes)
        return OwnCandidate(name, self._with_numbered_classes(given), X)

    def _with_numbered_classes(self, estimator: BaseEstimator) -> BaseEstimator:
        """Give a copy whose class weights go by the classes' numbers.

        A `class_weight` names the classes as `y` does, but the candidate gets numbers.
        """
        number_of = {label: number for number, label in enumerate(self.classes_.tolist())}
        changes = {
            name: {number_of.get(label, label): weight for label, weight in value.items()}
            for name, value in estimator.get_params().items()
            if name.endswith("class_weight") and isinstance(value, dict)
        }
        return clone(estimator).set_params(**changes)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        try:
            pairs = given_candidates.with_names(self.candidates)
        except InputError:  # `fit` says what is wrong with the candidates.
            return tags
        own = [given for _, given in pairs if isinstance(given, BaseEstimator)]
        tags.input_tags.allow_nan = not own
        tags.input_tags.sparse = all(get_tags(given).input_tags.sparse for given in own)
        return tags
