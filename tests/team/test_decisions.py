"""Decisions from probabilities, against brute force and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import calibration_curve
from sklearn.metrics import balanced_accuracy_score, precision_recall_curve, roc_curve

from ensdiv_core import InputError, choose_team
from ensdiv_core.measures.reliability import Reliability
from ensdiv_core.present.decision import sentences as wording
from ensdiv_core.present.decision.figures import cut_off_chart
from ensdiv_core.team.decision.cut_offs import CutOffs, cut_off_for
from ensdiv_core.team.decision.goals import Goal
from ensdiv_core.team.decision.outcome import decide
from ensdiv_core.team.held_out import of_team
from ensdiv_core.team.review import Review
from tests.helpers import predictions_of


def true_probabilities(n_rows, seed=0, shares=(3, 1)):
    rng = np.random.default_rng(seed)
    probabilities = rng.dirichlet(shares, n_rows)
    return probabilities, (rng.random((n_rows, 1)) > probabilities.cumsum(axis=1)).sum(axis=1)


def held_out(truth, *probabilities, vote="soft", aim="log_loss", members=()):
    review = Review(predictions_of(truth, np.array(probabilities)), vote, aim)
    return of_team(review.choose("everyone", members))


def two_columns(probability):
    return np.column_stack([1 - probability, probability])


def test_the_counts_of_each_cut_off_are_those_of_scikit_learn():
    probabilities, truth = true_probabilities(300)
    probability = probabilities[:, 1].round(1)
    found = CutOffs.of(probability, truth == 1)
    false_alarm_rate, recall, _ = roc_curve(truth, probability, drop_intermediate=False)
    assert found.recall == pytest.approx(recall)
    assert found.false_alarm_rate == pytest.approx(false_alarm_rate)
    assert found.precision[1:] == pytest.approx(
        precision_recall_curve(truth, probability)[0][-2::-1]
    )
    assert [(probability >= value).sum() for value in found.values] == found.flagged.tolist()


def test_true_probabilities_get_the_cut_off_of_theory_and_false_ones_a_fitted_one():
    probabilities, truth = true_probabilities(5000)
    found = held_out(truth, probabilities, probabilities)
    goal = Goal.of_two_costs(5, 1, found.task)
    outcome, is_flagged = decide(found, goal), probabilities[:, 1] >= 1 / 6
    assert outcome.cut_off == pytest.approx(1 / 6)
    assert (
        outcome.cost == 5 * (~is_flagged & (truth == 1)).sum() + (is_flagged & (truth == 0)).sum()
    )
    assert outcome.costs_of_one_answer.tolist() == [5 * truth.sum(), (truth == 0).sum()]
    assert outcome.curve["cost"][outcome.cut_off] == outcome.cost
    levels = {trace.name: trace.y[0] for trace in cut_off_chart(outcome).figure.data}
    assert levels["Doing nothing"] == 5 * truth.sum()
    assert levels["Flagging everyone"] == levels["Cost"] == (truth == 0).sum()

    too_high = two_columns(probabilities[:, 1] ** 0.3)
    mended = decide(held_out(truth, too_high, too_high), goal)
    assert mended.cut_off > 0.4
    assert np.mean((mended.held_out.probabilities[:, 1] >= mended.cut_off) == is_flagged) > 0.9
    assert mended.cost < 1.03 * outcome.cost


@pytest.mark.parametrize(
    ("kind", "target"), [("recall", 0.8), ("precision", 0.6), ("capacity", 0.1)]
)
def test_a_target_is_just_met(kind, target):
    probabilities, truth = true_probabilities(4000)
    probability = probabilities[:, 1]

    def rate(cut_off):
        is_flagged = probability >= cut_off
        hits = truth[is_flagged].sum()
        return hits / {"recall": truth.sum(), "precision": is_flagged.sum()}[kind]

    cut_off = cut_off_for(Goal(kind, target=target), probability, truth, 1)
    if kind == "capacity":
        assert (probability >= cut_off).sum() == 400
        return
    further = probability[probability > cut_off if kind == "recall" else probability < cut_off]
    assert rate(cut_off) >= target
    assert all(rate(other) < target for other in np.sort(further)[int(kind == "recall") :])


def test_a_cut_off_is_judged_on_rows_that_did_not_choose_it():
    """On noise, some cut-off reaches the precision by luck. Held out, it is the class's share."""
    counts, n_tables = 0, 0
    for seed in range(60):
        rng = np.random.default_rng(seed)
        noise, truth = two_columns(rng.random(100)), rng.permutation(100) % 2
        try:
            outcome = decide(held_out(truth, noise, noise), Goal("precision", target=0.65))
        except InputError as error:
            assert "No cut-off reaches" in str(error)
            continue
        assert outcome.curve["precision"][outcome.cut_off] >= 0.65
        counts, n_tables = counts + outcome.counts, n_tables + 1
    assert n_tables > 20
    assert counts[1, 1] / counts[:, 1].sum() < 0.63


