from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from ensdiv_core import read_table
from ensdiv_core.candidates.trainer import Trainer
from ensdiv_core.learners.recipe import Classifier
from ensdiv_core.learners.registry import DEFAULT_CLASSIFIERS
from ensdiv_core.present.diversity.error_map import error_map
from ensdiv_core.present.diversity.figures import diversity_heatmap
from ensdiv_core.present.diversity.pairs import pair_heatmap
from ensdiv_core.present.diversity.sentences import triangle_table
from ensdiv_core.present.team import advice
from ensdiv_core.present.team.figures import classifier_map
from ensdiv_core.tables.task import make_task
from ensdiv_core.team.review import Review
from ensdiv_core.team.scorer import VoteScorer
from ensdiv_core.team.suggestions import greedy
from ensdiv_core.team.verdict import Splits, check
from tests.helpers import out_of_fold, predictions_of


def scorer_of(wrong):
    truth = np.arange(wrong.shape[1]) % 2
    return VoteScorer(predictions_of(truth, np.eye(2)[truth ^ wrong]), "hard", "accuracy")


def review_of(scorer):
    return Review(scorer.predictions, scorer.vote, scorer.aim)


def by_eye(review, team):
    return review.choose("greedy", review.scorer.names_of(team))


def verdict_of(scorer, rule):
    splits = Splits(scorer)
    return splits.verdict(splits.of_rule(rule), splits.best_single, has_skill=True)


@pytest.fixture(params=[2, 3])
def random(request):
    rng, k = np.random.default_rng(0), request.param
    truth = rng.integers(k, size=150)
    probabilities = rng.dirichlet(np.ones(k), size=(5, 150)) + 0.3 * np.eye(k)[truth]
    return predictions_of(truth, probabilities / 1.3)


@pytest.mark.parametrize("vote", ["hard", "soft"])
def test_every_teams_scores_are_scikit_learns(random, vote):
    truth, k = random.truth, random.probabilities.shape[2]
    teams = [team for size in (2, 3, 4) for team in combinations(range(5), size)]
    inputs = random.probabilities if vote == "soft" else np.eye(k)[random.classes]
    shares = [inputs[list(team)].mean(axis=0) for team in teams]
    counts, f1_of = np.bincount(truth), "binary" if k == 2 else "macro"

    def decided(shares, power):
        """As if the classes' sizes were raised to this power. A hard vote is left as it is."""
        return (shares * counts ** (power - 1.0) if vote == "soft" else shares).argmax(axis=1)

    measures = {
        "accuracy": lambda s: metrics.accuracy_score(truth, s.argmax(axis=1)),
        "balanced_accuracy": lambda s: metrics.balanced_accuracy_score(truth, decided(s, 0)),
        "f1": lambda s: max(
            metrics.f1_score(truth, decided(s, tenths / 10), average=f1_of) for tenths in range(11)
        ),
        "auc": lambda s: metrics.roc_auc_score(truth, s[:, 1] if k == 2 else s, multi_class="ovr"),
    }
    for aim, measure in measures.items():
        assert VoteScorer(random, vote, aim).unweighted_scores(teams) == pytest.approx(
            list(map(measure, shares))
        )


def test_greedy_takes_one_copy_with_the_two_that_differ():
    wrong = np.zeros((5, 10), bool)
    wrong[:3, 0] = wrong[3, 1:3] = wrong[4, 3:5] = True
    scorer = scorer_of(wrong)
    assert greedy(scorer) == (0, 3, 4)
    assert scorer.score((0, 3, 4)) == 1


def test_a_team_that_predicts_as_the_best_single_makes_no_difference():
    wrong = np.tile(np.arange(50) < 5, (3, 1))
    chosen = review_of(scorer_of(wrong)).choose("everyone")
    assert (chosen.verdict.difference.p, chosen.verdict.advice) == (1, "single")
    assert advice.answer(chosen).reasons.startswith("The team does exactly as well")


def test_classifiers_that_tie_do_not_hide_each_other():
    wrong = np.random.default_rng(0).random((3, 100)) < 0.3
    review = review_of(scorer_of(wrong[[0, 0, 1, 2]]))
    [dots] = classifier_map(review.choose("greedy")).figure.data
    assert len(set(zip(dots.x, dots.y, strict=True))) == 4
    assert dots.customdata[0][1] == dots.customdata[1][1]


def no_better(rng, rows=300, size=7):
    """Rows differ in who fails, but never so that a vote gains: every team is 80% right."""
    split = rng.random(rows) < 0.4
    return split & (rng.random((size, rows)) < 0.5)


