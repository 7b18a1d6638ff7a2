"""The predictions of the user's own models, in one file or several, and their blend."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from ensdiv_core import InputError, choose_team
from ensdiv_core.candidates import own_predictions
from ensdiv_core.candidates.recognising import contents_of
from ensdiv_core.present.diversity.predictions import notices
from ensdiv_core.tables.joining import join_files
from ensdiv_core.tables.label import default_label
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.task import make_task
from ensdiv_core.team.scorer import VoteScorer
from tests.helpers import read_csv
from tests.team.own_models import ANIMALS, blended_as_printed, files_for_each, simulated


def from_table(task, is_positive_given=False):
    return own_predictions.from_table(task, own_predictions.find_models(task, is_positive_given))


def wide(models, form, classes=ANIMALS):
    return pd.DataFrame(
        {
            form.format(model=model, label=label, number=number): probabilities[:, number].round(4)
            for model, probabilities in models.items()
            for number, label in reversed(list(enumerate(classes)))
        }
    )


@pytest.mark.parametrize("classes", [ANIMALS, [0, 1], [1, 2, 10], list(range(12))], ids=len)
@pytest.mark.parametrize(
    "form", ["{model}_{label}", "{model}: p({label})", "proba_{label}_{model}", "{model}.p{number}"]
)
def test_probabilities_of_any_number_of_classes_are_found(as_table, classes, form):
    truth, models = simulated(60, classes)
    frame = wide(models, form, classes).assign(fold=np.arange(60) % 2)
    frame.insert(0, "y_true", truth)
    task = make_task(as_table(frame))
    found = from_table(task)
    assert contents_of(as_table(frame)) == "predictions"
    assert (found.names, found.has_probabilities) == (tuple(models), True)
    np.testing.assert_allclose(found.probabilities, list(models.values()), atol=1e-3)


def test_a_class_with_no_chance_and_a_models_own_labels_do_not_disturb(as_table):
    truth, models = simulated(60)
    models["rf"] = softmax(np.log(models["rf"]) - [0, 0, 99], axis=1)
    labels = np.array(ANIMALS)[models["svm"].argmax(axis=1)]
    frame = wide(models, "{model}_{label}").assign(svm_prediction=labels, label=truth)
    assert sorted(from_table(make_task(as_table(frame))).names) == sorted(models)


def test_probabilities_that_do_not_sum_to_one_are_named(as_table):
    truth, models = simulated(60)
    models["svm"][4] = [0.5, 0.5, 0.5]
    with pytest.raises(InputError, match=r"“svm” predicts “1\.5”, in sum instead of 1, in row 5"):
        from_table(make_task(as_table(wide(models, "{model}_{label}").assign(y=truth))))


def test_one_hot_features_are_no_predictions(as_table):
    rng = np.random.default_rng(0)
    frame = pd.get_dummies(pd.DataFrame(rng.integers(2, size=(40, 2)).astype(str)), dtype=int)
    assert contents_of(as_table(frame.assign(y=[0, 1] * 20))) == "features"


@pytest.mark.parametrize("vote", ["soft", "weighted", "stacked"])
def test_a_file_for_each_model_is_blended_as_in_python(ensdiv, ensdiv_json, tmp_path, vote):
    (truth, models), (test_truth, test_models) = simulated(900), simulated(9, seed=1)
    known = files_for_each(tmp_path, "oof", truth, models)
    tests = files_for_each(tmp_path, "test", test_truth, test_models)
    flags = ["--vote", vote, "--aim", "log_loss", *(w for path in tests for w in ("--apply", path))]
    found = ensdiv_json("team", *known, *flags, "--output", tmp_path / "blend.csv")
    assert (found["members"], found["verdict"]) == (list(models), "better")

    blend = pd.read_csv(tmp_path / "blend.csv", dtype={"id": str}).sort_values("id")
    expected = choose_team(truth, models, vote=vote).combine(test_models)
    assert list(blend) == ["prediction", *(f"probability_{name}" for name in ANIMALS), "id"]
    assert blend["id"].tolist() == [f"{number:05}" for number in range(9)]
    np.testing.assert_allclose(blend.iloc[:, 1:4], expected, atol=1e-4)
    assert blend["prediction"].tolist() == expected.idxmax(axis=1).tolist()
    assert len(read_csv(ensdiv("team", *known, *flags)[1])) == 9


def test_files_of_one_probability_take_their_truth_from_another(ensdiv, ensdiv_json, tmp_path):
    truth, models = simulated(200, [0, 1])
    tables = {f"{name}_oof": p[:, 1] for name, p in models.items()} | {"train_labels": truth}
    for name, values in (tables | {f"sub_{name}": [0.2, 0.9] for name in models}).items():
        pd.DataFrame({"target": values}).to_csv(tmp_path / f"{name}.csv", index=False)
    tests = [word for name in models for word in ("--apply", tmp_path / f"sub_{name}.csv")]
    known = [tmp_path / f"{name}.csv" for name in tables]
    blend = read_csv(ensdiv("team", *known, "--vote", "weighted", *tests)[1])
    expected = blended_as_printed(ensdiv_json("team", *known), dict.fromkeys(models, (0.2, 0.9)))
    assert blend["probability_1"].tolist() == pytest.approx(expected)


def test_files_that_do_not_fit_together_say_why(ensdiv, tmp_path):
    truth, models = simulated(30)
    known = files_for_each(tmp_path, "oof", truth, models)
    tests = files_for_each(tmp_path, "test", truth, models)
    assert "lack “svm: cat”" in ensdiv("team", *known, "--rule", "everyone", "--apply", tests[0])[2]
    second = pd.read_csv(known[1], dtype=str)
    for table, cause in [
        (second[1:], "has 29 rows"),
        (second.assign(id="x" + second["id"]), "has no row whose “id” is"),
        (second.drop(columns="id"), "“id” has a different order in"),
        (second.assign(y_true=second["y_true"].to_numpy()[::-1]), "“y_true” differs between"),
    ]:
        table.to_csv(known[1], index=False)
        assert cause in ensdiv("team", *known)[2]


def joined(**tables):
    files = [(f"{n}.csv", pd.DataFrame(t).to_csv(index=False).encode()) for n, t in tables.items()]
    return read_csv(join_files(files, Options()).decode())


@pytest.mark.parametrize("n_rows", [3, 40])
@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [("SK_ID_CURR",) * 2 + (int,), ("customer", "Customer", float), ("id", "ID", int)],
)
def test_rows_are_matched_by_any_column_that_tells_them_apart(first, second, kind, n_rows):
    ids, said = 500 + 7 * np.arange(n_rows), np.linspace(0.1, 0.9, n_rows)
    table = joined(a={first: ids, "p": said}, b={second: ids[::-1].astype(kind), "p": said[::-1]})
    assert list(table) == [first, "a", "b"]
    assert table["a"].tolist() == table["b"].tolist()


@pytest.mark.parametrize(
    "keys",
    [
        {"store": np.arange(40) // 5, "week": np.arange(40) % 5},
        {"id": 500 + 7 * np.arange(40), "index": np.arange(40)},
    ],
    ids=["two columns", "beside a fresh index"],
)
def test_rows_are_matched_by_a_key_of_two_columns_and_never_by_a_fresh_index(keys):
    first = pd.DataFrame(keys | {"p": np.linspace(0.1, 0.9, 40)})
    second = first.sample(frac=1, random_state=0).reset_index(drop=True)
    table = joined(a=first, b=second.assign(**first.filter(["index"])))
    assert table["a"].tolist() == table["b"].tolist()


def test_ids_are_paired_under_any_name_and_a_shuffled_column_is_refused():
    ids, said = 500 + 7 * np.arange(40), np.linspace(0.1, 0.9, 40)
    table = joined(a={"id": ids, "p": said}, b={"key": ids[::-1], "p": said[::-1]})
    assert table["a"].tolist() == table["b"].tolist()
    stores = np.arange(40) // 5
    with pytest.raises(InputError, match="“store” differs between"):
        joined(a={"store": stores, "p": said}, b={"store": stores[::-1], "p": said[::-1]})


def test_keys_that_disagree_or_differ_are_refused():
    ids, said = 500 + 7 * np.arange(20), np.linspace(0.1, 0.9, 20)
    table = {"id": range(20), "customer": ids, "p": said}
    with pytest.raises(InputError, match="“id” and “customer” pair the rows"):
        joined(a=table, b=table | {"customer": ids[::-1]})
    with pytest.raises(InputError, match="no row whose “customer” is 500"):
        joined(a={"customer": ids, "p": said}, b={"customer": ids + 7, "p": said})


@pytest.mark.parametrize("ids", [{}, {"id": [5, 6]}])
def test_a_few_labels_that_all_differ_are_no_key(ids):
    table = joined(a=ids | {"animal": ["cat", "dog"]}, b=ids | {"animal": ["dog", "cat"]})
    assert table["b"].tolist() == ["dog", "cat"]


def test_a_files_name_loses_its_part_and_no_more():
    table = joined(lgbm_oof_preds_v2={"p": [0.1, 0.2]}, test_rf={"p": [0.3, 0.4]})
    assert list(table) == ["lgbm_v2", "rf"]


@pytest.mark.parametrize(
    "headings", [("p_high_risk", "p_low_risk"), ("probHighRisk", "probLowRisk")]
)
def test_a_class_is_found_in_another_spelling(as_table, headings):
    truth, models = simulated(60, ["High risk", "Low risk"])
    frame = wide(models, "{model}_{label}", headings).assign(y_true=truth)
    found = from_table(make_task(as_table(frame)))
    assert found.names == tuple(models)
    np.testing.assert_allclose(found.probabilities, list(models.values()), atol=1e-3)


@pytest.mark.parametrize("kind", [int, float])
@pytest.mark.parametrize("forms", [("{}_pred", "{}_proba"), ("{}: y_pred", "{}: y_prob")])
def test_labels_beside_one_probability_are_no_second_model(as_table, forms, kind):
    truth, models = simulated(60, [0, 1])
    labels = {forms[0].format(n): (p[:, 1] > 0.3).astype(kind) for n, p in models.items()}
    said = {forms[1].format(n): p[:, 1] for n, p in models.items()}
    found = from_table(make_task(as_table(pd.DataFrame(labels | said | {"y_true": truth}))))
    assert (found.names, found.has_probabilities) == (tuple(said), True)


@pytest.mark.parametrize("classes", [[0, 1], [1, 2], ["no", "yes"]])
def test_a_column_of_sure_probabilities_holds_no_labels(as_table, classes):
    truth, models = simulated(60, classes)
    said = {"rf": models["rf"][:, 1], "tree": models["svm"][:, 1].round()}
    found = from_table(make_task(as_table(pd.DataFrame(said | {"y_true": truth}))))
    assert found.has_probabilities
    np.testing.assert_allclose(found.probabilities[:, :, 1], list(said.values()))


@pytest.mark.parametrize("layout", ["wide", "folds", "more in known", "more in test"])
def test_the_blend_finds_its_members_under_a_test_sets_names(ensdiv, ensdiv_json, tmp_path, layout):
    truth, models = simulated(90, [0, 1])
    rng, new = np.random.default_rng(0), {"rf": [0.1, 0.7], "svm": [0.2, 0.8], "net_1": [0.6, 0.9]}
    if layout == "wide":
        known = {"oof": {f"oof_{n}": p[:, 1] for n, p in models.items()} | {"y_true": truth}}
        tests = {"test": {f"test_{n}": p for n, p in new.items()}}
    else:
        extra = {"folds": "fold", "more in known": "seconds"}.get(layout)
        known = {
            f"oof_{n}": (
                {extra: rng.integers(0, 3 if extra == "fold" else 50, 90)} if extra else {}
            )
            | {"y_true": truth, "chance": p[:, 1]}
            for n, p in models.items()
        }
        tests = {
            f"sub_{n}": {"pred": p} | ({} if extra else {"said": (np.array(p) > 0.5) * 1})
            for n, p in new.items()
        }
    for name, table in (known | tests).items():
        pd.DataFrame(table).to_csv(tmp_path / f"{name}.csv", index_label="id")
    flags = ["--predictions", "--vote", "soft", "--rule", "everyone"]
    printed = ensdiv_json("team", *(tmp_path / f"{name}.csv" for name in known), *flags)
    flags += [word for name in tests for word in ("--apply", tmp_path / f"{name}.csv")]
    blend = read_csv(ensdiv("team", *(tmp_path / f"{name}.csv" for name in known), *flags)[1])
    as_chosen = {member: new[n] for member in printed["members"] for n in new if n in member}
    assert blend["probability_1"].tolist() == pytest.approx(blended_as_printed(printed, as_chosen))


def test_a_table_of_predictions_needs_no_training(as_table):
    truth = ["cat", "dog"] * 6
    frame = pd.DataFrame({"a": truth, "b": ["cat"] * 11 + ["dog"], "truth": truth})
    assert contents_of(as_table(frame)) == "predictions"
    frame = frame.assign(p=[0.2, 0.9, 0.7] * 4, age=[31, 55, 47] * 4)
    found = from_table(make_task(as_table(frame), "truth"))
    assert found.diversity.accuracy.to_dict() == pytest.approx({"a": 1, "b": 7 / 12, "p": 0.5})
    with pytest.raises(InputError, match="soft vote needs probabilities"):
        VoteScorer(found, "soft", "accuracy")
    with pytest.raises(
        InputError, match="“a” predicts “cow”, which is not a class of the label, in row 1"
    ):
        from_table(make_task(as_table(frame.assign(a=["cow", *truth[1:]])), "truth"))


def test_probabilities_are_of_the_class_that_they_rise_with_and_a_constant_model_counts(as_table):
    truth = ["fraud", "ok", "ok"] * 4
    table = as_table(pd.DataFrame({"p": [0.9, 0.2, 0.1] * 4, "q": [0.8, 0.6, 0.3] * 4, "y": truth}))
    assert from_table(make_task(table)).diversity.accuracy.tolist() == [1, 2 / 3]
    assert from_table(make_task(table, positive="ok")).diversity.accuracy.tolist() == [1, 2 / 3]
    table = as_table(pd.DataFrame({"a": truth, "always": "ok", "y": truth}))
    assert from_table(make_task(table)).names == ("a", "always")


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
    assert default_label(as_table(frame)) == "last"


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
    assert "Name it with --label" in ensdiv("diversity", path)[2]
    assert "--label" not in ensdiv("diversity", path, "--label", "animal")[2]


@pytest.mark.parametrize("positive", [None, "0", "1"])
def test_probabilities_are_of_one_also_where_one_is_commoner(as_table, positive):
    frame = pd.DataFrame(
        {"a": [0.1, 0.8, 0.9] * 5, "b": [0.6, 0.7, 0.8] * 5, "target": [0, 1, 1] * 5}
    )
    found = from_table(make_task(as_table(frame), positive=positive), positive is not None)
    assert found.diversity.accuracy.tolist() == [1, 2 / 3]
    assert "probability of “1”" in notices(found)[0]
