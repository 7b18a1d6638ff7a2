"""One method on one fold.

Under the held-out protocol, choices are scored by folds inside the training part. Under the
optimistic one they are scored on the test fold itself. Either way, the classifiers that are
finally scored are trained on the training part alone.

For balanced accuracy or F1, every method moves its cut-off as a recommended search's members do.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from ensdiv_core.candidates.learner import LearnerCandidate
from ensdiv_core.candidates.trainer import CrossValidation, Trainer
from ensdiv_core.compare.design import ComparisonDesign, Unit
from ensdiv_core.learners.calibration import Calibration
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.folds import Fold, scored_rows, stratified_sample
from ensdiv_core.learners.preparation import preparation
from ensdiv_core.learners.recipe import Classifier
from ensdiv_core.learners.registry import LEARNERS
from ensdiv_core.learners.trained import Trained, train
from ensdiv_core.measures.rates import aim_score, confusion, rates
from ensdiv_core.search.aims import offsets_for_aim
from ensdiv_core.search.by_preset import search_for
from ensdiv_core.search.colony.colonies import Colony
from ensdiv_core.search.member import Member, features_of
from ensdiv_core.search.presets import PUBLISHED_SVM
from ensdiv_core.search.published import PublishedSearch
from ensdiv_core.search.scoring.cache import PredictionCache
from ensdiv_core.search.scoring.data import ScoringData
from ensdiv_core.search.scoring.encoded import Encoded
from ensdiv_core.search.scoring.scorers import scorer_for
from ensdiv_core.search.search import Search
from ensdiv_core.tables.task import Task

SVM_COSTS = (1, 10, 100)
CUT_OFF_FOLDS = 3
# Added before the logarithm, so that a forest's zeros do not outweigh all its other answers.
_MIN_PROBABILITY = 1e-3
_CACHE_BYTES = 10**8


@dataclass(frozen=True)
class FitResult:
    """Plain data, so that it can be stored as JSON. A failure has only its reason."""

    scores: dict[str, float] = field(default_factory=dict)
    features: int = 0
    seconds: float = 0.0
    by_member_count: list[dict[str, float]] = field(default_factory=list)
    """The scores of 1, 3, 5 and so on members."""
    failure: str = ""
    software: Sequence[str] = ()
    """The versions that it ran with, as far as they are known."""


def _labels(shift: Calibration, class_scores: np.ndarray) -> np.ndarray:
    return shift.log_odds(class_scores).argmax(axis=1)


class Trial:
    def __init__(self, task: Task, design: ComparisonDesign, unit: Unit) -> None:
        variant = design.variants[unit.variant]
        self.task, self.method, self.settings = task, variant.method, design.settings_of(variant)
        self.n_members = design.compared_settings(variant).max_members
        self.fold = design.folds(task, unit.repeat)[unit.fold]
        self.stream = design.seed_of(unit), unit.fold + 1
        self.moves_cut_off = design.moves_cut_offs
        self.is_optimistic = unit.protocol == "optimistic"
        whole = Dataset.of(task)
        self.known = whole.take(self.fold.train)
        peeking = replace(whole, validation=replace(whole.validation, given=[self.fold]))
        self.guide = peeking if self.is_optimistic else self.known
        self.X_test = task.X.iloc[self.fold.test]
        self.no_shift = Calibration.temperature(1, whole.n_classes)

    @cached_property
    def on_training_rows(self) -> Search:
        """The search that never sees the test fold, whatever the protocol."""
        return search_for(self.known, self.settings, None, self.stream)

    @cached_property
    def chooser(self) -> Search:
        """The search that makes the choices. If optimistic, it sees the test fold.

        Its scaling and its heuristic then come from the test rows too.
        """
        if not self.is_optimistic:
            return self.on_training_rows
        return search_for(self.guide, self.settings, None, self.stream)

    def score(self, labels: np.ndarray) -> dict[str, float]:
        counts = confusion(self.task.y[self.fold.test], labels, self.known.n_classes)
        return vars(rates(counts, self.task.positive))

    def shift(self, class_scores: np.ndarray, truth: np.ndarray) -> Calibration:
        """Calibrate cross-validated scores of shape (rows, K), and move them for the aim."""
        if not self.moves_cut_off:
            return self.no_shift
        calibration = Calibration.fit(class_scores, truth, "likelihood")
        log_odds, aim = calibration.log_odds(class_scores), self.settings.aim
        for_aim = offsets_for_aim(log_odds, truth, self.known.y, aim, self.task.positive)
        return calibration.shifted(for_aim)

    def best(self, data: ScoringData, options: Sequence[np.ndarray]) -> tuple[int, Calibration]:
        """Find which of several cross-validated options comes nearest to the aim, and its shift."""
        shifts = [self.shift(class_scores, data.truth) for class_scores in options]
        labels = np.array(list(map(_labels, shifts, options)))
        counts = confusion(data.truth, labels, data.n_classes)
        best = int(aim_score(counts, self.settings.aim, self.task.positive).argmax())
        return best, shifts[best]

    def class_scores(self, trained: Trained) -> np.ndarray:
        """Score the test rows with an SVM. Only a cut-off needs more than its labels."""
        return (trained.decision_values if self.moves_cut_off else trained.votes)(self.X_test)

    def best_subset(self, subsets: Sequence[np.ndarray]) -> FitResult:
        """Score the study's SVM on the best of these subsets."""
        search = self.chooser
        assert isinstance(search, PublishedSearch)
        scorer = scorer_for(
            search.data,
            "range",
            PUBLISHED_SVM.learner.build(PUBLISHED_SVM.settings, seed=0),
            soft=self.moves_cut_off,
        )
        best, shift = self.best(search.data, [scorer(subset[None])[0] for subset in subsets])
        member = Member(tuple(sorted(subsets[best].tolist())), search.recipe)
        labels = _labels(shift, self.class_scores(member.train(self.known).trained))
        return FitResult(self.score(labels), len(member.subset))


