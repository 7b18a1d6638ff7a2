"""The flags that choose candidates, and the predictions that they lead to."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, cast

from typer import Exit, Option

from ensdiv_core.candidates import own_predictions
from ensdiv_core.candidates.attempt import Attempt
from ensdiv_core.candidates.keys import KEYS, SEARCH_KEY
from ensdiv_core.candidates.learner import LearnerCandidate
from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.candidates.recognising import contents_of
from ensdiv_core.candidates.schedule import Threads
from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.candidates.stored import StoredCandidate
from ensdiv_core.candidates.trainer import CrossValidation
from ensdiv_core.cli.options import Scheduler, TaskFlags, keys_in
from ensdiv_core.cli.output import notify, progress_bar
from ensdiv_core.cli.settings import parse_changes, search_design, take_settings
from ensdiv_core.cli.waiting import how_to_resume, train, wait
from ensdiv_core.errors import InputError, first_line
from ensdiv_core.learners.rebalancing import REBALANCINGS, Rebalancing
from ensdiv_core.learners.registry import CLASSIFIERS
from ensdiv_core.messages import Message, paragraph
from ensdiv_core.present.diversity import predictions as wording
from ensdiv_core.present.search import sentences as search_words
from ensdiv_core.runs import queue
from ensdiv_core.runs.kinds import searches
from ensdiv_core.runs.kinds.trainings import Training
from ensdiv_core.runs.store import Store
from ensdiv_core.runs.troubles import StoreError
from ensdiv_core.tables.reading import Table
from ensdiv_core.tables.task import Task
from ensdiv_core.time_limit import Deadline
from ensdiv_core.workflows.candidates import CandidateSpec
from ensdiv_core.workflows.team import TeamSpec
from ensdiv_core.workflows.team_in_time import InTime, predict_in_time

_SEARCH_PREFIX = f"{SEARCH_KEY}."


@dataclass(frozen=True, eq=False)
class Predicted:
    """Predictions, with the candidates that made them or the columns of the user's own models."""

    predictions: Predictions
    candidates: Sequence[StoredCandidate] = ()
    models: Sequence[own_predictions.ModelColumns] = ()
    in_time: InTime[LearnerCandidate] | None = None
    """Under a time limit, this holds the folds' models and says what was cut."""

    @classmethod
    def of(cls, predictions: Predictions, tried: Sequence[StoredCandidate]) -> "Predicted":
        """Print the notices, and keep the candidates that did not fail."""
        notify(wording.notices(predictions))
        return cls(predictions, [each for each in tried if each.name in predictions.names])


