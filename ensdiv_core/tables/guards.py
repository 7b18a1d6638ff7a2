"""What a task does by default so that no score looks better than it is. Each can be undone.

`leaks`, `date_leaks`, `groups` and `copies` do the finding. This module says what was found, and
what was done.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ensdiv_core.messages import Message, listed, paragraph, quoted
from ensdiv_core.tables import date_leaks, groups, leaks
from ensdiv_core.tables.copies import find_copies, without_copies

LATER_ROWS = Message(
    "Random folds let a model learn from the future, which can make its scores look too good. "
    "Folds by time test it only on rows that come after those it was trained on."
)


@dataclass(frozen=True)
class Guard:
    """A choice that was made for the user."""

    kind: Literal["label", "leak", "groups", "copies"]
    sentence: Message
    column: str = ""


def for_missing_labels(labels: pd.Series) -> Guard:
    """Give the guard for leaving out the rows of `labels`, which are words such as NA."""
    sentence = Message(
        "Rows left out because their label is “{word}”: {n:,}.", word=labels.iloc[0], n=len(labels)
    )
    return Guard("label", sentence, str(labels.name))


def against_leaks(
    X: pd.DataFrame, y: np.ndarray, keep: Collection[str], copies: np.ndarray | None
) -> list[Guard]:
    """Give a guard for each feature to leave out. Those in `keep` stay.

    `copies` is what `find_copies` gave for `X`.
    """
    if kept := [name for name in keep if name in X]:
        X = X.drop(columns=kept)
        copies = find_copies(X, y)
    if X.empty:
        return []
    # A copied row repeats its number, which would hide a counter.
    originals = without_copies(copies)
    counters = leaks.row_counters(X.iloc[originals], y[originals])
    recodings = leaks.recodings(X, y)
    telling = date_leaks.giving_away(X.drop(columns=recodings), y)
    in_order = date_leaks.following_the_rows(X.drop(columns=[*recodings, *telling]), y)
    return [
        *map(_for_recoding, recodings),
        *map(_for_row_counter, counters),
        *map(_for_telling_date, telling),
        *map(_for_date_in_order, in_order),
    ]


def _for_recoding(name: str) -> Guard:
    sentence = Message("“{column}” is the label under other names, so it is left out.", column=name)
    return Guard("leak", sentence, name)


def _for_row_counter(name: str) -> Guard:
    sentence = Message("“{column}” only numbers the rows, so it is left out.", column=name)
    return Guard("leak", sentence, name)


def _for_telling_date(name: str) -> Guard:
    sentence = Message(
        "The label can be read off the date “{column}”, so it is left out.", column=name
    )
    return Guard("leak", sentence, name)


def _for_date_in_order(name: str) -> Guard:
    sentence = Message(
        "The date “{column}” only follows the order of the rows, so it is left out.", column=name
    )
    return Guard("leak", sentence, name)


def by_group(column: groups.GroupColumn, is_feature: bool) -> Guard:
    """Give the guard for keeping each of a column's groups in one fold."""
    sentence = paragraph(
        _describe_groups(column),
        Message("Each of these {n:,} groups stays in one fold.", n=column.n_groups),
        None if is_feature else Message("The column is not a feature."),
    )
    return Guard("groups", sentence, column.name)


def split_groups_notice(column: groups.GroupColumn) -> Message:
    """Give the notice for folds that the user chose, and that split a column's groups."""
    return paragraph(
        _describe_groups(column),
        Message("They can fall in different folds, which makes scores look too good."),
    )


def _describe_groups(column: groups.GroupColumn) -> Message:
    name = column.name
    if not column.kappa:
        return Message("Rows with the same “{column}” look alike.", column=name)
    if not column.shares_label:
        return Message("Rows with the same “{column}” tend to share their label.", column=name)
    if column.kappa < 1:
        return Message("Rows with the same “{column}” mostly share their label.", column=name)
    return Message("Rows with the same “{column}” share their label.", column=name)


def for_copies(copies: np.ndarray) -> Guard:
    """Give the guard for keeping the copies of a row in one fold."""
    action = Message(
        "Copies are kept in one fold, so that no model is tested on a copy of a training row."
    )
    return Guard("copies", paragraph(_describe_copies(copies), action))


def split_copies_notice(copies: np.ndarray) -> Message:
    """Give the notice for copies that the user lets fall in different folds."""
    return paragraph(
        _describe_copies(copies),
        Message("Copies can fall in different folds, which makes scores look too good."),
    )


def _describe_copies(copies: np.ndarray) -> Message:
    n_distinct = copies.max() + 1
    return Message(
        "{n:# row repeats|# rows repeat} the features of another row.",
        n=len(copies) - n_distinct,
    )


def separation_notices(X: pd.DataFrame, y: np.ndarray) -> list[Message]:
    """Give a notice on the features that separate the classes alone, if there are any.

    They stay, since only the user knows whether they are measured before the label is.
    """
    names = leaks.separating(X, y)
    if not names:
        return []
    if len(names) == 1:
        notice = Message(
            "“{column}” separates the classes on its own, and stays a feature. Leave it out if it "
            "is not known before the label is.",
            column=names[0],
        )
    else:
        notice = Message(
            "Each of these separates the classes on its own, and stays a feature: {columns}. "
            "Leave one out if it is not known before the label is.",
            columns=listed(quoted(names)),
        )
    return [notice]
