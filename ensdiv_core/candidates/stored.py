"""Candidates and teams as plain data, which can be stored and sent to a worker."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from ensdiv_core.candidates.learner import LearnerCandidate
from ensdiv_core.candidates.out_of_fold import sampling
from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.candidates.trainer import Trainer
from ensdiv_core.learners.registry import LEARNERS
from ensdiv_core.learners.trained import Trained
from ensdiv_core.tables.task import Task
from ensdiv_core.team_model.combiner import Combiner
from ensdiv_core.team_model.decisions import Decision
from ensdiv_core.team_model.meta_learner import MetaLearner
from ensdiv_core.team_model.model import TeamModel, TrainedMember

StoredCandidate = LearnerCandidate | SearchCandidate


def to_bytes(candidate: StoredCandidate) -> bytes:
    """Encode a candidate.

    Equal candidates give the same bytes, so their digest is the candidate's id.
    """
    return msgspec.json.encode(candidate, order="sorted")


def from_bytes(data: bytes) -> StoredCandidate:
    return msgspec.json.decode(data, type=StoredCandidate)


@dataclass(frozen=True)
class TeamRecipe:
    """All that it takes to train a chosen team."""

    trainer: Trainer
    members: Sequence[StoredCandidate]
    combiner: Combiner
    decision: Decision | None = None
    """None is the likeliest class or, for a search alone, what its aim decides."""

    @classmethod
    def of_search(cls, search: SearchCandidate) -> "TeamRecipe":
        return cls(Trainer(), [search], Combiner.equal("soft", 1))

    @property
    def lone_search(self) -> SearchCandidate | None:
        """The search that is the whole team, if it is one."""
        first, *others = self.members
        return first if isinstance(first, SearchCandidate) and not others else None

    @property
    def packages(self) -> set[str]:
        """What its saved model needs, besides scikit-learn."""
        of_members = {name for member in self.members for name in member.packages}
        if isinstance(self.combiner, MetaLearner):
            return of_members | set(LEARNERS[self.combiner.learner].packages)
        return of_members

    def columns(self, task: Task) -> list[str]:
        used = {name for member in self.members for name in member.columns(task)}
        return [name for name in task.features if name in used]

    def fit(self, task: Task) -> TeamModel:
        if search := self.lone_search:  # As a mere member, it would lose its aim's decision.
            return self.team_of([Trained.of_all_classes(search.team(task), len(task.classes))])
        return self.team_of([member.fit(task, self.trainer) for member in self.members])

    def team_of(self, models: Sequence[Trained]) -> TeamModel:
        """Put the members' models together. A search alone is its own team."""
        if self.lone_search:
            return models[0].model.deciding(self.decision)
        members = map(TrainedMember, [member.name for member in self.members], models)
        return TeamModel(tuple(members), self.combiner).deciding(self.decision)

    def sampling(self, n_rows: int) -> tuple[str, ...]:
        """Say which members of the model are trained on a sample."""
        limited = [
            member
            for member in self.members
            if isinstance(member, SearchCandidate)
            or member.shortcut
            or not member.learner.can_use_all_rows
        ]
        return sampling(limited, n_rows)
