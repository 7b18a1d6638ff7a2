"""Fields that may be about something else than the thing to match, such as a note on a customer.

Such a field hides duplicates. Only the user can tell it from the one field that tells two things
apart, such as the title among one author's books. So it is never left out unasked.
"""

from collections import defaultdict
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd
from rapidfuzz import fuzz
from rapidfuzz.process import cpdist
from rapidfuzz.utils import default_process

from ensdiv_core.records.texts import MAX_LENGTH

_RECORDS_SAMPLED, _NEIGHBOURS, _N_EXAMPLES = 600, 8, 3
# Two values agree from the first similarity on, and two records need the second on average.
_AGREE, _ALIKE = 70, 90
# Fields with less of the records' text than this hardly hide a match.
_SHARE_OF_TEXT = 0.3
_SHARE_HIDDEN, _FEWEST_HIDDEN, _TIMES_CHANCE = 0.015, 8, 5

Pair = tuple[int, int]


class StrayFields(NamedTuple):
    names: list[str]
    examples: list[Pair]
    """Pairs that differ in these fields alone, the clearest first."""


def stray_fields(records: pd.DataFrame, n_first: int) -> StrayFields | None:
    """Find long fields in which records, alike in all others, differ more often than they agree.

    The records of a second table, if there is one, begin at `n_first`.
    """
    records, rng = records.reset_index(drop=True), np.random.default_rng(0)
    sample = rng.permutation(n_first)[:_RECORDS_SAMPLED]
    shuffled = records.apply(lambda values: rng.permutation(values.array))
    found, by_chance = (_by_difference(each, sample, n_first) for each in (records, shuffled))
    lengths = records.apply(lambda values: _as_text(values.iloc[sample]).str.len().sum())
    # A number or a date that differs costs a pair little, however long it is.
    is_text = records.dtypes.map(lambda dtype: dtype.kind not in "iufM")
    shares = lengths * is_text / lengths.sum()

    def excess(names: tuple[str, ...]) -> int:
        return len(found[names]) - _TIMES_CHANCE * len(by_chance[names])

    long = [names for names in found if shares[list(names)].sum() > _SHARE_OF_TEXT]
    if not long:
        return None
    names = max(long, key=excess)
    if excess(names) < max(_FEWEST_HIDDEN, _SHARE_HIDDEN * len(sample), len(found[()])):
        return None
    return StrayFields(list(names), list(dict.fromkeys(found[names].values()))[:_N_EXAMPLES])


def _by_difference(
    records: pd.DataFrame, sample: np.ndarray, n_first: int
) -> defaultdict[tuple[str, ...], dict[int, Pair]]:
    """Group alike pairs by the fields in which they differ, with one pair for each sampled record.

    Two records are alike if they agree well in two fields or more, and differ in no more than that.
    """
    ends = _neighbours(records, sample, n_first)
    similarities = np.column_stack([_similarities(values, ends) for _, values in records.items()])
    agrees, differs = similarities >= _AGREE, similarities < _AGREE
    n_agree, clearness = agrees.sum(axis=1), similarities.sum(axis=1, where=agrees)
    is_alike = (n_agree >= differs.sum(axis=1).clip(min=2)) & (clearness >= _ALIKE * n_agree)
    alike = np.flatnonzero(is_alike)
    groups = defaultdict[tuple[str, ...], dict[int, Pair]](dict)
    for at in alike[np.argsort(-clearness[alike], kind="stable")]:
        own, other = ends[at].tolist()
        names = tuple(compress(records.columns, differs[at]))
        groups[names].setdefault(own, (min(own, other), max(own, other)))
    return groups


def _neighbours(records: pd.DataFrame, sample: np.ndarray, n_first: int) -> np.ndarray:
    """Pair each sampled record with those that share its rarest values."""
    codes = np.array([pd.factorize(values)[0] for _, values in records.items()])
    rarity = np.array([-np.log(np.bincount(row + 1)[row + 1] / len(row)) for row in codes])
    rarity[codes < 0] = 0
    first_partner = n_first if n_first < len(records) else 0
    ends = []
    for own in sample:
        shared = rarity[:, own] @ (codes == codes[:, [own]])
        shared[own] = shared[:first_partner] = 0
        nearest = pd.Series(shared)[shared > 0].nlargest(_NEIGHBOURS).index
        ends += [(own, other) for other in nearest]
    return np.array(ends, int).reshape(-1, 2)


def _similarities(values: pd.Series, ends: np.ndarray) -> np.ndarray:
    """Compare a field within each pair, from 0 to 100. Give NaN where a value is missing."""
    own, other = (values.iloc[side].reset_index(drop=True) for side in ends.T)
    if values.dtype.kind in "iufM":
        similarities = 100 * (own == other).to_numpy()
    else:
        texts = _as_text(own).tolist(), _as_text(other).tolist()
        similarities = cpdist(*texts, scorer=fuzz.token_set_ratio, processor=default_process)
    return np.where(own.isna() | other.isna(), np.nan, similarities)


def _as_text(values: pd.Series) -> pd.Series:
    return values.astype("str").fillna("").str[:MAX_LENGTH]