def test_a_cost_matrix_gives_the_class_of_least_expected_cost():
    probabilities, truth = true_probabilities(700, shares=(3, 2, 1))
    costs = [[0, 1, 2], [4, 0, 1], [20, 6, 0]]
    team = choose_team(truth, {"a": probabilities, "b": probabilities}, costs=costs)
    cheapest = [
        min(range(3), key=lambda said: sum(row[true] * costs[true][said] for true in range(3)))
        for row in probabilities
    ]
    new = {"a": probabilities, "b": probabilities}
    assert team.predict(new).tolist() == cheapest != probabilities.argmax(axis=1).tolist()
    assert team.decision.cost == sum(
        costs[t][said] for t, said in zip(truth, cheapest, strict=True)
    )
    assert team.combine(new).to_numpy() == pytest.approx(probabilities)


@pytest.mark.parametrize("positive", ["no", "yes"])
def test_a_miss_is_of_the_positive_class(positive):
    probabilities, truth = true_probabilities(2000, shares=(2, 2))
    models, labels = {"a": probabilities, "b": probabilities}, np.array(["no", "yes"])[truth]
    team = choose_team(labels, models, pos_label=positive, costs={"miss": 3, "false_alarm": 1})
    is_flagged = probabilities[:, int(positive == "yes")] >= 0.25
    assert ((team.predict(models) == positive) == is_flagged).all()


@pytest.mark.parametrize(
    ("costs", "words"),
    [
        ([[0, 1]], "2 rows of 2 numbers"),
        ("cheap", "2 rows of 2 numbers"),
        ([[0, 0], [0, 0]], "some must cost more"),
        ({"miss": -1, "false_alarm": 1}, "No mistake may cost less"),
        ({"miss": np.nan, "false_alarm": 1}, "must be a number"),
        ({"miss": 5}, "false_alarm"),
    ],
)
def test_wrong_costs_are_explained(costs, words):
    probabilities, truth = true_probabilities(50)
    with pytest.raises(InputError, match=words):
        choose_team(truth, {"a": probabilities, "b": probabilities}, costs=costs)


@pytest.mark.parametrize("shares", [(6, 1), (6, 2, 1)])
def test_an_aim_moves_a_teams_decision_and_not_its_probabilities(shares):
    probabilities, truth = true_probabilities(3000, shares=shares)
    models = {"a": probabilities, "b": probabilities}
    team = choose_team(truth, models, vote="soft", aim="balanced_accuracy")
    expected = (probabilities / np.bincount(truth)).argmax(axis=1)
    assert (team.predict(models) == expected).all()
    assert team.combine(models).to_numpy() == pytest.approx(probabilities)
    assert team.verdict.team_score == pytest.approx(
        balanced_accuracy_score(truth, expected), abs=0.01
    )
    assert team.verdict.team_score > balanced_accuracy_score(truth, probabilities.argmax(1)) + 0.05
    f1 = {vote: choose_team(truth, models, vote=vote, aim="f1") for vote in ("soft", "hard")}
    assert f1["soft"].verdict.team_score > f1["hard"].verdict.team_score + 0.03


def test_a_cut_off_by_hand_is_not_called_held_out():
    probabilities, truth = true_probabilities(200)
    found = held_out(truth, probabilities, probabilities)
    outcome = decide(found, Goal().by_hand(0.3, found.task))
    assert outcome.counts[:, 1].sum() == (probabilities[:, 1] >= 0.3).sum()
    assert outcome.counts[0, 1] == outcome.curve["false_alarms"][0.3]
    assert "held out" not in wording.headline(outcome)
    assert "by hand" in wording.grounds(outcome)


def test_reliability_agrees_with_scikit_learn_and_tells_true_from_false():
    probabilities, truth = true_probabilities(5000)
    found = Reliability.of(probabilities, truth, 1)
    observed, predicted = calibration_curve(
        truth, probabilities[:, 1], n_bins=10, strategy="uniform"
    )
    assert found.bins["observed"].tolist() == pytest.approx(observed)
    assert found.error == pytest.approx(np.abs(observed - predicted) @ found.bins["rows"] / 5000)
    assert found.outcome == "reliable"
    assert Reliability.of(two_columns(probabilities[:, 1] ** 0.6), truth, 1).outcome == "unreliable"
    few = [Reliability.of(*true_probabilities(80, seed), 1).outcome for seed in range(100)]
    assert few.count("unreliable") <= 10
    assert few.count("too few rows") > 50


def test_a_small_error_is_still_too_much_for_a_rare_class():
    truth = (np.arange(20_000) % 100 == 0).astype(int)
    assert Reliability.of(two_columns(np.full(20_000, 0.03)), truth, 1).outcome == "unreliable"
    assert Reliability.of(two_columns(np.full(20_000, 0.011)), truth, 1).outcome == "reliable"


def test_a_table_of_costs_is_read_by_its_names():
    probabilities, truth = true_probabilities(300)
    models = {"a": probabilities, "b": probabilities}
    costs = pd.DataFrame([[0, 5], [1, 0]], index=[1, 0], columns=[1, 0])
    assert choose_team(truth, models, costs=costs).decision.cut_off == pytest.approx(1 / 6)
    with pytest.raises(InputError, match="must name its rows and columns"):
        choose_team(truth, models, costs=costs.rename({1: 2}))
