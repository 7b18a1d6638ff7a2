"""Leaks and groups are found from the data, and nothing else is taken for one."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

from ensdiv_core.tables.task import make_task
from tests.tables import leaky

MEASURED = tuple("abcd")


@pytest.mark.parametrize(
    "recode",
    [
        lambda y: y.map({"ill": "K", "well": "G"}),
        lambda y: y.map({"ill": 7, "well": -2.5}),
        lambda y: y.map({"ill": "treated"}),
        lambda y: y.str.upper().mask(y.index % 9 == 0),
    ],
    ids=["words", "numbers", "blank for one class", "with gaps"],
)
def test_a_recoding_of_the_label_is_left_out_until_it_is_kept(as_table, recode):
    frame = leaky.noise(90)
    table = as_table(frame.assign(outcome=recode(frame["y"])))
    task = make_task(table, "y")
    assert task.features == MEASURED
    assert "“outcome” is the label under other names, so it is left out." in task.notices
    assert make_task(table, "y", keep=["outcome"]).features == (*MEASURED, "outcome")


@pytest.mark.parametrize("name", ["id", "Lfd"])
def test_a_row_counter_is_left_out_also_when_shuffled_and_thinned(as_table, name):
    frame = leaky.with_ids_by_class(leaky.noise(150), name).sample(frac=0.8, random_state=0)
    assert make_task(as_table(frame)).features == MEASURED


@pytest.mark.parametrize(
    "blemish",
    [
        lambda frame: frame.assign(n=frame["n"].mask(frame.index == 7)),
        lambda frame: frame.replace({"n": {1007: 1008}}),
        lambda frame: frame.assign(n=10 * frame["n"]),
        lambda frame: pd.concat([frame, frame[:60]]),
    ],
    ids=["a blank", "a repeat", "steps of ten", "copied rows"],
)
def test_a_blemish_does_not_hide_a_row_counter(as_table, blemish):
    frame = blemish(leaky.with_ids_by_class(leaky.noise(150), "n"))
    assert make_task(as_table(frame)).features == MEASURED


def test_the_petals_of_two_kinds_of_iris_stay_with_a_notice(as_table):
    iris = load_iris(as_frame=True).frame[:100]
    task = make_task(as_table(iris))
    assert task.features == tuple(iris.columns[:4])
    assert (task.guards, task.groups) == ((), None)
    assert "stays a feature: “petal length (cm)”, “petal width (cm)”" in task.notices[-1]


def test_a_marker_gene_that_is_counted_in_whole_numbers_stays(as_table):
    frame, rng = leaky.noise(200), np.random.default_rng(0)
    task = make_task(
        as_table(frame.assign(CD19=rng.poisson(np.where(frame["y"] == "ill", 80, 4)))), "y"
    )
    assert (task.features, task.guards) == ((*MEASURED, "CD19"), ())


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("name", "code"),
    [("subject", int), ("patient_id", "P{:03}".format), ("ward", int), ("Tier", "t{}".format)],
)
def test_rows_that_share_an_individual_and_a_label_share_a_fold(as_table, name, code, seed):
    frame = leaky.visits(seed=seed, name=name, code=code)
    table = as_table(frame)
    task = make_task(table)
    assert task.features == MEASURED
    assert np.array_equal(task.groups, pd.factorize(frame[name])[0])
    assert [(guard.kind, guard.column) for guard in task.guards] == [("groups", name)]
    assert make_task(table, no_groups=True).groups is None


@pytest.mark.parametrize("has_id", [True, False])
def test_a_measurement_of_each_patient_stays_a_feature(as_table, has_id):
    frame = leaky.visits(100, 4, name="case")
    pressures = np.random.default_rng(0).integers(100, 181, 100)[frame["case"]]
    frame = frame.assign(sbp=pressures, y=pressures > 140).drop(columns=[] if has_id else "case")
    task = make_task(as_table(frame), "y")
    assert task.features == (*MEASURED, "sbp")
    assert [guard.column for guard in task.guards] == ["case" if has_id else "sbp"]


def test_patients_are_groups_also_with_many_classes_or_noisy_labels(as_table):
    frame = leaky.visits(30, 8)
    is_flipped = np.random.default_rng(0).random(240) < 0.2
    for y in (frame["subject"] % 16, (frame["y"] == "ill") ^ is_flipped):
        assert len(set(make_task(as_table(frame.assign(y=y))).groups)) == 30


def test_a_few_plans_that_nearly_decide_the_label_are_a_feature(as_table):
    plans, rng = np.arange(1000) % 5, np.random.default_rng(0)
    leaves = rng.random(1000) < np.array([0.03, 0.1, 0.9, 0.95, 0.05])[plans]
    task = make_task(as_table(leaky.noise(1000).assign(plan_id=plans, y=leaves)), "y")
    assert (task.features, task.groups) == ((*MEASURED, "plan_id"), None)


def test_leaving_the_patient_out_does_not_split_the_patients_rows(as_table):
    task = make_task(as_table(leaky.visits()), left_out=["subject"])
    assert len(set(task.groups)) == 40


@pytest.mark.parametrize("code", [int, "S{:02}".format])
@pytest.mark.parametrize("name", ["shop", "shop_id", "customer"])
def test_a_shop_with_mixed_labels_is_a_feature(as_table, name, code):
    rng = np.random.default_rng(0)
    shops = rng.integers(40, size=600)
    is_ill = rng.random(600) < np.linspace(0.2, 0.8, 40)[shops]
    frame = leaky.noise(600).assign(**{name: [code(shop) for shop in shops]}, y=is_ill)
    task = make_task(as_table(frame), "y")
    assert (task.features, task.groups) == ((*MEASURED, name), None)


@pytest.mark.parametrize(
    ("name", "n_values", "n_rows_each", "shift"), [("job_ad_id", 400, 3, 0), ("id", 60, 8, 3)]
)
def test_an_id_that_a_model_could_only_remember_holds_groups_also_with_mixed_labels(
    as_table, name, n_values, n_rows_each, shift
):
    rng, ids = np.random.default_rng(0), np.arange(n_values).repeat(n_rows_each)
    is_ill = rng.random(len(ids)) < rng.random(n_values)[ids]
    frame = leaky.noise(len(ids)).assign(**{name: ids}, y=is_ill)
    frame[list(MEASURED)] += shift * rng.normal(size=(n_values, 4))[ids]
    task = make_task(as_table(frame), "y")
    assert task.features == MEASURED
    assert np.array_equal(task.groups, ids)
    assert "tend to share their label" in task.guards[0].sentence


def test_a_measurement_that_decides_the_label_is_no_group(as_table):
    ages = np.random.default_rng(0).integers(18, 80, 500)
    task = make_task(as_table(leaky.noise(500).assign(age=ages, y=ages > 50)), "y")
    assert (task.features, task.groups) == ((*MEASURED, "age"), None)


@pytest.mark.parametrize("name", ["accession", "case_no"])
def test_ids_are_left_out_also_if_most_numbers_are_skipped(as_table, name):
    frame, rng = leaky.noise(300).sort_values("y"), np.random.default_rng(0)
    frame.insert(4, name, np.sort(rng.permutation(1500)[:300]))
    assert make_task(as_table(frame.sample(frac=1, random_state=0))).features == MEASURED


def test_no_count_among_thousands_is_taken_for_ids(as_table):
    counts = pd.DataFrame(np.random.default_rng(0).integers(0, 500, (60, 2000))).add_prefix("g")
    assert counts.nunique().max() == 60
    assert make_task(as_table(counts.assign(y=["a", "b"] * 30))).guards == ()


def test_a_dose_with_a_value_for_each_row_is_no_counter(as_table):
    rng = np.random.default_rng(0)
    doses = 10 * rng.permutation(100)
    frame = leaky.noise(100).assign(dose=doses, y=doses + rng.normal(0, 150, 100) > 500)
    assert make_task(as_table(frame), "y").features == (*MEASURED, "dose")


def test_a_lone_column_of_ages_is_no_counter(as_table):
    ages = np.random.default_rng(0).integers(18, 80, 200)
    assert make_task(as_table(pd.DataFrame({"age": ages, "y": ages > 50}))).features == ("age",)


@pytest.mark.parametrize(("marked", "is_leak"), [("pqrs", True), ("qrs", True), ("pq", False)])
def test_a_one_hot_label_is_a_recoding_but_a_marker_of_one_class_is_not(as_table, marked, is_leak):
    frame = leaky.noise(120, classes=list("pqrs"))
    marks = {f"is_{name}": (frame["y"] == name) * 1 for name in marked}
    features = make_task(as_table(frame.assign(**marks)), "y").features
    assert features == (MEASURED if is_leak else (*MEASURED, *marks))


@pytest.mark.parametrize("is_oversampled", [True, False])
def test_an_oversampled_class_shows_among_rows_that_repeat_by_chance(as_table, is_oversampled):
    answers = pd.DataFrame(np.random.default_rng(0).integers(2, size=(300, 10))).add_prefix("q")
    frame = answers.assign(y=answers.index < 30)
    if is_oversampled:
        frame = pd.concat([frame[30:], frame[:30].sample(270, replace=True, random_state=0)])
    kinds = [guard.kind for guard in make_task(as_table(frame)).guards]
    assert kinds == ["copies"] * is_oversampled


def born_on(number):
    return f"{pd.Timestamp('1950-01-01') + pd.Timedelta(days=211 * number):%Y-%m-%d}"


def mostly_seen_once():
    frame = leaky.visits(200, 5, name="chart", code="K{}".format)
    return frame[~frame["chart"].duplicated() | (frame["chart"].str[1:].astype(int) < 26)]


def numbered_within(column):
    frame = leaky.visits(60, 5).assign(site=lambda frame: frame["subject"] // 10)
    numbers = frame.groupby(column)["subject"].rank(method="dense").astype(int)
    return frame.assign(subject=numbers)[["subject", "site", *MEASURED, "y"]]


@pytest.mark.parametrize(
    "frame",
    [
        leaky.visits(name="born", code=born_on),
        leaky.visits(4, 40, name="mouse_id"),
        mostly_seen_once(),
        numbered_within("y"),
        numbered_within("site"),
    ],
    ids=["by a date", "four mice", "mostly seen once", "within a class", "within a site"],
)
def test_individuals_are_found_however_they_are_marked(as_table, frame):
    task = make_task(as_table(frame), "y")
    assert np.array_equal(task.groups, pd.factorize(frame.iloc[:, 0])[0])
    # A date of birth also gives an age, which is worth using.
    assert (frame.columns[0] in task.features) == (frame.columns[0] == "born")


@pytest.mark.parametrize(("name", "n_values", "shift"), [("job", 15, 5), ("shop_id", 30, 0)])
def test_a_category_that_nearly_decides_the_label_is_a_feature(as_table, name, n_values, shift):
    values, rng = np.arange(600) % n_values, np.random.default_rng(0)
    frame = leaky.noise(600).assign(y=rng.random(600) < np.resize([0.08, 0.92], n_values)[values])
    frame[list(MEASURED)] += shift * rng.normal(size=(n_values, 4))[values]
    task = make_task(as_table(frame.assign(**{name: [f"v{value}" for value in values]})), "y")
    assert (task.features, task.groups) == ((*MEASURED, name), None)


@pytest.mark.parametrize(
    ("folds", "splits_patients"),
    [({"time": "visit"}, True), ({"group": "visit"}, True), ({"group": "clinic"}, False)],
)
def test_chosen_folds_that_split_a_patient_are_pointed_out(as_table, folds, splits_patients):
    frame = leaky.visits()
    frame = frame.assign(visit=frame.groupby("subject").cumcount(), clinic=frame["subject"] // 4)
    notices = make_task(as_table(frame), "y", **folds).notices
    assert any("can fall in different folds" in notice for notice in notices) == splits_patients
