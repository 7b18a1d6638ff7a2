"""Reasons on a table with planted features, a noise column and a copied one."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.linear_model import LogisticRegression

from ensdiv_core import InputError, load_model
from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.candidates.stored import TeamRecipe
from ensdiv_core.candidates.trainer import Trainer
from ensdiv_core.present.reasons import sentences as wording
from ensdiv_core.present.reasons.one_row import explain_row
from ensdiv_core.runs.kinds import importances
from ensdiv_core.runs.kinds.trainings import Training
from ensdiv_core.tables.layout import Layout
from ensdiv_core.tables.task import make_task
from ensdiv_core.team.held_out import of_team
from ensdiv_core.team.reasons.columns import correlated_groups, typical_values
from ensdiv_core.team.reasons.contributions import contributions
from ensdiv_core.team.reasons.fold_teams import importance_of
from ensdiv_core.team.reasons.importance import Part, measure
from ensdiv_core.team.reasons.misses import Misses
from ensdiv_core.team.review import Review
from ensdiv_core.team_model.combiner import Combiner
from tests.helpers import candidates, out_of_fold, read_csv, saved_model, saved_search
from tests.search.test_claims import result_of
from tests.team_model.saved_models import ROOT


@pytest.fixture(scope="module")
def frame():
    rng, n_rows = np.random.default_rng(0), 1200
    debt, age, noise = rng.normal(size=(3, n_rows)).round(2)
    plan = rng.choice(["monthly", "yearly", "lifetime"], n_rows)
    is_leaving = rng.random(n_rows) < expit(2.5 * debt - age + 3 * (plan == "monthly") - 2)
    columns = {"debt": debt, "copy": 2 * debt, "age": age, "noise": noise, "plan": plan}
    ids = [f"{number:06}" for number in range(n_rows)]
    return pd.DataFrame({"id": ids} | columns | {"churn": np.where(is_leaving, "yes", "no")})


@pytest.fixture(scope="module")
def task(frame, as_table):
    return make_task(as_table(frame))


def test_importance_and_effects_agree_with_scikit_learn(task):
    X, y = task.X[["debt", "age", "noise"]], task.y
    model = LogisticRegression().fit(X[:800], y[:800])
    part = Part(lambda rows: np.array([model.predict_proba(rows)] * 2), X[800:], y[800:])
    found = measure([part], list(X), ["only"])
    theirs = permutation_importance(
        model, part.X, part.y, scoring="neg_brier_score", n_repeats=30, random_state=0
    )
    # Of two classes, scikit-learn's Brier score is half of the sum over the classes.
    expected = dict(zip(X, 2 * theirs.importances_mean, strict=True))
    assert {e.columns[0]: e.team for e in found.single} == pytest.approx(expected, abs=0.02)
    effect = found.effects[0]
    mean = partial_dependence(model, part.X, ["debt"], custom_values={"debt": effect.values})
    assert np.array(effect.probabilities)[:, 1] == pytest.approx(mean["average"][0])


def test_a_run_finds_the_planted_features_and_the_copy(task, store, runs_in_this_process):
    members, cv = candidates("logistic", "svm", "tree"), Trainer().cross_validation(task)
    training, rows = Training(store, "", cv, members), np.arange(len(task.y))
    training.start("planted")
    recipe = TeamRecipe(cv.trainer, members, Combiner.equal("soft", 3))
    run = importances.start(training, "planted", recipe, rows)
    found = importances.load(store, run)
    by_name = {each.columns[0]: each for each in found.single}
    assert found.single[-1].columns == ["noise"]
    assert [name for name, each in by_name.items() if not each.is_clear] == ["noise"]
    [together] = found.correlated
    assert together.columns == ["debt", "copy"]
    assert together.team > by_name["debt"].team + by_name["copy"].team
    assert "“debt”, “copy” are correlated" in wording.shared_credit(found)[0]
    assert min(by_name["plan"].members) > 0.02
    [plan] = [effect for effect in found.effects if effect.column == "plan"]
    assert plan.values[np.argmax(np.array(plan.probabilities)[:, 1])] == "monthly"
    again = importances.start(training, "planted", recipe, rows)
    assert again.id == run.id


def test_a_member_of_a_search_relies_only_on_its_own_subset(task):
    result = result_of(task, max_subset_size=2)
    search, cv = SearchCandidate.of(result), Trainer().cross_validation(task)
    cv = type(cv)(task, cv.trainer, result.folds)
    by_fold = [search.predict_fold(cv, number) for number in range(len(cv.folds))]
    model = search.fold_model(cv, 0, by_fold)
    stored = search.probabilities(cv, by_fold)[: len(cv.folds[0].test)]
    assert model.probabilities(task.X.iloc[cv.folds[0].test]) == pytest.approx(stored, abs=1e-3)
    found = importance_of(cv, TeamRecipe.of_search(search), [by_fold], np.arange(1200))
    for number, member in enumerate(search.teams[-1]):
        used = {each.columns[0] for each in found.single if abs(each.members[number]) > 1e-4}
        assert used and used <= {task.features[at] for at in member.subset}


def test_columns_of_any_kinds_are_found_to_be_correlated(frame):
    X = frame[["age", "noise", "plan"]].assign(
        is_old=np.where(frame["age"] > 0, "old", "young"), code=frame["plan"].str[0], flat=1.0
    )
    assert correlated_groups(X) == [["age", "is_old"], ["plan", "code"]]


def test_a_contribution_is_the_fall_in_probability_under_typical_values():
    def predict(X):
        probability = 0.1 + 0.5 * X["a"] + 0.2 * (X["b"] == "x")
        return np.column_stack([1 - probability, probability])

    X = pd.DataFrame({"a": [1.0, 0.0], "b": ["x", "y"], "c": [7.0, 8.0]})
    typical = {"a": [(0.0, 0.8), (1.0, 0.2)], "b": [("x", 0.5), (None, 0.5)], "c": [(0.0, 1.0)]}
    found = contributions(predict, X, typical, towards=np.array([1, 0]))
    assert found.to_numpy() == pytest.approx(np.array([[0.4, 0.1, 0], [0.1, 0.1, 0]]))


def test_predict_writes_the_planted_reasons_as_typed(task, tmp_path, ensdiv):
    model, rows = tmp_path / "model.skops", tmp_path / "new.csv"
    model.write_bytes(saved_model(task, Layout(), ["logistic", "svm"], "soft").to_bytes())
    rows.write_text(
        "id,Debt,copy,age,noise,plan\n"
        "001,0,0,0.00,2.5,lifetime\n002,0,0,-0.1,2.5,MONTHLY\n003,1.80,3.6,0,2.5,yearly\n"
        "004,0.3,0.6,-2.50,2.5,yearly\n"
    )
    output = ensdiv("predict", model, rows, "--reasons", "--rank-by", "yes")[1]
    found = read_csv(output).set_index("id")
    assert found["probability_yes"].is_monotonic_decreasing
    assert found["reason_1"][2].startswith("plan = MONTHLY (+")
    assert found["reason_1"][4].startswith("age = -2.50 (+")
    of_third = {found[f"reason_{n}"][3].partition(" (")[0] for n in (1, 2)}
    assert of_third == {"debt = 1.80", "copy = 3.6"}
    assert not found["reason_1"].str.contains("noise").any()
    in_python = load_model(model).predict(rows, reasons=True)
    assert in_python["reason_1"].tolist() == found["reason_1"].sort_index().tolist()


@pytest.mark.parametrize("preset", ["recommended", "published", None])
def test_one_row_has_each_members_opinion(task, preset):
    model = (
        saved_search(result_of(task, preset, max_subset_size=3))
        if preset
        else saved_model(task, Layout(), ["logistic", "svm", "lda"], "hard")
    )
    row = task.X[:1].assign(debt=1.5, copy=3.0, age=-1.0, noise=0.0, plan="monthly")
    found = explain_row(model, row[model.card.schema.features], row.iloc[0].astype(str))
    assert found.sentence.startswith("The model decides on “yes”")
    assert found.opinions["Predicts"].tolist() == ["yes"] * 3


def test_an_old_model_predicts_but_says_why_it_has_no_reasons():
    path = ROOT / "tests/assets/model-1.skops"
    model = load_model(path)
    rows = model._saved.card.schema.example
    with pytest.raises(InputError, match="Save it again"):
        model.predict(rows, reasons=True)


def misses_of(task):
    review = Review(out_of_fold(task, ["logistic", "lda"]), "soft", "log_loss")
    return review.choose("everyone"), Misses(of_team(review.choose("everyone")))


def test_planted_misses_get_their_rule_and_flipped_labels_their_ids(frame, as_table):
    is_leaving = frame["debt"] > 0
    is_in_pocket = (frame["plan"] == "lifetime") & (frame["noise"] > 0.85)
    flipped = frame.index[(frame["debt"].abs() > 2) & ~is_in_pocket][:3]
    is_leaving = is_leaving ^ is_in_pocket ^ frame.index.isin(flipped)
    table = as_table(frame.assign(churn=np.where(is_leaving, "yes", "no")))
    _, found = misses_of(make_task(table))

    rule = found.rules[0]
    assert {condition[:2] for condition in rule.conditions} == {
        ("plan", "is"),
        ("noise", "is above"),
    }
    [least] = [c.value for c in rule.conditions if c.column == "noise"]
    assert rule.n_rows == ((frame["plan"] == "lifetime") & (frame["noise"] > least)).sum()
    assert rule.n_missed > 0.8 * rule.n_rows
    assert set(frame["id"][flipped]) <= set(found.doubtful_rows(table.typed)["id"])


def test_no_rule_names_a_column_that_has_no_part_in_the_misses(frame, as_table):
    rng = np.random.default_rng(1)
    is_leaving = (frame["plan"] == "monthly") ^ (rng.random(len(frame)) < 0.1)
    shuffled = frame.assign(churn=np.where(is_leaving, "yes", "no"))
    _, found = misses_of(make_task(as_table(shuffled)))
    assert found.is_missed.sum() > 80
    assert not {"noise", "age", "debt"} & {c.column for r in found.rules for c in r.conditions}


def test_a_mostly_empty_number_is_typically_missing_and_is_correlated_with_nothing(frame):
    X = frame[["age", "noise"]].assign(rare=frame["age"][:3], empty=np.nan)
    typical = typical_values(X)
    assert dict(typical["rare"])[None] == pytest.approx(1197 / 1200)
    assert typical["empty"] == [(None, 1.0)]
    assert [weight for _, weight in typical["age"]] == pytest.approx([0.2] * 5)
    assert correlated_groups(X) == []
