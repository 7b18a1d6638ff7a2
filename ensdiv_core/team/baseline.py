"""How a search stands against the best single classifier on the same folds."""

from dataclasses import dataclass, replace

import numpy as np

from ensdiv_core.candidates.keys import NAMES, SEARCH_KEY, title_of
from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.search.result import SearchResult
from ensdiv_core.search.settings import Settings
from ensdiv_core.team.guessing import beats_guessing
from ensdiv_core.team.scorer import VoteScorer
from ensdiv_core.team.suggestions import ranking
from ensdiv_core.team.verdict import Splits, Verdict
from ensdiv_core.team_model.combiner import Team


@dataclass(frozen=True, eq=False)
class Baseline:
    verdict: Verdict
    """With the search as the team."""
    names: tuple[str, ...]
    best: str
    """The best of `names` on all the scored rows. The verdict picks afresh in each split."""


def best_single_score(singles: Predictions, settings: Settings) -> tuple[str, float]:
    """Give the title of the best classifier, and its score by the search's aim."""
    scorer = VoteScorer(singles, _vote(settings), settings.aim)
    best = ranking(scorer)[0]
    return title_of(singles.names[best]), float(scorer.singles[best])


def _vote(settings: Settings) -> str:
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

    scorer = VoteScorer(together, _vote(result.design.settings), result.aim)
    splits = Splits(scorer)
    ours, theirs = splits.of_candidate(search), splits.of_rule(best_other)
    verdict = splits.verdict(ours, theirs, beats_guessing(together))
    return Baseline(verdict, singles.names, *scorer.names_of(best_other(scorer)))
