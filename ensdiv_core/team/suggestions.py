"""Rules that pick a team. Each sees only the rows of the scorer that it is given."""

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ensdiv_core.messages import Message
from ensdiv_core.team.aims import merit
from ensdiv_core.team.scorer import VoteScorer
from ensdiv_core.team.weights import fit_stacker
from ensdiv_core.team_model.combiner import Team

SMALL_TEAM = 3
_SHORTLIST = 14
_PATIENCE = 2
_MIN_STACKING_SHARE = 0.02

PickingRule = Callable[[VoteScorer], Team]


def ranking(scorer: VoteScorer) -> list[int]:
    """Give the candidates, the best first."""
    return np.argsort(-merit(scorer.aim, scorer.singles), kind="stable").tolist()


def best_single(scorer: VoteScorer) -> Team:
    return (ranking(scorer)[0],)


def greedy(scorer: VoteScorer) -> Team:
    """Pick by forward selection or, if the vote has weights, take those that get one."""
    shortlist = tuple(ranking(scorer)[: 2 * _SHORTLIST])
    if scorer.vote == "weighted":
        only_the_best = np.eye(len(shortlist))[0]
        is_member = scorer.greedy_counts(shortlist, only_the_best) > 0
    elif scorer.vote == "stacked":
        is_member = fit_stacker(scorer.predictions, shortlist).shares >= _MIN_STACKING_SHARE
    else:
        return _forward_selection(scorer)
    return tuple(sorted(np.array(shortlist)[is_member].tolist()))


def _forward_selection(scorer: VoteScorer) -> Team:
    """Add what helps most, and keep the best team on the way. A hard vote adds two at a time.

    That keeps the number of members odd, since two hard votes tie whenever they differ.
    """
    step = 2 if scorer.vote == "hard" else 1
    best_first = ranking(scorer)
    team = best = best_single(scorer)
    best_merit, steps_without_gain = merit(scorer.aim, scorer.singles).max(), 0
    while steps_without_gain < _PATIENCE and len(team) + step <= scorer.size:
        free = [member for member in best_first if member not in team][:_SHORTLIST]
        options = [tuple(sorted(team + added)) for added in combinations(free, step)]
        merits = merit(scorer.aim, scorer.unweighted_scores(options))
        team = options[merits.argmax()]
        steps_without_gain += 1
        if merits.max() > best_merit:
            best, best_merit, steps_without_gain = team, merits.max(), 0
    return best


def top(scorer: VoteScorer) -> Team:
    return tuple(sorted(ranking(scorer)[:SMALL_TEAM]))


def most_diverse(scorer: VoteScorer) -> Team:
    q = scorer.predictions.diversity.matrix("q").fillna(0).to_numpy()
    teams = np.array(list(combinations(range(scorer.size), min(SMALL_TEAM, scorer.size))))
    q_within_teams = q[teams[:, :, None], teams[:, None]].sum(axis=(1, 2))
    return tuple(teams[q_within_teams.argmin()].tolist())


def everyone(scorer: VoteScorer) -> Team:
    return tuple(range(scorer.size))


class Suggestion(NamedTuple):
    title: str
    pick: PickingRule


SUGGESTIONS = {
    "greedy": Suggestion(Message("Greedy"), greedy),
    "top": Suggestion(Message("Top {n}", n=SMALL_TEAM), top),
    "diverse": Suggestion(Message("Most diverse"), most_diverse),
    "everyone": Suggestion(Message("Everyone"), everyone),
    "single": Suggestion(Message("Best single"), best_single),
}
