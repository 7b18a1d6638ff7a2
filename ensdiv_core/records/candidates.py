"""The pairs that are worth a look: each record's nearest neighbours by character n-grams."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from numba import njit
from scipy import sparse

from ensdiv_core.records.texts import products

NEIGHBOURS = 5
_SHORTLIST = 4
# A record looks up its rarest n-grams first, and stops after this many entries of the index.
# So the work grows in step with the records, and not with their pairs.
_ENTRIES = 30_000

Rows = tuple[np.ndarray, np.ndarray, np.ndarray]


@njit(cache=True, nogil=True)
def _look_up(queries: Rows, index: Rows, size: int, keep: int) -> np.ndarray:
    """Find the `keep` records that share most with each query, padded with −1 if too few do."""
    (starts, grams, weights), (lists, records, values) = queries, index
    best = np.full((len(starts) - 1, keep), -1)
    shared, touched = np.zeros(size, np.float32), np.empty(size + 1, np.int32)
    for query in range(len(best)):
        own = np.arange(starts[query], starts[query + 1])
        entries = count = 0
        for at in own[np.argsort(lists[grams[own] + 1] - lists[grams[own]], kind="mergesort")]:
            first = lists[grams[at]]
            end = min(lists[grams[at] + 1], first + _ENTRIES - entries)
            entries += end - first
            weight = weights[at]
            for entry in range(first, end):
                record = records[entry]
                # It is counted only if it is new. A branch here would be mispredicted often.
                touched[count] = record
                count += shared[record] == 0
                shared[record] += weight * values[entry]
        top, weakest = np.zeros(keep, np.float32), 0
        for record in touched[:count]:
            if shared[record] > top[weakest]:
                top[weakest], best[query, weakest] = shared[record], record
                weakest = int(top.argmin())
            shared[record] = 0
    return best


def _nearest(
    vectors: sparse.csr_matrix, these: np.ndarray, those: np.ndarray, index: Rows, count: int
) -> np.ndarray:
    """Pair each position of `these` with its `count` nearest among `those`."""
    shortlist = _look_up(_rows(vectors[these]), index, len(those), _SHORTLIST * count + 1)
    own, other = np.broadcast_to(these[:, None], shortlist.shape), those[shortlist]
    cosines = products(vectors, own.ravel(), other.ravel()).reshape(shortlist.shape)
    cosines[(shortlist < 0) | (own == other)] = 0
    ranks = np.argsort(np.argsort(-cosines, axis=1, kind="stable"), axis=1)
    kept = (ranks < count) & (cosines > 0)
    return np.column_stack([own[kept], other[kept]])


def _rows(matrix: sparse.csr_matrix | sparse.csc_matrix) -> Rows:
    return matrix.indptr, matrix.indices, matrix.data


def candidates(
    vectors: sparse.csr_matrix, n_first: int, count: int = NEIGHBOURS, n_threads: int = 1
) -> np.ndarray:
    """Give the candidate pairs in the shape (pairs, 2), with the lower position first.

    If all rows are of the first table, they are paired with each other.
    """
    first, second = np.split(np.arange(vectors.shape[0]), [n_first])
    pairs: list[np.ndarray] = []
    with ThreadPoolExecutor(n_threads) as threads:
        for these, those in [(first, second), (second, first)] if len(second) else [(first, first)]:
            index = _rows(vectors[those].tocsc())
            nearest = partial(_nearest, vectors, those=those, index=index, count=count)
            pairs += threads.map(nearest, np.array_split(these, min(n_threads, len(these))))
    return np.unique(np.sort(np.vstack(pairs), axis=1), axis=0)
