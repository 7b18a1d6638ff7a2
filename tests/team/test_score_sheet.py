"""The table, the curves and the confusion matrix that a paper prints."""

import io
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

from ensdiv_core import InputError, read_table
from ensdiv_core.present.team.method import team_method
from ensdiv_core.present.team.score_sheet import charts, scores_table
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.task import make_task
from ensdiv_core.team.decision.goals import Goal
from ensdiv_core.team.decision.outcome import decide
from ensdiv_core.team.held_out import of_team
from ensdiv_core.team.review import Review
from ensdiv_core.team.score_sheet import TestFile, on_folds, on_test_file
from ensdiv_core.team_model.file import SavedModel
from ensdiv_core.workflows.model import train_model
from ensdiv_core.workflows.test_file import LabelledRows, every_candidate
from tests.helpers import candidates, out_of_fold, predictions_of, trained_on

THREE = ["tree", "lda", "svm"]


def invented(n_classes=2, n_rows=200, n_models=3, skill=1.2, seed=0, **of_task):
    rng = np.random.default_rng(seed)
    truth = of_task.pop("truth", rng.integers(n_classes, size=n_rows))
    odds = np.exp(skill * np.eye(n_classes)[truth] + rng.normal(size=(n_models, n_rows, n_classes)))
    predictions = predictions_of(truth, odds / odds.sum(axis=2, keepdims=True))
    return replace(predictions, task=replace(predictions.task, **of_task))


def sheet_of(predictions, vote="weighted", aim="log_loss", members=(), goal=None, **how):
    return on_folds(Review(predictions, vote, aim, **how).choose("greedy", members), goal or Goal())


def by_scikit_learn(truth, probabilities, labels):
    is_binary = probabilities.shape[1] == 2
    average = "binary" if is_binary else "macro"
    rates = metrics.precision_recall_fscore_support(truth, labels, average=average, zero_division=0)
    ranked = probabilities[:, 1] if is_binary else probabilities
    auc = metrics.roc_auc_score(truth, ranked, multi_class="ovr")
    return [metrics.accuracy_score(truth, labels), *rates[:3], auc]


@pytest.mark.parametrize("n_classes", [2, 4])
def test_the_five_scores_and_their_spread_equal_scikit_learns(n_classes):
    predictions = invented(n_classes)
    sheet, truth = sheet_of(predictions, "stacked"), predictions.truth
    alone = [(each, each.argmax(axis=1)) for each in predictions.probabilities]
    for line, (probabilities, labels) in enumerate([*alone, of_team(sheet.chosen).fair_answers]):
        parts = [by_scikit_learn(truth[p], probabilities[p], labels[p]) for p in sheet.parts]
        expected = [*by_scikit_learn(truth, probabilities, labels)[:4], np.mean(parts, axis=0)[4]]
        assert sheet.scores.iloc[line].tolist() == pytest.approx(expected)
        assert sheet.spread.iloc[line].tolist() == pytest.approx(np.std(parts, axis=0, ddof=1))
    assert (sheet.confusion == metrics.confusion_matrix(truth, labels)).all()
    table = scores_table(sheet)
    assert table.cells.iat[-1, 5] == f"{expected[4]:.3f} ± {np.std(parts, axis=0, ddof=1)[4]:.3f}"
    assert (3, "AUC") in table.best


@pytest.mark.parametrize(("n_classes", "n_rows"), [(2, 200), (4, 200), (3, 3000)])
def test_the_area_under_each_curve_is_the_auc_in_the_table(n_classes, n_rows):
    predictions = invented(n_classes, n_rows)
    with_ties = replace(predictions, probabilities=predictions.probabilities.round(1))
    sheet = sheet_of(with_ties, "soft", "accuracy", ["m0", "m1"])
    curves = charts(sheet)["roc-curves"][1].numbers.groupby("Model")
    for name, auc in zip(scores_table(sheet).cells["Model"], sheet.scores["auc"], strict=True):
        _, x, y = curves.get_group(name).to_numpy().T
        assert np.trapezoid(y, x) == pytest.approx(auc, abs=5e-4)
        assert (x[0], y[0], x[-1], y[-1]) == (0, 0, 1, 1)


def test_among_many_guessers_the_team_gets_no_credit_for_the_choosing():
    predictions = invented(n_rows=120, n_models=40, skill=0)
    sheet = on_folds(Review(predictions, "soft", "accuracy").choose("single"), Goal())
    right, hits = predictions.classes == predictions.truth, 0
    for part in sheet.parts:
        best_elsewhere = np.delete(right, part, axis=1).sum(axis=1).argmax()
        hits += right[best_elsewhere, part].sum()
    assert sheet.scores["accuracy"].iloc[-1] == hits / 120 < right.mean(axis=1).max()
    assert not scores_table(sheet).best
    _, chart, note = charts(sheet)["roc-curves"]
    assert chart.numbers["Model"].nunique() == 12
    assert "best 11" in note


def test_a_pick_by_eye_is_marked_and_rows_set_aside_stay_hidden():
    sheet = sheet_of(invented(), members=["m0", "m2"], sets_rows_aside=True)
    table = scores_table(sheet)
    assert table.cells.iat[-1, 0] == "Team (picked by eye)"
    assert sheet.confusion.sum() == 140
    assert all(words in table.note for words in ("too good", "set aside", "140 held-out rows"))


@pytest.mark.parametrize("goal", [Goal("recall", target=0.95), Goal(cut_off=0.2)])
def test_every_line_decides_for_the_goal_and_the_team_agrees_with_its_decisions(goal):
    sheet = sheet_of(invented(), "stacked", goal=goal)
    assert (sheet.confusion == decide(of_team(sheet.chosen), goal).counts).all()
    assert sheet.scores["recall"].min() > 0.9
    assert sheet_of(invented(), "stacked").scores["recall"].iloc[:3].max() < 0.9


