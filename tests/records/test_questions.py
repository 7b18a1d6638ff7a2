"""The committee's questions, the answers, and the audit."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import hypergeom

from ensdiv_core.present.matching import sentences as wording
from ensdiv_core.records.answers import Answer
from ensdiv_core.records.audit import Sample
from ensdiv_core.workflows.matching import MatchSpec, Tables, match
from sample_data.make_products import simulate
from tests.records.people import answered, f1, pairs_of

A, B, KNOWN = simulate(400)
TABLE = pd.concat([A, B], ignore_index=True)
TRUTH = set(map(tuple, KNOWN.apply(pd.Index(TABLE["id"]).get_indexer).to_numpy().tolist()))


@pytest.fixture(scope="module")
def start(as_table):
    return match(Tables(as_table(TABLE)))


@pytest.fixture(scope="module")
def after_40(start):
    return answered(start, TRUTH, 40)


def test_answers_improve_the_pairs_that_were_not_asked(start, after_40):
    asked = {answer[:2] for answer in after_40.answers}
    n_wrong = [len((pairs_of(each) ^ TRUTH) - asked) for each in (start, after_40)]
    assert len(asked) >= 38
    assert n_wrong[1] < n_wrong[0]
    assert f1(after_40, TRUTH) > 0.96


def test_the_question_is_one_on_which_the_members_disagree_most(start):
    n_for = (start.interview.votes.by_member >= 0.5).sum(axis=0)
    assert n_for[start.interview.next_question.pair] in (2, 3)
    assert np.isin(n_for, (2, 3)).mean() < 0.05


def test_the_same_answers_give_the_same_question_in_another_process(as_table, after_40):
    again = match(Tables(as_table(TABLE))).with_answers(after_40.answers)
    assert again.interview.next_question == after_40.interview.next_question
    assert pairs_of(again) == pairs_of(after_40)


def test_a_skipped_pair_is_not_asked_again_and_decides_nothing(start):
    pair = start.interview.next_question.pair
    skipped = start.with_answers((Answer(*start.scored.pairs.ends[pair].tolist(), None),))
    assert pair not in skipped.interview.disputed(100)
    assert pairs_of(skipped) == pairs_of(start)


def test_it_says_to_stop_only_once_the_matches_have_settled(start, after_40):
    assert start.with_answers(after_40.answers[:19]).interview.change is None
    early = start.with_answers(after_40.answers[:20])
    assert not early.interview.change.has_settled
    assert early.interview.change.n_changed == pytest.approx(
        len(pairs_of(start) ^ pairs_of(early)), abs=3
    )
    later = after_40
    while not later.interview.change.has_settled and len(later.answers) < 200:
        later = answered(later, TRUTH, 5)
    assert later.interview.change.has_settled
    assert f1(later, TRUTH) > 0.97


@pytest.mark.parametrize("is_match", [True, False])
def test_a_wrong_answer_overrules_the_model_and_gets_one_second_look(after_40, is_match):
    scores = after_40.matches.scores
    position = scores.argmin() if is_match else scores.argmax()
    pair = tuple(after_40.scored.pairs.ends[position].tolist())
    wrong = after_40.with_answers((*after_40.answers, Answer(*pair, is_match)))
    assert (pair in pairs_of(wrong)) == is_match
    later = answered(wrong, TRUTH, 4)
    assert (pair in pairs_of(later)) == is_match
    assert later.interview.doubted[0] == position
    for verdict in (True, False):
        again = later.with_answers((*later.answers, Answer(*pair, verdict, "second look")))
        assert position not in again.interview.doubted
        assert (pair in pairs_of(again)) == verdict


def test_a_no_keeps_two_records_apart_although_both_match_a_third(start):
    left, right = min(pairs_of(start) & TRUTH)
    third = len(TABLE) - 1
    answers = Answer(left, third, True), Answer(right, third, False)
    cluster = start.with_answers(answers).matches.cluster
    assert cluster[left] == cluster[third] != cluster[right]


def test_a_list_of_matches_alone_does_not_make_everything_a_match(as_table, start):
    listed = match(Tables(as_table(TABLE), None, [as_table(KNOWN[:150])]))
    assert f1(listed, TRUTH) > 0.89
    assert 0.8 < listed.scored.held_out.recall < 1


@pytest.mark.parametrize("model", ["logistic", pytest.param("team", marks=pytest.mark.slow)])
def test_any_model_can_score_the_pairs(as_table, start, model):
    final = match(Tables(as_table(TABLE)), MatchSpec(model=model))
    assert f1(final, TRUTH) > 0.88
    assert not np.allclose(final.matches.scores, start.matches.scores, atol=0.01)


def audited(matching, n_rounds=1, seed=0):
    blank = replace(matching.audit, n_rounds=n_rounds, seed=seed)
    answers = tuple(Answer(*pair, pair in TRUTH, "audit") for pair in blank.to_check)
    return matching.with_answers(answers), replace(blank, answers=answers)


def test_the_audit_corrects_its_pairs_but_trains_nothing(start):
    checked, _ = audited(start)
    assert np.array_equal(checked.matches.scores, start.matches.scores)
    assert all((answer[:2] in pairs_of(checked)) == answer.is_match for answer in checked.answers)
    assert "95% interval" in wording.headline(checked)
    assert "needs 1 more answer" in wording.headline(start.with_answers(checked.answers[:-1]))
    skips = tuple(answer._replace(is_match=None) for answer in checked.answers)
    assert "precision is not known" in wording.headline(start.with_answers(skips))


def test_an_audit_of_everything_gives_the_true_precision(start):
    checked, _ = audited(start, n_rounds=10)
    assert checked.audit.precision == (1, 1, 1)
    assert pairs_of(checked) <= TRUTH
    assert checked.audit.recall_at_best >= len(pairs_of(checked)) / len(TRUTH)


def test_the_intervals_hold_the_truth_nine_times_in_ten(start):
    """A low threshold lets many wrong matches in."""
    loose, found, held = start.cut(0.25), pairs_of(start.cut(0.25)), []
    rejected = loose.matches.near_misses(len(found) // 2)[["left", "right"]]
    near_misses = set(map(tuple, rejected.to_numpy().tolist()))
    for seed in range(100):
        _, audit = audited(loose, seed=seed)
        left = found - {a[:2] for a in audit.answers} | {a[:2] for a in audit.answers if a.is_match}
        precision = len(left & TRUTH) / len(left)
        n_missed = len(near_misses & TRUTH - left)
        held.append(
            [
                audit.precision.low <= precision <= audit.precision.high,
                audit.n_missed.low <= n_missed <= audit.n_missed.high,
            ]
        )
    assert precision < 0.9
    assert audit.precision.high - audit.precision.low < 0.4
    assert (np.mean(held, axis=0) >= 0.9).all()


@pytest.mark.parametrize("n_pairs", [35, 300])
def test_the_interval_of_a_count_is_exact(n_pairs):
    """Whatever the true count, the hypergeometric chance that it is held is at least 95%."""
    estimates = [Sample(n_pairs, [], [True] * k + [False] * (30 - k)).n_true for k in range(31)]
    for n_true in range(n_pairs + 1):
        is_held = [estimate.low <= n_true <= estimate.high for estimate in estimates]
        assert hypergeom.pmf(range(31), n_pairs, n_true, 30) @ is_held >= 0.95


def test_skips_widen_the_interval_both_ways():
    plain, skipped = (
        Sample(500, [], [True] * 20 + [False] * 5 + [None] * n).n_true for n in (0, 5)
    )
    assert skipped.low < plain.low < plain.value == skipped.value < plain.high < skipped.high
