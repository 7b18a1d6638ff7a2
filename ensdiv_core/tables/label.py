"""Which column is the label, where the user has not said."""

from ensdiv_core.tables.columns import Column
from ensdiv_core.tables.limits import MAX_MODELS
from ensdiv_core.tables.reading import Table
from ensdiv_core.tables.truth import are_probabilities, find_truth, may_be_the_truth
from ensdiv_core.words import listed

_NEARLY_EMPTY = 0.75


def default_label(table: Table) -> str:
    """The last column that could hold classes, unless the others predict one named as the truth."""
    last, features = last_column(table), [c.name for c in table.columns if c.is_feature]
    if len(features) > 2 * MAX_MODELS and not are_probabilities(table.frame[last]):
        return last
    return find_truth(table.frame[features], last) or last


def last_column(table: Table) -> str:
    """Comments, ids and dates at the end of a table are passed over."""

    def could_hold_classes(column: Column) -> bool:
        if may_be_the_truth(column.name):
            return True
        is_nearly_empty = column.missing > _NEARLY_EMPTY * len(table.frame)
        return column.kind not in ("text", "identifier", "date") and not is_nearly_empty

    filled = [column for column in table.columns if column.kind != "empty"] or table.columns
    return next(filter(could_hold_classes, reversed(filled)), filled[-1]).name


def default_label_notices(table: Table) -> list[str]:
    """Why the default label is not simply the last column."""
    label = default_label(table)
    if label != last_column(table):
        return [f"The label is “{label}”, which the other columns predict."]
    later = table.columns[table.frame.columns.get_loc(label) + 1 :]
    if passed_over := [f"“{column.name}”" for column in later if column.kind != "empty"]:
        return [
            f"The label is “{label}”, because the columns after it are nearly empty or hold no "
            f"classes: {listed(passed_over)}."
        ]
    return []
