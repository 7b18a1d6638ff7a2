"""The refusal of a model that is far below chance, because its classes are mixed up.

A model without skill fits every order of the classes equally badly, and is let through.
"""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import connected_components
from scipy.stats import norm, rankdata

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, listed, paragraph, quoted

_FALSE_ALARMS = 0.001
"""How often, at most, luck alone gets a model without skill refused."""
_MIN_AUC_GAIN = 0.1
"""With two classes, this is an AUC of 0.45. On many rows, a smaller gain is significant too."""
_MIN_BRIER_GAIN = 0.1
"""Out of fold, a model that only gives the classes' shares ranks the rows backwards, since a class
is rarer in the training rows of a fold that holds much of it. No other order lowers its loss."""
# On more rows times classes than this, a sample shows a mix-up as well, and far sooner.
_MAX_CELLS, _MIN_SAMPLED_ROWS = 100_000, 3000


def check_above_chance(
    names: Iterable[Hashable],
    probabilities: Iterable[np.ndarray],
    truth: np.ndarray,
    classes: Sequence[object] | np.ndarray,
) -> None:
    """Raise `InputError` if a model fits the classes far better in another order.

    Each model's `probabilities` have the shape (rows, K), and a label is a probability of 1.
    `truth` holds each row's position in `classes`.
    """
    n_checked = min(len(truth), max(_MIN_SAMPLED_ROWS, _MAX_CELLS // len(classes)))
    rows = np.random.default_rng(0).choice(len(truth), n_checked, replace=False)
    for name, given in zip(names, probabilities, strict=True):
        order = _better_order(given[rows], truth[rows])
        if order is not None:
            raise InputError(_refusal(name, given, truth, order, quoted(map(str, classes))))


def _better_order(probabilities: np.ndarray, truth: np.ndarray) -> np.ndarray | None:
    """Return the class that each column really speaks of, or None if the given order will do."""
    n_classes = probabilities.shape[1]
    one_hot = np.eye(n_classes)[truth]
    auc, standard_errors = _auc_of_columns(probabilities, one_hot)
    _, order = linear_sum_assignment(auc, maximize=True)
    min_z = norm.isf(_FALSE_ALARMS / auc.size)
    # Each set of columns that trade places is judged alone, since only two may be swapped.
    n_cycles, cycle_of = connected_components(np.eye(n_classes)[order])
    for cycle in range(n_cycles):
        columns = np.flatnonzero(cycle_of == cycle)
        fitting = order[columns]
        auc_gain = (auc[columns, fitting] - auc[columns, columns]).mean()
        z = ((auc[columns, fitting] - 0.5) / standard_errors[fitting]).mean()
        if auc_gain < _MIN_AUC_GAIN or z < min_z:
            continue
        brier_as_given = ((probabilities[:, columns] - one_hot[:, columns]) ** 2).sum()
        brier_reordered = ((probabilities[:, columns] - one_hot[:, fitting]) ** 2).sum()
        if brier_reordered < (1 - _MIN_BRIER_GAIN) * brier_as_given:
            return order
    return None


def _auc_of_columns(scores: np.ndarray, one_hot: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each column's AUC for each class against the rest, of shape (columns, K).

    With it comes each class's standard error for scores without skill, as Mann and Whitney give
    it. Ties are not corrected for, so that a class of a few rows never decides.
    """
    n_rows, sizes = len(scores), one_hot.sum(axis=0)
    n_pairs = np.maximum(sizes * (n_rows - sizes), 1)
    centred_ranks = rankdata(scores, axis=0) - (n_rows + 1) / 2
    return 0.5 + centred_ranks.T @ one_hot / n_pairs, np.sqrt((n_rows + 1) / (12 * n_pairs))


def _refusal(
    name: Hashable, given: np.ndarray, truth: np.ndarray, order: np.ndarray, classes: Sequence[str]
) -> Message:
    predicted = given.argmax(axis=1)
    finding = Message(
        "“{model}” does far worse than chance on some classes. It is right on {accuracy:.0%} of "
        "the rows, and would be right on {reordered_accuracy:.0%} with the classes in another "
        "order.",
        model=str(name),
        accuracy=np.mean(predicted == truth),
        reordered_accuracy=np.mean(order[predicted] == truth),
    )
    as_read, fitting = listed(classes, 12), listed([classes[at] for at in order], 12)
    if np.isin(given, (0, 1)).all():
        cause = Message(
            "Its labels were probably encoded in another way: where it says {classes}, it seems "
            "to mean {reordered_classes}. Correct its labels, or leave the model out.",
            classes=as_read,
            reordered_classes=fitting,
        )
    elif len(classes) == 2:
        cause = Message(
            "What is read as its probability of {second_class} is probably that of {first_class}. "
            "Give 1 minus each of its probabilities, or leave the model out.",
            second_class=classes[1],
            first_class=classes[0],
        )
    else:
        cause = Message(
            "Its columns are read as {classes}, but their order seems to be {reordered_classes}. "
            "Name each column after its class, or put the columns in the order in which they are "
            "read.",
            classes=as_read,
            reordered_classes=fitting,
        )
    return paragraph(finding, cause)