def test_labels_alone_get_no_auc_and_a_model_named_team_keeps_its_name():
    predictions = invented()
    labels = np.eye(2)[predictions.classes]
    own = replace(predictions, probabilities=labels, has_probabilities=False)
    sheet = sheet_of(replace(own, names=("Team", "b", "c")), "hard", "accuracy")
    cells = scores_table(sheet).cells
    assert list(cells) == ["Model", "Accuracy", "Precision", "Recall", "F1"]
    assert cells["Model"].tolist() == ["Team", "b", "c", "Team*"]
    assert list(charts(sheet)) == ["confusion"]
    assert "made outside ensdiv" in team_method("t.csv", [sheet], []).text


@pytest.mark.filterwarnings("ignore:The least populated class")
def test_a_part_without_the_positive_class_is_left_out_of_the_spread():
    truth = np.isin(np.arange(200), [5, 70, 140]).astype(int)
    sheet = sheet_of(invented(truth=truth, skill=9), "soft")
    assert sheet.scores[["recall", "auc"]].to_numpy().min() == 1
    assert sheet.spread[["recall", "auc"]].to_numpy().max() == 0
    assert "2 parts lack a class" in scores_table(sheet).note


def test_parts_keep_groups_together_and_by_time_the_earliest_rows_are_not_scored():
    groups = np.arange(200) // 10
    sheet = sheet_of(invented(groups=groups))
    assert sum(len(set(groups[part])) for part in sheet.parts) == 20
    by_time = invented(times=np.arange(200))
    sheet = sheet_of(by_time, "stacked")
    n = len(sheet.truth)
    assert 160 < n < 170
    assert sheet.scores.at[0, "accuracy"] == (by_time.classes[0] == by_time.truth)[-n:].mean()


def test_parts_of_one_class_each_get_the_auc_of_all_rows():
    groups = np.arange(200) // 50
    predictions = invented(truth=groups % 2, groups=groups)
    sheet = sheet_of(predictions, "stacked")
    expected = metrics.roc_auc_score(groups % 2, predictions.probabilities[0, :, 1])
    assert scores_table(sheet).cells.at[0, "AUC"] == f"{expected:.3f}"


@pytest.mark.parametrize("n_rows", [400, pytest.param(20_000, marks=pytest.mark.slow)])
def test_the_bootstrap_gives_the_standard_error_of_a_share(n_rows):
    new = invented(n_rows=n_rows, seed=1)
    chosen = Review(invented(), "stacked", "log_loss").choose("greedy", ["m0", "m1"])
    sheet = on_test_file(chosen, Goal(), TestFile("new.csv", new.truth, new.probabilities))
    expected = by_scikit_learn(new.truth, new.probabilities[2], new.classes[2])
    assert sheet.scores.iloc[2].tolist() == pytest.approx(expected)
    error = np.sqrt(expected[0] * (1 - expected[0]) / n_rows)
    assert sheet.spread.at[2, "accuracy"] == pytest.approx(error, rel=0.15)


@pytest.fixture(scope="module")
def halves(messy_frame):
    table = read_table(io.BytesIO(messy_frame[:80].to_csv(index=False).encode()))
    task = make_task(table)

    def read(frame):
        data = frame.to_csv(index=False).encode()
        return LabelledRows.read("new.csv", data, Options(), task, table.layout)

    return task, table.layout, read


def test_a_test_file_gets_the_answers_of_the_saved_model(halves, messy_frame):
    task, layout, read = halves
    predictions, rows = out_of_fold(task, THREE), read(messy_frame[80:])
    everyone = train_model(task, every_candidate(predictions, candidates(*THREE)), layout)
    test_file = rows.predicted_by(SavedModel.from_bytes(everyone.to_bytes()))
    for key, probabilities in zip(THREE, test_file.probabilities, strict=True):
        assert probabilities == pytest.approx(trained_on(task, key).probabilities(rows.X), abs=2e-3)
    costs = Goal.of_matrix([[0, 1, 1], [1, 0, 1], [30, 30, 0]], task)
    for vote, aim, goal in [("hard", "accuracy", Goal()), ("weighted", "log_loss", costs)]:
        chosen = Review(predictions, vote, aim).choose("greedy", predictions.names)
        decision = decide(of_team(chosen), goal).own_decision
        model = chosen.recipe(candidates(*THREE)).fit(task).deciding(decision)
        probabilities, labels = on_test_file(chosen, goal, test_file).answers[-1]
        assert probabilities == pytest.approx(model.predict_proba(rows.X), abs=2e-3)
        assert (labels == model.predict(rows.X)).all()


def test_training_rows_are_no_test(halves, messy_frame):
    *_, read = halves
    rows = read(messy_frame[70:])
    assert len(rows.y) == len(rows.X) == 40
    assert "has the same features: 10." in rows.notices[-1]
    with pytest.raises(InputError, match="Every row is also in the training table"):
        read(messy_frame[:30])


def test_the_method_names_what_was_done_and_cites_it(halves):
    task, *_ = halves
    sheet = sheet_of(
        out_of_fold(task, ["tree", "random-forest"]), "stacked", members=["Tree", "Forest"]
    )
    method = team_method("t.csv", [sheet], candidates("tree", "random-forest"))
    said = ["80 rows", "stratified 5-fold", "by the mean", "one-hot", "n_estimators = 100"]
    said += ["picked by eye", "Wolpert 1992", "scikit-learn 1."]
    assert [words for words in said if words not in method.text] == []
    assert [source.split(",")[0] for source in method.references] == ["Breiman", "Wolpert"]
