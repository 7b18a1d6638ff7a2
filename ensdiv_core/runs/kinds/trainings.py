"""Training as a run. A step is one candidate's predictions on one fold.

There is one run for each task and set of folds. It is taken up again whenever a candidate is
wanted that it lacks, so nothing is trained twice.
"""

import hashlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from functools import cached_property

import msgspec
import numpy as np

from ensdiv_core import messages
from ensdiv_core.candidates import stored
from ensdiv_core.candidates.keys import title_of
from ensdiv_core.candidates.learner import LearnerCandidate, is_to_be_tuned, training_packages
from ensdiv_core.candidates.out_of_fold import FoldResult, assemble, try_fold
from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.candidates.stored import StoredCandidate
from ensdiv_core.candidates.trainer import CrossValidation, Trainer
from ensdiv_core.errors import InputError
from ensdiv_core.learners import libraries
from ensdiv_core.learners.tuning import Tuned
from ensdiv_core.messages import Message, with_commas
from ensdiv_core.runs import formats, queue
from ensdiv_core.runs.files import digest_of
from ensdiv_core.runs.request import RunRequest
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.workflows.cluster import on_cluster

TRAINING_VERSION = 2
"""Raise it when a candidate or a team would predict otherwise.

It is part of the key of trainings, refits and importances, so all of them are then made again.
"""

Fits = dict[int, tuple[StoredCandidate, int]]
"""By the position of its step, a candidate and a fold, in the order of training."""


class Request(RunRequest, frozen=True):
    task: formats.StoredTask
    trainer: Trainer
    n_folds: int
    candidates: dict[str, str]
    """Those that were last wanted: for the digest of each one's file, its name."""
    version: int
    scheduler: str | None = None


def settings(run: Run) -> dict[str, str]:
    asked = Request.of(run)
    classifiers = map(title_of, sorted(asked.candidates.values()))
    folds = Message("the tutorial's one split") if asked.trainer.tutorial else str(asked.n_folds)
    return {
        Message("Label"): asked.task.label,
        Message("Classifiers"): with_commas(classifiers),
        Message("Folds"): folds,
        Message("Seed"): str(asked.trainer.seed),
        Message("Version of the method"): str(asked.version),
    }


def renewed(run: Run) -> Run:
    if run.request["version"] == TRAINING_VERSION:
        return run
    subject = f"{run.subject.split()[0]} {TRAINING_VERSION}"
    return replace(run, subject=subject, request=run.request | {"version": TRAINING_VERSION})


def id_of(candidate: StoredCandidate) -> str:
    return digest_of(_as_wanted(candidate))


def _as_wanted(candidate: StoredCandidate) -> bytes:
    """Encode it without what tuning has found, which is a result and is stored with the steps."""
    if isinstance(candidate, LearnerCandidate):
        candidate = msgspec.structs.replace(candidate, tuned=())
    return stored.to_bytes(candidate)


def _position(candidate_id: str, fold: int) -> int:
    """Give the position at which a step is stored.

    It follows from the candidate and the fold, in whatever order.
    """
    return int(hashlib.sha256(f"{candidate_id} {fold}".encode()).hexdigest()[:15], 16)


def _positions(candidate_id: str, n_folds: int) -> set[int]:
    return {_position(candidate_id, fold) for fold in range(n_folds)}


