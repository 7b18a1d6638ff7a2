"""Weighted votes and stacking, the leaderboard, and the models that they become."""

import numpy as np
import pytest
from scipy.special import logit, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from benchmarks.verdict import coin_flips, each_knows_a_part, labels_of, one_knows
from ensdiv_core import InputError, read_table
from ensdiv_core.candidates.stored import TeamRecipe
from ensdiv_core.candidates.trainer import Trainer
from ensdiv_core.present.files.predict_script import predict_script
from ensdiv_core.tables.task import make_task
from ensdiv_core.team.review import Review
from ensdiv_core.team.scorer import VoteScorer
from ensdiv_core.team.weights import GREEDY_STEPS
from ensdiv_core.team_model.combiner import FITTED_VOTES, STACKING_FLOOR
from ensdiv_core.team_model.fast.prediction import fast_shares
from ensdiv_core.team_model.file import SavedModel
from ensdiv_core.workflows.model import train_model
from tests.helpers import candidates, out_of_fold, predictions_of


def simulated(n_classes, n_rows=300, skills=(2, 1.5, 1, 0)):
    rng = np.random.default_rng(0)
    truth = rng.integers(n_classes, size=n_rows)
    signal = np.multiply.outer(skills, np.eye(n_classes)[truth])
    return predictions_of(truth, softmax(signal + rng.normal(size=signal.shape), axis=2))


@pytest.mark.parametrize("n_classes", [2, 4])
def test_greedy_weights_are_those_of_a_plain_loop(n_classes):
    found = simulated(n_classes)

    def loss(taken):
        return log_loss(found.truth, found.probabilities[taken].mean(axis=0))

    steps = [[3]]
    for _ in range(GREEDY_STEPS):
        steps.append(min(([*steps[-1], member] for member in range(4)), key=loss))
    counts = VoteScorer(found, "weighted", "log_loss").greedy_counts((0, 1, 2, 3), np.eye(4)[3])
    assert counts.tolist() == np.bincount(min(steps, key=loss), minlength=4).tolist()
    assert VoteScorer(found, "soft", "log_loss").score((0, 2)) == pytest.approx(loss([0, 2]))


def test_the_stacker_is_scikit_learns_logistic_regression():
    found = simulated(2, skills=(1, 0.7))
    smoothed = STACKING_FLOOR + (1 - 2 * STACKING_FLOOR) * found.probabilities[:, :, 1].T
    # Two intercepts of opposite signs share the penalty, as a constant column of √2 does.
    X = np.column_stack([logit(smoothed), np.full(300, np.sqrt(2))])
    expected = LogisticRegression(fit_intercept=False, tol=1e-9).fit(X, found.truth)
    combiner = VoteScorer(found, "stacked", "accuracy").fitted((0, 1)).combiner
    np.testing.assert_allclose(combiner.weights, expected.coef_[0, :2], atol=2e-3)
    np.testing.assert_allclose(
        combiner.combine(found.probabilities), expected.predict_proba(X), atol=1e-3
    )


@pytest.mark.parametrize("vote", FITTED_VOTES)
def test_a_model_that_knows_nothing_gets_no_weight(vote):
    chosen = Review(simulated(3, 2000), vote, "log_loss").choose("greedy")
    assert chosen.weights.idxmax() == "m0"
    assert chosen.weights.get("m3", 0) < 0.05


@pytest.mark.parametrize("vote", FITTED_VOTES)
def test_the_verdicts_weights_never_see_the_rows_that_score_them(vote):
    """Many models of pure noise can be weighted to fit the rows in view, and no others."""
    noise = simulated(2, n_rows=60, skills=[0] * 25)
    chosen = Review(noise, vote, "accuracy").choose("everyone" if vote == "stacked" else "greedy")
    assert chosen.review.scorer.score(chosen.team) > 0.65
    assert chosen.verdict.team_score < 0.6


