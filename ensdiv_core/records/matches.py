"""From scored pairs to matches, at a threshold. What the user has said overrules the scores."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.measures.rates import Rates, rates
from ensdiv_core.records.chains import ChainGuard
from ensdiv_core.records.clusters import allowed_links, clusters, pairs_within
from ensdiv_core.records.keys import ends_of, is_among, keys_of, positions_among
from ensdiv_core.records.linkage import MATCH, NON_MATCH, UNKNOWN, Linkage
from ensdiv_core.records.pairs import THRESHOLD, Pairs
from ensdiv_core.records.rivals import highest_first, one_each

# The pairs of a larger cluster are too many to list, so only its links are.
_LARGEST_CLUSTER_IN_FULL = 100


@dataclass(frozen=True, eq=False)
class Matches:
    pairs: Pairs
    scores: np.ndarray
    threshold: float = THRESHOLD
    one_to_one: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.threshold <= 1:
            raise InputError(
                "The threshold must be from 0 to 1; got {threshold}.", threshold=self.threshold
            )

    @property
    def linkage(self) -> Linkage:
        return self.pairs.linkage

    def _one_each_if_asked(self, is_eligible: np.ndarray) -> np.ndarray:
        ends = self.pairs.ends
        return one_each(ends, self.scores, is_eligible) if self.one_to_one else is_eligible

    @cached_property
    def _eligible(self) -> np.ndarray:
        """Mark the pairs that the model could call a match by itself, at some threshold."""
        return self._one_each_if_asked(self.pairs.is_candidate)

    def _rates_at(self, threshold: float) -> Rates:
        if not self.linkage.can_tell_recall:
            return Rates(*[np.nan] * len(fields(Rates)))
        labels, is_chosen = self.pairs.labels, self._eligible & (self.scores >= threshold)
        hits, alarms = ((is_chosen & (labels == label)).sum() for label in (MATCH, NON_MATCH))
        n_misses, n_non_matches = self.pairs.n_matches - hits, (labels == NON_MATCH).sum()
        all_rates = rates(np.array([[hits, n_misses], [alarms, n_non_matches - alarms]]), MATCH)
        if not self.linkage.can_tell_precision:
            unknown = ("accuracy", "balanced_accuracy", "precision", "f1", "false_alarm")
            return replace(all_rates, **dict.fromkeys(unknown, np.nan))
        return all_rates

    @cached_property
    def held_out(self) -> Rates:
        """Give the rates on the user's list. A known match that is no candidate counts as missed.

        They are fair only if each listed pair's score comes from a model that did not see it.
        """
        return self._rates_at(self.threshold)

    def by_threshold(self) -> pd.DataFrame:
        thresholds = pd.Index(np.arange(1, 50) / 50, name="threshold")
        table = pd.DataFrame([self._rates_at(t) for t in thresholds], thresholds)
        return table[["precision", "recall", "f1"]].dropna(axis=1)

    @cached_property
    def _predicted(self) -> np.ndarray:
        """Give the model's matches, the surest first, without those that the user rules out."""
        ends, linkage = self.pairs.ends, self.linkage
        is_match = self.pairs.is_candidate & (self.scores >= self.threshold)
        is_match &= ~is_among(ends, linkage.non_matches)
        if self.one_to_one and not linkage.is_complete:
            is_match &= ~np.isin(ends, linkage.matches).any(axis=1)
        return ends[highest_first(self.scores, self._one_each_if_asked(is_match))]

    @cached_property
    def _links(self) -> tuple[np.ndarray, np.ndarray]:
        """Give the pairs that would make the clusters, and whether each is allowed.

        Where they would link a non-match, the model's weakest give way first, and the user's own
        matches last.
        """
        ends, labels = self.pairs.ends, self.pairs.labels
        stated = ends_of(self.described(self.linkage.matches))
        implied = ends[highest_first(self.scores, labels == MATCH)]
        links = np.vstack([stated, implied, self._predicted])
        scores = np.where(labels == MATCH, 1, self.scores)
        guard = ChainGuard(self.pairs, scores, links, self.threshold)
        n_known = len(stated) + len(implied)
        return links, allowed_links(links, self.linkage.non_matches, n_known, guard.belong_together)

    @cached_property
    def cluster(self) -> np.ndarray:
        """Give each record a number that it shares with its found or listed duplicates."""
        links, is_allowed = self._links
        return clusters(links[is_allowed], len(self.linkage.records))

    @property
    def n_links_cut(self) -> int:
        """Count the links that would have made a chain, or have joined a non-match."""
        links, is_allowed = self._links
        return len(np.unique(keys_of(links[~is_allowed])))

    @cached_property
    def found(self) -> pd.DataFrame:
        """The matches, as `described` gives them.

        A complete list is there to be checked against, so its matches are not added.
        """
        links, is_allowed = self._links
        ends = links[is_allowed]
        if self.linkage.is_complete:
            ends = ends[is_among(ends, self._predicted)]
        elif self.linkage.is_one_table:
            ends = np.vstack([ends, pairs_within(self.cluster, _LARGEST_CLUSTER_IN_FULL)])
        return self.described(ends)

    def described(self, ends: np.ndarray) -> pd.DataFrame:
        """List pairs by `left`, `right`, `score` and `label`, the surest first and each once.

        A pair that was no candidate has no score.
        """
        pairs = pd.DataFrame(ends, columns=["left", "right"]).drop_duplicates()
        ends = pairs.to_numpy()
        positions = positions_among(ends, keys_of(self.pairs.ends))
        scores = np.append(self.scores, np.nan)[positions]
        pairs = pairs.assign(score=scores, label=self.linkage.labels_of(ends))
        order = ["score", "left", "right"]
        return pairs.sort_values(order, ascending=[False, True, True], ignore_index=True)

    def near_misses(self, count: int) -> pd.DataFrame:
        """List the highest-scoring pairs that are no matches, and of which nothing is known."""
        ends = self.pairs.ends
        is_found = is_among(ends, ends_of(self.found))
        rejected = highest_first(self.scores, ~is_found & (self.pairs.labels == UNKNOWN))
        return self.described(ends[rejected[:count]])

    def doubtful(self, count: int) -> pd.DataFrame:
        nearest = np.argsort(np.abs(self.scores - self.threshold), kind="stable")
        return self.described(self.pairs.ends[nearest[self._eligible[nearest]][:count]])

    @property
    def n_with_several(self) -> tuple[int, int]:
        """Count the records of each table that match several. One table counts as the first."""
        ends = ends_of(self.found)
        has_several = np.bincount(ends.ravel(), minlength=len(self.linkage.records)) > 1
        first, second = np.split(has_several, [self.linkage.n_first])
        return int(first.sum()), int(second.sum())
