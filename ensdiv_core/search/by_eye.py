"""A search's team, changed by the user. The folds did not repeat that, so it is never held out."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
from joblib import cpu_count
from msgspec import Struct

from ensdiv_core.measures.rates import aim_score, confusion
from ensdiv_core.search.aims import offsets_for_aim
from ensdiv_core.search.member import Member, features_of
from ensdiv_core.search.objectives import Proposal
from ensdiv_core.search.result import SearchResult


class Change(Struct, frozen=True):
    """Another subset in a member's place. With no subset, the member is dropped."""

    member: int
    learner: str = ""
    subset: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class TeamByEye:
    members: dict[int, Member]
    """The members by their places in the search's team, from 0."""
    subsets: dict[int, list[str]]
    """The names of each one's features."""
    features: list[str]
    score: float
    automatic_score: float
    """Both scores are by the aim, on the same inner folds of rows that guided the search."""
    n_scored_rows: int


def team_by_eye(result: SearchResult, changes: Sequence[Change]) -> TeamByEye:
    """Apply the changes, and score the team.

    Later changes overrule earlier ones. A team keeps its last member.
    """
    task, search = result.task, result.design.search(result.task)
    members, objective = dict(enumerate(result.team)), search.objective(result.team[:-1])
    for change in {change.member: change for change in changes}.values():
        if change.subset:
            proposal = Proposal(change.learner, np.array(change.subset))
            old, new = result.team[change.member], search.member_of(proposal, change.member)
            # It is weighed against the member that it replaces, whichever version found that.
            weight = old.weight * new.weight / objective.weight_of(len(old.subset))
            members[change.member] = replace(new, weight=weight)
        elif len(members) > 1:
            del members[change.member]

    def score(team: Sequence[Member]) -> float:
        scores, truth = objective.scores_of(team), objective.truth
        if result.design.settings.shifts_scores:
            scores += offsets_for_aim(scores, truth, task.y, result.aim, task.positive)
        counts = confusion(truth, scores.argmax(axis=1), len(task.classes))
        return float(aim_score(counts, result.aim, task.positive))

    team = list(members.values())
    names = task.features
    subsets = {place: [names[at] for at in member.subset] for place, member in members.items()}
    features = [names[at] for at in features_of(team)]
    return TeamByEye(
        members, subsets, features, score(team), score(result.team), len(objective.truth)
    )


def searched_again(result: SearchResult, team: TeamByEye, place: int) -> Change:
    """Give what the ants find for one place, beside the members in the other places."""
    others = [member for other, member in team.members.items() if other != place]
    with ThreadPoolExecutor(cpu_count()) as threads:
        whole = result.design.search(result.task)
        search = whole.search_again(result.team[place], others, threads.map)
        list(search.run(threads.map))
    return Change(place, search.best.learner, tuple(search.best.subset.tolist()))
