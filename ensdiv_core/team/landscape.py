"""Every possible team, or as many as a search has time for, as score against diversity."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ensdiv_core.colony.archives import non_dominated
from ensdiv_core.team.jury import Jury, Team, membership
from ensdiv_core.team.suggestions import SUGGESTIONS

MOST_TEAMS, FEWEST_TEAMS = 4095, 127
_CELLS = 400_000_000


@dataclass(frozen=True, eq=False)
class Landscape:
    teams: list[Team]
    scores: np.ndarray
    disagreement: np.ndarray
    is_complete: bool

    @property
    def front(self) -> np.ndarray:
        return non_dominated(np.column_stack([np.nan_to_num(self.scores), self.disagreement]))


def disagreement(jury: Jury, teams: list[Team]) -> np.ndarray:
    """The mean over each team's pairs. It is 0 for a team of one, and is never undefined."""
    pairs = jury.predictions.diversity.matrix("disagreement").fillna(0).to_numpy()
    members = membership(teams, jury.size).astype(float)
    size = members.sum(axis=1)
    return ((members @ pairs) * members).sum(axis=1) / np.maximum(size * (size - 1), 1)


def survey(jury: Jury) -> Landscape:
    everyone, budget = range(jury.size), np.clip(_CELLS // jury.cost, FEWEST_TEAMS, MOST_TEAMS)
    if 2**jury.size - 1 <= budget:
        teams = [team for size in everyone for team in combinations(everyone, size + 1)]
        return Landscape(teams, jury.score(teams), disagreement(jury, teams), True)
    scores: dict[Team, float] = {}
    new = [(member,) for member in everyone] + [s.pick(jury) for s in SUGGESTIONS.values()]
    while new := [team for team in dict.fromkeys(new) if team and team not in scores][
        : max(0, budget - len(scores))
    ]:
        scores |= dict(zip(new, jury.score(new), strict=True))
        teams = list(scores)
        found = Landscape(teams, np.array(list(scores.values())), disagreement(jury, teams), False)
        # Go on from the front and from the best so far, with one member more or fewer.
        promising = [*found.front, *np.argsort(-found.scores, kind="stable")[:10]]
        new = [toggled(teams[at], member) for at in promising for member in everyone]
    return found


def toggled(team: Team, member: int) -> Team:
    return tuple(sorted(set(team) ^ {member}))
