"""A saved model on rows whose classes have become known."""

import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from ensdiv_core import InputError, load_model
from ensdiv_core.present import scoring as wording
from ensdiv_core.present.model_terms import with_goal
from ensdiv_core.tables.task import make_task
from ensdiv_core.team.decision.goals import Goal
from ensdiv_core.team_model.file import SavedModel
from ensdiv_core.team_model.fingerprint import Fingerprint
from ensdiv_core.workflows.model import train_model
from ensdiv_core.workflows.scoring import score_rows
from ensdiv_core.workflows.team import TeamSpec, choose_team
from tests.helpers import candidates, out_of_fold, saved_model, trained_on
from tests.tables.files import read
from tests.team_model.new_rows import new_rows

ASSETS = Path(__file__).parents[1] / "assets"
KEYS = ["lda", "naive-bayes"]
FIVE = ["accuracy", "precision", "recall", "f1", "auc"]


def customers(n_rows, seed, classes=("no", "yes"), signal=1.4):
    rng = np.random.default_rng(seed)
    shares = np.arange(len(classes), 0, -1) ** 1.5
    y = rng.choice(len(classes), n_rows, p=shares / shares.sum())
    return pd.DataFrame(
        {
            "debt": (signal * y + rng.normal(size=n_rows)).round(4),
            "age": (40 + 10 * rng.normal(size=n_rows)).round(3),
            "plan": rng.choice(["monthly", "yearly"], n_rows),
            "churn": np.array(classes)[y],
        }
    )


def csv(frame):
    return frame.to_csv(index=False).encode()


def train(frame, goal=lambda task: Goal(), rule="everyone", **how):
    """The model, and the outcome on which it was saved."""
    task = make_task(table := read(csv(frame)), "churn", **how)
    choice = choose_team(out_of_fold(task, KEYS), TeamSpec(rule=rule, goal=goal(task)))
    model = train_model(task, choice.chosen.recipe(candidates(*KEYS)), table.layout)
    return with_goal(model, choice.outcome), choice.outcome


def scored(model, frame):
    return score_rows(model, new_rows(model, csv(frame)))


@pytest.fixture(scope="module")
def model():
    return SavedModel.from_bytes(train(customers(600, 0))[0].to_bytes())


def of_scikit_learn(truth, labels, probabilities, classes):
    if len(classes) == 2:
        how, auc = {"pos_label": "yes"}, metrics.roc_auc_score(truth == "yes", probabilities[:, 1])
    else:
        how = {"average": "macro"}
        auc = metrics.roc_auc_score(truth, probabilities, multi_class="ovr")
    rates = (metrics.precision_score, metrics.recall_score, metrics.f1_score)
    return [metrics.accuracy_score(truth, labels), *(f(truth, labels, **how) for f in rates), auc]


@pytest.mark.parametrize("classes", [("no", "yes"), ("a", "b", "c")])
def test_the_five_scores_of_the_team_and_its_members_are_scikit_learns(classes):
    known, new = customers(400, 0, classes), customers(500, 1, classes)
    loaded = load_model(io.BytesIO(train(known)[0].to_bytes()))
    scores, X = loaded.score(new), new[loaded.features]
    assert list(scores.index) == ["Team", "LDA", "Naive Bayes"]
    team = loaded.estimator
    expected = of_scikit_learn(new["churn"], team.predict(X), team.predict_proba(X), classes)
    assert scores.loc["Team", FIVE].tolist() == pytest.approx(expected)
    task = make_task(read(csv(known)))
    own = trained_on(task, "lda").probabilities(X[list(task.features)])
    expected = of_scikit_learn(new["churn"], np.array(classes)[own.argmax(axis=1)], own, classes)
    assert scores.loc["LDA", FIVE].tolist() == pytest.approx(expected)
    assert scores.filter(like="expected").notna().all(axis=None)
    assert (scores["auc_low"] < scores["auc"]).all()
    assert scores.attrs["verdict"] == "holds"


