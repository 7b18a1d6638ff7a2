"""Which pairs are matches, before anyone has said so of any.

Each record is given one partner, the most alike pairs first. Those are the first choices. The same
is done again with the pairs that are left, which gives the second choices. Second choices show how
alike two records are by chance, so matches lie where the first choices far outnumber them.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ensdiv_core.records.clusters import clusters
from ensdiv_core.records.linkage import MATCH, NON_MATCH
from ensdiv_core.records.pairs import Pairs
from ensdiv_core.records.rivals import best_of_each_end, one_each

_EDGES = np.linspace(0, 1, 51)
"""Likeness is counted in these bins. The four levels below are positions among them."""
_LOWEST, _HALF_ALIKE, _STRICT, _NEARLY_EQUAL = np.searchsorted(_EDGES, [0.29, 0.49, 0.85, 0.95])
# Even with no matches, first choices are somewhat more alike than second ones.
_CHANCE_MARGIN = 1.5
# A peak is this many times as high as the valley before it.
_PEAK_RATIO = 1.5
# Where matches blend into the rest and make no peak, at least this share of the first choices must
# be more alike than chance explains, and be half alike too.
_SHARE_WITHOUT_PEAK = 0.2
# Records have several matches if second choices add this share to the matches.
_SHARE_OF_SEVERAL = 0.1
_ANSWERS_TO_RELENT = 3


class Peak(NamedTuple):
    top: int
    valley: int
    n_pairs: float
    is_clear: bool


@dataclass(frozen=True, eq=False)
class FirstGuess:
    likeness: np.ndarray
    is_first_choice: np.ndarray
    is_further_match: np.ndarray
    """Marks the matches of records that have a better one."""
    threshold: float
    lenient_threshold: float
    """It is the lower of the two where the tables show no sign of having anything in common."""

    @property
    def is_match(self) -> np.ndarray:
        return (self.is_first_choice & (self.likeness >= self.threshold)) | self.is_further_match

    @property
    def sureness(self) -> np.ndarray:
        """Give 0 for a pair at the threshold, and 1 for one that is far from it."""
        return np.minimum(np.abs(self.likeness - self.threshold) / 0.15, 1)

    @property
    def scores(self) -> np.ndarray:
        return 0.5 + np.where(self.is_match, 0.5, -0.5) * np.maximum(self.sureness, 0.02)

    def given(self, labels: np.ndarray) -> "FirstGuess":
        """Take the lenient threshold if most answers between the two thresholds are matches."""
        is_between = (self.likeness >= self.lenient_threshold) & (self.likeness < self.threshold)
        answers = labels[is_between & self.is_first_choice]
        lead = (answers == MATCH).sum() - (answers == NON_MATCH).sum()
        relents = lead >= _ANSWERS_TO_RELENT
        return replace(self, threshold=self.lenient_threshold) if relents else self


def first_guess(pairs: Pairs) -> FirstGuess:
    ends, likeness, is_candidate = pairs.ends, pairs.likeness, pairs.is_candidate
    is_first = one_each(ends, likeness, is_candidate)
    is_second = one_each(ends, likeness, is_candidate & ~is_first)
    first, second = _density(likeness[is_first]), _density(likeness[is_second])

    # Chance only gets rarer above this level, so a rise of the second choices there is matches.
    level = _level_without_chains(pairs)
    by_chance = np.append(second[:level], np.minimum.accumulate(second[level:]))
    further = _peak(second, level)
    has_several = further.is_clear and further.n_pairs > max(
        1.5, _SHARE_OF_SEVERAL * first[further.valley :].sum()
    )
    is_best = likeness[:, None] >= best_of_each_end(ends, likeness)
    is_further = is_best.all(axis=1) & (likeness >= _EDGES[_HALF_ALIKE])  # A copy of a match.
    if pairs.linkage.is_one_table:
        is_further |= likeness >= _EDGES[_NEARLY_EQUAL]

    lenient, has_matches = _threshold(first, by_chance)
    threshold = _EDGES[lenient if has_matches else max(lenient, _STRICT)]
    is_further &= likeness >= threshold
    if has_several:
        is_alike = likeness >= _EDGES[further.valley]
        is_further |= is_alike & _may_be_further(is_best, is_alike, pairs.linkage.is_one_table)
    return FirstGuess(likeness, is_first, is_further, threshold, _EDGES[lenient])


def _density(likeness: np.ndarray) -> np.ndarray:
    """Count the pairs in each bin. The fewer they are, the more the counts are smoothed."""
    counts = np.histogram(likeness.clip(0, 1), _EDGES)[0].astype(float)
    return gaussian_filter1d(counts, max(1.5, 6 / max(1, len(likeness)) ** 0.25))


def _level_without_chains(pairs: Pairs) -> int:
    """Give the lowest bin from which the pairs no longer link a tenth of all records in one web.

    In a large table with few columns, unrelated records are more than half alike.
    """
    n_records = len(pairs.linkage.records)
    for level in range(_HALF_ALIKE, _NEARLY_EQUAL):
        links = pairs.ends[pairs.likeness >= _EDGES[level]]
        if np.bincount(clusters(links, n_records)).max() <= max(100, n_records / 10):
            break
    return level


def _peak(density: np.ndarray, start: int) -> Peak:
    """Find where the density, from the bin `start` on, rises most above its lowest so far."""
    floor = np.minimum.accumulate(density[start:])
    rise = density[start:] - floor
    top = int(rise.argmax())
    is_low = density[start : start + top + 1] <= floor[top] + 0.02 * rise[top]
    valley = int(np.flatnonzero(is_low).mean())
    is_clear = density[start + top] > _PEAK_RATIO * floor[top]
    return Peak(start + top, start + valley, rise.sum(), bool(is_clear))


def _threshold(first: np.ndarray, by_chance: np.ndarray) -> tuple[int, bool]:
    """Give the bin from which first choices are matches, and whether there seem to be any."""
    first_below, chance_below = first.cumsum(), by_chance.cumsum()
    # Hardly any match is less alike than the median chance pair.
    median = int(np.searchsorted(chance_below, chance_below[-1] / 2))
    share_false = min(1, (first_below[median] + 1) / (chance_below[median] + 1))
    surplus = first - _CHANCE_MARGIN * share_false * by_chance
    best = _LOWEST + int(surplus[::-1].cumsum()[::-1][_LOWEST:].argmax())

    peak = _peak(first, max(_LOWEST, min(best, median + 1)))
    if peak.is_clear and peak.top >= _HALF_ALIKE:
        return min(max(best, peak.valley), _NEARLY_EQUAL), True
    share_below = first_below / first_below[-1]
    share_unexplained = (chance_below / max(chance_below[-1], 1) - share_below).max()
    share_half_alike = 1 - share_below[_HALF_ALIKE - 1]
    has_matches = min(share_unexplained, share_half_alike) > _SHARE_WITHOUT_PEAK
    return min(best, _NEARLY_EQUAL), bool(has_matches)


def _may_be_further(is_best: np.ndarray, is_alike: np.ndarray, is_one_table: bool) -> np.ndarray:
    """Mark the pairs that are allowed, where the records of only one table have several matches."""
    n_further = [(is_alike & ~is_best[:, side] & is_best[:, 1 - side]).sum() for side in (0, 1)]
    has_several = [is_one_table or count > max(n_further) / 3 for count in n_further]
    return (is_best | has_several).all(axis=1)
