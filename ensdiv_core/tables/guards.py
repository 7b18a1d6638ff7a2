"""What a task does by default so that no score looks better than it is. Each can be undone."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ensdiv_core.messages import listed
from ensdiv_core.tables import groups, leaks
from ensdiv_core.tables.copies import find_copies, without_copies
from ensdiv_core.words import counted


@dataclass(frozen=True)
class Guard:
    """A choice that was made for the user."""

    kind: Literal["label", "leak", "groups", "copies"]
    sentence: str
    column: str = ""


def for_missing_labels(labels: pd.Series) -> Guard:
    sentence = f"Rows left out because their label is “{labels.iloc[0]}”: {len(labels):,}."
    return Guard("label", sentence, str(labels.name))


def against_leaks(
    X: pd.DataFrame, y: np.ndarray, keep: Collection[str], identical: np.ndarray | None
) -> list[Guard]:
    """Give a guard for each feature to leave out. Those in `keep` stay.

    `identical` marks the copies among the rows of `X`.
    """
    if kept := [name for name in keep if name in X]:
        X = X.drop(columns=kept)
        identical = find_copies(X, y)
    if X.empty:
        return []
    recodings = [
        Guard("leak", f"“{name}” is the label under other names, so it is left out.", name)
        for name in leaks.recodings(X, y)
    ]
    originals = without_copies(identical)
    counters = [
        Guard("leak", f"“{name}” only numbers the rows, so it is left out.", name)
        for name in leaks.row_counters(X.iloc[originals], y[originals])
    ]
    return recodings + counters


def by_group(column: groups.GroupColumn, is_feature: bool) -> Guard:
    sentences = [
        _what_they_share(column),
        f"Each of these {column.n_groups:,} groups stays in one fold.",
    ]
    if not is_feature:
        sentences.append("The column is not a feature.")
    return Guard("groups", " ".join(sentences), column.name)


def split_groups_notice(column: groups.GroupColumn) -> str:
    return (
        f"{_what_they_share(column)} They can fall in different folds, which makes scores look "
        "too good."
    )


def _what_they_share(column: groups.GroupColumn) -> str:
    if not column.shares_label:
        return f"Rows with the same “{column.name}” look alike."
    if column.kappa < 1:
        return f"Rows with the same “{column.name}” mostly share their label."
    return f"Rows with the same “{column.name}” share their label."


def for_copies(identical: np.ndarray) -> Guard:
    return Guard(
        "copies",
        f"{_repeats(identical)} Copies are kept in one fold, so that no model is tested on a copy "
        "of a training row.",
    )


def split_copies_notice(identical: np.ndarray) -> str:
    return (
        f"{_repeats(identical)} Copies can fall in different folds, which makes scores look too "
        "good."
    )


def _repeats(identical: np.ndarray) -> str:
    n_repeated = counted(len(identical) - identical.max() - 1, "row repeats", "rows repeat")
    return f"{n_repeated} the features of another row."


def separation_notices(X: pd.DataFrame, y: np.ndarray) -> list[str]:
    """Only the user knows whether such a column is measured before the label is."""
    names = [f"“{name}”" for name in leaks.separating(X, y)]
    if not names:
        return []
    if len(names) == 1:
        return [
            f"{names[0]} separates the classes on its own, and stays a feature. Leave it out if it "
            "is not known before the label is."
        ]
    return [
        f"Each of these separates the classes on its own, and stays a feature: {listed(names)}. "
        "Leave one out if it is not known before the label is."
    ]
