"""A saved model decides as the screen said, with true probabilities, and without ensdiv."""

import shlex

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification
from sklearn.metrics import recall_score

from ensdiv_core import MCSBFSClassifier, TeamClassifier, load_model
from ensdiv_core.present.files.commands import command, goal_flags
from ensdiv_core.present.files.predict_script import predict_script
from ensdiv_core.team.decision.goals import Goal
from ensdiv_core.team_model.decisions import CutOff
from ensdiv_core.team_model.file import SavedModel
from tests.helpers import read_csv

QUICK_SEARCH = ["--members", 3, "--set", "n_iterations=1", "--set", "n_ants=2", "--folds", 3]
FEW = ["--classifiers", "svm,logistic,naive-bayes"]


@pytest.fixture(scope="module")
def customers():
    """About a fifth of them leave."""
    X, y = make_classification(2400, 5, weights=[0.85], flip_y=0.15, class_sep=0.7, random_state=1)
    frame = pd.DataFrame(X.round(3)).add_prefix("x")
    frame.insert(0, "id", [f"C{number:05}" for number in range(len(y))])
    return frame.assign(churn=np.array(["stays", "leaves"])[y])


@pytest.fixture
def files(customers, tmp_path, runs_in_this_process):
    (folder := tmp_path / "given").mkdir()
    customers[:600].to_csv(folder / "known.csv", index=False)
    customers[600:].iloc[:, :-1].to_csv(folder / "new.csv", index=False)
    return folder / "known.csv", folder / "new.csv", folder / "saved.skops"


def test_a_saved_search_records_what_it_expects(files, customers, ensdiv_json):
    known, _, model = files
    found = ensdiv_json("search", known, *QUICK_SEARCH, "--save", model)
    scores = load_model(model).score(customers[600:])
    assert scores["expected_accuracy"]["Team"] == pytest.approx(found["held_out"]["accuracy"])
    assert list(scores.index) == ["Team", "Member 1", "Member 2", "Member 3"]
    assert scores["expected_recall"].notna().all()


def elsewhere(predict_elsewhere, model, table):
    saved = SavedModel.from_bytes(model.read_bytes())
    lines = predict_script(saved)
    return predict_elsewhere(
        model.read_bytes(), lines + "\nassert result.columns[1].startswith('probability')", table
    )


@pytest.mark.parametrize(
    "words",
    [
        ["team", *FEW],
        pytest.param(
            ["team", *FEW, "--vote", "hard", "--rule", "everyone"], marks=pytest.mark.slow
        ),
        ["search", *QUICK_SEARCH],
        pytest.param(
            ["search", *QUICK_SEARCH, "--preset", "published", "--short"], marks=pytest.mark.slow
        ),
    ],
    ids=["weighted", "hard", "recommended", "published"],
)
def test_costs_reach_the_model_and_the_report(words, files, ensdiv, ensdiv_json, predict_elsewhere):
    known, new, model = files
    report = model.with_suffix(".html")
    found = ensdiv_json(*words, known, "--miss-cost", 4, "--save", model, "--report", report)
    decision = found["decision"]
    (_, misses), (false_alarms, _) = decision["confusion"]  # "leaves" is the first class.
    assert decision["cost"] == 4 * misses + false_alarms
    assert f"that costs {decision['cost']:.0f}," in report.read_text(encoding="utf-8")

    _, output, messages = ensdiv("predict", model, new)
    predicted = read_csv(output)
    assert "a miss of “leaves” costs 4" in messages
    assert list(predicted)[:3] == ["prediction", "vote_share", "id"]
    assert list(predicted)[-2:] == ["probability_leaves", "probability_stays"]
    is_flagged = predicted["probability_leaves"] >= decision["cut_off"]
    assert ((predicted["prediction"] == "leaves") == is_flagged).all()
    assert elsewhere(predict_elsewhere, model, new) == predicted["prediction"].tolist()


def test_a_cost_matrix_is_saved_in_stock_parts(
    messy_file, messy, tmp_path, ensdiv, predict_elsewhere, runs_in_this_process
):
    costs, model = np.array([[0, 1, 1], [1, 0, 1], [30, 30, 0]]), tmp_path / "saved.skops"
    flags = goal_flags(Goal.of_matrix(costs, messy), messy)
    words = shlex.split(command("team", [str(messy_file)], flags))[1:]
    assert ensdiv(*words, *FEW, "--save", model)[0] == 0
    predicted = read_csv(ensdiv("predict", model, messy_file)[1])
    probabilities, classes = predicted.filter(like="probability_"), np.array(messy.classes)
    cheapest = classes[(probabilities.to_numpy() @ costs).argmin(axis=1)].tolist()
    assert predicted["prediction"].tolist() == cheapest
    assert cheapest != classes[probabilities.to_numpy().argmax(axis=1)].tolist()
    assert elsewhere(predict_elsewhere, model, messy_file) == cheapest