def test_the_command_gives_the_cost_and_the_expectations_of_the_goal(
    ensdiv, ensdiv_json, tmp_path, runs_in_this_process
):
    known, new, file = (tmp_path / name for name in ("known.csv", "new.csv", "model.skops"))
    known.write_bytes(csv(customers(400, 0)))
    new.write_bytes(csv(rows := customers(800, 1)))
    flags = "--classifiers", "lda,naive-bayes", "--miss-cost", 5, "--save", file
    decision = ensdiv_json("team", known, *flags)["decision"]
    found = ensdiv_json("score", file, new)
    assert list(found["scores"]) == list(found["expected"]) == FIVE
    assert found["expected"]["recall"] == pytest.approx(decision["recall"])
    assert found["cost"]["expected"] == pytest.approx(decision["cost"] / 400)
    said = load_model(file).predict(new)["prediction"]
    (_, false_alarms), (misses, _) = metrics.confusion_matrix(rows["churn"], said)
    assert found["cost"]["total"] == pytest.approx(5 * misses + false_alarms)
    output = ensdiv("score", file, new)[1]
    assert output.startswith("The model still holds")
    assert f"its decisions cost {5 * misses + false_alarms}," in output
    new.write_bytes(csv(rows.drop(columns="churn")))
    status, _, messages = ensdiv("score", file, new)
    assert (status, "no column “churn”" in messages) == (2, True)


def test_a_model_whose_signal_has_faded_no_longer_holds(model):
    with pytest.warns(UserWarning, match="no longer holds.*accuracy and AUC"):
        scores = load_model(io.BytesIO(model.to_bytes())).score(customers(800, 1, signal=0.3))
    assert scores.attrs["verdict"] == "worse"


def test_a_shifted_column_is_named_and_others_are_not(model):
    new = customers(800, 1)
    assert scored(model, new).shifts == []
    found = scored(
        model, new.assign(age=new["age"] + 20, plan=new["plan"].where(new.index % 4 > 0))
    )
    assert {shift.column for shift in found.shifts} == {"age", "plan"}
    by_column = wording.shifts_table(found).cells.set_index("Column")
    assert by_column.loc["plan", ["Values", "In training", "Now"]].tolist() == [
        "missing",
        "0.0%",
        "25.0%",
    ]
    assert by_column.loc["age", "Values"].startswith("> 5")


def test_new_codes_are_named_as_a_shift_and_do_not_overrule_the_other_columns():
    def with_shops(frame, first):
        return frame.assign(shop=[f"s{first + row % 75}" for row in range(len(frame))])

    known = with_shops(customers(300, 0, signal=3), first=100)
    model, _ = train(known, no_groups=True)
    assert "shop" in model.card.schema.features
    assert scored(model, with_shops(customers(300, 1, signal=3), first=100)).shifts == []
    found = scored(model, with_shops(customers(300, 1, signal=3), first=777))
    [line] = wording.shifts_table(found).cells.to_dict("records")
    assert (line["Column"], line["Values"], line["Now"]) == ("shop", "new values", "100.0%")
    assert found.team.values["accuracy"] > 0.85


def test_the_index_of_a_shift_is_the_usual_one(model):
    new = customers(1000, 1).assign(plan=["monthly"] * 800 + ["yearly"] * 200)
    before, now = (
        customers(600, 0)["plan"].value_counts(normalize=True),
        {"monthly": 0.8, "yearly": 0.2},
    )
    index = sum((now[name] - before[name]) * np.log(now[name] / before[name]) for name in now)
    assert scored(model, new).shifts[0].index == pytest.approx(index)


def test_few_rows_say_nothing(model):
    for n_rows in (1, 5, 25):
        found = scored(model, customers(n_rows, 3))
        assert found.verdict == "unclear"
        assert "too few" in wording.verdict(found)


def test_training_rows_are_recognised_in_any_form_and_left_out(model):
    known, new = customers(600, 0), customers(500, 1)
    again = score_rows(model, new_rows(model, known.iloc[::-2, ::-1].to_parquet()))
    assert (again.verdict, again.n_seen) == ("seen", 300)
    assert "300 of the 300 were in its training table" in wording.verdict(again)
    both = scored(model, pd.concat([known, new]))
    assert (both.n_seen, both.team.values) == (600, scored(model, new).team.values)
    assert "has the same features: 600" in wording.notices(both)[0]


def test_training_rows_with_text_and_dates_are_recognised(sample_path):
    frame = pd.read_csv(sample_path["tickets"])
    table = read(csv(frame[:150]))
    found = scored(saved_model(make_task(table), table.layout, ["lda"], "soft"), frame[100:300])
    assert (found.n_seen, found.n_rows) == (50, 150)


def test_rows_that_match_by_chance_are_not_taken_for_training_rows():
    def answers(seed):
        return pd.DataFrame(np.random.default_rng(seed).integers(3, size=(400, 5))).add_prefix("q")

    fingerprint = Fingerprint.of(answers(0), np.arange(400) % 2)
    assert len(answers(1).merge(answers(0).drop_duplicates())) > 300
    assert not any(fingerprint.recognise(answers(seed)).any() for seed in range(1, 20))
    assert fingerprint.recognise(answers(0)).all()


