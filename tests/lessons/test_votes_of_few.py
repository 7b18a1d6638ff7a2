"""The lessons on two or three members."""

from itertools import combinations, product

import numpy as np
import pytest

from ensdiv_core.lessons import boundaries, good_and_different, sc_and_q
from ensdiv_core.lessons.boundaries import Boundaries
from ensdiv_core.lessons.good_and_different import VoteOfThree, three_members, vote_accuracy


def q_and_double_fault(a, b):
    alike, unlike = (a & b).sum() * (~a & ~b).sum(), (a & ~b).sum() * (~a & b).sum()
    return (alike - unlike) / (alike + unlike), (~a & ~b).mean()


@pytest.mark.parametrize("p", [0.4, 0.7])
def test_independent_members_vote_as_the_binomial_says(p):
    independent, identical = three_members(p, 0), three_members(p, 1)
    assert vote_accuracy(independent) == pytest.approx(p**3 + 3 * p**2 * (1 - p), abs=0.015)
    assert independent.overall("q") == pytest.approx(0, abs=0.06)
    assert (vote_accuracy(identical), identical.overall("q")) == pytest.approx((p, 1), abs=1e-3)


def test_the_sentence_on_three_members_is_true_at_every_setting(numbers_in, standing):
    for percent, likeness in product(good_and_different.PERCENTS, good_and_different.LIKENESS):
        right = three_members(percent / 100, likeness).right
        q, df = np.mean([q_and_double_fault(*pair) for pair in combinations(right.T, 2)], axis=0)
        sentence = VoteOfThree(percent / 100, likeness).sentence()
        vote, rows, member, said_q, said_df = numbers_in(sentence)
        assert (vote, said_df) == pytest.approx(
            (100 * np.median(right, axis=1).mean(), 100 * df), abs=0.051
        )
        assert said_q == pytest.approx(q, abs=0.00051)
        assert (rows, *100 * right.mean(axis=0)) == pytest.approx((len(right), *[member] * 3))
        assert standing(vote, member) in sentence


def test_three_members_start_with_a_gain_that_the_chart_marks(numbers_in):
    start = VoteOfThree(good_and_different.START_PERCENT / 100, good_and_different.START_LIKENESS)
    curve, counts = start.charts().values()
    marker = curve.figure.data[-1]
    assert f"{marker.y[0]:.1%}" in start.sentence()
    assert f"{marker.x[0]:.3f}" in start.sentence()
    assert marker.y[0] > start.accuracy + 0.03
    assert counts.numbers.sum(axis=1).tolist() == [2100, 900]


def test_the_answer_on_poor_members(numbers_in):
    good, good_vote, poor, poor_vote = numbers_in(good_and_different.LESSON.answer)
    for member, vote in [(good, good_vote), (poor, poor_vote)]:
        assert 100 * vote_accuracy(three_members(member / 100, 0)) == pytest.approx(vote, abs=1)


@pytest.fixture(scope="module")
def every_team():
    teams = [*combinations(boundaries.QUICK, 2), *combinations(boundaries.QUICK, 3)]
    return [Boundaries.of(keys, noise) for keys, noise in product(teams, boundaries.NOISES)]


def test_the_sentence_on_boundaries_is_true_at_every_setting(every_team, numbers_in):
    for team in every_team:
        *members, vote = (labels[: len(team.y)] for labels in team.labels.values())
        assert vote.tolist() == [np.bincount(row).argmax() for row in np.transpose(members)]
        wrong = np.array(members) != team.y
        missed, best = (vote != team.y).sum(), wrong.sum(axis=1).min()
        lone = wrong.sum(axis=0) == 1
        sentence = team.sentence()
        assert numbers_in(sentence) == [missed, len(team.y), best, lone.sum()]
        assert ["as many as", "more than", "fewer than"][np.sign(missed - best)] in sentence
        assert ("corrects" in sentence) == (len(members) == 3)
        if len(members) == 3:
            assert ((vote != team.y) == (wrong.sum(axis=0) >= 2)).all()


def test_boundaries_start_with_the_vote_ahead_and_ring_what_is_missed(numbers_in):
    start = Boundaries.of(boundaries.START_CLASSIFIERS, boundaries.START_NOISE)
    rings = {chart.title: len(chart.figure.data[-1].x) for chart in start.charts().values()}
    assert all(numbers_in(title) == [count] for title, count in rings.items())
    *members, vote = rings.values()
    assert vote < min(members)


def test_the_answer_on_two_straight_lines(every_team):
    team = Boundaries.of(["tree", "logistic", "lda"], boundaries.START_NOISE)
    _, logistic, lda, vote = team.labels.values()
    assert min((logistic == lda).mean(), (vote == lda).mean()) > 0.95
    *members, missed = team.misses.values()
    assert missed >= min(members)

    misses = np.array([[*team.misses.values()] for team in every_team if len(team.labels) == 4])
    members, vote = misses[:, :3], misses[:, 3]
    assert (vote < members.mean(axis=1)).mean() > 0.5
    assert (vote < members.min(axis=1)).mean() == pytest.approx(1 / 5, abs=0.04)


@pytest.mark.parametrize("shared", range(sc_and_q.MISSED + 1))
def test_sc_stays_at_1_whatever_q_does(shared, numbers_in):
    pair = sc_and_q.Pair(shared)
    [chart] = pair.charts().values()
    a, b = chart.numbers.to_numpy().T
    q, df = q_and_double_fault(~a, ~b)
    assert a.sum() == b.sum()
    assert numbers_in(pair.sentence()) == pytest.approx(
        [a.sum(), len(a), 2 * shared, q, 100 * df, 1], abs=0.00051
    )


def test_the_answer_on_sc(numbers_in):
    apart, together = (numbers_in(sc_and_q.Pair(n).sentence())[3:] for n in (0, sc_and_q.MISSED))
    assert (apart, together) == ([-1, 0, 1], [1, 25, 1])
    assert "from −1 to 1 and the double fault from 0% to 25%" in sc_and_q.LESSON.answer
