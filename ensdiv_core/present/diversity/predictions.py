"""Where a set of predictions comes from, and what to know of it."""

from collections.abc import Iterable
from typing import assert_never

import numpy as np

from ensdiv_core.candidates import notices as kinds
from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.messages import listed
from ensdiv_core.tables.class_notices import LOPSIDED
from ensdiv_core.words import counted

PREDICTIONS_OR_FEATURES = "The columns could be your own models' predictions, or features."
TRUTH_IN_DOUBT = (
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


def scope(predictions: Predictions) -> str:
    """Which rows were scored, and how."""
    task, trainer = predictions.task, predictions.trainer
    n_scored = len(predictions.rows) + predictions.n_set_aside
    which = counted(len(task.y), "row")
    if n_scored < len(task.y):
        which = f"{n_scored:,} of the {which}"
    if trainer is None:
        how = f"The {which} and their predictions are your own. Nothing is trained."
    elif trainer.tutorial:
        how = (
            f"The scores come from {which}, held out by one split (seed {trainer.seed}). The "
            "numbers are unscaled."
        )
    else:
        how = (
            f"The scores come from {which}. Each was predicted by classifiers trained on "
            f"{_training_rows(predictions)} (seed {trainer.seed})."
        )
    if not predictions.n_set_aside:
        return how
    hidden = counted(predictions.n_set_aside, "of them is", "of them are")
    return f"{how} {hidden} set aside, and not shown."


def _training_rows(predictions: Predictions) -> str:
    if predictions.task.times is not None:
        return "earlier rows"
    if predictions.task.groups is not None:
        return "other folds, related rows kept together"
    return "the other folds"


def notices(predictions: Predictions) -> list[str]:
    return [*sentences(predictions.notices), *_rare_class(predictions)]


def warnings(predictions: Predictions) -> list[str]:
    """The notices that a user may have to act on."""
    loud = [notice for notice in predictions.notices if not isinstance(notice, _ROUTINE)]
    return [*sentences(loud), *_rare_class(predictions)]


def remarks(predictions: Predictions) -> list[str]:
    """The other notices."""
    return sentences(n for n in predictions.notices if isinstance(n, _ROUTINE))


def sentences(found: Iterable[kinds.Notice]) -> list[str]:
    return [_sentence(notice) for notice in found]


def _sentence(notice: kinds.Notice) -> str:
    match notice:
        case kinds.Failed(name, reason):
            return f"{name} is left out: {reason}"
        case kinds.Sampled(n_rows, sizes):
            samples = ", ".join(f"{name} on {size:,}" for name, size in sizes.items())
            return f"Some classifiers are trained on a sample of the {n_rows:,} rows: {samples}."
        case kinds.CalibratedOnOneCluster(name):
            return (
                f"One fold trains on a single group or period, which cannot show how well the "
                f"{name} carries over to another. Its probabilities there may be too sure."
            )
        case kinds.NoPredictions(columns):
            return (
                f"These columns are not used as models: {listed(columns, 10)}. A model gives "
                "labels, or probabilities from 0 to 1. Those of several classes need a column for "
                "each, with the class in its name, and must sum to 1."
            )
        case kinds.ProbabilityOf(class_name, columns):
            return f"These are read as the probability of “{class_name}”: {', '.join(columns)}."
        case kinds.Percentages(names):
            return f"These are read as percentages: {', '.join(names)}."
        case kinds.LogOdds(names):
            return (
                "These hold decision values, so 1 / (1 + exp(−value)) is taken as their "
                f"probability: {', '.join(names)}."
            )
        case kinds.ProbabilityOfLabel(names):
            return (
                f"These are read as a label and the probability of that label: {', '.join(names)}. "
                "If there are several other classes, they share the rest equally."
            )
        case kinds.ClassesByNumber(names, classes):
            order = listed([f"{at} is “{name}”" for at, name in enumerate(classes)], 6)
            return f"The columns of {listed(names)} number the classes in sorted order: {order}."
    assert_never(notice)


def _rare_class(predictions: Predictions) -> list[str]:
    """Where one class dwarfs the others, what accuracy hides."""
    counts, names = np.bincount(predictions.truth), predictions.names
    if counts.max() < LOPSIDED * counts.sum():
        return []
    rare = np.where(counts > 0, counts, counts.max() + 1).argmin()
    recall = (predictions.classes[:, predictions.truth == rare] == rare).mean(axis=1)
    return [
        f"Of the {counted(counts[rare], 'row')} of “{predictions.task.classes[rare]}”, the "
        f"classifiers find {recall.min():.0%} ({names[recall.argmin()]}) to {recall.max():.0%} "
        f"({names[recall.argmax()]})."
    ]
