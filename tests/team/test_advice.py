"""What to use is one question, and what is proven is another."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit
from sklearn import metrics
from sklearn.dummy import DummyClassifier

from ensdiv_core import choose_team
from ensdiv_core.errors import InputError
from ensdiv_core.present.team import advice
from ensdiv_core.present.team.tables import leaderboard
from ensdiv_core.team.decision.goals import Goal
from ensdiv_core.team.guessing import Guessing, beats_guessing
from ensdiv_core.team.review import Review
from ensdiv_core.workflows.team import TeamSpec
from tests.helpers import predictions_of


def simulated(n_rows, noises, seed=0, intercept=0):
    """Each model sees the true log-odds through its own noise, and is as sure as it may be."""
    rng, noises = np.random.default_rng(seed), np.array(noises)[:, None]
    log_odds = rng.normal(0, 2, n_rows)
    truth = (rng.random(n_rows) < expit(log_odds + intercept)).astype(int)
    seen = (log_odds + noises * rng.normal(size=(len(noises), n_rows))) * 4 / (4 + noises**2)
    return predictions_of(truth, expit(np.stack([-seen - intercept, seen + intercept], axis=2)))


def noise(n_rows, share, seed):
    predictions = simulated(n_rows, [1] * 7, seed, np.log(share / (1 - share)))
    y = (np.random.default_rng([seed, 1]).permutation(n_rows) < share * n_rows).astype(int)
    return replace(predictions, task=replace(predictions.task, y=y))


def test_a_lead_that_is_not_proven_is_still_advised():
    chosen = [TeamSpec().review(simulated(150, [0.7] * 4, s)).choose("greedy") for s in range(12)]
    unproven = [each for each in chosen if each.verdict.outcome == "unclear"]
    advised = [each for each in unproven if each.verdict.advice == "team"]
    assert len(advised) > len(unproven) / 2
    lead, reasons, _ = advice.answer(advised[0])
    assert lead == "Use this team."
    assert "do not prove" in reasons


@pytest.mark.parametrize("share", [0.5, 0.05])
def test_noise_gets_no_model(share):
    assert sum(beats_guessing(noise(300, share, seed)) for seed in range(60)) <= 3


@pytest.mark.parametrize("aim", ["log_loss", "accuracy", "f1", "auc"])
def test_no_aim_and_no_pick_finds_a_model_in_noise(aim):
    review = Review(noise(300, 0.3, 0), "weighted", aim)
    for chosen in (review.choose("greedy"), review.choose("", ["m0", "m3"])):
        lead, _, next_step = advice.answer(chosen)
        assert (chosen.verdict.advice, chosen.best_move) == ("none", None)
        assert lead.startswith("Use none")
        assert "add rows" in next_step
        assert not leaderboard(chosen).best


def test_a_model_that_never_names_the_rare_class_can_still_rank_it():
    predictions = simulated(1000, [1, 1], intercept=-4)
    rare = predictions.probabilities[..., 1] / 3
    timid = predictions_of(predictions.truth, np.stack([1 - rare, rare], axis=2))
    verdict = Review(timid, "hard", "accuracy").choose("greedy").verdict
    assert verdict.team_accuracy == pytest.approx(verdict.guessing.accuracy)
    assert verdict.advice != "none"
    chosen = Review(timid, "hard", "accuracy").choose("greedy")
    assert "Guessing is right at least as often" in advice.answer(chosen).reasons


def test_where_no_single_move_helps_a_hard_vote_the_suggestion_is_named():
    rng, truth = np.random.default_rng(0), np.arange(300) % 2
    labels = {name: truth ^ (rng.random(300) < 0.2) for name in "abcde"}
    best = max(labels, key=lambda name: np.mean(labels[name] == truth))
    team = choose_team(truth, labels, members=[best])
    assert "helps" not in team.moves["effect"].tolist()
    assert team.verdict.sentence.startswith(f"{best} is the best alone, but a team is the better")
    assert "The suggested team, a, b, c, d and e, is the best bet" in team.verdict.sentence


def test_bare_labels_are_judged_by_balanced_accuracy():
    truth, rows = (np.arange(400) < 40).astype(int), np.arange(400)
    never, eager = 0 * truth, truth | (rows % 4 == 0)
    assert choose_team(truth, {"a": never, "b": rows % 50 == 7}).verdict.advice == "none"
    assert np.mean(eager == truth) < np.mean(never == truth)
    assert choose_team(truth, {"a": never, "b": eager}).verdict.advice != "none"


@pytest.mark.parametrize(
    ("aim", "dummy", "scorer"),
    [
        ("accuracy", DummyClassifier(), "accuracy"),
        ("balanced_accuracy", DummyClassifier(), "balanced_accuracy"),
        ("f1", DummyClassifier(strategy="constant", constant=1), "f1"),
        ("auc", DummyClassifier(), "roc_auc"),
        ("log_loss", DummyClassifier(), "neg_log_loss"),
    ],
)
def test_the_score_of_guessing_is_that_of_scikit_learns_dummy(aim, dummy, scorer):
    predictions = simulated(200, [1, 1], intercept=-2)
    X, y = np.zeros((200, 1)), predictions.truth
    expected = abs(metrics.get_scorer(scorer)(dummy.fit(X, y), X, y))
    assert Guessing.on(predictions, aim).score == pytest.approx(expected)


def as_given(predictions):
    return predictions.truth, dict(zip(predictions.names, predictions.probabilities, strict=True))


def test_a_plainly_bad_pick_is_called_worse_and_told_what_helps():
    team = choose_team(*as_given(simulated(600, [0.3, 4, 4, 2])), members=["m1", "m2"])
    assert (team.verdict.outcome, team.verdict.advice) == ("worse", "single")
    assert team.verdict.sentence.startswith("Use m0 alone")
    assert "Adding m0 would help most" in team.verdict.sentence
    assert team.moves["gain"].idxmax() == "m0"
    assert team.verdict.single_score < team.verdict.team_score < team.verdict.chance_score


def test_a_pick_is_called_better_only_with_much_evidence():
    picks = [
        choose_team(
            *as_given(simulated(n_rows, [1] * 5)), members=["m0", "m1", "m2", "m3", "m4"]
        ).verdict
        for n_rows in (200, 3000)
    ]
    assert [(pick.advice, pick.outcome) for pick in picks] == [
        ("team", "unclear"),
        ("team", "better"),
    ]


@pytest.mark.parametrize("members", ["m0", [], 3, ["m9"]])
def test_members_must_be_a_list_of_the_models_names(members):
    with pytest.raises(InputError, match=r"a list of at least one|is not among"):
        choose_team(*as_given(simulated(50, [1, 1])), members=members)


def test_models_keep_the_names_that_they_were_given():
    truth, models = as_given(simulated(100, [1, 1, 1]))
    team = choose_team(truth, dict(enumerate(models.values())), members=[0, 2])
    assert team.members == team.inverse_temperatures.index.tolist() == [0, 2]
    assert team.moves["move"].to_dict() == {0: "remove", 1: "add", 2: "remove"}


def test_the_fair_score_and_the_own_score_of_the_best_single_are_told_apart():
    predictions = simulated(200, [1.5] * 6)
    chosen = Review(predictions, "soft", "accuracy").choose("everyone")
    own, fair = predictions.diversity.accuracy.max(), chosen.verdict.single_score
    assert fair < own
    assert f"fair accuracy is {chosen.verdict.team_score:.1%}, against {fair:.1%}" in (
        advice.answer(chosen).reasons
    )
    assert f"its own accuracy, {own:.1%}, which leaves the choosing out" in advice.grounds(chosen)


@pytest.mark.parametrize(
    ("spec", "aim"),
    [
        (TeamSpec("soft"), "accuracy"),
        (TeamSpec("soft", goal=Goal("costs")), "log_loss"),
        (TeamSpec(goal=Goal("recall")), "auc"),
        (TeamSpec(goal=Goal("capacity")), "auc"),
        (TeamSpec(goal=Goal(cut_off=0.3)), "log_loss"),
        (TeamSpec(aim="f1", goal=Goal("recall")), "f1"),
        (TeamSpec("hard", goal=Goal("costs")), "accuracy"),
    ],
)
def test_a_goal_sets_the_aim_unless_one_is_given(spec, aim):
    assert spec.review(simulated(50, [1, 1])).aim == aim
