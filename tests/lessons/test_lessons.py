import numpy as np
import pytest

from ensdiv_core.lessons import ants, boundaries, voting


@pytest.mark.parametrize("p", [0.4, 0.7])
def test_independent_members_vote_as_the_binomial_says(p):
    independent, identical = voting.three_members(p, 0), voting.three_members(p, 1)
    assert voting.vote_accuracy(independent) == pytest.approx(p**3 + 3 * p**2 * (1 - p), abs=0.015)
    assert independent.overall("q") == pytest.approx(0, abs=0.06)
    assert (voting.vote_accuracy(identical), identical.overall("q")) == pytest.approx(
        (p, 1), abs=1e-3
    )


def test_sc_is_blind_where_q_runs_its_whole_range():
    apart, together = voting.twins(0), voting.twins(voting.MISSED)
    assert (apart.sc, together.sc) == pytest.approx((1, 1))
    assert (apart.report.overall("q"), together.report.overall("q")) == (-1, 1)


def test_the_vote_misses_what_two_of_three_miss():
    *members, vote = (
        c.numbers.eval("true != predicted")
        for c in boundaries.panels(["tree", "lda", "knn"], 0.3).values()
    )
    assert vote.equals(sum(members) >= 2)


def test_pheromone_gathers_and_subsets_enter_and_leave():
    frames = ants.frames()
    first, last = (frame.pheromone.numbers["For accuracy"] for frame in (frames[0], frames[-1]))
    assert (
        last.nlargest(ants.SIZE).sum() / last.sum()
        > 1.5 * first.nlargest(ants.SIZE).sum() / first.sum()
    )
    assert sum(frame.entered for frame in frames) > sum(frame.left for frame in frames) > 0


def test_on_noise_only_the_searchs_own_score_climbs():
    own, new = np.mean([ants.selection_bias(40, seed).numbers for seed in (1, 2, 3)], axis=0).T
    assert own[-1] > own[0] + 0.05
    assert np.abs(new - 0.5).max() < 0.04


@pytest.mark.parametrize(
    ("rows", "seed", "climbs"), [(40, 1, True), (80, 5, False), (80, 7, False)]
)
def test_the_sentence_on_selection_bias_is_true_of_its_picture(rows, seed, climbs):
    scores = ants.selection_bias(rows, seed).numbers
    sentence = ants.selection_bias_sentence(scores)
    assert ("climbs" in sentence) == (scores.iloc[:, 0].nunique() > 1) == climbs
    assert all(f"{score:.1%}" in sentence for score in scores.iloc[-1])
