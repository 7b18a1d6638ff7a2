"""A guard against chains: A is like B and B is like C, but A is not like C."""

from collections import defaultdict
from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd
from rapidfuzz import fuzz
from rapidfuzz.utils import default_process

from ensdiv_core.records.clusters import clusters
from ensdiv_core.records.pairs import Pairs
from ensdiv_core.records.texts import MAX_LENGTH, joined_cells

# A large cluster is judged by the records that joined it first.
_RECORDS_COMPARED = 4
_LINKS_SAMPLED = 300


class ChainGuard:
    """Two clusters belong together if the pairs between them are matches on average.

    A pair that was no candidate has no score. It counts as a match if its texts are at least as
    alike as those of the weakest tenth of the links.
    """

    def __init__(self, pairs: Pairs, scores: np.ndarray, links: np.ndarray, threshold: float):
        self._linkage, self._links, self._threshold = pairs.linkage, links, threshold
        web = clusters(links, len(pairs.linkage.records))
        self._is_in_chain = np.bincount(web)[web] > 2
        is_needed = self._is_in_chain[pairs.ends].all(axis=1)
        needed = map(tuple, pairs.ends[is_needed].tolist())
        self._scores = dict(zip(needed, scores[is_needed].tolist(), strict=True))

    def belong_together(self, first: list[int], second: list[int]) -> bool:
        between = [
            (min(pair), max(pair))
            for pair in product(first[:_RECORDS_COMPARED], second[:_RECORDS_COMPARED])
        ]
        if not self._linkage.is_one_table:  # Records of one table are never compared.
            between = [pair for pair in between if pair[0] < self._linkage.n_first <= pair[1]]
        # Records that the user has matched count as one, and the best of them speaks for all.
        best, known = defaultdict[frozenset[int], float](float), self._linkage.cluster
        for pair in between:
            things = frozenset((known[pair[0]], known[pair[1]]))
            best[things] = max(best[things], self._score(pair))
        return sum(best.values()) >= self._threshold * len(best)

    def _score(self, pair: tuple[int, int]) -> float:
        if pair in self._scores:
            return self._scores[pair]
        return float(self._similarity(*pair) >= self._weak_similarity)

    def _similarity(self, left: int, right: int) -> float:
        texts = self._texts[left], self._texts[right]
        return fuzz.token_sort_ratio(*texts, processor=default_process)

    @cached_property
    def _sampled_links(self) -> np.ndarray:
        return self._links[:: 1 + len(self._links) // _LINKS_SAMPLED]

    @cached_property
    def _weak_similarity(self) -> float:
        return float(np.quantile([self._similarity(*link) for link in self._sampled_links], 0.1))

    @cached_property
    def _texts(self) -> dict[int, str]:
        needed = np.union1d(np.flatnonzero(self._is_in_chain), self._sampled_links)
        fields = list(self._linkage.records)
        cells = pd.concat(table[fields] for table in self._linkage.typed).iloc[needed]
        texts = (text[:MAX_LENGTH] for text in joined_cells(cells))
        return dict(zip(needed.tolist(), texts, strict=True))
