"""Rules that pick a team. Each sees only the rows of the jury that it is given."""

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ensdiv_core.team.jury import Jury, Team

SMALL_TEAM = 3
_SHORTLIST = 14
_PATIENCE = 2


def _ranking(jury: Jury) -> list[int]:
    return np.argsort(-np.nan_to_num(jury.singles), kind="stable").tolist()


def best_single(jury: Jury) -> Team:
    return (_ranking(jury)[0],)


def greedy(jury: Jury) -> Team:
    """Add what helps most, and keep the best team on the way. A hard vote adds two at a time."""
    step, ranking = 2 if jury.vote == "hard" else 1, _ranking(jury)
    team = best = best_single(jury)
    best_score, misses = jury.score_one(best), 0
    while misses < _PATIENCE and len(team) + step <= jury.size:
        free = [member for member in ranking if member not in team][:_SHORTLIST]
        options = [tuple(sorted(team + added)) for added in combinations(free, step)]
        scores = jury.score(options)
        team, misses = options[scores.argmax()], misses + 1
        if scores.max() > best_score:
            best, best_score, misses = team, scores.max(), 0
    return best


def top(jury: Jury) -> Team:
    return tuple(sorted(_ranking(jury)[:SMALL_TEAM]))


def most_diverse(jury: Jury) -> Team:
    q = jury.predictions.diversity.matrix("q").fillna(0).to_numpy()
    teams = np.array(list(combinations(range(jury.size), min(SMALL_TEAM, jury.size))))
    return tuple(teams[q[teams[:, :, None], teams[:, None]].sum(axis=(1, 2)).argmin()].tolist())


def everyone(jury: Jury) -> Team:
    return tuple(range(jury.size))


class Suggestion(NamedTuple):
    title: str
    pick: Callable[[Jury], Team]


SUGGESTIONS = {
    "greedy": Suggestion("Greedy", greedy),
    "top": Suggestion(f"Top {SMALL_TEAM}", top),
    "diverse": Suggestion("Most diverse", most_diverse),
    "everyone": Suggestion("Everyone", everyone),
}
