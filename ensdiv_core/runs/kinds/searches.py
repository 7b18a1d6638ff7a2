"""A search as a run: its request, its work, and what it has found. A step is a member."""

import time
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import msgspec

from ensdiv_core.candidates.trainer import CrossValidation, Trainer, digest_of_folds
from ensdiv_core.errors import InputError
from ensdiv_core.learners.folds import Fold
from ensdiv_core.messages import Message
from ensdiv_core.present.search import sentences as wording
from ensdiv_core.present.search.time_limit import left_out_of
from ensdiv_core.present.settings import of_search
from ensdiv_core.runs import formats, queue
from ensdiv_core.runs.countdown import Countdown
from ensdiv_core.runs.request import RunRequest
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.search.by_preset import tries_learners
from ensdiv_core.search.events import Iteration
from ensdiv_core.search.held_out import Round, SearchDesign, advance
from ensdiv_core.search.in_time import until
from ensdiv_core.search.result import SearchResult
from ensdiv_core.search.search import MIN_MEMBERS
from ensdiv_core.search.settings import SEARCH_VERSION, Settings
from ensdiv_core.tables.layout import Layout
from ensdiv_core.tables.task import Task
from ensdiv_core.time_limit import Deadline

_SHOW_SECONDS = 0.25
_TRIAL_STATUS = Message(
    "Trying each learner on many more rows, to decide what the next members are"
)


@dataclass(frozen=True)
class Source:
    """Where a task came from, for its saved model and for the command that repeats the work."""

    file: str
    layout: Layout = field(default_factory=Layout)
    flags: dict[str, Any] = field(default_factory=dict)


class Request(RunRequest, frozen=True, omit_defaults=True):
    task: formats.StoredTask
    source: Source
    design: SearchDesign
    time_limit: float | None = None
    """In seconds. It counts afresh each time that the run is resumed."""


def request(
    source: Source, task: Task, design: SearchDesign, time_limit: float | None = None
) -> queue.Submission:
    stored, files = formats.write_task(task, design.folds(task))
    settings = design.settings
    about: list[str] = [
        wording.PRESET_NAMES[settings.preset],
        wording.METHOD_NAMES[settings.method],
    ]
    if settings.max_features:
        about.append(Message("{n:# column|# columns}", n=settings.max_features))
    name = Message("{file}: {settings}", file=source.file, settings=about)
    asked = Request(stored, source, design, time_limit)
    return queue.Submission("search", name, task.digest, asked, files)


def settings(run: Run) -> dict[str, str]:
    asked = Request.of(run)
    return of_search(asked.task.label, asked.task.positive_class, asked.design, asked.time_limit)


def renewed(run: Run) -> Run:
    asked = Request.of(run)
    if asked.design.settings.is_current:
        return run
    design = replace(asked.design, settings=replace(asked.design.settings, version=SEARCH_VERSION))
    return replace(run, request=msgspec.to_builtins(msgspec.structs.replace(asked, design=design)))


def extend(store: Store, run: Run, n_members: int) -> Run:
    """Go on from an ended run's finished members, up to `n_members`, with no time limit."""
    if run.kind != "search" or run.is_active or n_members <= run.n_steps:
        raise InputError("Only a search that has ended can be extended, and only to more members.")
    asked = Request.of(run)
    design = replace(asked.design, settings=replace(asked.design.settings, n_members=n_members))
    return queue.resume(store, run, msgspec.structs.replace(asked, design=design, time_limit=None))


def on_folds(store: Store, owner: str, cv: CrossValidation) -> list[Run]:
    """Give the searches that can stand beside the other candidates of `cv`, newest first."""
    on_task = store.runs(owner=owner or None, kind="search", subject=cv.task.digest)
    wanted = digest_of_folds(cv.folds)
    return [
        run for run in on_task if _digest_of_stored_folds(store, Request.of(run).task) == wanted
    ]


@lru_cache(maxsize=256)
def _digest_of_stored_folds(store: Store, task: formats.StoredTask) -> str:
    return digest_of_folds(formats.read_folds(store.files, task))


