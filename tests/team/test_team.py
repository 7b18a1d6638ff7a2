from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from ensdiv_core import InputError, read_table
from ensdiv_core.export.tables import triangle_table
from ensdiv_core.figures.heatmaps import diversity_heatmap
from ensdiv_core.figures.team import classifier_map
from ensdiv_core.models.catalogue import DEFAULT_CLASSIFIERS, Recipe
from ensdiv_core.models.out_of_fold import Trainer, predict_out_of_fold
from ensdiv_core.models.predictions import Predictions, from_table, looks_like_predictions
from ensdiv_core.tables.task import Task, make_task
from ensdiv_core.team.jury import Jury
from ensdiv_core.team.review import Review
from ensdiv_core.team.suggestions import greedy
from ensdiv_core.team.verdict import Trials, check


def predictions_of(truth, support):
    classes = tuple("abc"[: support.shape[2]])
    task = Task(
        pd.DataFrame(index=range(len(truth))), truth, "y", classes, 1 if len(classes) == 2 else None
    )
    names = tuple(f"m{n}" for n in range(len(support)))
    return Predictions(task, np.arange(len(truth)), names, support, True, "")


def jury_of(wrong):
    truth = np.arange(wrong.shape[1]) % 2
    return Jury(predictions_of(truth, np.eye(2)[truth ^ wrong]))


@pytest.fixture(params=[2, 3])
def random(request):
    rng, k = np.random.default_rng(0), request.param
    truth = rng.integers(k, size=150)
    support = rng.dirichlet(np.ones(k), size=(5, 150)) + 0.3 * np.eye(k)[truth]
    return predictions_of(truth, support / 1.3)


@pytest.mark.parametrize("vote", ["hard", "soft"])
def test_every_teams_scores_are_scikit_learns(random, vote):
    truth, k = random.truth, random.support.shape[2]
    teams = [team for size in (2, 3, 4) for team in combinations(range(5), size)]
    ballots = random.support if vote == "soft" else np.eye(k)[random.classes]
    shares = [ballots[list(team)].mean(axis=0) for team in teams]
    measures = {
        "accuracy": lambda s: metrics.accuracy_score(truth, s.argmax(axis=1)),
        "balanced_accuracy": lambda s: metrics.balanced_accuracy_score(truth, s.argmax(axis=1)),
        "f1": lambda s: metrics.f1_score(
            truth, s.argmax(axis=1), average="binary" if k == 2 else "macro"
        ),
        "auc": lambda s: metrics.roc_auc_score(truth, s[:, 1] if k == 2 else s, multi_class="ovr"),
    }
    for aim, measure in measures.items():
        assert Jury(random, vote, aim).score(teams) == pytest.approx(list(map(measure, shares)))


def test_kappa_and_the_ceiling(random):
    review, right = Review(Jury(random)), random.diversity.right
    assert review.pairs["kappa"][0] == pytest.approx(
        metrics.cohen_kappa_score(right[:, 0], right[:, 1])
    )
    pick = review.by_eye((0, 1, 3))
    assert pick.ceiling == right[:, [0, 1, 3]].any(axis=1).mean()
    assert pick.misses.index.to_numpy() @ pick.misses["The vote"] == round(150 * (1 - pick.score))
    gain = review.by_eye((0, 1, 2, 3)).score - pick.score
    assert pick.changes.loc["m2"].tolist()[:2] == ["Add", round(100 * gain, 2)]


def test_greedy_takes_one_copy_with_the_two_that_differ():
    wrong = np.zeros((5, 10), bool)
    wrong[:3, 0] = wrong[3, 1:3] = wrong[4, 3:5] = True
    jury = jury_of(wrong)
    assert greedy(jury) == (0, 3, 4)
    assert jury.score_one((0, 3, 4)) == 1


def test_a_team_that_predicts_as_the_best_single_makes_no_difference():
    wrong = np.tile(np.arange(50) < 5, (3, 1))
    verdict = Trials(jury_of(wrong)).of_rule(lambda jury: (0, 1, 2))
    assert verdict.difference.p == 1
    assert verdict.sentence.startswith("No difference")


def test_classifiers_that_tie_do_not_hide_each_other():
    wrong = np.random.default_rng(0).random((3, 100)) < 0.3
    review = Review(jury_of(wrong[[0, 0, 1, 2]]))
    [dots] = classifier_map(review, review.suggested("greedy")).figure.data
    assert len(set(zip(dots.x, dots.y, strict=True))) == 4
    assert dots.customdata[0][1] == dots.customdata[1][1]


def no_better(rng, rows=300, size=7):
    """Rows differ in who fails, but never so that a vote gains: every team is 80% right."""
    split = rng.random(rows) < 0.4
    return split & (rng.random((size, rows)) < 0.5)


