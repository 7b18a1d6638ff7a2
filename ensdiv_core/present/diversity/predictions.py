"""Where a set of predictions comes from, and what to know of it."""

from collections.abc import Iterable
from typing import assert_never

import numpy as np

from ensdiv_core.candidates import notices as kinds
from ensdiv_core.candidates.keys import title_of
from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.messages import Message, listed, paragraph
from ensdiv_core.tables.class_notices import LOPSIDED

PREDICTIONS_OR_FEATURES = Message("The columns could be your own models' predictions, or features.")
TRUTH_IN_DOUBT = Message(
    "Several columns hold the same classes, and no name says which of them is the truth."
)
_ROUTINE = (
    kinds.Sampled,
    kinds.ProbabilityOf,
    kinds.Percentages,
    kinds.LogOdds,
    kinds.ProbabilityOfLabel,
    kinds.ClassesByNumber,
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
    return [*sentences(predictions.notices), *_rare_class(predictions)]


def warnings(predictions: Predictions) -> list[str]:
    """Give the notices that a user may have to act on."""
    loud = [notice for notice in predictions.notices if not isinstance(notice, _ROUTINE)]
    return [*sentences(loud), *_rare_class(predictions)]


def remarks(predictions: Predictions) -> list[str]:
    """Give the notices that are no warnings."""
    return sentences(n for n in predictions.notices if isinstance(n, _ROUTINE))


def sentences(notices: Iterable[kinds.Notice]) -> list[str]:
    return [_sentence(notice) for notice in notices]


def _sentence(notice: kinds.Notice) -> Message:
    match notice:
        case kinds.Failed(name, reason):
            return Message("{name} is left out: {reason}", name=title_of(name), reason=reason)
        case kinds.Sampled(n_rows, sizes):
            return Message(
                "Some classifiers are trained on a sample of the {n:,} rows: {samples}.",
                n=n_rows,
                samples=[
                    Message("{name} on {n:,}", name=title_of(name), n=n)
                    for name, n in sizes.items()
                ],
            )
        case kinds.CalibratedOnOneCluster(name):
            return Message(
                "One fold trains on a single group or period, which cannot show how well the "
                "{name} carries over to another. Its probabilities there may be too sure.",
                name=title_of(name),
            )
        case kinds.NoPredictions(columns):
            return Message(
                "These columns are not used as models: {columns}. A model gives labels, or "
                "probabilities from 0 to 1. Those of several classes need a column for each, with "
                "the class in its name, and must sum to 1.",
                columns=listed(columns, 10),
            )
        case kinds.ProbabilityOf(class_name, columns):
            return Message(
                "These are read as the probability of “{class_name}”: {columns}.",
                class_name=class_name,
                columns=columns,
            )
        case kinds.Percentages(names):
            return Message("These are read as percentages: {names}.", names=names)
        case kinds.LogOdds(names):
            return Message(
                "These hold decision values, so 1 / (1 + exp(−value)) is taken as their "
                "probability: {names}.",
                names=names,
            )
        case kinds.ProbabilityOfLabel(names):
            return Message(
                "These are read as a label and the probability of that label: {names}. If there "
                "are several other classes, they share the rest equally.",
                names=names,
            )
        case kinds.ClassesByNumber(names, classes):
            order = [
                Message("{number} is “{name}”", number=number, name=name)
                for number, name in enumerate(classes)
            ]
            return Message(
                "The columns of {names} number the classes in sorted order: {order}.",
                names=listed(names),
                order=listed(order, 6),
            )
    assert_never(notice)


def _rare_class(predictions: Predictions) -> list[str]:
    """Say how much of the rarest class is found, where a large class hides that in the accuracy."""
    counts, names = np.bincount(predictions.truth), predictions.names
    if counts.max() < LOPSIDED * counts.sum():
        return []
    rare = np.where(counts > 0, counts, counts.max() + 1).argmin()
    recall = (predictions.classes[:, predictions.truth == rare] == rare).mean(axis=1)
    return [
        Message(
            "Of the {n:# row|# rows} of “{class_name}”, the classifiers find {lowest:.0%} "
            "({worst}) to {highest:.0%} ({best}).",
            n=counts[rare],
            class_name=predictions.task.classes[rare],
            lowest=recall.min(),
            worst=predictions.title(names[recall.argmin()]),
            highest=recall.max(),
            best=predictions.title(names[recall.argmax()]),
        )
    ]
