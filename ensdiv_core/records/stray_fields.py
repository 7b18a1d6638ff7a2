"""Fields that may be about something else than the thing to match, such as a customer's order.

Such a field hides duplicates. Only the user can tell it from the one field that tells two things
apart, so it is named and not left out.
"""

from collections.abc import Iterable
from itertools import islice

import numpy as np
import pandas as pd
from rapidfuzz import fuzz
from rapidfuzz.process import cpdist

_SHARE_HIDDEN, _FEWEST_HIDDEN = 0.15, 10
_GROUPS_COMPARED, _UNRELATED = 300, 55


def stray_fields(records: pd.DataFrame) -> list[str]:
    """Name the fields that differ among many records which are equal otherwise.

    The most varied fields are set aside one by one, up to half of all.
    """
    codes = records.apply(lambda values: pd.factorize(values)[0]).reset_index(drop=True)
    codes = codes[codes.nunique().sort_values(ascending=False, kind="stable").index]
    rng = np.random.default_rng(0)
    shuffled, n_copies = codes.apply(rng.permutation), codes.duplicated(keep=False).sum()
    for n_aside in range(1, codes.shape[1] // 2 + 1):
        aside, rest = list(codes)[:n_aside], list(codes)[n_aside:]
        is_filled = (codes[rest] >= 0).sum(axis=1) >= 2
        equal = codes[is_filled & codes.duplicated(rest, keep=False)]
        n_hidden = len(equal) - n_copies - shuffled.duplicated(rest, keep=False).sum()
        if n_hidden >= max(_FEWEST_HIDDEN, _SHARE_HIDDEN * len(codes)):
            return _unrelated(records[aside], equal.groupby(rest).indices.values(), equal.index)
    return []


def _unrelated(fields: pd.DataFrame, groups: Iterable[np.ndarray], rows: pd.Index) -> list[str]:
    """Name the fields that differ within most groups, unless a text differs only in details."""
    two_of_each = np.array([group[:2] for group in islice(groups, _GROUPS_COMPARED)])
    first, second = (fields.iloc[rows[side]].astype("str").fillna("") for side in two_of_each.T)
    names = [name for name in fields if (first[name].array != second[name].array).mean() > 0.5]
    similarities = [
        np.median(
            cpdist(
                first[name].tolist(),
                second[name].tolist(),
                scorer=fuzz.token_set_ratio,
                processor=str.lower,
            )
        )
        for name in names
        if fields[name].dtype.kind not in "iufM"
    ]
    return names if similarities and max(similarities) < _UNRELATED else []
