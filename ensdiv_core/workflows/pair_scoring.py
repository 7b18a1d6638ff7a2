"""Each pair's score as a match, from a model that was not trained on its label."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from ensdiv_core.candidates.keys import SEARCH_KEY, TITLES
from ensdiv_core.candidates.learner import LearnerCandidate
from ensdiv_core.candidates.trainer import FOLDS, Trainer
from ensdiv_core.errors import InputError
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.folds import Fold
from ensdiv_core.learners.recipe import Classifier
from ensdiv_core.learners.registry import META_LEARNERS
from ensdiv_core.learners.validation import Validation
from ensdiv_core.messages import Message
from ensdiv_core.records.committee import Committee
from ensdiv_core.records.linkage import MATCH, MIN_MATCHES, UNKNOWN
from ensdiv_core.records.pairs import Pairs
from ensdiv_core.search.fitted import fit_search
from ensdiv_core.search.settings import settings_for
from ensdiv_core.tables.task import Task
from ensdiv_core.team_model.decisions import CutOff
from ensdiv_core.workflows.candidates import CandidateSpec
from ensdiv_core.workflows.team import TeamSpec, train_team

COMMITTEE, TEAM = "committee", "team"
MODELS = {COMMITTEE: Message("Committee"), TEAM: Message("Team")} | {
    key: TITLES[key] for key in (SEARCH_KEY, *META_LEARNERS)
}
# A team trains seven classifiers on five folds of each part, so it gets a sample of the pairs.
_MAX_PAIRS_FOR_A_TEAM = 10_000


class ScoredPart(NamedTuple):
    pairs: np.ndarray
    """Positions among all pairs."""
    scores: np.ndarray


@dataclass(frozen=True, eq=False)
class Scorer:
    """Where the user has not labelled a pair, the model learns the committee's label for it."""

    pairs: Pairs
    model: str
    n_members: int
    seed: int

    @cached_property
    def committee(self) -> Committee:
        return Committee(self.pairs, self.seed)

    def _votes_knowing(self, known: np.ndarray) -> np.ndarray:
        """Give the committee's scores, had the user labelled only the pairs at these positions."""
        labels = np.full(len(self.pairs.labels), UNKNOWN)
        labels[known] = self.pairs.labels[known]
        return self.committee.vote(labels).scores

    def _task_knowing(self, known: np.ndarray) -> Task:
        if self.pairs.linkage.is_complete:
            return self.pairs.task(self.pairs.labels == MATCH)
        return self.pairs.task(self.pairs.decided(self._votes_knowing(known)))

    @cached_property
    def parts(self) -> list[Fold]:
        """Split the pairs so that each is scored once. With no list, nothing is held out."""
        everything = np.arange(len(self.pairs.about))
        if not len(everything):
            return []
        if self.model == COMMITTEE and not self.pairs.linkage.can_tell_recall:
            return [Fold(everything, everything)]
        task = self._task_knowing(everything)
        n_matches, n_non_matches = np.bincount(task.y, minlength=2)
        if self.model != COMMITTEE and min(n_matches, n_non_matches) < MIN_MATCHES:
            raise InputError(
                "The pairs hold {n_matches:# match|# matches} and {n_non_matches:# non-match|# "
                "non-matches}, and this model needs {minimum} of each. Check which columns are "
                "paired, or use the committee as the model.",
                n_matches=n_matches,
                n_non_matches=n_non_matches,
                minimum=MIN_MATCHES,
            )
        return Validation.of(task).folds(task.y, FOLDS, self.seed)

    def score(self, parts: Sequence[Fold], n_threads: int) -> Iterator[ScoredPart]:
        """Train a model for each part, and yield the parts' scores in their order."""
        with ThreadPoolExecutor(n_threads) as threads:
            yield from threads.map(lambda part: ScoredPart(part.test, self._scores(part)), parts)

    def _scores(self, part: Fold) -> np.ndarray:
        if self.model == COMMITTEE:
            return self._votes_knowing(part.train)[part.test]
        train = part.train
        if self.model == TEAM:
            shuffled = np.random.default_rng(self.seed).permutation(train)
            train = np.sort(shuffled[:_MAX_PAIRS_FOR_A_TEAM])
        task = self._task_knowing(part.train).take(train)
        if len(np.unique(task.y)) < 2:
            return np.full(len(part.test), float(task.y[0] == MATCH))
        return self._by_a_model(task, self.pairs.features.iloc[part.test])

    def _by_a_model(self, task: Task, X: pd.DataFrame) -> np.ndarray:
        trainer = Trainer(seed=self.seed)
        if self.model == TEAM:
            candidates = CandidateSpec().candidates()
            team = train_team(trainer.cross_validation(task), candidates, TeamSpec())
            return team.model.predict_proba(X)[:, MATCH]
        if self.model != SEARCH_KEY:
            trained = LearnerCandidate.of(Classifier(self.model)).fit(task, trainer)
            return trained.probabilities(X)[:, MATCH]
        settings = settings_for("recommended", n_members=self.n_members, aim="f1")
        search = fit_search(Dataset.of(task), settings, None, self.seed)
        probability, decision = search.shares(X)[:, MATCH], search.team.decision
        # The odds are scaled so that a score of one half is the cut-off with the best F1.
        cut_off = decision.value if isinstance(decision, CutOff) else 0.5
        for_match, against = probability * (1 - cut_off), (1 - probability) * cut_off
        return for_match / (for_match + against)
