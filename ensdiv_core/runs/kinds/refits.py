"""Refitting a team on all rows as a run. Its one step is the model's file.

That file has no goal, so that a new goal needs no training. The goal is in the request's terms.
"""

from contextlib import suppress
from dataclasses import dataclass, replace

import msgspec

from ensdiv_core import messages
from ensdiv_core.candidates.stored import TeamRecipe
from ensdiv_core.errors import InputError
from ensdiv_core.learners.registry import LEARNERS
from ensdiv_core.messages import Message
from ensdiv_core.runs import formats, queue, teams
from ensdiv_core.runs.request import RunRequest
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.runs.teams import StoredTeam
from ensdiv_core.tables.layout import Layout
from ensdiv_core.tables.task import Task
from ensdiv_core.team_model.expected import Terms


class Request(RunRequest, frozen=True):
    task: formats.StoredTask
    file: str
    layout: Layout
    team: StoredTeam
    last_terms: Terms | None = None
    """Those on which the model was last taken or, until then, offered."""
    goal_message: str = ""
    """Their words as JSON, so that they can still be translated."""
    is_taken: bool = False
    """Whether a user has downloaded it, or given it new rows. It then stays until it is deleted."""
    is_for_a_test: bool = False
    """Whether it holds every candidate, to score each on a test file. Nobody chose that team."""

    @property
    def terms(self) -> Terms | None:
        terms = self.last_terms
        return terms and replace(terms, in_words=messages.from_json(self.goal_message))

    @property
    def name(self) -> Message:
        about = {"file": self.file, "members": self.team.titles}
        if meta_learner := self.team.meta_learner:
            last = LEARNERS[meta_learner[0]].name
            return Message("{file}: model of {members}, stacked by {last}", last=last, **about)
        return Message("{file}: model of {members}", **about)


def settings(run: Run) -> dict[str, str]:
    asked = Request.of(run)
    if asked.team.meta_learner:
        return asked.team.settings(asked.task.label)
    weights = ", ".join(f"{weight:.2f}" for weight in asked.team.combiner.coefficients)
    return asked.team.settings(asked.task.label) | {Message("Weights"): weights}


@dataclass(frozen=True, eq=False)
class Refit:
    """The model that someone wants."""

    file: str
    layout: Layout
    task: Task
    recipe: TeamRecipe
    is_for_a_test: bool = False

    def start(self, store: Store, owner: str) -> Run:
        """Give the run that has made this model or is making it. If there is none, start one."""
        task = self.task
        subject = teams.subject_of(task, self.recipe, self.layout, task.classes, task.positive)
        if run := teams.find_or_make_room(store, owner, "refit", subject, _first_name):
            return run
        stored_task, task_files = formats.write_task(task, [])
        team, team_files = StoredTeam.write(self.recipe)
        asked = Request(stored_task, self.file, self.layout, team, is_for_a_test=self.is_for_a_test)
        submission = queue.Submission("refit", asked.name, subject, asked, task_files + team_files)
        return queue.submit(store, submission, owner)


def _first_name(run: Run) -> str:
    return Request.of(run).name


def remember(store: Store, run: Run, terms: Terms | None, is_taken: bool) -> None:
    """Store the terms on which the model is offered or taken, so that it reopens on those."""
    if run.kind != "refit":  # An uploaded model has its terms in its file.
        return
    with suppress(InputError):  # A store that cannot be written to still gives its models.
        asked = Request.of(store.run(run.id))
        if asked.is_taken and not is_taken:
            return
        changed = msgspec.structs.replace(
            asked,
            last_terms=terms and replace(terms, in_words=""),
            goal_message=messages.to_json(terms.in_words if terms else ""),
            is_taken=is_taken,
        )
        if changed != asked:
            store.amend(run, msgspec.to_builtins(changed))


def load(store: Store, run: Run) -> bytes | None:
    """Give the model's file, once it is made."""
    return store.steps(run.id).get(0)


def work(store: Store, run: Run) -> None:
    from ensdiv_core.workflows.model import train_model  # skops is slow to import.

    if store.positions(run.id):
        return
    asked = Request.of(run)
    store.show(run, 0.1, Message("Refitting the team on all rows"))
    task, _ = formats.read_task(store.files, asked.task)
    data = train_model(task, asked.team.read(store.files), asked.layout).to_bytes()
    store.add_step(run, 0, data, Message("A model of {size:.2g} MB", size=len(data) / 1e6))