def test_the_fingerprint_stays_small():
    X = pd.DataFrame({"x": np.arange(600_000)})
    fingerprint = Fingerprint.of(X, np.arange(len(X)) % 2)
    assert len(fingerprint.bits) < 1.5e6
    assert not fingerprint.recognise(-1 - X[:20_000]).any()
    assert fingerprint.recognise(X[:100]).all()


def test_missing_labels_and_new_classes_are_left_out_and_named(model):
    new = customers(900, 2)
    odd = new.assign(churn=["", "NA", "paused"] * 20 + new["churn"][60:].tolist())
    found = scored(model, odd)
    assert found.team.values == scored(model, new[60:]).team.values
    assert "must be wrong on 20 rows of other classes" in wording.verdict(found)


def test_an_absent_class_raises_no_alarm(model):
    new = customers(1500, 1)
    for name, has_recall in (("yes", True), ("no", False)):
        found = scored(model, new[new["churn"] == name])
        assert (found.verdict, "recall" in found.team.values) == ("unclear", has_recall)
        assert "too few classes" in wording.verdict(found)
        assert wording.scores_table(found).cells["AUC"][0] == "–"
    three = train(customers(600, 0, tuple("abc")))[0]
    new = customers(2500, 1, tuple("abc"))
    assert scored(three, new[new["churn"] != "a"]).verdict != "worse"


def test_rows_of_one_group_count_as_fewer():
    visits = customers(100, 0).loc[np.repeat(range(100), 6)].reset_index(names="patient")
    visits["age"] += np.random.default_rng(0).normal(size=600).round(3)
    assert 4 < train(visits, group="patient")[0].card.expected.design_effect < 7


@pytest.mark.parametrize(
    "name", ["model-1", "model-2", "model-2-knora-u", "model-3", "model-4", "model-5"]
)
def test_a_model_of_an_earlier_release_scores_with_what_it_knows(name):
    loaded = load_model(ASSETS / f"{name}.skops")
    schema = loaded._saved.card.schema
    rng = np.random.default_rng(0)
    rows = schema.example.loc[[0] * 40].reset_index(drop=True)
    rows = rows.assign(**{name: rng.uniform(*ends, 40) for name, ends in schema.numbers.items()})
    rows[schema.label] = rng.choice(loaded.classes, 40)
    with pytest.warns(UserWarning, match="does not record what it expected"):
        scores = loaded.score(rows)
    accuracy = np.mean(loaded.predict(rows)["prediction"] == rows[schema.label])
    assert scores["accuracy"].iloc[0] == pytest.approx(accuracy)
    assert scores[FIVE].notna().all(axis=None)
    assert scores["expected_auc"].isna().all()


def test_a_card_is_plain_json_and_is_refused_if_its_parts_do_not_fit(model):
    with zipfile.ZipFile(io.BytesIO(model.to_bytes())) as archive:
        json.loads(archive.read("ensdiv.json"), parse_constant=pytest.fail)
    card = replace(model.card, expected=replace(model.card.expected, counts=[[1]]))
    with pytest.raises(InputError, match="damaged"):
        SavedModel.from_bytes(replace(model, card=card).to_bytes())


@pytest.mark.slow
def test_fresh_rows_seldom_raise_an_alarm_and_a_faded_signal_does():
    jobs = [
        (("no", "yes"), lambda task: Goal()),
        (("no", "yes"), lambda task: Goal.of_two_costs(5, 1, task)),
        (("no", "yes"), lambda task: Goal.of_target("recall", 0.8, task)),
        (("a", "b", "c"), lambda task: Goal()),
    ]
    fresh, faded = [], []
    for seed, (classes, goal) in enumerate(jobs * 6):
        model, _ = train(customers(300, seed, classes), goal, "greedy")
        fresh += [scored(model, customers(n, 1000 + seed + n, classes)) for n in (60, 300, 2000)]
        faded.append(scored(model, customers(300, 99 + seed, classes, signal=0.6)))
    # At one in twenty, 72 trials give more than seven in under 3% of all draws.
    assert sum(found.verdict == "worse" for found in fresh) <= 7
    assert sum(bool(found.shifts) for found in fresh) <= 7
    assert sum(found.verdict == "worse" for found in faded) >= 22
