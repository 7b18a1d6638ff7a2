"""Measuring which features a team relies on, as a run. Its one step is the result, as JSON."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import msgspec
import numpy as np

from ensdiv_core.candidates.stored import TeamRecipe
from ensdiv_core.messages import Message
from ensdiv_core.present.reasons.sentences import reliance
from ensdiv_core.runs import formats, queue, teams
from ensdiv_core.runs.files import digest_of
from ensdiv_core.runs.kinds.trainings import Training
from ensdiv_core.runs.request import RunRequest
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.runs.teams import StoredTeam
from ensdiv_core.team.reasons.fold_teams import importance_of
from ensdiv_core.team.reasons.importance import Importance


class Request(RunRequest, frozen=True):
    task: formats.StoredTask
    file: str
    team: StoredTeam
    scores: str
    """The digest of the members' out-of-fold scores, and of the rows that may be used."""

    @property
    def name(self) -> Message:
        return Message("{file}: importance for {members}", file=self.file, members=self.team.titles)


def settings(run: Run) -> dict[str, str]:
    asked = Request.of(run)
    return asked.team.settings(asked.task.label)


def start(training: Training, file: str, recipe: TeamRecipe, rows: np.ndarray) -> Run:
    """Give the run that measures this team on these `rows`. If there is none, start one."""
    store, owner, cv = training.store, training.owner, training.cv
    recipe = replace(recipe, trainer=cv.trainer, decision=None)
    subject = teams.subject_of(cv.task, recipe, cv.digest, rows.tobytes())
    if run := teams.find_or_make_room(store, owner, "importance", subject, _first_name):
        return run
    task, task_files = formats.write_task(cv.task, cv.folds)
    team, team_files = StoredTeam.write(recipe)
    by_member = [np.concatenate(training.scores(member)) for member in recipe.members]
    scores = formats.pack(rows=rows, by_member=np.array(by_member))
    asked, files = Request(task, file, team, digest_of(scores)), [*task_files, *team_files, scores]
    submission = queue.Submission("importance", asked.name, subject, asked, files)
    return queue.submit(store, submission, owner)


def _first_name(run: Run) -> str:
    return Request.of(run).name


def load(store: Store, run: Run) -> Importance | None:
    data = store.steps(run.id).get(0)
    return None if data is None else msgspec.json.decode(data, type=Importance)


def work(store: Store, run: Run) -> None:
    if store.positions(run.id):
        return
    asked = Request.of(run)
    store.show(run, 0.05, Message("Training the members without the rows to be shuffled"))
    cv = formats.read_cross_validation(store.files, asked.task, asked.team.trainer)
    recipe, given = asked.team.read(store.files), formats.unpack(store.files.get(asked.scores))
    ends = np.cumsum([len(fold.test) for fold in cv.folds])[:-1]
    by_fold = [np.split(scores, ends) for scores in given["by_member"]]

    def show(share: float) -> None:
        store.show(run, 0.3 + 0.7 * share, Message("Shuffling each feature in turn"))

    with ThreadPoolExecutor(queue.cores_per_run()) as threads:
        importance = importance_of(cv, recipe, by_fold, given["rows"], threads.map, show)
    store.add_step(run, 0, msgspec.json.encode(importance), reliance(importance))
