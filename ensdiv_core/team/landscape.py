"""Every possible team, or as many as a search has time for, with its score."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ensdiv_core.search.colony.archives import non_dominated
from ensdiv_core.team.aims import merit
from ensdiv_core.team.moves import toggled
from ensdiv_core.team.scorer import VoteScorer
from ensdiv_core.team.suggestions import SUGGESTIONS
from ensdiv_core.team_model.combiner import Team

MAX_TEAMS, MIN_TEAMS = 4095, 127
_CELLS = 400_000_000


@dataclass(frozen=True, eq=False)
class Landscape:
    teams: list[Team]
    scores: np.ndarray
    front: np.ndarray
    """The positions of the teams that beat all others of their size, and all smaller ones."""
    is_complete: bool


def survey(scorer: VoteScorer) -> Landscape:
    """Score every team, or as many as there is time for.

    Members have equal weights here, since fitting weights for each team would take too long.
    """
    everyone, budget = range(scorer.size), np.clip(_CELLS // scorer.cost, MIN_TEAMS, MAX_TEAMS)
    if 2**scorer.size - 1 <= budget:
        teams = [team for size in everyone for team in combinations(everyone, size + 1)]
        return _landscape(scorer, teams, scorer.unweighted_scores(teams))
    teams, scores = [], np.empty(0)
    proposed = [(member,) for member in everyone] + [s.pick(scorer) for s in SUGGESTIONS.values()]
    while True:
        known = {(), *teams}
        new = [team for team in dict.fromkeys(proposed) if team not in known][: budget - len(teams)]
        if not new:
            return _landscape(scorer, teams, scores)
        teams, scores = teams + new, np.append(scores, scorer.unweighted_scores(new))
        # Go on from the front and from the best so far, with one member more or fewer.
        best = np.argsort(-merit(scorer.aim, scores), kind="stable")[:10]
        promising = [*_landscape(scorer, teams, scores).front, *best]
        proposed = [toggled(teams[at], member) for at in promising for member in everyone]


def _landscape(scorer: VoteScorer, teams: list[Team], scores: np.ndarray) -> Landscape:
    sizes = np.array(list(map(len, teams)))
    front = non_dominated(np.column_stack([merit(scorer.aim, scores), -sizes]))
    return Landscape(teams, scores, front, is_complete=len(teams) == 2**scorer.size - 1)
