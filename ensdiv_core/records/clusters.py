"""Records that describe one thing, from links between pairs of them."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components


def clusters(links: np.ndarray, size: int) -> np.ndarray:
    """Give each of `size` records a number that it shares with all that it is linked to.

    `links` holds pairs of positions, and has the shape (links, 2).
    """
    graph = sparse.coo_matrix((np.ones(len(links)), links.T), shape=(size, size))
    return connected_components(graph, directed=False)[1]


def allowed_links(
    links: np.ndarray,
    non_matches: np.ndarray,
    n_stated: int,
    belong_together: Callable[[list[int], list[int]], bool],
) -> np.ndarray:
    """Say for each link whether it can stay. They are joined in order, so put the surest first.

    No cluster may hold both records of a non-match. After the first `n_stated` links, which the
    user has given, two clusters are joined only if they belong together as wholes.
    """
    # For each cluster, the non-matches that have a record in it. Two clusters may not share one.
    vetoes = defaultdict[int, set[int]](set)
    for number, pair in enumerate(non_matches.tolist()):
        for record in pair:
            vetoes[record].add(number)
    # A cluster is the list of its records, and is known by the first of them.
    cluster_of = {record: [record] for record in np.unique(links).tolist()}
    for at, (left, right) in enumerate(links.tolist()):
        first, second = sorted((cluster_of[left], cluster_of[right]), key=len, reverse=True)
        if first is second or not vetoes[first[0]].isdisjoint(vetoes[second[0]]):
            continue
        if at < n_stated or len(first) == 1 or belong_together(first, second):
            vetoes[first[0]] |= vetoes.pop(second[0])
            first += second
            cluster_of.update(dict.fromkeys(second, first))
    return np.array([cluster_of[left] is cluster_of[right] for left, right in links.tolist()], bool)


def pairs_within(cluster: np.ndarray, largest: int) -> np.ndarray:
    """List all pairs of records that share a cluster, for clusters of up to `largest` records."""
    sizes = np.bincount(cluster)[cluster]
    in_order = np.argsort(cluster, kind="stable")
    pairs = [np.empty((0, 2), int)]
    for size in np.unique(sizes[sizes <= largest]):
        members = in_order[sizes[in_order] == size].reshape(-1, size)
        pairs.append(members[:, np.column_stack(np.triu_indices(size, 1))].reshape(-1, 2))
    return np.vstack(pairs)