@pytest.mark.slow
@pytest.mark.parametrize("aim", ["balanced_accuracy", "f1"])
@pytest.mark.parametrize("words", [["team", *FEW, "--vote", "soft"], ["search", *QUICK_SEARCH]])
def test_probabilities_stay_true_under_an_aim(words, aim, files, customers, ensdiv):
    known, new, model = files
    assert ensdiv(*words, known, "--aim", aim, "--save", model)[0] == 0
    predicted, truth = load_model(model).predict(new), customers["churn"][600:] == "leaves"
    assert predicted["probability_leaves"].mean() == pytest.approx(truth.mean(), abs=0.04)
    is_likeliest = predicted["probability_leaves"] > 0.5
    found = recall_score(truth, predicted["prediction"] == "leaves")
    assert found > recall_score(truth, is_likeliest) + 0.03


def test_the_estimators_keep_true_probabilities(customers):
    X, y = customers.iloc[:, 1:-1], customers["churn"]
    search = MCSBFSClassifier(aim="balanced_accuracy", n_members=3, n_iterations=1, random_state=0)
    team = TeamClassifier(["logistic", "lda"], costs={"miss": 4, "false_alarm": 1}, random_state=0)
    for model in (search, team):
        probability = model.fit(X[:600], y[:600]).predict_proba(X[600:])[:, 0]
        is_flagged = model.predict(X[600:]) == "leaves"
        assert probability.mean() == pytest.approx((y == "leaves").mean(), abs=0.04)
        assert probability[~is_flagged].max() < probability[is_flagged].min() < 0.3
    assert team.result_.decision.cut_off == 0.2
    assert ((search._search.staged_labels(X)[-1] == 0) == (search.predict(X) == "leaves")).all()


def test_a_hard_vote_keeps_its_labels_and_gets_its_members_probabilities(files, ensdiv):
    known, new, model = files
    ensdiv("team", known, *FEW, "--vote", "hard", "--rule", "everyone", "--save", model)
    loaded, X = load_model(model), pd.read_csv(new)
    predicted = loaded.predict(new)
    mean = np.mean([member.predict_proba(X) for member in loaded.estimator.estimators_], axis=0)
    assert predicted["prediction"].tolist() == loaded.estimator.predict(X).tolist()
    assert set(predicted["vote_share"]) == {0.6667, 1}
    assert predicted.filter(like="probability_").to_numpy() == pytest.approx(mean, abs=1e-3)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--miss-cost", 2, "--recall", 0.5], "Give one goal"),
        (["--recall", 80], "at most 1"),
        (["--cut-off", 2], "from 0 to 1"),
        (["--costs", "0,1/x,0"], "2 rows of 2 numbers"),
    ],
)
def test_a_wrong_goal_is_refused_before_any_training(flags, words, files, ensdiv, store):
    for verb in ("team", "search"):
        status, _, messages = ensdiv(verb, files[0], *flags)
        assert (status, words in messages, store.runs()) == (2, True, [])


@pytest.mark.parametrize("vote", ["soft", "weighted"])
def test_calibrated_members_are_saved_as_they_voted(vote, files, ensdiv_json):
    known, new, model = files
    flags = ["--classifiers", "tree,logistic", "--rule", "everyone", "--vote", vote]
    printed = ensdiv_json("team", known, *flags, "--save", model)
    assert printed["inverse_temperatures"]["Tree"] < 0.3
    X, training = pd.read_csv(new).iloc[:, 1:], pd.read_csv(known)
    team = TeamClassifier(["tree", "logistic"], vote=vote, rule="everyone", random_state=0)
    expected = team.fit(training.iloc[:, 1:-1], training["churn"]).predict_proba(X)
    saved = load_model(model)
    assert saved.predict(new).iloc[:, -2:].to_numpy() == pytest.approx(expected, abs=1e-4)
    assert saved.estimator.predict_proba(X) == pytest.approx(expected, abs=1e-6)


def test_a_search_alone_keeps_its_cut_off_beside_a_test_file(files, customers, ensdiv):
    known, new, model = files
    customers[600:900].to_csv(new, index=False)
    words = ["team", known, "--classifiers", "naive-bayes,mcsbfs", "--member", "mcsbfs"]
    words += ["--set", "mcsbfs.n_members=1", "--set", "mcsbfs.n_iterations=1"]
    words += ["--aim", "balanced_accuracy", "--save", model]
    decisions = []
    for more in ([], ["--test", new]):
        assert ensdiv(*words, *more)[0] == 0
        decisions.append(SavedModel.from_bytes(model.read_bytes()).team.decision)
    assert isinstance(decisions[0], CutOff)
    assert decisions[1] == decisions[0]
