"""Whether a table holds features, or the predictions of the user's own models.

Features of 0 and 1, or scaled from 0 to 1, have the form of predictions. So the form alone is
not enough: the names must say so too, or else every column must follow the label as a model does.
"""

from collections.abc import Collection, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from ensdiv_core.candidates.model_columns import other_scales, without_ids_and_bookkeeping
from ensdiv_core.learners.folds import stratified_sample
from ensdiv_core.tables.classes import class_positions
from ensdiv_core.tables.label import default_label
from ensdiv_core.tables.limits import MAX_MODELS
from ensdiv_core.tables.predicted import could_be_predictions, probability_columns
from ensdiv_core.tables.reading import Table
from ensdiv_core.tables.roles import is_named_as_a_model, names_only_a_model
from ensdiv_core.tables.task import make_task
from ensdiv_core.tables.truth import are_names, are_probabilities, is_surely_the_truth

_ROWS_SEEN = 2000
_MIN_SKILL = 0.1
"""Above chance, in AUC or in the share of each class that is found. Few keep a weaker model."""
_MIN_CORRELATION = 0.1
"""Models agree with each other. Features that each add a part to the label do not."""


Contents = Literal["features", "predictions", "unclear"]


def contents_of(table: Table, label: str | None = None, unused: Collection[Any] = ()) -> Contents:
    """Judge before any guard has acted, since a perfect model looks like a leak."""
    left_out = [name for name in table.frame.columns if name in unused]
    label = default_label(table) if label is None else label
    if not any(c.is_plain and c.name not in (label, *left_out) for c in table.columns):
        return "features"
    task = make_task(table, label, left_out=left_out, are_predictions=True)
    rows = stratified_sample(task.y, _ROWS_SEEN, np.random.default_rng(0))
    X, y, classes = task.X.iloc[rows], task.y[rows], task.classes
    groups = probability_columns(X, classes)
    # One-hot features sum to 1 as well.
    graded = [g for g in groups if any(X[name].nunique() > 2 for name in g.columns)]
    grouped = [name for group in graded for name in group.columns]
    if X.shape[1] - len(grouped) > 3 * MAX_MODELS:
        return "features"
    others = without_ids_and_bookkeeping(X.drop(columns=grouped))
    if len(graded) + others.shape[1] < 2:
        return "features"
    scaled = other_scales(others) if len(classes) == 2 else {}

    def has_the_form(name: str) -> bool:
        # With more classes, one probability is of use only beside a model's label.
        may_be_single = len(classes) == 2 or is_named_as_a_model(name)
        is_probability = may_be_single and are_probabilities(others[name])
        return name in scaled or is_probability or could_be_predictions(others[[name]], classes)

    n_named = sum(names_only_a_model(name) and has_the_form(name) for name in others)
    n_columns = len(grouped) + others.shape[1]
    is_mostly_named = len(graded) + n_named >= 2 and len(grouped) + n_named >= n_columns / 2
    if not all(map(has_the_form, others)):
        return "unclear" if is_mostly_named else "features"
    name_the_classes = are_names(classes) and could_be_predictions(others, classes)
    if graded or is_mostly_named or name_the_classes:
        return "predictions"
    behave_as_models = _behave_as_models(others, y, classes)
    if any(map(is_named_as_a_model, scaled)):  # They may be measurements with such names.
        return "unclear" if behave_as_models else "features"
    has_telling_names = is_surely_the_truth(task.label) or all(map(is_named_as_a_model, others))
    signs = has_telling_names, behave_as_models
    return "predictions" if all(signs) else "unclear" if any(signs) else "features"


def _behave_as_models(columns: pd.DataFrame, y: np.ndarray, classes: Sequence[str]) -> bool:
    """Say whether the columns agree with the label and with each other.

    One of four or more may not.
    """
    varied = columns.loc[:, columns.nunique() > 1]
    if varied.shape[1] < 2 or len(np.unique(y)) < 2:
        return False
    said = varied.apply(lambda column: _as_numbers(column, classes))
    if len(classes) == 2:
        skills = np.array([roc_auc_score(y, column) - 0.5 for _, column in said.items()])
        # Probabilities may all speak of the first class.
        skills *= np.sign(np.median(skills))
    else:
        recalls = said.eq(y, axis=0).groupby(y).mean()
        skills = recalls.mean().to_numpy() - 1 / len(classes)
    n_weak = (skills < _MIN_SKILL).sum()
    correlation = said.corr().to_numpy()[np.triu_indices(said.shape[1], k=1)].mean()
    return bool(n_weak <= (len(skills) >= 4) and correlation > _MIN_CORRELATION)


def _as_numbers(column: pd.Series, classes: Sequence[str]) -> pd.Series:
    """Give the column with labels as their classes' positions, and gaps as the median."""
    holds_labels = could_be_predictions(column.to_frame(), classes)
    numbers = class_positions(column, classes) if holds_labels else column
    return numbers.fillna(numbers.median())
