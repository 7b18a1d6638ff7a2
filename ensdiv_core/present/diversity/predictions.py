"""Where a set of predictions comes from, and what to know of it."""

import numpy as np

from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.messages import Message, paragraph
from ensdiv_core.tables.class_notices import LOPSIDED

PREDICTIONS_OR_FEATURES = Message("The columns could be your own models' predictions, or features.")
TRUTH_IN_DOUBT = Message(
    "Several columns hold the same classes, and no name says which of them is the truth."
)


def scope(predictions: Predictions) -> Message:
    """Say which rows were scored, and how."""
    n_rows, n_set_aside = len(predictions.task.y), predictions.n_set_aside
    n_scored = len(predictions.rows) + n_set_aside
    if n_scored < n_rows:
        rows = Message("{n_scored:,} of the {n:# row|# rows}", n_scored=n_scored, n=n_rows)
    else:
        rows = Message("{n:# row|# rows}", n=n_rows)
    hidden = Message("{n:# of them is|# of them are} set aside, and not shown.", n=n_set_aside)
    return paragraph(_how_scored(predictions, rows), hidden if n_set_aside else None)


def _how_scored(predictions: Predictions, rows: Message) -> Message:
    task, trainer = predictions.task, predictions.trainer
    if trainer is None:
        return Message(
            "The {rows} and their predictions are your own. Nothing is trained.", rows=rows
        )
    if trainer.tutorial:
        return Message(
            "The scores come from {rows}, held out by one split (seed {seed}). The numbers are "
            "unscaled.",
            rows=rows,
            seed=trainer.seed,
        )
    if task.times is not None:
        training = Message(
            "Each was predicted by classifiers trained on earlier rows (seed {seed}).",
            seed=trainer.seed,
        )
    elif task.groups is not None:
        training = Message(
            "Each was predicted by classifiers trained on other folds, related rows kept together "
            "(seed {seed}).",
            seed=trainer.seed,
        )
    else:
        training = Message(
            "Each was predicted by classifiers trained on the other folds (seed {seed}).",
            seed=trainer.seed,
        )
    return paragraph(Message("The scores come from {rows}.", rows=rows), training)


def notices(predictions: Predictions) -> list[str]:
    """Give the warnings and the remarks together."""
    about_models = [*predictions.failures, *predictions.warnings, *predictions.remarks]
    return [*about_models, *_rare_class(predictions)]


def warnings(predictions: Predictions) -> list[str]:
    """Give the notices that a user may have to act on."""
    return [*predictions.failures, *predictions.warnings, *_rare_class(predictions)]


def _rare_class(predictions: Predictions) -> list[str]:
    """Say how much of the rarest class is found, where a large class hides that in the accuracy."""
    counts, names = np.bincount(predictions.truth), predictions.names
    if counts.max() < LOPSIDED * counts.sum():
        return []
    rare = np.where(counts > 0, counts, counts.max() + 1).argmin()
    recall = (predictions.classes[:, predictions.truth == rare] == rare).mean(axis=1)
    rows = {"n": counts[rare], "class_name": predictions.task.classes[rare]}
    if f"{recall.min():.0%}" == f"{recall.max():.0%}":
        found = Message(
            "Of the {n:# row|# rows} of “{class_name}”, each classifier finds {share:.0%}.",
            share=recall.max(),
            **rows,
        )
    else:
        found = Message(
            "Of the {n:# row|# rows} of “{class_name}”, the classifiers find {lowest:.0%} "
            "({worst}) to {highest:.0%} ({best}).",
            lowest=recall.min(),
            worst=predictions.title(names[recall.argmin()]),
            highest=recall.max(),
            best=predictions.title(names[recall.argmax()]),
            **rows,
        )
    return [found]
