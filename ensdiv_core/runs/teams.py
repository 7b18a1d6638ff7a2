"""How a team is stored with the runs that train it again: refits and importances."""

import hashlib
from collections.abc import Callable

import msgspec

from ensdiv_core.candidates import stored
from ensdiv_core.candidates.keys import title_of
from ensdiv_core.candidates.stored import TeamRecipe
from ensdiv_core.candidates.trainer import Trainer
from ensdiv_core.learners.registry import LEARNERS
from ensdiv_core.messages import Message, with_commas
from ensdiv_core.runs import formats, housekeeping
from ensdiv_core.runs.files import Files, digest_of
from ensdiv_core.runs.kinds import is_listed, trainings
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.tables.task import Task
from ensdiv_core.team_model.combiner import VOTES, Combiner
from ensdiv_core.team_model.decisions import Decision
from ensdiv_core.team_model.meta_learner import MetaLearner, MetaRows

KEPT_FOR_A_TASK = 3
"""These runs are quickly made again, so only the latest few are kept."""


class StoredTeam(msgspec.Struct, frozen=True):
    trainer: Trainer
    members: list[str]
    """The digest of each one's file."""
    names: list[str]
    combiner: Combiner
    decision: Decision | None
    meta_learner: tuple[str, str] | None = None
    """Its id, and the digest of its training rows. It takes the combiner's place."""

    @classmethod
    def write(cls, recipe: TeamRecipe) -> tuple["StoredTeam", list[bytes]]:
        """Give it with the files that it names."""
        files = list(map(stored.to_bytes, recipe.members))
        digests, names = list(map(digest_of, files)), [member.name for member in recipe.members]
        combiner, meta_learner = recipe.combiner, None
        if isinstance(combiner, MetaLearner):
            files.append(formats.pack(**vars(combiner.training)))
            meta_learner = combiner.learner, digest_of(files[-1])
            combiner = Combiner(combiner.vote, combiner.weights)
        return cls(recipe.trainer, digests, names, combiner, recipe.decision, meta_learner), files

    def read(self, files: Files) -> TeamRecipe:
        members = [stored.from_bytes(files.get(digest)) for digest in self.members]
        combiner = self.combiner
        if self.meta_learner:
            learner, digest = self.meta_learner
            combiner = MetaLearner.of(learner, MetaRows(**formats.unpack(files.get(digest))))
        return TeamRecipe(self.trainer, members, combiner, self.decision)

    @property
    def titles(self) -> list[str]:
        return list(map(title_of, self.names))

    def settings(self, label: str) -> dict[str, str]:
        settings: dict[str, str] = {
            Message("Label"): label,
            Message("Members"): with_commas(self.titles),
            Message("Vote", "way"): VOTES[self.combiner.vote],
        }
        if self.meta_learner:
            settings[Message("Meta-learner")] = LEARNERS[self.meta_learner[0]].name
        return settings


def subject_of(task: Task, recipe: TeamRecipe, *more: object) -> str:
    """Give a run's subject, which is equal exactly when its result would be."""
    about = msgspec.json.encode([StoredTeam.write(recipe)[0], trainings.TRAINING_VERSION, more])
    return f"{task.digest} {hashlib.sha256(about).hexdigest()}"


def find_or_make_room(
    store: Store, owner: str, kind: str, subject: str, first_name: Callable[[Run], str]
) -> Run | None:
    """Give the run on this subject, or delete the oldest that no user has renamed or taken."""
    task = subject.split()[0]
    on_task = [r for r in store.runs(owner=owner, kind=kind) if r.subject.startswith(task)]
    for run in on_task:
        if run.subject == subject:
            return run
    for run in [run for run in on_task if not is_listed(run)][KEPT_FOR_A_TASK - 1 :]:
        if not run.is_active and run.name == first_name(run):
            housekeeping.delete(store, run)
    return None
