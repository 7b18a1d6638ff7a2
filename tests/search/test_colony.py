from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from ensdiv_core.search.colony.ants import draw
from ensdiv_core.search.colony.archives import keep_converged, keep_spread, non_dominated
from ensdiv_core.search.colony.colonies import Colony, ParetoColony
from ensdiv_core.search.settings import Settings

RULES = Settings().rules


def test_an_ant_draws_as_if_one_feature_at_a_time():
    weights = np.array([1.0, 2, 3, 4])
    expected = Counter()
    for a, b in permutations(range(4), 2):
        expected[min(a, b), max(a, b)] += weights[a] / 10 * weights[b] / (10 - weights[a])
    drawn = draw(np.tile(np.log(weights), (40_000, 1)), 2, np.random.default_rng(0))
    found = Counter(map(tuple, drawn.tolist()))
    assert {pair: n / 40_000 for pair, n in found.items()} == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("kind", [Colony, ParetoColony])
def test_the_colony_finds_a_planted_subset_that_uniform_sampling_misses(kind):
    planted, found, sampled = [3, 11, 17, 22, 29], 0, 0
    for seed in range(10):
        rng = np.random.default_rng(seed)
        colony = kind(np.ones(30), 5, RULES, rng)
        for _ in range(80):
            subsets = colony.ask()
            share = np.isin(subsets, planted).mean(axis=1)
            objectives = np.column_stack([share] * kind.n_objectives)
            colony.tell(subsets, objectives, objectives)
        found += colony.archive.subsets[0].tolist() == planted
        sampled += planted in draw(np.zeros((80 * RULES.n_ants, 30)), 5, rng).tolist()
    assert found >= 5
    assert sampled == 0


def test_pheromone_evaporates_and_the_best_so_far_deposits():
    colony = Colony(np.ones(4), 2, RULES, np.random.default_rng(0))
    for subsets, values in [([[0, 1], [2, 3]], [[0.9], [0.5]]), ([[1, 2]], [[0.7]])]:
        colony.tell(np.array(subsets), np.array(values), np.array(values))
    reinforced = (100 * 0.8 + 0.9 / 0.2) * 0.8 + 0.9 / 0.2
    assert colony.pheromone[0] == pytest.approx([reinforced, reinforced, 64, 64])


def test_ants_leave_out_subsets_that_are_taken():
    colony = Colony(np.array([9.0, 9, 1]), 2, RULES, np.random.default_rng(0), {(0, 1), (0, 2)})
    assert colony.ask().tolist() == [[1, 2]] * RULES.n_ants


objectives = arrays(float, st.tuples(st.integers(1, 25), st.just(2)), elements=st.integers(0, 8))


@given(objectives)
def test_the_front_is_what_nothing_dominates(points):
    expected = {
        tuple(p) for p in points if not any((q >= p).all() and (q > p).any() for q in points)
    }
    assert sorted(map(tuple, points[non_dominated(points)])) == sorted(expected)


def test_a_full_archive_keeps_the_ends_and_then_the_middle():
    along = np.array([0, 0.05, 0.1, 0.5, 0.95, 1])
    assert sorted(keep_spread(np.column_stack([along, 1 - along]), 3)) == [0, 3, 5]


@given(st.integers(0, 1000), st.integers(1, 6))
def test_the_convergence_archive_matches_its_definition(seed, capacity):
    points = np.random.default_rng(seed).random((12, 2))
    scaled = (points - points.min(axis=0)) / np.ptp(points, axis=0)
    c = max(abs((b - a).max()) for a in scaled for b in scaled)
    kept = list(range(12))

    def fitness(b):
        return -sum(np.exp(-(scaled[b] - scaled[a]).max() / (0.05 * c)) for a in kept if a != b)

    while len(kept) > capacity:
        kept.remove(min(kept, key=fitness))
    assert sorted(keep_converged(points, capacity)) == kept