@dataclass(frozen=True, eq=False)
class Training:
    """The out-of-fold predictions that someone wants, be they stored yet or not."""

    store: Store
    owner: str
    cv: CrossValidation
    candidates: Sequence[StoredCandidate]
    scheduler: str | None = None
    """The address of a Dask scheduler for the fits. None is this machine."""
    run_id: str | None = None
    """The one run to read, whichever version of the method made it. None finds the current one."""

    @property
    def _subject(self) -> str:
        return f"{self.cv.digest} {TRAINING_VERSION}"

    @cached_property
    def _ids(self) -> list[str]:
        return list(map(id_of, self.candidates))

    def run(self) -> Run | None:
        if self.run_id:
            return self.store.run(self.run_id)
        runs = self.store.runs(owner=self.owner, kind="training", subject=self._subject)
        return runs[0] if runs else None

    def by_earlier_methods(self) -> list["Training"]:
        """Give what earlier versions of the method stored for the same folds, newest first."""
        subjects = {f"{self.cv.digest} {version}" for version in range(1, TRAINING_VERSION)}
        runs = self.store.runs(owner=self.owner, kind="training")
        return [load(self.store, run) for run in runs if run.subject in subjects]

    def finished(self) -> list[StoredCandidate]:
        """Give the candidates that were tried on every fold, with what tuning found for them."""
        if (run := self.run()) is None:
            return []
        present = self.store.positions(run.id)
        return [
            self._with_tuned(run, candidate)
            for candidate, id_ in zip(self.candidates, self._ids, strict=True)
            if _positions(id_, len(self.cv.folds)) <= present
        ]

    def _with_tuned(self, run: Run, candidate: StoredCandidate) -> StoredCandidate:
        if not is_to_be_tuned(candidate):
            return candidate
        steps = self.store.steps_at(run.id, list(_positions(id_of(candidate), len(self.cv.folds))))
        return candidate.with_tuned(item for data in steps.values() for item in _read_tuned(data))

    def start(self, table_name: str, even_if_stopped: bool = False) -> Run | None:
        """Have the missing candidates trained. Give their run, or None if none is missing.

        A run that was cut short while it worked on them stays so, unless the caller insists.
        """
        finished, run = self.finished(), self.run()
        missing = set(self._ids) - set(map(id_of, finished))
        if not missing:
            return None
        wanted = {id_: each.name for id_, each in zip(self._ids, self.candidates, strict=True)}
        if run is None:
            return self._submit(table_name, wanted)
        earlier = Request.of(run)
        if missing <= set(earlier.candidates) and earlier.scheduler == self.scheduler:
            is_under_way = run.is_active and set(earlier.candidates) == set(wanted)
            stays_stopped = run.is_cut_short and not even_if_stopped
            if is_under_way or stays_stopped:
                return run
        # Those that are no longer wanted are dropped. Whoever still waits for them asks again.
        asked = msgspec.structs.replace(earlier, candidates=wanted, scheduler=self.scheduler)
        files = list(map(_as_wanted, self.candidates))
        if run.is_cut_short:
            # Writing the task again repairs its stored files, if they are damaged.
            files += formats.write_task(self.cv.task, self.cv.folds)[1]
        return queue.resume(self.store, run, asked, files)

    def _submit(self, table_name: str, wanted: dict[str, str]) -> Run:
        cv, name = self.cv, Message("{file}: classifiers", file=table_name)
        task, task_files = formats.write_task(cv.task, cv.folds)
        asked = Request(task, cv.trainer, len(cv.folds), wanted, TRAINING_VERSION, self.scheduler)
        files = [*map(_as_wanted, self.candidates), *task_files]
        submission = queue.Submission("training", name, self._subject, asked, files)
        return queue.submit(self.store, submission, self.owner)

    def forget_failures(self) -> None:
        """Drop the failed steps so that they are tried again, since their cause may have passed."""
        if run := self.run():
            results = self._results(run, self._ids)
            failed = [at for at, result in results.items() if isinstance(result, str)]
            self.store.drop_steps(run, failed)

    def predictions(self, candidates: Sequence[StoredCandidate] | None = None) -> Predictions:
        """Give the predictions of some finished candidates or, by default, of all of them."""
        candidates = self.finished() if candidates is None else candidates
        return assemble(self.cv, candidates, self._by_fold(candidates))

    def scores(self, candidate: StoredCandidate) -> list[np.ndarray]:
        """Give what a finished candidate gave for each fold."""
        [by_fold] = self._by_fold([candidate])
        if reasons := [result for result in by_fold if isinstance(result, str)]:
            raise InputError(
                "{classifier} is not trained on every fold. {reason}",
                classifier=title_of(candidate.name),
                reason=reasons[0],
            )
        return [np.asarray(result) for result in by_fold]

    def _by_fold(self, candidates: Sequence[StoredCandidate]) -> list[list[FoldResult]]:
        ids = list(map(id_of, candidates))
        run, folds = self.run(), range(len(self.cv.folds))
        results = self._results(run, ids) if run else {}
        deleted = Message("Its predictions have just been deleted.")
        return [[results.get(_position(id_, fold), deleted) for fold in folds] for id_ in ids]

    def _results(self, run: Run, ids: Sequence[str]) -> dict[int, FoldResult]:
        positions = [at for id_ in ids for at in _positions(id_, len(self.cv.folds))]
        steps = self.store.steps_at(run.id, positions)
        return {position: _read_result(data) for position, data in steps.items()}


