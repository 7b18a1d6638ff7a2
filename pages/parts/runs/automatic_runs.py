"""The runs that ensdiv starts by itself: trainings and importances."""

from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.messages import Message
from ensdiv_core.present.diversity import tables as diversity_tables
from ensdiv_core.present.diversity.predictions import notices, scope
from ensdiv_core.runs.kinds import importances, timed_trainings, trainings
from ensdiv_core.runs.store import Run
from pages.parts.common import results, runs, text, workspace
from pages.parts.last_steps import reasons


def training(run: Run) -> None:
    outcome = Message(
        "{headline}. They are kept so that nothing is trained twice. It is safe to delete them.",
        headline=run.headline,
    )
    runs.state(run, outcome if run.headline else None)
    if run.state == "done":
        _scores(trainings.load(workspace.store(), run).predictions())


def timed_training(run: Run) -> None:
    runs.state(run, None)
    if finished := timed_trainings.load(workspace.store(), run):
        _scores(finished.training.predictions().warning_of(finished.notices))


def _scores(predictions: Predictions) -> None:
    results.show(diversity_tables.scores(predictions), "classifier-scores")
    text.aside(scope(predictions), *notices(predictions))


def importance(run: Run) -> None:
    runs.state(run, None)
    if measured := importances.load(workspace.store(), run):
        reasons.importance(measured)
