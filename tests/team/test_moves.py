"""Own scores, the moves, the pairs and the error map, each against a slow and obvious twin."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import softmax
from sklearn import metrics

from ensdiv_core.measures.error_blocks import MAX_SHARED_BLOCKS, error_blocks
from ensdiv_core.present.diversity import error_map, pairs
from ensdiv_core.present.team.moves import moves_chart
from ensdiv_core.team.calibration import calibrated
from ensdiv_core.team.review import Review
from ensdiv_core.team.row_scores import gain_with_interval, row_scores, standard_error
from ensdiv_core.team.scorer import Answers
from tests.helpers import predictions_of
from tests.team.test_advice import simulated

SCORES = {
    "accuracy": lambda y, p: metrics.accuracy_score(y, p.argmax(axis=1)),
    "balanced_accuracy": lambda y, p: metrics.balanced_accuracy_score(y, p.argmax(axis=1)),
    "f1": lambda y, p: metrics.f1_score(
        y, p.argmax(axis=1), average="binary" if p.shape[1] == 2 else "macro"
    ),
    "auc": lambda y, p: metrics.roc_auc_score(
        y, p[:, 1] if p.shape[1] == 2 else p, multi_class="ovr"
    ),
    "log_loss": metrics.log_loss,
}


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("aim", SCORES)
def test_the_rows_give_scikit_learns_score_and_the_jackknifes_error(aim, n_classes):
    rng, n = np.random.default_rng(0), 90
    truth = rng.integers(n_classes, size=n)
    p = softmax(rng.normal(size=(n, n_classes)) + np.eye(n_classes)[truth], axis=1)
    by_row = row_scores(aim, Answers(p, p.argmax(axis=1)), truth, 1 if n_classes == 2 else None)
    without = [SCORES[aim](np.delete(truth, at), np.delete(p, at, axis=0)) for at in range(n)]
    assert by_row.mean() == pytest.approx(SCORES[aim](truth, p))
    jackknife = np.sqrt((n - 1) * np.var(without))
    assert standard_error(by_row, None)[0] == pytest.approx(jackknife, rel=0.05)


def test_one_pick_gets_students_interval_and_many_a_lower_bound_for_all():
    gains = np.random.default_rng(0).normal(0.2, 1, 200)
    one, many = (gain_with_interval(gains, None, n_tried) for n_tried in (1, 100))
    test = stats.ttest_1samp(gains, 0)
    assert (one.low, one.high) == pytest.approx(test.confidence_interval())
    assert (many.low, many.high) == pytest.approx((test.confidence_interval(0.9995).low, one.high))


def test_copies_of_rows_in_one_group_add_no_evidence():
    gains = np.random.default_rng(0).normal(size=50)
    copied = standard_error(np.tile(gains, 4), np.tile(np.arange(50), 4))
    assert copied == pytest.approx((stats.sem(gains), 49))


def test_moves_count_the_rows_that_they_mend_and_break():
    predictions = simulated(300, [1, 1, 2, 3])
    chosen = Review(predictions, "hard", "accuracy").choose("", ["m0", "m2", "m3"])

    def is_right(*members):
        votes = predictions.classes[list(members)]
        return (2 * votes.sum(axis=0) > len(members)) == predictions.truth

    now = is_right(0, 2, 3)
    for name, then in [("m1", is_right(0, 1, 2, 3)), ("m3", is_right(0, 2))]:
        move = chosen.moves.loc[name]
        assert (move["mended"], move["broken"]) == ((then & ~now).sum(), (now & ~then).sum())
        assert (move["score"], move["gain"]) == pytest.approx(
            (then.mean(), then.mean() - now.mean())
        )
    assert chosen.after_move("m3") == ["m0", "m2"]


def test_weights_from_other_rows_let_a_useless_member_hurt():
    """On the rows that they are fitted on, more members could only lower the loss."""
    gains, effects = [], []
    for seed in range(8):
        review = Review(simulated(150, [0.2, 5, 5, 5], seed), "stacked", "log_loss")
        additions = review.choose("", ["m0", "m1"]).moves.loc[["m2", "m3"]]
        gains, effects = [*gains, *additions["gain"]], [*effects, *additions["effect"]]
    assert np.median(gains) < 0
    assert effects.count("helps") <= 2


def test_a_move_gives_the_score_that_it_promised_and_only_gains_are_bold():
    review = Review(simulated(400, [1, 1, 3, 3]), "weighted", "log_loss")
    chosen = review.choose("", ["m2", "m3"])
    moved = review.choose("", chosen.after_move(chosen.best_move))
    assert moved.verdict.team_score == chosen.moves.at[chosen.best_move, "score"] < chosen.score
    dots = {trace.name: trace for trace in moves_chart(chosen).figure.data}
    assert set(dots["Helps"].ids) == {"m0", "m1"}
    assert dots["Helps"].ids[0] == chosen.best_move
    assert "m0" not in review.choose("", ["m0"]).moves.index


def overconfident(predictions, member):
    probabilities = predictions.probabilities.copy()
    probabilities[member] = np.eye(2)[predictions.classes[member]]
    return replace(predictions, probabilities=probabilities)


def test_an_overconfident_member_does_not_swamp_a_soft_vote():
    predictions = overconfident(simulated(2000, [0.3, 4]), 1)
    chosen = Review(predictions, "soft", "accuracy").choose("everyone")
    good, swamping = predictions.diversity.accuracy
    raw = predictions.probabilities.mean(axis=0).argmax(axis=1)
    assert np.mean(raw == predictions.truth) == swamping
    assert chosen.score > good - 0.02 > swamping + 0.05
    assert chosen.inverse_temperatures["m0"] == 1
    on_new_rows = chosen.combiner.combine(predictions.probabilities).argmax(axis=1)
    assert np.mean(on_new_rows == predictions.truth) == pytest.approx(chosen.score, abs=0.01)


def test_one_sure_miss_costs_what_it_will_cost_the_calibrated_model():
    predictions = simulated(300, [1, 1])
    predictions.probabilities[0, 0] = np.eye(2)[1 - predictions.truth[0]]
    chosen = Review(predictions, "weighted", "log_loss").choose("", ["m0"])
    as_delivered = chosen.combiner.combine(predictions.probabilities[:1])
    assert chosen.score == pytest.approx(
        metrics.log_loss(predictions.truth, as_delivered), abs=0.01
    )


def test_no_row_has_a_part_in_its_own_calibration():
    predictions = overconfident(simulated(300, [1, 3]), 1)
    before = calibrated(predictions)[0].probabilities
    _, test = predictions.validation.partition(predictions.truth, 5)[0]
    changed = predictions.probabilities.copy()
    changed[1, test[1:]] = np.eye(2)[1 - predictions.truth[test[1:]]]
    after = calibrated(replace(predictions, probabilities=changed))[0].probabilities
    assert after[1, test[0]] == pytest.approx(before[1, test[0]])
    assert (before.argmax(axis=2) == predictions.classes).all()


@pytest.mark.parametrize("aim", ["log_loss", "accuracy", "auc"])
def test_the_boldest_cell_is_the_best_pair_and_not_the_most_diverse(aim):
    review = Review(simulated(1500, [1.2, 1.2, 9]), "weighted", aim)
    truth, p = review.predictions.truth, review.predictions.probabilities
    expected = np.array([[SCORES[aim](truth, (first + second) / 2) for first in p] for second in p])
    chart = pairs.pair_heatmap(review)
    assert chart.numbers.to_numpy() == pytest.approx(expected)
    assert chart.figure.data[0].z[0][1] == 1 > 0 > chart.figure.data[0].z[2][2]
    assert pairs.answer(review)[0].startswith("The best pair is m0 and m1, while the most diverse")
    assert pairs.why(review, "m0", "m1")[0].startswith("This is a good pair")
    assert pairs.why(review, "m2", "m1")[0].startswith("This is a poor pair: m1 does at least")


@pytest.mark.parametrize(("n_rows", "n_models"), [(200, 4), (3000, 25)])
def test_each_missed_row_is_in_one_block(n_rows, n_models):
    rng = np.random.default_rng(0)
    wrong = rng.random((n_rows, n_models)) < rng.random((n_rows, 1)) ** 4
    blocks = error_blocks(wrong)
    assert sorted(np.concatenate([b.rows for b in blocks])) == np.flatnonzero(wrong.any(1)).tolist()
    assert len(blocks) <= 1 + MAX_SHARED_BLOCKS + n_models
    assert pd.unique(np.array([block.kind for block in blocks])).tolist() == [
        "all",
        "several",
        "one",
    ]
    for block in blocks:
        assert block.shares == pytest.approx(wrong[block.rows].mean(axis=0))
        assert n_models > 4 or len(np.unique(wrong[block.rows], axis=0)) == 1


def test_the_error_map_has_the_teams_row_and_a_click_finds_its_block():
    truth, wrong = np.arange(40) % 2, np.zeros((3, 40), bool)
    wrong[:, :2] = wrong[:2, 2:5] = wrong[2, 5:9] = True
    review = Review(predictions_of(truth, np.eye(2)[truth ^ wrong]), "hard", "accuracy")
    chart = error_map.error_map(review.choose("everyone"))
    assert chart.numbers["The team"].to_dict() == {
        "Block 1: 2 rows, missed by all": 1,
        "Block 2: 3 rows, missed by m0, m1": 1,
        "Block 3: 4 rows, missed by m2": 0,
    }
    edges = np.array(chart.figure.data[0].x)
    assert [error_map.block_at(review, x) for x in (edges[1:] + edges[:-1]) / 2] == [0, 1, 2]


def test_models_without_errors_have_an_empty_map():
    truth = np.arange(40) % 2
    review = Review(predictions_of(truth, np.eye(2)[[truth, truth]]), "soft", "log_loss")
    chosen = review.choose("greedy")
    assert error_map.error_map(chosen).numbers.empty
    assert pairs.answer(review)[0] == "No pair beats m0 alone."
    assert chosen.verdict.advice == "single"