def test_better_is_rare_where_no_team_is_and_a_planted_gain_is_found():
    rng = np.random.default_rng(0)
    null = [verdict_of(scorer_of(no_better(rng)), greedy).outcome for _ in range(60)]
    planted = [verdict_of(scorer_of(rng.random((7, 300)) < 0.2), greedy).outcome for _ in range(10)]
    assert null.count("better") <= 5
    assert planted.count("better") == 10


def test_a_gain_that_is_only_in_the_guiding_rows_fails_the_check():
    rng = np.random.default_rng(0)
    guiding, aside = scorer_of(rng.random((3, 400)) < 0.2), scorer_of(no_better(rng, 400, 3))
    earlier = verdict_of(guiding, lambda scorer: (0, 1, 2))
    checked = check((0, 1, 2), guiding, aside, earlier)
    assert (earlier.outcome, checked.outcome, checked.advice) == ("better", "unclear", "team")


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_no_gain_is_claimed_on_breast_cancer(sample_path):
    task = make_task(read_table(sample_path["breast_cancer"]))
    predictions = out_of_fold(task, list(map(Classifier, DEFAULT_CLASSIFIERS)), Trainer())
    for vote in ("hard", "soft"):
        assert (
            review_of(VoteScorer(predictions, vote, "accuracy")).choose("greedy").verdict.outcome
            != "better"
        )
    guiding, aside = predictions.set_aside()
    assert sorted([*guiding.rows, *aside.rows]) == list(range(569))


@pytest.mark.parametrize(("size", "is_complete"), [(5, True), (16, False)])
def test_the_landscape_is_whole_or_a_search(size, is_complete):
    scorer = scorer_of(np.random.default_rng(0).random((size, 100)) < 0.3)
    land = review_of(scorer).landscape
    assert land.is_complete == is_complete == (len(land.teams) == 2**size - 1)
    assert land.scores[land.front].max() == land.scores.max() >= scorer.score(greedy(scorer))
    sizes = np.array(list(map(len, land.teams)))
    for at in land.front:
        assert (land.scores[sizes < sizes[at]] < land.scores[at]).all()
        assert land.scores[at] == land.scores[sizes == sizes[at]].max()


def test_folds_that_lack_a_rare_class_do_not_lower_a_perfect_f1():
    truth = (np.arange(100) < 3).astype(int)
    scorer = VoteScorer(predictions_of(truth, np.eye(2)[[truth, 0 * truth]]), "hard", "f1")
    assert verdict_of(scorer, greedy).team_score == 1


def test_the_top_team_on_the_chart_gets_its_score_and_is_not_called_better():
    rng = np.random.default_rng(0)
    for _ in range(20):
        review = review_of(scorer_of(no_better(rng)))
        pick = by_eye(review, review.landscape.teams[review.landscape.scores.argmax()])
        assert (pick.verdict.outcome, pick.verdict.is_held_out) == ("unclear", False)
        assert pick.score == review.landscape.scores.max() == pytest.approx(pick.verdict.team_score)


def test_rows_that_were_seen_give_no_verdict_however_large_the_gain():
    guiding, aside = (scorer_of(np.random.default_rng(s).random((5, 600)) < 0.2) for s in (0, 1))
    earlier = verdict_of(guiding, greedy)
    fair, seen = (check(tuple(range(5)), guiding, aside, earlier, seen) for seen in (False, True))
    assert (fair.outcome, seen.outcome) == ("better", "unclear")
    assert fair.team_score == seen.team_score


@pytest.mark.parametrize(("key", "count", "splits"), [("groups", 4, 4), ("times", 3, 2)])
def test_the_verdict_counts_no_split_twice(random, key, count, splits):
    task = replace(random.task, **{key: np.arange(150) % count})
    assert len(Splits(VoteScorer(replace(random, task=task), "hard", "accuracy"))) == splits


def test_models_may_have_the_names_of_our_own_headings():
    names = ("Average", "Accuracy", "Overall", "Classifier", "The team")
    wrong = np.random.default_rng(0).random((5, 60)) < 0.3
    predictions = replace(scorer_of(wrong).predictions, names=names)
    report = predictions.diversity
    numbers, triangle = diversity_heatmap(report, "df").numbers, triangle_table(report, "df")
    pd.testing.assert_frame_equal(numbers[list(names)], report.matrix("df"), check_names=False)
    assert numbers["Average*"].tolist() == report.averages("df").tolist()
    assert triangle.shape == (6, 6)
    assert triangle.loc["Average", "Accuracy"] == f"{(wrong[0] & wrong[1]).mean():.3f}"
    pick = by_eye(Review(predictions, "hard", "accuracy"), (0, 1, 4))
    for chart in (error_map(pick), pair_heatmap(pick.review)):
        assert chart.numbers.reset_index().columns.is_unique
