"""Refitting a team on all rows as a run. Its one step is the model's file."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import msgspec

from ensdiv_core.candidates import stored
from ensdiv_core.candidates.stored import StoredCandidate
from ensdiv_core.candidates.trainer import Trainer
from ensdiv_core.runs import formats, kept, queue
from ensdiv_core.runs.files import digest_of
from ensdiv_core.runs.kinds import trainings
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.tables.layout import Layout
from ensdiv_core.tables.task import Task
from ensdiv_core.team_model.combiner import VOTES, Combiner


class Request(msgspec.Struct, frozen=True):
    task: formats.StoredTask
    file: str
    layout: Layout
    trainer: Trainer
    members: list[str]
    """The digest of each one's file."""
    names: list[str]
    combiner: Combiner

    @classmethod
    def of(cls, run: Run) -> "Request":
        return msgspec.convert(run.request, cls)


def settings(run: Run) -> dict[str, str]:
    asked = Request.of(run)
    return {
        "Label": asked.task.label,
        "Members": ", ".join(asked.names),
        "Vote": VOTES[asked.combiner.vote],
        "Weights": ", ".join(f"{weight:.2f}" for weight in asked.combiner.coefficients),
    }


@dataclass(frozen=True, eq=False)
class Refit:
    """The model that someone wants."""

    file: str
    layout: Layout
    task: Task
    trainer: Trainer
    members: Sequence[StoredCandidate]
    combiner: Combiner

    @cached_property
    def _subject(self) -> str:
        team = self.trainer, self.members, self.combiner, trainings.TRAINING_VERSION
        about = msgspec.json.encode([self.layout, self.task.classes, self.task.positive, team])
        return f"{self.task.digest} {hashlib.sha256(about).hexdigest()}"

    def start(self, store: Store, owner: str) -> Run:
        """The run that has made this model or is making it. If there is none, one is started."""
        if run := kept.find_or_make_room(store, owner, "refit", self._subject, _first_name):
            return run
        task, files = formats.write_task(self.task, [])
        members = [stored.to_bytes(member) for member in self.members]
        asked = Request(
            task=task,
            file=self.file,
            layout=self.layout,
            trainer=self.trainer,
            members=list(map(digest_of, members)),
            names=[member.name for member in self.members],
            combiner=self.combiner,
        )
        submission = queue.Submission("refit", _name(asked), self._subject, asked, files + members)
        return queue.submit(store, submission, owner)


def _name(asked: Request) -> str:
    return f"{asked.file}: model of {', '.join(asked.names)}"


def _first_name(run: Run) -> str:
    return _name(Request.of(run))


def load(store: Store, run: Run) -> bytes | None:
    """The model's file, once it is made."""
    return store.steps(run.id).get(0)


def work(store: Store, run: Run) -> None:
    from ensdiv_core.team_model.file import SavedModel  # Slow to import, and only needed here.

    if store.positions(run.id):
        return
    asked = Request.of(run)
    store.show(run, 0.1, "Refitting the team on all rows")
    task, _ = formats.read_task(store.files, asked.task)
    members = [stored.from_bytes(store.files.get(digest)) for digest in asked.members]
    model = SavedModel.fit(task, members, asked.trainer, asked.combiner, asked.layout)
    data = model.to_bytes()
    store.add_step(run, 0, data, f"A model of {len(data) / 1e6:.2g} MB")
