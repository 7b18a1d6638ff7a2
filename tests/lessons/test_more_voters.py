from itertools import product
from math import comb

import numpy as np
import pytest
from scipy.stats import multinomial

from ensdiv_core.lessons import datasets, more_voters
from ensdiv_core.lessons.more_voters import SIZES, SimulatedVoters, TreeVoters


def majority(size, p):
    return sum(comb(size, k) * p**k * (1 - p) ** (size - k) for k in range(size // 2 + 1, size + 1))


def plurality_of_three(size, p):
    """Among three classes, summed over every tally. A tie is shared."""
    tallies = np.array([(a, b, size - a - b) for a in range(size + 1) for b in range(size - a + 1)])
    leads = tallies == tallies.max(axis=1, keepdims=True)
    chances = multinomial.pmf(tallies, size, [p, (1 - p) / 2, (1 - p) / 2])
    return chances @ (leads[:, 0] / leads.sum(axis=1))


@pytest.mark.parametrize(("percent", "shared"), [(70, 30), (45, 50), (40, 0)])
def test_the_formula_agrees_with_members_drawn_one_by_one(percent, shared):
    rng, error = np.random.default_rng(0), 1 - percent / 100
    together = error * shared / 100
    all_miss = rng.random((40_000, 1)) < together
    wrong = all_miss | (rng.random((40_000, 15)) < (error - together) / (1 - together))
    curves = SimulatedVoters(percent, shared, 15).curves
    assert wrong.mean() == pytest.approx(error, abs=0.005)
    assert curves["vote"][15] == pytest.approx((wrong.sum(axis=1) <= 7).mean(), abs=0.008)
    assert curves["independent"][15] == pytest.approx(majority(15, percent / 100))


@pytest.mark.slow
def test_the_sentence_on_simulated_voters_is_true_at_every_setting(numbers_in):
    for percent, shared in product(more_voters.PERCENTS, more_voters.SHARED_PERCENTS):
        limit = 1 - shared * (100 - percent) / 10_000
        elsewhere = percent / 100 / limit
        votes = 100 * limit * np.array([majority(size, elsewhere) for size in SIZES])
        for size, vote in zip(SIZES, votes, strict=True):
            sentence = SimulatedVoters(percent, shared, size).sentence()
            said_size, said_vote, *outlook = numbers_in(sentence)
            assert (said_size, said_vote) == pytest.approx((size, vote), abs=0.051)
            assert ("change nothing" in sentence) == np.allclose(votes, percent)
            assert ("worse" in sentence) == (votes[-1] < percent - 1e-6)
            assert bool(outlook) == (votes[-1] > percent + 1e-6)
            if outlook:
                assert outlook == pytest.approx(
                    [100 * limit, 100 - 100 * limit] if shared else [100]
                )
                assert vote <= outlook[0] + 1e-9


def test_the_start_shows_a_gain_that_shared_errors_cap():
    start = SimulatedVoters(
        more_voters.START_PERCENT, more_voters.START_SHARED_PERCENT, more_voters.START_SIZE
    )
    [chart] = start.charts().values()
    vote, independent, limit = chart.numbers.loc[start.size]
    assert start.percent / 100 + 0.1 < vote < limit < independent
    assert f"{vote:.1%}" in start.sentence()


def test_the_sentence_on_trees_is_true_at_every_size(split, numbers_in, standing):
    labels, curves = more_voters.forest_labels(split), more_voters.forest_curves(split)
    alone = (labels == split.y_test).mean()
    for size in SIZES:
        teams = [np.roll(labels, -first, axis=0)[:size] for first in range(len(labels))]
        counts = [[(team == k).sum(axis=0) for k in range(split.n_classes)] for team in teams]
        vote = (np.argmax(counts, axis=1) == split.y_test).mean()
        sentence = TreeVoters(curves, split.n_classes, size).sentence()
        said = numbers_in(sentence)
        if size == 1:
            assert said == pytest.approx([100 * alone], abs=0.051)
            continue
        assert said[:3] == pytest.approx([size, 100 * vote, 100 * alone], abs=0.051)
        assert standing(*said[1:3]) in sentence
        if split.n_classes == 2:
            assert said[3] == pytest.approx(100 * majority(size, alone), abs=0.051)
        else:
            assert said[3] == pytest.approx(100 * plurality_of_three(size, alone), abs=2)


def test_the_answer_on_weak_but_independent_members(numbers_in):
    weak, strong = (SimulatedVoters(*team, 51).curves.loc[51] for team in [(60, 0), (80, 60)])
    limit = strong["limit"]
    expected = 100 * np.array([weak["vote"], strong["vote"], 1 - limit, limit])
    assert numbers_in(more_voters.LESSON.answer) == pytest.approx(expected, abs=0.051)
    vote, independent = more_voters.forest_curves(datasets.sonar()).loc[51]
    assert vote < independent - 0.1