def work(store: Store, run: Run) -> None:
    at_start = load(store, run.id)
    task, design, folds, rounds = at_start.task, at_start.design, at_start.folds, at_start.rounds
    members = design.settings.team_size(len(task.features))
    countdown = Countdown((members - len(rounds)) * design.settings.n_iterations)
    last_shown = 0.0
    has_trial = tries_learners(design.settings, design.base is not None, task.X.shape)
    if has_trial and rounds:
        store.show(run, len(rounds) / members, _TRIAL_STATUS)
    deadline = at_start.run.deadline(at_start.time_limit)
    events = advance(task, design, folds, rounds, queue.cores_per_run())
    for event in until(deadline, events, is_usable=lambda event: isinstance(event, Round)):
        if isinstance(event, Round):
            rounds += (event,)
            headline = wording.in_brief(SearchResult(task, design, folds, rounds))
            store.add_step(run, len(rounds) - 1, formats.write_round(event), headline)
            if has_trial and len(rounds) == 1:
                store.show(run, 1 / members, _TRIAL_STATUS)
            continue
        share, status = _progress(event, design.settings, members)
        if not (deadline.is_set or design.settings.stops_by_itself):
            status = countdown.tick(status)
        if time.monotonic() - last_shown > _SHOW_SECONDS:
            share = min(1, max(share, deadline.spent / deadline.seconds))
            store.show(run, share, status, formats.write_iteration(event))
            last_shown = time.monotonic()


def _progress(now: Iteration, settings: Settings, n_members: int) -> tuple[float, str]:
    """Give the share of the work that is done, and a line that says where the search is."""
    n_done = now.member + now.number / settings.n_iterations
    place = {
        "member": now.member + 1,
        "iteration": now.number,
        "n_iterations": settings.n_iterations,
    }
    if settings.stops_by_itself:
        return n_done / max(MIN_MEMBERS, now.member + 2), Message(
            "Member {member}, iteration {iteration} of {n_iterations}. The search stops when more "
            "members no longer help.",
            **place,
        )
    return n_done / n_members, Message(
        "Member {member} of {n_members}, iteration {iteration} of {n_iterations}",
        n_members=n_members,
        **place,
    )


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A search as it stands."""

    run: Run
    task: Task
    folds: list[Fold]
    rounds: tuple[Round, ...]
    iteration: Iteration | None
    """The latest one, while a member is being built."""

    @cached_property
    def _request(self) -> Request:
        return Request.of(self.run)

    @property
    def design(self) -> SearchDesign:
        return self._request.design

    @property
    def time_limit(self) -> float | None:
        return self._request.time_limit

    @property
    def left_out(self) -> list[Message]:
        """Say what the time limit has cost a search that is done."""
        if self.time_limit and self.result and self.run.state == "done":
            overrun = Deadline.after(self.time_limit, lambda: 0, self.run.worked).overrun()
            return [*left_out_of(self.result), *filter(None, [overrun])]
        return []

    @property
    def source(self) -> Source:
        return self._request.source

    @property
    def cross_validation(self) -> CrossValidation:
        """The search's own folds, for other candidates to be scored on."""
        return CrossValidation(self.task, Trainer(seed=self.design.seed), self.folds)

    @cached_property
    def result(self) -> SearchResult | None:
        return (
            SearchResult(self.task, self.design, self.folds, self.rounds) if self.rounds else None
        )


def load(store: Store, run_id: str, last: Snapshot | None = None) -> Snapshot:
    """Give the search as it stands.

    Only what is new since the `last` snapshot of the same run is read.
    """
    run = store.run(run_id)
    if last and last.run.id == run_id:
        task, folds, rounds = last.task, last.folds, last.rounds
    else:
        task, folds = formats.read_task(store.files, Request.of(run).task)
        rounds = ()
    rounds += tuple(map(formats.read_round, store.steps(run_id, first=len(rounds)).values()))
    live = store.live(run_id) if run.is_active else None
    iteration = formats.read_iteration(live) if live else None
    # A finished member's round has its last iteration, which the live one may lag behind.
    is_current = iteration is not None and iteration.member >= len(rounds)
    return Snapshot(run, task, folds, rounds, iteration if is_current else None)