def test_better_is_rare_where_no_team_is_and_a_planted_gain_is_found():
    rng = np.random.default_rng(0)
    null = [Trials(jury_of(no_better(rng))).of_rule(greedy).outcome for _ in range(60)]
    planted = [
        Trials(jury_of(rng.random((7, 300)) < 0.2)).of_rule(greedy).outcome for _ in range(10)
    ]
    assert null.count("better") <= 5
    assert planted.count("better") == 10


def test_a_gain_that_is_only_in_the_guiding_rows_fails_the_check():
    rng = np.random.default_rng(0)
    guiding, aside = jury_of(rng.random((3, 400)) < 0.2), jury_of(no_better(rng, 400, 3))
    assert Trials(guiding).of_rule(lambda jury: (0, 1, 2)).outcome == "better"
    assert check((0, 1, 2), guiding, aside).outcome == "unclear"


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_no_gain_is_claimed_on_breast_cancer(sample_path):
    task = make_task(read_table(sample_path["breast_cancer"]))
    predictions = predict_out_of_fold(task, list(map(Recipe, DEFAULT_CLASSIFIERS)), Trainer())
    for vote in ("hard", "soft"):
        assert Review(Jury(predictions, vote)).suggested("greedy").verdict.outcome != "better"
    guiding, aside = predictions.set_aside()
    assert sorted([*guiding.rows, *aside.rows]) == list(range(569))


@pytest.mark.parametrize(("size", "is_complete"), [(5, True), (16, False)])
def test_the_landscape_is_whole_or_a_search(size, is_complete):
    jury = jury_of(np.random.default_rng(0).random((size, 100)) < 0.3)
    land = Review(jury).landscape
    assert land.is_complete == is_complete == (len(land.teams) == 2**size - 1)
    assert land.scores[land.front[0]] == land.scores.max() >= jury.score_one(greedy(jury))


def test_a_table_of_predictions_needs_no_training(as_table):
    truth = ["cat", "dog"] * 6
    frame = pd.DataFrame({"a": truth, "b": ["cat"] * 11 + ["dog"], "truth": truth})
    assert looks_like_predictions(make_task(as_table(frame)))
    frame = frame.assign(p=[0.2, 0.9, 0.7] * 4, age=[31, 55, 47] * 4)
    found = from_table(make_task(as_table(frame), "truth"))
    assert found.diversity.accuracy.to_dict() == pytest.approx({"a": 1, "b": 7 / 12, "p": 0.5})
    with pytest.raises(InputError, match="soft vote needs probabilities"):
        Jury(found, "soft")
    with pytest.raises(
        InputError, match="“a” predicts “cow”, which is no class of the label, in row 1"
    ):
        from_table(make_task(as_table(frame.assign(a=["cow", *truth[1:]])), "truth"))


def test_folds_that_lack_a_rare_class_do_not_lower_a_perfect_f1():
    truth = (np.arange(100) < 3).astype(int)
    jury = Jury(predictions_of(truth, np.eye(2)[[truth, 0 * truth]]), aim="f1")
    assert Trials(jury).of_rule(greedy).team_score == 1


def test_probabilities_are_of_the_class_that_they_rise_with_and_a_constant_model_counts(as_table):
    truth = ["fraud", "ok", "ok"] * 4
    table = as_table(pd.DataFrame({"p": [0.9, 0.2, 0.1] * 4, "q": [0.8, 0.6, 0.3] * 4, "y": truth}))
    assert from_table(make_task(table)).diversity.accuracy.tolist() == [1, 2 / 3]
    assert from_table(make_task(table, positive="ok")).diversity.accuracy.tolist() == [1, 2 / 3]
    table = as_table(pd.DataFrame({"a": truth, "always": "ok", "y": truth}))
    assert from_table(make_task(table)).names == ("a", "always")


def test_the_top_team_on_the_chart_gets_its_score_and_no_verdict():
    rng = np.random.default_rng(0)
    for _ in range(20):
        review = Review(jury_of(no_better(rng)))
        pick = review.by_eye(review.landscape.teams[review.landscape.scores.argmax()])
        assert (pick.verdict.outcome, pick.verdict.is_held_out) == ("unclear", False)
        assert pick.verdict.team_score == pick.score == review.landscape.scores.max()
        assert pick.verdict.sentence.startswith("No verdict")


def test_rows_that_were_seen_give_no_verdict_however_large_the_gain():
    guiding, aside = (jury_of(np.random.default_rng(s).random((5, 600)) < 0.2) for s in (0, 1))
    fair, seen = (check(tuple(range(5)), guiding, aside, were_seen) for were_seen in (False, True))
    assert (fair.outcome, seen.outcome) == ("better", "unclear")
    assert fair.team_score == seen.team_score


