"""The precision and the recall of the matches, from a user's answers on a random sample.

Every pair has a fixed random rank, and a sample is the pairs of lowest rank. So it is a fair one of
whatever the matches are now, and what was checked before a change still counts.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import betabinom

from ensdiv_core.records.answers import Answers
from ensdiv_core.records.keys import ends_of, keys_of
from ensdiv_core.records.linkage import UNKNOWN
from ensdiv_core.records.matches import Matches

MATCHES_PER_ROUND, NEAR_MISSES_PER_ROUND = 30, 20
_FEWEST_NEAR_MISSES = 20
_TAIL = 0.025


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    """The ends of its 95% interval."""


@dataclass(frozen=True)
class Sample:
    n_pairs: int
    """How many pairs it was drawn from."""
    pairs: list[tuple[int, int]]
    verdicts: list[bool | None]
    """One for each pair that has been shown. None is a skip."""

    @property
    def n_yes(self) -> int:
        return self.verdicts.count(True)

    @property
    def n_no(self) -> int:
        return self.verdicts.count(False)

    @property
    def is_all_skipped(self) -> bool:
        return bool(self.verdicts) and not self.n_yes + self.n_no

    @property
    def n_true(self) -> Estimate:
        """Estimate the true matches among all `n_pairs`, by the exact hypergeometric interval.

        Hard pairs are skipped more often, so a skip counts as No for the low end, and as Yes for
        the high end. The other answers are taken to be right.
        """
        n_shown = len(self.verdicts)
        n_unseen, fewest, most = self.n_pairs - n_shown, self.n_yes, n_shown - self.n_no
        low, high = 0, n_unseen
        if n_unseen and fewest:
            low = betabinom.ppf(_TAIL, n_unseen, fewest, n_shown - fewest + 1)
        if n_unseen and most < n_shown:
            high = betabinom.ppf(1 - _TAIL, n_unseen, most + 1, n_shown - most)
        share = self.n_yes / max(1, self.n_yes + self.n_no)
        return Estimate(share * self.n_pairs, fewest + low, most + high)


@dataclass(frozen=True, eq=False)
class Audit:
    matches: Matches
    """As they are without the audit's own answers."""
    answers: Answers
    n_rounds: int = 1
    seed: int = 0

    @cached_property
    def _verdicts(self) -> dict[tuple[int, int], bool | None]:
        return {a.ends: a.is_match for a in self.answers if a.purpose == "audit"}

    @cached_property
    def of_matches(self) -> Sample:
        """The sample of the matches that nobody has vouched for."""
        found = self.matches.found
        return self._sample(found[found["label"] == UNKNOWN], MATCHES_PER_ROUND)

    @cached_property
    def of_near_misses(self) -> Sample:
        """The sample of the rejected pairs that score highest, half as many as the matches.

        Among all rejected pairs, matches are too rare for a short audit to meet one.
        """
        count = max(_FEWEST_NEAR_MISSES, len(self.matches.found) // 2)
        return self._sample(self.matches.near_misses(count), NEAR_MISSES_PER_ROUND)

    def _sample(self, pairs: pd.DataFrame, per_round: int) -> Sample:
        ends = ends_of(pairs)
        drawn = ends[np.argsort(_ranks(ends, 2 * self.seed))[: per_round * self.n_rounds]]
        listed = [(left, right) for left, right in drawn.tolist()]
        verdicts = [self._verdicts[pair] for pair in listed if pair in self._verdicts]
        return Sample(len(ends), listed, verdicts)

    @property
    def size(self) -> int:
        return len(self.of_matches.pairs) + len(self.of_near_misses.pairs)

    @cached_property
    def to_check(self) -> list[tuple[int, int]]:
        """Give the pairs that still lack an answer, mixed so that their order gives no hint."""
        pairs = [*self.of_matches.pairs, *self.of_near_misses.pairs]
        waiting = [pair for pair in pairs if pair not in self._verdicts]
        return sorted(waiting, key=lambda pair: _ranks([pair], 2 * self.seed + 1)[0])

    @property
    def is_done(self) -> bool:
        return bool(self._verdicts) and not self.to_check

    def latest(self) -> "Audit":
        """Give the largest audit that is done, or this one."""
        if not self.is_done:
            return self
        larger = replace(self, n_rounds=self.n_rounds + 1)
        return larger.latest() if larger.is_done and larger.size > self.size else self

    @property
    def _n_right(self) -> np.ndarray:
        """Estimate how many of the matches are right, once the audit has corrected them."""
        n_vouched = len(self.matches.found) - self.of_matches.n_pairs + self.of_near_misses.n_yes
        return n_vouched + np.array(self.of_matches.n_true)

    @property
    def precision(self) -> Estimate | None:
        n_found = len(self.matches.found) - self.of_matches.n_no + self.of_near_misses.n_yes
        if self.of_matches.is_all_skipped or not n_found:
            return None
        return Estimate(*(self._n_right / n_found).tolist())

    @property
    def n_missed(self) -> Estimate:
        """Estimate the matches that are still among the near misses."""
        return Estimate(*(n - self.of_near_misses.n_yes for n in self.of_near_misses.n_true))

    @property
    def recall_at_best(self) -> float | None:
        """Estimate the recall as if no match lay beyond the near misses."""
        n_right = float(self._n_right[0])
        if not n_right or self.of_matches.is_all_skipped or self.of_near_misses.is_all_skipped:
            return None
        return n_right / (n_right + self.n_missed.value)


def _ranks(ends: ArrayLike, stream: int) -> np.ndarray:
    """Give each pair a random number that depends on nothing but the pair and the stream."""
    return pd.util.hash_array(pd.util.hash_array(keys_of(ends)) + np.uint64(stream))
