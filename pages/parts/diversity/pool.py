"""The out-of-fold predictions of the visitor's candidates, as far as they are finished."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import streamlit as st

from ensdiv_core.candidates import own_predictions
from ensdiv_core.candidates.own_predictions import ModelColumns
from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.candidates.stored import StoredCandidate
from ensdiv_core.candidates.trainer import CrossValidation, Trainer
from ensdiv_core.errors import InputError
from ensdiv_core.messages import tr
from ensdiv_core.present.diversity.predictions import TRUTH_IN_DOUBT
from ensdiv_core.present.files.commands import Flags, candidate_flags
from ensdiv_core.runs.kinds import timed_trainings
from ensdiv_core.runs.kinds.timed_trainings import Finished, TimedTraining
from ensdiv_core.runs.kinds.trainings import Training, id_of
from ensdiv_core.runs.store import Run
from ensdiv_core.tables.task import Task
from ensdiv_core.workflows.candidates import CandidateSpec
from pages.parts.common import charts, frame, runs, table, text, workspace
from pages.parts.common.choices import as_options
from pages.parts.data import own_files
from pages.parts.diversity import classifiers, search_candidate


@dataclass(frozen=True, eq=False)
class Pool:
    """Predictions, with the candidates that were trained or the columns of the user's models."""

    key: str
    """Equal exactly when the predictions are."""
    predictions: Predictions
    flags: Flags
    """Those of the command that makes the predictions again."""
    candidates: Sequence[StoredCandidate] = ()
    models: Sequence[ModelColumns] = ()
    is_growing: bool = False
    """Whether more candidates are being trained."""
    training: Training | None = None
    """Where the candidates' folds and scores are stored."""


def current(task: Task) -> Pool:
    """Give the pool. Start whatever training it needs, and show the progress.

    The page goes no further until two candidates are finished.
    """
    if workspace.get("table-predictions") is None and table.contents() == "unclear":
        own_files.ask_for_the_kind()
    if table.are_predictions().value:
        _ask_for_the_truth(task)
        is_positive_given = table.given_positive() is not None
        return _own(task.digest, task.classes, task.positive, is_positive_given, task)
    classifiers.panel().notice(frame.PAGES["diversity"].title)
    spec = classifiers.spec()
    spec.check()
    cv, is_to_resume = cross_validation(task), st.session_state.pop("is_to_resume", False)
    with st.container():
        seconds = classifiers.time_limit()
        # What is trained in full already takes no time.
        if seconds and (spec.has_search or if_trained(task, spec) is None):
            return _within(seconds, spec, cv, is_to_resume)
        return _in_full(spec, cv, is_to_resume)


def _in_full(spec: CandidateSpec, cv: CrossValidation, is_to_resume: bool) -> Pool:
    candidates = list[StoredCandidate](spec.candidates())
    search = search_candidate.run_on(cv) if spec.has_search else None
    if search and not search.is_active and search.n_steps:
        candidates.append(search_candidate.of(search))
    training = Training(
        workspace.store(), workspace.owner(), cv, candidates, classifiers.scheduler()
    )
    run = training.start(table.name(), is_to_resume)
    finished = training.finished()
    if run:
        _wait_for(run, cv.task, lambda: len(training.finished()))
    return _so_far(training, finished, any(each and each.is_active for each in (search, run)))


def _within(seconds: int, spec: CandidateSpec, cv: CrossValidation, is_to_resume: bool) -> Pool:
    store, owner = workspace.store(), workspace.owner()
    wanted = TimedTraining(store, owner, cv, spec.candidates(), spec.searches, seconds)
    run = wanted.start(table.name(), is_to_resume)
    if (finished := timed_trainings.load(store, run, cv)) is None:
        _wait_for(run, cv.task)
        return _so_far(Training(store, owner, cv, []), [], run.is_active)
    pool = _timed(run.id, cv.task.classes, cv.task.positive, finished)
    flags = candidate_flags(spec.candidates(), cv.trainer) | {"time_limit": seconds}
    return replace(pool, flags=flags)


def _wait_for(run: Run, task: Task, progress: Callable[[], object] = lambda: None) -> None:
    if run.is_active:
        stop_training(task, but=run)  # It was wanted under another time limit.
    runs.wait_for(run, progress)
    charts.prepare()
    if run.state == "done":  # It ended between the two readings.
        st.rerun()