def test_a_rules_score_beside_its_teams_own_is_explained(random):
    pick = Review(Jury(random)).suggested("greedy")
    assert f"{pick.verdict.team_score:.1%} is held out" in pick.why_scores_differ(pick.verdict)


@pytest.mark.parametrize(("key", "count", "splits"), [("groups", 4, 4), ("times", 3, 2)])
def test_the_verdict_counts_no_split_twice(random, key, count, splits):
    task = replace(random.task, **{key: np.arange(150) % count})
    assert len(Trials(Jury(replace(random, task=task))).of_rule(greedy).teams) == splits


@pytest.mark.parametrize("name", ["y_true", "True label", "ground-truth", "target"])
@pytest.mark.parametrize("soft", [False, True])
def test_the_truth_is_found_before_the_models(as_table, name, soft):
    truth = ["cat", "dog", "dog"] * 6
    said = [[0.2, 0.9, 0.4] * 6, [0.1, 0.7, 0.8] * 6] if soft else [truth[::-1], truth]
    frame = pd.DataFrame({"id": range(18), name: truth, "a": said[0], "b": said[1]})
    assert make_task(as_table(frame)).label == name


@pytest.mark.parametrize(
    "columns",
    [
        {"class": ["1st", "2nd"], "fare": [5.5, 7.5], "last": ["y", "n"]},
        {"Class": [0, 1, 2, 3], "Age": [0, 1], "Sex": [0, 0, 1], "last": [1, 0, 0]},
        {"x": [0.1, 0.7], "y": [0, 1, 1], "z": [0.3, 0.2, 0.9], "last": [1, 0]},
        {"gold": [0, 1], "a": [0, 1, 1], "b": [1, 1, 0], "last": [1, 0]},
    ],
)
def test_a_feature_with_a_labels_name_does_not_become_the_label(as_table, columns):
    frame = pd.DataFrame({name: np.resize(values, 24) for name, values in columns.items()})
    assert make_task(as_table(frame)).label == "last"


@pytest.mark.parametrize("last", [{"label": ["cat", "dog"] * 9}, {"fold": [1, 2, 3] * 6}])
def test_y_true_is_the_label_whatever_comes_last(as_table, last):
    truth = ["cat", "dog", "dog"] * 6
    frame = pd.DataFrame({"y_true": truth, "a": truth[::-1], "b": truth} | last)
    assert make_task(as_table(frame)).label == "y_true"


@pytest.mark.parametrize("positive", [None, "churn"])
def test_weak_probabilities_of_a_rare_class_are_not_read_backwards(as_table, positive):
    rng, churns = np.random.default_rng(0), np.arange(40) < 4
    for _ in range(10):
        said = {name: rng.uniform(0.02, 0.3, 40) + 0.03 * churns for name in "abc"}
        frame = pd.DataFrame(said | {"target": np.where(churns, "churn", "stay")})
        found = from_table(make_task(as_table(frame), positive=positive), positive is not None)
        assert found.diversity.accuracy.tolist() == [0.9] * 3


def test_an_unnamed_truth_is_questioned(ensdiv, tmp_path):
    (path := tmp_path / "said.csv").write_text("animal,a,b\n" + "cat,dog,cat\ndog,dog,dog\n" * 6)
    assert "name it with --label" in ensdiv("diversity", path)[2]
    assert "--label" not in ensdiv("diversity", path, "--label", "animal")[2]


@pytest.mark.parametrize("positive", [None, "0", "1"])
def test_probabilities_are_of_one_also_where_one_is_commoner(as_table, positive):
    frame = pd.DataFrame(
        {"a": [0.1, 0.8, 0.9] * 5, "b": [0.6, 0.7, 0.8] * 5, "target": [0, 1, 1] * 5}
    )
    found = from_table(make_task(as_table(frame), positive=positive), positive is not None)
    assert found.diversity.accuracy.tolist() == [1, 2 / 3]
    assert "probability of “1”" in found.notices[0]


def test_models_may_have_the_names_of_our_own_headings():
    names = ("Average", "Accuracy", "Overall", "Classifier", "The vote")
    wrong = np.random.default_rng(0).random((5, 60)) < 0.3
    predictions = replace(jury_of(wrong).predictions, names=names)
    report = predictions.diversity
    numbers, triangle = diversity_heatmap(report, "df").numbers, triangle_table(report, "df")
    pd.testing.assert_frame_equal(numbers[list(names)], report.matrix("df"), check_names=False)
    assert numbers["Average*"].tolist() == report.averages("df").tolist()
    assert triangle.shape == (6, 6)
    assert triangle.loc["Average", "Accuracy"] == f"{(wrong[0] & wrong[1]).mean():.3f}"
    assert Review(Jury(predictions)).by_eye((0, 1, 4)).misses.columns.is_unique
