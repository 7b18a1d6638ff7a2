"""How a search stands against its rivals on the same folds."""

from dataclasses import dataclass, replace

import numpy as np

from ensdiv_core.candidates.keys import NAMES, SEARCH_KEY
from ensdiv_core.candidates.learner import LearnerCandidate
from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.candidates.stored import TeamRecipe
from ensdiv_core.candidates.trainer import Trainer
from ensdiv_core.learners.recipe import Classifier
from ensdiv_core.search.member import features_of
from ensdiv_core.search.result import SearchResult
from ensdiv_core.search.settings import Settings
from ensdiv_core.tables.task import Task
from ensdiv_core.team.guessing import beats_guessing
from ensdiv_core.team.rivals import RIVALS, Rivals
from ensdiv_core.team.scorer import VoteScorer
from ensdiv_core.team.suggestions import ranking
from ensdiv_core.team.verdict import Splits, Verdict
from ensdiv_core.team_model.combiner import Combiner, Team
from ensdiv_core.team_model.decisions import Decision


@dataclass(frozen=True, eq=False)
class Baseline:
    verdict: Verdict
    """With the search as the team."""
    names: tuple[str, ...]
    best: str
    """The best of `names` on all the scored rows. The verdict picks afresh in each split."""
    decision: Decision
    """How the best one decides for the search's aim."""


@dataclass(frozen=True, eq=False)
class Standing:
    """All that a search's advice rests on."""

    result: SearchResult
    baseline: Baseline
    """The search against the `rivals` or, if it has none, against the single classifiers."""
    rivals: Rivals | None
    all_columns: Baseline | None
    """The search against the single classifiers, once they are trained."""

    @property
    def advises_a_selector(self) -> bool:
        return self.rivals is not None and self.baseline.verdict.advice == "single"

    def beats(self, score: float) -> bool:
        verdict = self.baseline.verdict
        return verdict.advice != "none" and verdict.team_score > max(score, verdict.guessing.score)

    def best_selector(self) -> tuple[Task, TeamRecipe]:
        """Give the task with only the best rival's columns, and the recipe of its model."""
        assert self.rivals is not None
        task, (selector, learner) = self.result.task, RIVALS[self.baseline.best]
        recipe = TeamRecipe(
            Trainer(seed=self.result.design.seed),
            [LearnerCandidate.of(Classifier(learner))],
            Combiner.equal("soft", 1),
            self.baseline.decision,
        )
        return replace(task, X=task.X[self.rivals.columns[selector]]), recipe


def standing_of(
    result: SearchResult, singles: Predictions | None, rivals: Rivals | None
) -> Standing | None:
    """Test the search against those that are given. With neither, give None."""
    all_columns = against_best_single(result, singles) if singles else None
    baseline = against_best_single(result, rivals.predictions) if rivals else all_columns
    return Standing(result, baseline, rivals, all_columns) if baseline else None


def columns_to_match(result: SearchResult) -> int:
    """Give how many columns a rival may use: the most that the team of any fit needs.

    It is 0 if the search has no budget or needs every column, since there is nothing to select.
    """
    teams = map(result.team_of_fit, range(1 + len(result.folds)))
    count = max(len(features_of(team)) for team in teams)
    return count if result.design.settings.max_features and count < len(result.task.features) else 0


def fair_score(others: Predictions, settings: Settings) -> float:
    """Give the score that a verdict has for the best of these, which needs no team."""
    return Splits(VoteScorer(others, vote_of_rivals(settings), settings.aim)).best_single.pooled


def vote_of_rivals(settings: Settings) -> str:
    """Give the vote under which the aim moves the classifiers' decisions as it did the search's."""
    return "soft" if settings.shifts_scores else "hard"


def against_best_single(result: SearchResult, singles: Predictions) -> Baseline:
    """Test the search against the best other classifier.

    `singles` are the other classifiers' predictions on the search's folds.
    """
    search = len(singles.names)
    one_hot = np.eye(len(result.task.classes))[result.held_out_labels]
    together = replace(
        singles,
        task=result.task,
        names=(*singles.names, NAMES[SEARCH_KEY]),
        probabilities=np.concatenate([singles.probabilities, one_hot[None]]),
    )

    def best_other(scorer: VoteScorer) -> Team:
        return (next(position for position in ranking(scorer) if position != search),)

    scorer = VoteScorer(together, vote_of_rivals(result.design.settings), result.aim)
    splits = Splits(scorer)
    ours, theirs = splits.of_candidate(search), splits.of_rule(best_other)
    verdict = splits.verdict(ours, theirs, beats_guessing(together))
    best = best_other(scorer)
    return Baseline(verdict, singles.names, singles.names[best[0]], scorer.fitted(best).decision)