def _so_far(training: Training, finished: list[StoredCandidate], is_under_way: bool) -> Pool:
    if len(finished) < 2:
        own = classifiers.before_the_strong_set().candidates()
        earlier = replace(training, candidates=own).finished()
        if stand_ins := [candidate for candidate in earlier if candidate not in finished]:
            text.aside(
                tr("Until two of the strong set are trained, your own classifiers stand in.")
            )
            finished = [*finished, *stand_ins]
    if is_under_way and len(finished) < 2:
        st.stop()
    return replace(_finished_pool(training, finished), is_growing=is_under_way, training=training)


def if_trained(task: Task, spec: CandidateSpec, or_some: bool = False) -> Pool | None:
    """Give the pool of other classifiers on the same folds, if all of them are trained already."""
    candidates = spec.candidates()
    training = Training(workspace.store(), workspace.owner(), cross_validation(task), candidates)
    finished = training.finished()
    if len(finished) < len(candidates) and not or_some:
        return None
    try:
        return _trained(_key(training, finished), training, finished)
    except InputError:  # Fewer than two of them could be trained.
        return None


def resume_if_stopped() -> None:
    """Have a stopped training go on. Without a click that asks for this, it stays stopped."""
    st.session_state.is_to_resume = True


def stop_training(task: Task, but: Run | None = None) -> None:
    store, digest = workspace.store(), cross_validation(task).digest
    for run in store.runs(owner=workspace.owner()):
        is_training = run.kind in ("training", "timed_training") and run.subject.startswith(digest)
        if is_training and run.is_active and not (but and but.id == run.id):
            store.end(run, "stopped")


def _key(training: Training, finished: Sequence[StoredCandidate]) -> str:
    task, ids = training.cv.task, [id_of(candidate) for candidate in finished]
    return repr((training.cv.digest, task.classes, task.positive, ids))


def _finished_pool(training: Training, finished: Sequence[StoredCandidate]) -> Pool:
    key = _key(training, finished)
    try:
        pool = _trained(key, training, finished)
    except InputError:
        if len(finished) > 1:
            _offer_retry(training)
        raise
    if pool.predictions.failures:
        _trained.clear(key, training, finished)  # A failure may be tried again, and then mended.
        _offer_retry(training)
    return pool


def _offer_retry(training: Training) -> None:
    st.button(
        tr("Try the failed ones again"), "retry", on_click=training.forget_failures, type="tertiary"
    )


def cross_validation(task: Task) -> CrossValidation:
    trainer = classifiers.spec().trainer
    return _cross_validation(task.digest, task.classes, task.positive, trainer, task)


@st.cache_resource(max_entries=12, ttl="1h", show_spinner=False)
def _cross_validation(
    digest: str, classes: tuple[str, ...], positive: int | None, trainer: Trainer, _task: Task
) -> CrossValidation:
    return trainer.cross_validation(_task)


@st.cache_resource(max_entries=24, ttl="30m", show_spinner=False)
def _trained(key: str, _training: Training, _finished: Sequence[StoredCandidate]) -> Pool:
    predictions = _training.predictions(_finished)
    candidates = [candidate for candidate in _finished if candidate.name in predictions.names]
    flags = candidate_flags(candidates, _training.cv.trainer)
    return Pool(repr((key, predictions.names)), predictions, flags, candidates)


@st.cache_resource(max_entries=12, ttl="30m", show_spinner=False)
def _timed(run_id: str, classes: tuple[str, ...], positive: int | None, _run: Finished) -> Pool:
    training, notices = _run
    pool = _trained(repr((run_id, classes, positive)), training, training.candidates)
    return replace(pool, predictions=pool.predictions.warning_of(notices), training=training)


@st.cache_resource(max_entries=12, ttl="30m", show_spinner=False)
def _own(
    digest: str,
    classes: tuple[str, ...],
    positive: int | None,
    is_positive_given: bool,
    _task: Task,
) -> Pool:
    models = own_predictions.find_models(_task, is_positive_given)
    key = repr((digest, classes, positive, models))
    return Pool(
        key, own_predictions.from_table(_task, models), {"predictions": True}, models=models
    )


def _ask_for_the_truth(task: Task) -> None:
    """Stop the page and ask for the label, if only its place in the file speaks for a column."""
    if workspace.get("table-label") == task.label or not own_predictions.is_truth_in_doubt(task):
        return
    st.write(str(TRUTH_IN_DOUBT))
    columns = as_options([*task.features, task.label])
    question = replace(
        table.label(),
        label=tr("Which column holds the true labels?"),
        default=None,
        options=columns,
        help=None,
    )
    question.draw(320, tr("Pick one"))
    st.stop()