def add_results(
    store: Store, run: Run, candidate: StoredCandidate, by_fold: Sequence[FoldResult]
) -> None:
    for fold, result in enumerate(by_fold):
        store.add_step(run, _position(id_of(candidate), fold), _write_result(result))


def _step(cv: CrossValidation, candidate: StoredCandidate, fold: int) -> bytes:
    """Train on one fold. The first fold's step also tunes for the final model."""
    if not is_to_be_tuned(candidate):
        return _write_result(try_fold(cv, candidate, fold))
    found = [candidate.tuned_for(cv, number) for number in ([fold] if fold else [None, fold])]
    result = try_fold(cv, candidate.with_tuned(found), fold)
    return _write_result(result, tuned=msgspec.json.encode(found).decode())


def _write_result(result: FoldResult, **more: str) -> bytes:
    stored_result = messages.to_json(result) if isinstance(result, str) else result
    return formats.pack(result=stored_result, **more)


def _read_tuned(data: bytes) -> list[tuple[int, Tuned]]:
    text = formats.unpack(data).get("tuned", "[]")
    return msgspec.json.decode(text, type=list[tuple[int, Tuned]])


def _read_result(data: bytes) -> FoldResult:
    result = formats.unpack(data)["result"]
    return messages.from_json(result) if isinstance(result, str) else result


def load(store: Store, run: Run) -> Training:
    asked = Request.of(run)
    cv = formats.read_cross_validation(store.files, asked.task, asked.trainer)
    candidates = [stored.from_bytes(store.files.get(id_)) for id_ in asked.candidates]
    candidates.sort(key=lambda candidate: candidate.name)
    return Training(store, run.owner, cv, candidates, run_id=run.id)


def work(store: Store, run: Run) -> None:
    asked = Request.of(run)
    cv = formats.read_cross_validation(store.files, asked.task, asked.trainer)
    headline = Message("Out-of-fold predictions for {n:# row|# rows}", n=len(cv.task.y))
    # Other candidates may be asked for meanwhile.
    while fits := _missing_fits(store, store.run(run.id)):
        _show_progress(store, run, len(fits))
        if scheduler := Request.of(store.run(run.id)).scheduler:
            jobs = {position: (0, *fit) for position, fit in fits.items()}
            steps = on_cluster(scheduler, _step, [cv], jobs)
        else:
            steps = _locally(store, run, cv, fits)
        for position, step in steps:
            store.add_step(run, position, step, headline)
            _show_progress(store, run, len(fits))


def _locally(
    store: Store, run: Run, cv: CrossValidation, fits: Fits
) -> Iterator[tuple[int, bytes]]:
    def if_still_wanted(candidate: StoredCandidate, fold: int) -> bytes | None:
        is_wanted = id_of(candidate) in Request.of(store.run(run.id)).candidates
        return _step(cv, candidate, fold) if is_wanted else None

    libraries.load(training_packages(candidate for candidate, _ in fits.values()))
    with ThreadPoolExecutor(queue.cores_per_run()) as threads:
        jobs = {threads.submit(if_still_wanted, *fit): position for position, fit in fits.items()}
        for job in as_completed(jobs):
            if (result := job.result()) is not None:
                yield jobs[job], result


def _missing_fits(store: Store, run: Run) -> Fits:
    asked, present = Request.of(run), store.positions(run.id)
    candidates = {id_: stored.from_bytes(store.files.get(id_)) for id_ in asked.candidates}
    fits = {
        _position(id_, fold): (candidate, fold)
        for id_, candidate in sorted(candidates.items(), key=lambda item: item[1].training_order)
        for fold in range(asked.n_folds)
    }
    return {position: fit for position, fit in fits.items() if position not in present}


def _show_progress(store: Store, run: Run, n_fits: int) -> None:
    now = store.run(run.id)
    waiting, status = _missing_fits(store, now), Message("Finishing")
    if waiting:
        candidate, fold = next(iter(waiting.values()))
        values = {
            "classifier": title_of(candidate.name),
            "fold": fold + 1,
            "n_folds": Request.of(now).n_folds,
        }
        if is_to_be_tuned(candidate):
            status = Message("Tuning {classifier}, fold {fold} of {n_folds}", **values)
        else:
            status = Message("Training {classifier}, fold {fold} of {n_folds}", **values)
    store.show(run, max(0, 1 - len(waiting) / n_fits), status)