def mcsbfs(trial: Trial) -> FitResult:
    joined = trial.chooser.joined()
    team = [event.member for event in joined]
    scores = [member.class_scores(trial.known, trial.X_test) for member in team]
    curve = []
    for last, total in zip(joined[::2], np.cumsum(scores, axis=0)[::2], strict=True):
        shift = trial.no_shift
        # Members with log-odds have moved their own cut-offs. A hard vote moves that on its votes.
        if not trial.settings.behaviour.has_log_odds:
            votes = np.eye(trial.known.n_classes)[last.own.predictions].sum(axis=0)
            shift = trial.shift(votes, last.own.truth)
        curve.append(trial.score(_labels(shift, total)))
    used = features_of(team[: trial.n_members])
    return FitResult(curve[: trial.n_members // 2 + 1][-1], len(used), by_member_count=curve)


def fsbaco(trial: Trial) -> FitResult:
    """Score one subset that the same colony finds for the mean of precision and recall."""
    search, settings = trial.chooser, trial.settings
    assert isinstance(search, PublishedSearch)
    best = []
    for size in settings.sizes(search.n_features):
        rng = np.random.default_rng([*trial.stream, size])
        cache = PredictionCache(search.scorer, _CACHE_BYTES)
        colony = Colony(search.heuristic, size, settings.rules, rng)
        for _ in range(settings.n_iterations):
            subsets = colony.ask()
            counts = confusion(search.data.truth, cache.predict(subsets), search.data.n_classes)
            each = [rates(one, trial.task.positive) for one in counts]
            objectives = np.array([[(one.precision + one.recall) / 2] for one in each])
            colony.tell(subsets, objectives, objectives)
        best.append(colony.archive)
    return trial.best_subset([max(best, key=lambda archive: archive.objectives[0, 0]).subsets[0]])


def ranked(rank: Callable[..., np.ndarray], trial: Trial) -> FitResult:
    """Score the top q features.

    The ranking never sees the test fold; only q is chosen by protocol.
    """
    search = trial.on_training_rows
    assert isinstance(search, PublishedSearch)
    encoded = search.data.encoded
    merit = rank(encoded.matrix, trial.known.y[search.trained_rows], encoded.variables)
    merit = encoded.best_of_each_feature(merit[encoded.variables])
    order = np.argsort(-merit, kind="stable")
    return trial.best_subset([np.sort(order[:size]) for size in trial.settings.sizes(len(merit))])


def candidate(trial: Trial) -> FitResult:
    """Score a classifier of the Diversity page. Its cut-off comes from inner folds."""
    classifier, seed = LearnerCandidate.of(Classifier(trial.method)), trial.stream[0]

    def log_probabilities(fold: Fold) -> np.ndarray:
        one_fold = CrossValidation(trial.task, Trainer(seed=seed), [fold])
        probabilities = classifier.probabilities(one_fold, [classifier.predict_fold(one_fold, 0)])
        return np.log(probabilities.astype(np.float64) + _MIN_PROBABILITY)

    shift = trial.no_shift
    if trial.moves_cut_off:
        known, rows = trial.known, trial.fold.train
        inner = known.validation.inner(known.y, CUT_OFF_FOLDS, seed)
        by_fold = [log_probabilities(Fold(rows[train], rows[test])) for train, test in inner]
        shift = trial.shift(np.concatenate(by_fold), known.y[scored_rows(inner)])
    labels = _labels(shift, log_probabilities(trial.fold))
    return FitResult(trial.score(labels), trial.task.X.shape[1])


def tuned_svm(trial: Trial) -> FitResult:
    """Score an RBF SVM on all features, standardised, with the best of a few values of C."""
    rng, max_rows = np.random.default_rng(trial.stream), LEARNERS["svm"].max_rows
    guide = trial.guide.take(stratified_sample(trial.guide.y, 2000, rng))
    data = ScoringData.of(guide, Encoded(guide), np.arange(len(guide.y)), trial.stream[0])
    everything = np.arange(guide.X.shape[1])[None]
    models = [SVC(C=cost, gamma=1 / everything.size) for cost in SVM_COSTS]
    scorers = [scorer_for(data, "standard", model, soft=trial.moves_cut_off) for model in models]
    best, shift = trial.best(data, [scorer(everything)[0] for scorer in scorers])
    encoders, encoded = trial.known.encoded()
    known = encoded.take(stratified_sample(encoded.y, max_rows, rng))
    model = make_pipeline(preparation(known.X, "standard"), models[best])
    trained = replace(train(model, known.X, known.y, known.n_classes), encoders=encoders)
    return FitResult(trial.score(_labels(shift, trial.class_scores(trained))), everything.size)
