"""Records that describe one thing, from links between pairs of them."""

from collections import defaultdict

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import DisjointSet
from scipy.sparse.csgraph import connected_components


def clusters(links: np.ndarray, size: int) -> np.ndarray:
    """Give each of `size` records a number that it shares with all that it is linked to.

    `links` holds pairs of positions, and has the shape (links, 2).
    """
    graph = sparse.coo_matrix((np.ones(len(links)), links.T), shape=(size, size))
    return connected_components(graph, directed=False)[1]


def allowed_links(links: np.ndarray, non_matches: np.ndarray) -> np.ndarray:
    """Say for each link whether it can stay, if no cluster may hold both records of a non-match.

    Links are joined in their order, so put the surest first.
    """
    is_allowed = np.ones(len(links), bool)
    if not len(non_matches):
        return is_allowed
    joined = DisjointSet(np.union1d(links, non_matches).tolist())
    # For each cluster, the non-matches that have a record in it. Two clusters may not share one.
    vetoes = defaultdict[int, set[int]](set)
    for number, pair in enumerate(non_matches.tolist()):
        for record in pair:
            vetoes[record].add(number)
    for at, (left, right) in enumerate(links.tolist()):
        first, second = joined[left], joined[right]
        if first == second:
            continue
        is_allowed[at] = vetoes[first].isdisjoint(vetoes[second])
        if is_allowed[at]:
            joined.merge(first, second)
            vetoes[joined[first]] = vetoes.pop(first) | vetoes.pop(second)
    return is_allowed
