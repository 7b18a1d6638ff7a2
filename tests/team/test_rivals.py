"""A search with a budget is set against standard selectors with as many columns."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ensdiv_core.candidates.trainer import CrossValidation, Trainer
from ensdiv_core.present.search import verdict
from ensdiv_core.tables.layout import Layout
from ensdiv_core.tables.task import Task
from ensdiv_core.team.baseline import columns_to_match, fair_score, standing_of
from ensdiv_core.team.decision.goals import Goal
from ensdiv_core.team.decision.outcome import decide
from ensdiv_core.team.held_out import of_best_selector
from ensdiv_core.team.rivals import rivals_on
from ensdiv_core.workflows.model import train_model
from ensdiv_core.workflows.scoring import expected_of
from tests.helpers import out_of_fold
from tests.search.test_claims import noise, result_of


def rivals_of(result):
    cv = CrossValidation(result.task, Trainer(), result.folds)
    return rivals_on(cv, columns_to_match(result))


@pytest.fixture(scope="module")
def result(sonar):
    return result_of(sonar, n_folds=5, n_members=3, max_features=4, n_growing=3)


@pytest.fixture(scope="module")
def rivals(result):
    return rivals_of(result)


def test_a_rival_is_scikit_learns_pipeline_on_the_same_folds(result, rivals, sonar):
    pipeline = make_pipeline(
        StandardScaler(), SelectKBest(k=rivals.n_columns), LogisticRegression()
    )
    expected = cross_val_predict(
        pipeline, sonar.X, sonar.y, cv=result.folds, method="predict_proba"
    )
    predictions = rivals.predictions
    ours = predictions.probabilities[predictions.names.index("anova+logistic")]
    assert len(result.features) <= rivals.n_columns <= 4
    assert ours == pytest.approx(expected[predictions.rows], abs=1e-3)


def test_the_answer_has_the_dashed_lines_score_and_that_of_all_columns(result, rivals, sonar):
    singles, settings = out_of_fold(sonar, ["tree", "svm"]), result.design.settings
    standing = standing_of(result, singles, rivals)
    score = fair_score(rivals.predictions, settings)
    assert standing.baseline.verdict.single_score == score
    said = verdict.answer(standing).in_full
    assert f"is {result.score:.1%}, against {score:.1%} for the best standard selector" in said
    best = singles.diversity.accuracy.max()
    assert f"With all 60 columns, the best single classifier gets {best:.1%}" in said
    assert "alone" not in said


def test_a_selector_that_wins_is_named_with_its_columns_and_has_a_model(result, rivals, sonar):
    blind = tuple(replace(each, vote=np.zeros_like(each.vote)) for each in result.rounds)
    standing = standing_of(replace(result, rounds=blind), None, rivals)
    task, recipe = standing.best_selector()
    answer = verdict.answer(standing)
    assert answer.lead.endswith("and not the search's panel.")
    assert ", ".join(task.features) in answer.next_step
    model = train_model(task, recipe, Layout()).estimator
    assert np.mean(model.predict(task.X) == sonar.labels[sonar.y]) > 0.7
    assert len(task.features) == rivals.n_columns


def test_a_selectors_model_expects_its_fair_score(result, rivals):
    standing = standing_of(result, None, rivals)
    outcome = decide(of_best_selector(standing), Goal())
    assert outcome.held_out.members.names == (standing.baseline.best,)
    is_right = rivals.predictions.classes == rivals.predictions.truth
    n_right = sum(
        is_right[is_right[:, train].mean(axis=1).argmax(), test].sum()
        for (train, test), _ in outcome.held_out.splits
    )
    assert expected_of(outcome).scores["accuracy"] == pytest.approx(n_right / is_right.shape[1])


def test_on_noise_no_rival_looks_good_and_no_panel_is_advised():
    result = result_of(noise(0)[0], max_features=5, n_growing=1)
    standing = standing_of(result, None, rivals_of(result))
    assert standing.baseline.verdict.single_score < 0.62
    assert verdict.answer(standing).lead.startswith("Do not use this panel")


def test_a_team_that_needs_every_column_has_no_selector_to_beat(result, sonar):
    narrow = replace(sonar, X=sonar.X.iloc[:, 10:12])
    assert columns_to_match(result_of(narrow, max_features=5, n_growing=1)) == 0


def test_tiny_classes_and_every_kind_of_column_leave_the_rivals_whole(tickets):
    y = np.repeat([0, 1, 2, 3], [20, 20, 3, 2])
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(45, 200))).add_prefix("g")
    genes = Task(X.assign(g7=X["g7"] + 6 * y), y, "y", tuple("abcd"), None)
    for task in (genes, tickets.take(np.arange(200))):
        folds = Trainer().cross_validation(task).folds[:2]
        rivals = rivals_on(CrossValidation(task, Trainer(), folds), 2)
        assert rivals.predictions.probabilities.sum(axis=2) == pytest.approx(1)
        assert [len(set(names)) for names in rivals.columns.values()] == [2] * 3
