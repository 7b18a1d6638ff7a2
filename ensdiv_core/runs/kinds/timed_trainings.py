"""Training under a time limit as a run.

It is a kind of its own, so that nothing takes its predictions for those of a whole training. Its
steps are a training's, and last of all a record of what it finished.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import msgspec

from ensdiv_core import messages
from ensdiv_core.candidates.attempt import Attempt
from ensdiv_core.candidates.keys import title_of
from ensdiv_core.candidates.learner import LearnerCandidate
from ensdiv_core.candidates.schedule import Threads
from ensdiv_core.candidates.shortcut import Shortcut
from ensdiv_core.candidates.trainer import CrossValidation, Trainer
from ensdiv_core.messages import Message, with_commas
from ensdiv_core.runs import formats, queue
from ensdiv_core.runs.files import digest_of
from ensdiv_core.runs.kinds import trainings
from ensdiv_core.runs.kinds.trainings import Training
from ensdiv_core.runs.request import RunRequest
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.workflows.team import TeamSpec
from ensdiv_core.workflows.team_in_time import predict_in_time

_RECORD = 0
_SECONDS_TO_DRAW = 1.0
"""A page needs this long to notice the result and to draw it."""


class Request(RunRequest, frozen=True):
    task: formats.StoredTask
    trainer: Trainer
    candidates: list[LearnerCandidate]
    passed_over: list[str]
    seconds: float


class _Record(msgspec.Struct, frozen=True):
    folds: Shortcut
    candidates: list[LearnerCandidate]
    notices: str
    """Messages, as JSON."""


class Finished(NamedTuple):
    training: Training
    notices: Sequence[str]


def settings(run: Run) -> dict[str, str]:
    asked = Request.of(run)
    return {
        Message("Label"): asked.task.label,
        Message("Classifiers"): with_commas(title_of(each.name) for each in asked.candidates),
        Message("Seed"): str(asked.trainer.seed),
        Message("Time limit"): Message("{n:# second|# seconds}", n=asked.seconds),
    }


@dataclass(frozen=True, eq=False)
class TimedTraining:
    """The predictions that someone wants within so many seconds."""

    store: Store
    owner: str
    cv: CrossValidation
    candidates: list[LearnerCandidate]
    passed_over: list[str]
    seconds: float

    def start(self, table_name: str, even_if_stopped: bool = False) -> Run:
        """Give the run that has trained them or is doing so. If there is none, start one."""
        wanted = self.candidates, self.passed_over, self.seconds
        about = digest_of(msgspec.json.encode(wanted, order="sorted"))
        subject = f"{self.cv.digest} {trainings.TRAINING_VERSION} {about}"
        for run in self.store.runs(owner=self.owner, kind="timed_training", subject=subject):
            return queue.resume(self.store, run) if run.is_cut_short and even_if_stopped else run
        task, files = formats.write_task(self.cv.task, self.cv.folds)
        name = Message("{file}: classifiers within {n:,g} s", file=table_name, n=self.seconds)
        asked = Request(task, self.cv.trainer, *wanted)
        submission = queue.Submission("timed_training", name, subject, asked, files)
        return queue.submit(self.store, submission, self.owner)


def load(store: Store, run: Run, cv: CrossValidation | None = None) -> Finished | None:
    """Give what the run has finished, once it has. `cv` saves reading its task again."""
    if (data := store.steps_at(run.id, [_RECORD]).get(_RECORD)) is None:
        return None
    record = msgspec.json.decode(data, type=_Record)
    if cv is None:
        asked = Request.of(run)
        cv = formats.read_cross_validation(store.files, asked.task, asked.trainer)
    used = record.folds.applied_to(cv)
    training = Training(store, run.owner, used, record.candidates, run_id=run.id)
    return Finished(training, messages.from_json(record.notices))


def work(store: Store, run: Run) -> None:
    if _RECORD in (earlier := store.positions(run.id)):
        return
    store.drop_steps(run, list(earlier))  # A run that was cut short starts afresh.
    asked = Request.of(run)
    deadline = store.run(run.id).deadline(asked.seconds)
    cv = formats.read_cross_validation(store.files, asked.task, asked.trainer)

    def show(attempt: Attempt) -> None:
        store.show(run, *attempt.progress(deadline))

    with Threads.started(queue.cores_per_run(), show) as threads:
        sooner = deadline.sooner(_SECONDS_TO_DRAW)
        found = predict_in_time(
            cv, asked.candidates, TeamSpec(), sooner, threads, asked.passed_over
        )
    for candidate, by_fold in zip(found.candidates, found.results, strict=True):
        trainings.add_results(store, run, candidate, by_fold)
    notices = [*found.omissions.notices, *filter(None, [deadline.overrun()])]
    record = _Record(found.shortcut, found.candidates, messages.to_json(notices))
    headline = Message(
        "Out-of-fold predictions for {n:# row|# rows}", n=found.omissions.scored_rows
    )
    store.add_step(run, _RECORD, msgspec.json.encode(record), headline)
