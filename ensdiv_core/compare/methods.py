"""One method on one fold.

Under the held-out protocol, choices are scored by folds inside the training part. Under the
optimistic one they are scored on the test fold itself. Either way, the classifiers that are
finally scored are trained on the training part alone.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from ensdiv_core.candidates.keys import candidate_for
from ensdiv_core.colony.colonies import Colony
from ensdiv_core.compare.design import ComparisonDesign, Unit
from ensdiv_core.compare.keys import CANDIDATES
from ensdiv_core.mcsbfs.by_preset import search_for
from ensdiv_core.mcsbfs.events import Joined, Member
from ensdiv_core.mcsbfs.published import PublishedSearch
from ensdiv_core.mcsbfs.search import Dataset, Search
from ensdiv_core.measures.rates import aim_score, confusion, rates
from ensdiv_core.models.catalogue import CATALOGUE
from ensdiv_core.models.folds import stratified_sample
from ensdiv_core.models.learners import BASE
from ensdiv_core.models.preparation import Encoded, preparation
from ensdiv_core.models.trainer import CrossValidation, Trainer
from ensdiv_core.models.training import train
from ensdiv_core.scoring.cache import PredictionCache
from ensdiv_core.scoring.data import ScoringData
from ensdiv_core.scoring.scorers import scorer_for
from ensdiv_core.tables.task import Task

SVM_COSTS = (1, 10, 100)


@dataclass(frozen=True)
class Outcome:
    """Plain data, so that it can be stored as JSON. A failure has only its reason."""

    scores: dict[str, float] = field(default_factory=dict)
    features: int = 0
    seconds: float = 0.0
    by_member_count: list[dict[str, float]] = field(default_factory=list)
    """The scores of 1, 3, 5 and so on members."""
    failure: str = ""
    software: Sequence[str] = ()
    """Store schemas 1 to 3 did not record it."""


class Trial:
    def __init__(self, task: Task, design: ComparisonDesign, unit: Unit) -> None:
        variant = design.variants[unit.variant]
        self.task, self.method, self.settings = task, variant.method, design.settings_of(variant)
        self.members = design.compared_settings(variant).n_members
        self.fold = design.folds(task, unit.repeat)[unit.fold]
        self.stream = design.seed_of(unit), unit.fold + 1
        self.is_optimistic = unit.protocol == "optimistic"
        whole = Dataset.of(task)
        self.known = whole.take(self.fold.train)
        peeking = replace(whole, validation=replace(whole.validation, given=[self.fold]))
        self.guide = peeking if self.is_optimistic else self.known
        self.X_test = task.X.iloc[self.fold.test]

    @cached_property
    def trainer(self) -> Search:
        return search_for(self.known, self.settings, None, self.stream)

    @cached_property
    def chooser(self) -> Search:
        if not self.is_optimistic:
            return self.trainer
        return search_for(self.guide, self.settings, None, self.stream)

    def score(self, class_scores: np.ndarray) -> dict[str, float]:
        return self.score_labels(class_scores.argmax(axis=1))

    def score_labels(self, labels: np.ndarray) -> dict[str, float]:
        counts = confusion(self.task.y[self.fold.test], labels, self.known.n_classes)
        return vars(rates(counts, self.task.positive))

    def best(self, data: ScoringData, scores: list[np.ndarray]) -> int:
        """Which of several cross-validated options comes nearest to the aim."""
        counts = confusion(data.truth, np.argmax(scores, axis=2), data.n_classes)
        return int(aim_score(counts, self.settings.aim, self.task.positive).argmax())

    def one_svm(self, subset: np.ndarray) -> Outcome:
        member = Member(tuple(sorted(subset.tolist())), BASE)
        return Outcome(self.score(self.trainer.class_scores(member, 0, self.X_test)), len(subset))


def mcsbfs(trial: Trial) -> Outcome:
    team = [event.member for event in trial.chooser.grow([]) if isinstance(event, Joined)]
    scores = [trial.trainer.class_scores(member, n, trial.X_test) for n, member in enumerate(team)]
    curve = [trial.score(total) for total in np.cumsum(scores, axis=0)[::2]]
    used = {feature for member in team[: trial.members] for feature in member.subset}
    return Outcome(curve[: trial.members // 2 + 1][-1], len(used), by_member_count=curve)


def fsbaco(trial: Trial) -> Outcome:
    """One subset from the same colony, for the mean of precision and recall."""
    search, settings = trial.chooser, trial.settings
    assert isinstance(search, PublishedSearch)
    best = []
    for size in settings.sizes(len(search.heuristic)):
        rng, cache = (
            np.random.default_rng([*trial.stream, size]),
            PredictionCache(search.scorer, 10**8),
        )
        colony = Colony(search.heuristic, size, settings.rules, rng)
        for _ in range(settings.n_iterations):
            subsets = colony.ask()
            counts = confusion(search.data.truth, cache.predict(subsets), search.data.n_classes)
            each = [rates(one, trial.task.positive) for one in counts]
            objectives = np.array([[(one.precision + one.recall) / 2] for one in each])
            colony.tell(subsets, objectives, objectives)
        best.append(colony.archive)
    return trial.one_svm(max(best, key=lambda archive: archive.objectives[0, 0]).subsets[0])


def ranked(rank: Callable[[np.ndarray, np.ndarray], np.ndarray], trial: Trial) -> Outcome:
    """The top q features. The ranking never sees the test fold; only q is chosen by protocol."""
    search, trainer = trial.chooser, trial.trainer
    assert isinstance(search, PublishedSearch)
    assert isinstance(trainer, PublishedSearch)
    encoded, merit = trainer.data.encoded, np.full(len(search.heuristic), -np.inf)
    np.maximum.at(merit, encoded.owners, rank(encoded.matrix, trial.known.y[trainer.trained_rows]))
    order = np.argsort(-merit, kind="stable")
    tops = [np.sort(order[:size]) for size in trial.settings.sizes(len(merit))]
    return trial.one_svm(tops[trial.best(search.data, [search.scorer(q[None])[0] for q in tops])])


def candidate(trial: Trial) -> Outcome:
    one_fold = CrossValidation(trial.task, Trainer(seed=trial.stream[0]), [trial.fold])
    class_scores = candidate_for(CANDIDATES[trial.method]).predict_fold(one_fold, 0)
    return Outcome(trial.score(class_scores), trial.task.X.shape[1])


def tuned_svm(trial: Trial) -> Outcome:
    """An RBF SVM on all features, standardised, with the best of a few values of C."""
    rng, most = np.random.default_rng(trial.stream), CATALOGUE["svm"].most_rows
    guide = trial.guide.take(stratified_sample(trial.guide.y, 2000, rng))
    data = guide.scoring_data(Encoded(guide.X), np.arange(len(guide.y)), trial.stream[0])
    everything = np.arange(guide.X.shape[1])[None]
    models = [SVC(C=cost, gamma=1 / everything.size) for cost in SVM_COSTS]
    scores = [scorer_for(data, "standard", model, False)(everything)[0] for model in models]
    model = make_pipeline(preparation(guide.X, "standard"), models[trial.best(data, scores)])
    known = trial.known.take(stratified_sample(trial.known.y, most, rng))
    trained = train(model, known.X, known.y, known.n_classes)
    return Outcome(trial.score(trained.votes(trial.X_test)), everything.size)
