"""Short ways to the things that many tests need."""

import io
import os
import runpy
import sys
import zipfile
from contextlib import redirect_stdout, suppress
from unittest.mock import patch

import numpy as np
import pandas as pd
import psutil

from ensdiv_core.candidates.learner import LearnerCandidate
from ensdiv_core.candidates.out_of_fold import predict_out_of_fold
from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.candidates.stored import TeamRecipe
from ensdiv_core.candidates.trainer import Trainer
from ensdiv_core.learners.recipe import Classifier
from ensdiv_core.present.files.predict_script import predict_script
from ensdiv_core.tables.layout import Layout
from ensdiv_core.tables.task import Task
from ensdiv_core.team_model.combiner import Combiner
from ensdiv_core.team_model.export import to_stock
from ensdiv_core.workflows.model import train_model


def candidates(*classifiers):
    """Each is a learner's id, or a `Classifier`."""
    return [LearnerCandidate.of(Classifier(c) if isinstance(c, str) else c) for c in classifiers]


def trained_on(task, classifier, trainer=None):
    [candidate] = candidates(classifier)
    return candidate.fit(task, trainer or Trainer())


def out_of_fold(task, classifiers, trainer=None):
    cv = (trainer or Trainer()).cross_validation(task)
    return predict_out_of_fold(cv, candidates(*classifiers))


def saved_model(task, layout, classifiers, vote):
    members = candidates(*classifiers)
    recipe = TeamRecipe(Trainer(), members, Combiner.equal(vote, len(members)))
    return train_model(task, recipe, layout)


def saved_search(result):
    return train_model(result.task, TeamRecipe.of_search(SearchCandidate.of(result)), Layout())


def stock_of(team, task):
    return to_stock(team, task.X, task.labels)


def predictions_of(truth, probabilities):
    classes = tuple("abcdefghij"[: probabilities.shape[2]])
    positive = 1 if len(classes) == 2 else None
    task = Task(pd.DataFrame(index=range(len(truth))), truth, "y", classes, positive)
    names = tuple(f"m{n}" for n in range(len(probabilities)))
    return Predictions(task, np.arange(len(truth)), names, probabilities, True)


def workers_of(store, run, starter=None):
    """The living processes that hold the run's lock, but for the one that started them."""
    pids = {int(path.suffix[1:]) for path in (store.folder / "locks").glob(f"{run.worker}.*")}
    workers = []
    for pid in pids - {starter or os.getpid()}:
        with suppress(psutil.NoSuchProcess):
            workers.append(psutil.Process(pid))
    return workers


def run_script(model, data, folder, rows=None):
    """Run the model's script on a file's bytes, in this process. Gives the script's variables."""
    (folder / "model.skops").write_bytes(model.to_bytes())
    (table := folder / "rows").write_bytes(data)
    (script := folder / "predict.py").write_text(predict_script(model, rows), encoding="utf-8")
    with (
        patch.object(sys, "argv", [script, str(table)]),
        redirect_stdout(io.TextIOWrapper(io.BytesIO())),
    ):
        return runpy.run_path(str(script))


def model_and_script(path):
    """The two files of a zip that hands a model over."""
    with zipfile.ZipFile(path) as archive:
        return archive.read("model.skops"), archive.read("predict.py").decode()


def read_csv(text):
    return pd.read_csv(io.StringIO(text), keep_default_na=False)