@dataclass(frozen=True)
class ClassifierFlags:
    classifiers: Annotated[
        str | None,
        Option(
            help=Message(
                "The classifiers to train, separated by commas. Choose from: {keys}.", keys=KEYS
            )
        ),
    ] = None
    changes: Annotated[
        list[str] | None,
        Option(
            "--set",
            help=Message(
                "Change a classifier's setting, such as svm.C=10 or mcsbfs.n_members=5. May be "
                "repeated."
            ),
        ),
    ] = None
    tune: Annotated[
        bool,
        Option(
            "--tune",
            help=Message(
                "Search for each classifier's settings, within the training rows of each fold. "
                "Those that --set changes are kept."
            ),
        ),
    ] = False
    rare_classes: Annotated[
        str | None,
        Option(
            help=Message(
                "Train with class weights or with SMOTE, and then calibrate. One of: {options}.",
                options=list(REBALANCINGS),
            )
        ),
    ] = None
    tutorial: Annotated[
        bool,
        Option(
            "--tutorial",
            help=Message(
                "Use the tutorial's settings: six classifiers, one 70/30 split, no scaling and "
                "seed 1."
            ),
        ),
    ] = False
    seed: Annotated[int | None, Option(help=Message("The random seed. The default is 0."))] = None
    predictions: Annotated[
        bool | None,
        Option(
            "--predictions/--features",
            help=Message("Say whether the columns hold your models' predictions or features."),
        ),
    ] = None
    scheduler: Scheduler = None

    def are_own(self, table: Table, task_flags: TaskFlags, n_files: int) -> bool:
        """Say whether the table holds the predictions of the user's own models."""
        is_cut = task_flags.cut_at or task_flags.cut_into is not None
        if self.predictions is not None or self.classifiers is not None or is_cut:
            return bool(self.predictions)
        unused = [*(task_flags.leave_out or ()), task_flags.group, task_flags.time]
        contents = "predictions" if n_files > 1 else contents_of(table, task_flags.label, unused)
        if contents == "unclear":
            way_back = Message(
                "They are taken as features. If they are predictions, add --predictions."
            )
            notify([paragraph(wording.PREDICTIONS_OR_FEATURES, way_back)])
        return contents == "predictions"

    @property
    def spec(self) -> CandidateSpec:
        named = None if self.classifiers is None else keys_in(self.classifiers)
        spec = CandidateSpec(
            named,
            tutorial=self.tutorial,
            seed=self.seed,
            tune=self.tune,
            rebalancing=cast(Rebalancing, self.rare_classes),
        )
        changes = parse_changes([p for p in self.changes or () if not p.startswith(_SEARCH_PREFIX)])
        settings = {key: take_settings(key, changes) for key in spec.keys if key in CLASSIFIERS}
        if changes or (self._search_settings and not spec.has_search):
            raise InputError(
                "Use --set only for the classifiers that you chose: {keys}.", keys=spec.keys
            )
        return replace(spec, settings={key: own for key, own in settings.items() if own})

    @property
    def _search_settings(self) -> list[str]:
        pairs = [pair for pair in self.changes or () if pair.startswith(_SEARCH_PREFIX)]
        return [pair.removeprefix(_SEARCH_PREFIX) for pair in pairs]

    def read(self, task: Task, task_flags: TaskFlags) -> Predicted:
        if self.tune or self.rare_classes:
            raise InputError(
                "--tune and --rare-classes are for classifiers that ensdiv trains, but this table "
                "holds predictions. Leave them out, or add --features."
            )
        if task_flags.label is None and own_predictions.is_truth_in_doubt(task):
            raise InputError(paragraph(wording.TRUTH_IN_DOUBT, Message("Name it with --label.")))
        models = own_predictions.find_models(task, task_flags.positive is not None)
        predictions = own_predictions.from_table(task, models)
        notify(wording.notices(predictions))
        return Predicted(predictions, models=models)

    def train(self, task: Task, spec: CandidateSpec, source: searches.Source) -> Predicted:
        spec.check()
        candidates = list[StoredCandidate](spec.for_task(task).candidates())
        cv = spec.trainer.cross_validation(task)
        with _usable_store() as store:
            if spec.has_search:
                candidates.append(_search(store, source, cv, self._search_settings))
            training = Training(store, "", cv, candidates, self.scheduler)
            train(training, source.file)
            finished = training.finished()
            predictions = training.predictions(finished)
        return Predicted.of(predictions, finished)

    def train_in_time(
        self, task: Task, spec: CandidateSpec, team_spec: TeamSpec, deadline: Deadline
    ) -> Predicted:
        """Train in this process and store nothing, since a worker would take seconds to start."""
        if self.scheduler:
            raise InputError("A time limit holds only on this machine. Leave out --scheduler.")
        spec.check()
        cv, candidates = spec.trainer.cross_validation(task), spec.for_task(task).candidates()
        with progress_bar() as update:

            def show(attempt: Attempt) -> None:
                update(*attempt.progress(deadline))

            with Threads.started(queue.cores_per_run(), show) as threads:
                found = predict_in_time(cv, candidates, team_spec, deadline, threads, spec.searches)
        return replace(Predicted.of(found.predictions(), found.candidates), in_time=found)


def _search(
    store: Store, source: searches.Source, cv: CrossValidation, pairs: Sequence[str]
) -> SearchCandidate:
    """Give a finished search on the same folds, with any settings in `pairs`, or run a new one."""
    design = search_design(pairs, cv.trainer.seed)
    for run in searches.on_folds(store, "", cv):
        if run.state == "done" and (not pairs or searches.Request.of(run).design.equals(design)):
            break
    else:
        run = wait(store, queue.submit(store, searches.request(source, cv.task, design)))
    result = searches.load(store, run.id).result
    if run.state != "done" or result is None:
        notify([how_to_resume(run)])
        raise Exit(1)
    origin = Message("MCSBFS comes from the search in run {run}.", run=run.id)
    notify([paragraph(origin, search_words.design(result.design))])
    return SearchCandidate.of(result)


@contextmanager
def _usable_store() -> Iterator[Store]:
    """Give the store, or a temporary one if it is in trouble, as no earlier work is needed."""
    try:
        store = Store()
        store.check_writable()
    except StoreError as error:
        notify(
            [paragraph(first_line(error), Message("Until then, what is trained is not stored."))]
        )
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            yield Store(Path(folder))
    else:
        yield store