@pytest.mark.slow
@pytest.mark.parametrize("vote", FITTED_VOTES)
def test_better_is_rare_without_a_gain_and_usual_with_one(vote):
    def times_better(simulate, aim, trials, n_rows=300):
        found = (simulate(np.random.default_rng(seed), (5, n_rows)) for seed in range(trials))
        return sum(Review(p, vote, aim).choose("greedy").verdict.outcome == "better" for p in found)

    assert times_better(one_knows, "log_loss", 20) <= 2
    assert times_better(lambda *a: labels_of(coin_flips, *a), "accuracy", 20) <= 2
    assert times_better(each_knows_a_part, "log_loss", 5, n_rows=1000) >= 4


def test_a_lower_log_loss_is_the_better_one():
    review = Review(simulated(3, 1000), "soft", "log_loss")
    worst = review.splits.verdict(review.splits.of_candidate(3), review.splits.best_single, True)
    assert (review.best_single, worst.outcome) == ("m0", "worse")
    assert worst.difference.low > 0
    land = review.landscape
    assert land.scores[land.front[0]] == land.scores.min()


def test_log_loss_needs_a_vote_with_probabilities():
    with pytest.raises(InputError, match="hard vote gives no probabilities"):
        Review(simulated(2), "hard", "log_loss")


def test_the_leaderboard_agrees_with_the_verdict_and_with_plain_accuracies():
    found = simulated(3)
    chosen = Review(found, "weighted", "accuracy").choose("greedy")
    lines = {line.name or line.kind: line for line in chosen.leaderboard}
    scores = [line.score for line in chosen.leaderboard]
    assert scores == sorted(scores, reverse=True)
    assert lines["team"].from_best_single == chosen.verdict.difference
    for name, accuracy in found.diversity.accuracy.items():
        assert lines[name].score == pytest.approx(accuracy)
        assert lines[name].from_team.mean == pytest.approx(accuracy - chosen.verdict.team_score)
    assert lines["m3"].from_team.verdict == "worse"
    by_eye = chosen.review.choose("greedy", ["m0", "m1"]).leaderboard
    assert all(np.isnan(line.from_team.p) for line in by_eye if line.from_team)


def test_rows_that_are_set_aside_get_the_weights_of_the_others():
    found = simulated(2, 400)
    chosen = Review(found, "stacked", "accuracy", sets_rows_aside=True).choose("everyone").checked()
    guiding, aside = found.set_aside()
    labels = (
        VoteScorer(guiding, "stacked", "accuracy")
        .fitted(chosen.team)
        .combiner.combine(aside.probabilities)
    )
    assert chosen.verdict.team_score == pytest.approx((labels.argmax(axis=1) == aside.truth).mean())


@pytest.mark.parametrize("vote", FITTED_VOTES)
@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_saved_model_combines_its_members_as_the_team_does(
    messy_frame, tmp_path, predict_elsewhere, vote, n_classes
):
    frame = messy_frame[messy_frame["grade"].isin(["Mild", "None", "Severe"][:n_classes])]
    frame.to_csv(path := tmp_path.parent / f"{tmp_path.name}.csv", index=False)
    table, keys = read_table(path), ["svm", "tree", "lda"]
    task, members = make_task(table), candidates(*keys)
    chosen = Review(out_of_fold(task, keys), vote, "log_loss").choose("everyone")
    recipe = TeamRecipe(Trainer(), members, chosen.combiner)
    data = train_model(task, recipe, table.layout).to_bytes()
    model = SavedModel.from_bytes(data)

    each = np.array([member.fit(task, Trainer()).probabilities(task.X) for member in members])
    expected = chosen.combiner.combine(each)
    np.testing.assert_allclose(model.estimator.predict_proba(task.X), expected, atol=1e-9)
    np.testing.assert_allclose(fast_shares(model.team, task.X), expected, atol=1e-4)
    if n_classes == 2:
        lines = predict_script(model)
        assert predict_elsewhere(data, lines, path) == task.labels[expected.argmax(axis=1)].tolist()
