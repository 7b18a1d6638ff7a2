"""Measuring which features a team relies on, as a run. Its one step is the result, as JSON."""

import hashlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import msgspec
import numpy as np

from ensdiv_core.candidates import stored
from ensdiv_core.candidates.stored import StoredCandidate
from ensdiv_core.candidates.trainer import CrossValidation, Trainer
from ensdiv_core.present.reasons.sentences import reliance
from ensdiv_core.runs import formats, kept, queue
from ensdiv_core.runs.files import digest_of
from ensdiv_core.runs.kinds import trainings
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.team.reasons.fold_teams import importance_of
from ensdiv_core.team.reasons.importance import Importance
from ensdiv_core.team_model.combiner import VOTES, Combiner


class Request(msgspec.Struct, frozen=True):
    task: formats.StoredTask
    file: str
    trainer: Trainer
    members: list[str]
    """The digest of each one's file."""
    names: list[str]
    combiner: Combiner
    scores: str
    """The digest of the members' out-of-fold scores, and of the rows that may be used."""

    @classmethod
    def of(cls, run: Run) -> "Request":
        return msgspec.convert(run.request, cls)


def settings(run: Run) -> dict[str, str]:
    asked = Request.of(run)
    return {
        "Label": asked.task.label,
        "Members": ", ".join(asked.names),
        "Vote": VOTES[asked.combiner.vote],
    }


def start(
    training: trainings.Training,
    file: str,
    members: Sequence[StoredCandidate],
    combiner: Combiner,
    rows: np.ndarray,
) -> Run:
    """The run that measures this team on these `rows`. If there is none, one is started."""
    store, owner, cv = training.store, training.owner, training.cv
    combiner = replace(combiner, decision=None)
    team = members, combiner, trainings.TRAINING_VERSION
    about = msgspec.json.encode([cv.digest, team]) + rows.tobytes()
    subject = f"{cv.task.digest} {hashlib.sha256(about).hexdigest()}"
    if run := kept.find_or_make_room(store, owner, "importance", subject, _first_name):
        return run
    task, files = formats.write_task(cv.task, cv.folds)
    by_member = [np.concatenate(training.scores(member)) for member in members]
    scores = formats.pack(rows=rows, by_member=np.array(by_member))
    member_files, names = list(map(stored.to_bytes, members)), [m.name for m in members]
    digests = list(map(digest_of, member_files))
    asked = Request(task, file, cv.trainer, digests, names, combiner, digest_of(scores))
    files += [*member_files, scores]
    return queue.submit(
        store, queue.Submission("importance", _name(asked), subject, asked, files), owner
    )


def _name(asked: Request) -> str:
    return f"{asked.file}: importance for {', '.join(asked.names)}"


def _first_name(run: Run) -> str:
    return _name(Request.of(run))


def load(store: Store, run: Run) -> Importance | None:
    data = store.steps(run.id).get(0)
    return None if data is None else msgspec.json.decode(data, type=Importance)


def work(store: Store, run: Run) -> None:
    if store.positions(run.id):
        return
    asked = Request.of(run)
    store.show(run, 0.05, "Training the members without the rows to be shuffled")
    task, folds = formats.read_task(store.files, asked.task)
    members = [stored.from_bytes(store.files.get(digest)) for digest in asked.members]
    given = formats.unpack(store.files.get(asked.scores))
    ends = np.cumsum([len(fold.test) for fold in folds])[:-1]
    by_fold = [np.split(scores, ends) for scores in given["by_member"]]

    def show(share: float) -> None:
        store.show(run, 0.3 + 0.7 * share, "Shuffling each feature in turn")

    cv = CrossValidation(task, asked.trainer, folds)
    with ThreadPoolExecutor(queue.cores_per_run()) as threads:
        found = importance_of(
            cv, members, by_fold, asked.combiner, given["rows"], threads.map, show
        )
    store.add_step(run, 0, msgspec.json.encode(found), reliance(found))
