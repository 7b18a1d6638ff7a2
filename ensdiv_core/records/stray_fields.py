"""Fields that may be about something else than the thing to match, such as a note on a customer.

Such a field hides duplicates. Only the user can tell it from the one field that tells two things
apart, such as the title among one author's books. So it is never left out unasked.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from rapidfuzz import fuzz
from rapidfuzz.process import cpdist
from rapidfuzz.utils import default_process

from ensdiv_core.records.keys import ends_of
from ensdiv_core.records.texts import MAX_LENGTH, is_quantity

_RECORDS_SAMPLED, _NEIGHBOURS, _N_EXAMPLES = 600, 8, 3
# Two values agree from the first similarity on, and two records need the second on average.
_AGREE, _ALIKE = 70, 90
_TIMES_CHANCE = 5
# With less of the records' text than this, fields hardly hide a match.
_SHARE_OF_TEXT, _SHARE_TOGETHER = 0.15, 0.3
_SHARE_HIDDEN, _FEWEST_HIDDEN = 0.015, 8
# A few odd matches on a long list do not make a field stray.
_SHARE_OF_LISTED = 0.1


class StrayFields(NamedTuple):
    names: list[str]
    examples: np.ndarray
    """Alike pairs that differ in these fields, the clearest first, in the shape (pairs, 2)."""
    can_match: bool | None
    """Whether such pairs can be matches, or None if the list does not say."""


class _AlikePairs(NamedTuple):
    ends: np.ndarray
    similarities: pd.DataFrame
    """Its index has the positions in `ends` of the pairs that are alike."""
    pattern: pd.Series
    """One number for the set of fields in which a pair differs."""

    @classmethod
    def among(cls, records: pd.DataFrame, ends: np.ndarray) -> "_AlikePairs":
        """Keep the pairs that agree well in two fields or more, and differ in no more texts."""
        similarities = pd.DataFrame({name: _similarities(records[name], ends) for name in records})
        agreeing, differs = similarities[similarities >= _AGREE], similarities < _AGREE
        n_needed = differs[_text_fields(records)].sum(axis=1).clip(lower=2)
        is_alike = (agreeing.count(axis=1) >= n_needed) & (agreeing.mean(axis=1) >= _ALIKE)
        pattern = differs @ 2 ** np.arange(records.shape[1])
        return cls(ends, similarities[is_alike], pattern[is_alike])

    def with_patterns(self, patterns: pd.Index) -> pd.DataFrame:
        return self.similarities[self.pattern.isin(patterns)]

    def records_by_pattern(self) -> pd.Series:
        first_records = pd.Series(self.ends[:, 0])[self.pattern.index]
        return first_records.groupby(self.pattern).nunique()


def stray_fields(records: pd.DataFrame, n_first: int, known: pd.DataFrame) -> StrayFields | None:
    """Find the long fields in which records that are alike otherwise mostly differ.

    The records of a second table, if there is one, begin at `n_first`.

    A field goes unnoticed if the duplicates are very few, or if they have no value exactly in
    common.
    """
    records, rng = records.reset_index(drop=True), np.random.default_rng(0)
    sample = rng.permutation(n_first)[:_RECORDS_SAMPLED]
    shuffled = records.apply(lambda values: rng.permutation(values.array))
    found, by_chance = (
        _AlikePairs.among(table, _neighbours(table, sample, n_first))
        for table in (records, shuffled)
    )
    counts = found.records_by_pattern()
    chance = by_chance.records_by_pattern().reindex(counts.index, fill_value=0)
    patterns = counts.index[counts > _TIMES_CHANCE * chance.clip(lower=0.5)]
    alike = found.with_patterns(patterns)

    n_differ, n_agree = (alike < _AGREE).sum(), (alike >= _AGREE).sum()
    hides = (n_differ > 2 * n_agree) & (
        n_differ >= max(_FEWEST_HIDDEN, _SHARE_HIDDEN * len(sample))
    )
    lengths = records.iloc[sample].apply(lambda values: _as_text(values).str.len().sum())
    shares = lengths[_text_fields(records)] / lengths.sum()
    names = [name for name in shares.index[shares > _SHARE_OF_TEXT] if hides[name]]
    if shares[names].sum() < _SHARE_TOGETHER:
        return None
    hidden = alike[_differ_in(alike, names)]
    clearness = hidden[hidden >= _AGREE].sum(axis=1).sort_values(ascending=False, kind="stable")
    examples = pd.DataFrame(np.sort(found.ends[clearness.index])).drop_duplicates().to_numpy()
    return StrayFields(names, examples[:_N_EXAMPLES], _can_match(records, known, names, patterns))


def _can_match(
    records: pd.DataFrame, known: pd.DataFrame, names: list[str], patterns: pd.Index
) -> bool | None:
    """Go by the first listed pairs that are like the examples, so later answers change nothing.

    Those pairs stay in the list, so they also count in its scores.
    """
    is_match = known["is_match"].to_numpy()
    listed = _AlikePairs.among(records, ends_of(known)).with_patterns(patterns)
    answers = is_match[listed.index[_differ_in(listed, names)]][:_N_EXAMPLES]
    if 2 * answers.sum() <= len(answers):
        return False if 2 * answers.sum() < len(answers) else None
    matches = ends_of(known)[is_match]
    of_matches = pd.DataFrame({name: _similarities(records[name], matches) for name in names})
    return bool(_differ_in(of_matches, names).mean() >= _SHARE_OF_LISTED) or None


def _differ_in(similarities: pd.DataFrame, names: list[str]) -> pd.Series:
    return (similarities[names] < _AGREE).any(axis=1)


def _text_fields(records: pd.DataFrame) -> list[str]:
    """Leave out numbers and dates. Where they differ, that costs a pair little."""
    return [name for name, values in records.items() if not is_quantity(values)]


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
    if is_quantity(values):
        similarities = 100 * (own == other).to_numpy()
    else:
        texts = _as_text(own).tolist(), _as_text(other).tolist()
        similarities = cpdist(*texts, scorer=fuzz.token_set_ratio, processor=default_process)
    return np.where(own.isna() | other.isna(), np.nan, similarities)


def _as_text(values: pd.Series) -> pd.Series:
    return values.astype("str").fillna("").str[:MAX_LENGTH]
