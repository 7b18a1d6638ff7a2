"""In a table of models' predictions, which column holds the true labels."""

import re
from collections.abc import Sequence

import pandas as pd

from ensdiv_core.tables.cells import as_typed
from ensdiv_core.tables.classes import as_whole_numbers, class_positions
from ensdiv_core.tables.limits import MAX_CLASSES
from ensdiv_core.tables.predicted import probability_columns
from ensdiv_core.tables.roles import is_named_as_a_model
from ensdiv_core.words import letters_of

# Names without spaces and punctuation. Only a table of predictions has one of the first kind, such
# as y_true or "Ground truth". An ordinary feature can have one of the second.
_SURE_NAME = re.compile(
    r"(ground)?truth|(y|label|class)(true|test)|(true|actual|gold|groundtruth)(y|labels?|class)"
)
_LIKELY_NAME = re.compile(r"y|labels?|class|target|outcome|true|actual|gold|observed|gt")
_MAX_SPELLINGS = 5


def is_surely_the_truth(name: str) -> bool:
    return bool(_SURE_NAME.fullmatch(letters_of(name)))


def may_be_the_truth(name: str) -> bool:
    return is_surely_the_truth(name) or bool(_LIKELY_NAME.fullmatch(letters_of(name)))


def find_truth(features: pd.DataFrame, last: str) -> str | None:
    """Name a column that is named as the truth, and that most of the others predict."""
    for name in sorted(filter(may_be_the_truth, features), key=is_surely_the_truth, reverse=True):
        classes = as_typed(features[name].dropna().drop_duplicates()).tolist()
        others = features.drop(columns=name)
        models = [other for other in others if _could_predict(others[other], classes)]
        for model in probability_columns(others, classes[:MAX_CLASSES]):
            models += [column for column in model.columns if column not in models]
        if len(models) < max(2, others.shape[1] / 2):
            continue
        if is_surely_the_truth(name):
            return name
        # With a commoner name, the last column must be one that no ordinary table has as its label.
        is_last_a_model = last in models and not may_be_the_truth(last)
        if is_last_a_model and (
            are_probabilities(others[last]) or are_names(classes) or is_named_as_a_model(last)
        ):
            return name
    return None


def _could_predict(column: pd.Series, classes: Sequence[str]) -> bool:
    values = column.dropna().drop_duplicates()
    if len(classes) == 2 and are_probabilities(values):
        return True
    # Matching spellings is slow, and a column with so many values holds measurements.
    is_few = len(values) <= _MAX_SPELLINGS * len(classes)
    return is_few and class_positions(values, classes).notna().all()


def could_be_probabilities(column: pd.Series) -> bool:
    """Say whether it holds floats from 0 to 1, even if all are 0.0 or 1.0, as labels can be."""
    filled = column.dropna()
    # Gaps turn whole numbers into floats.
    is_float = column.dtype.kind == "f" and (len(filled) == len(column) or (filled % 1).any())
    return bool(is_float and filled.between(0, 1).all())


def are_probabilities(column: pd.Series) -> bool:
    return could_be_probabilities(column) and bool((column.dropna() % 1).any())


def are_names(classes: Sequence[str]) -> bool:
    """Say whether the classes are neither whole numbers nor yes and no, as features often are."""
    are_numbers = as_whole_numbers(classes) is not None
    return not are_numbers and {"yes", "true", "y"}.isdisjoint(map(str.lower, classes))
