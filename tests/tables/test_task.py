import numpy as np
import pandas as pd
import pytest

from ensdiv_core import InputError
from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.preparation import MAX_CATEGORIES
from ensdiv_core.search.scoring.encoded import Encoded
from ensdiv_core.tables.task import make_task
from sample_data import make_packet_loss, make_products, make_tickets
from tests.tables import leaky
from tests.tables.files import read


@pytest.fixture
def task_of(as_table):
    def make(label, columns=None, **choices):
        noise = np.random.default_rng(0).normal(size=len(label)).round(4)
        return make_task(
            as_table(pd.DataFrame({"x": noise, **(columns or {}), "y": label})), **choices
        )

    return make


@pytest.mark.parametrize(
    "pair", [("ben", "mal"), ("2", "10"), ("False", "True"), ("None", "Severe")]
)
def test_labels_stay_as_typed_and_no_row_is_lost(task_of, pair):
    task = task_of([pair[1], pair[0], pair[0]] * 6)
    assert task.class_counts == {pair[0]: 12, pair[1]: 6}
    assert task.positive_class == pair[1]
    assert np.array_equal(task.labels, np.sort(task.labels))


@pytest.mark.parametrize(
    ("label", "notice"),
    [
        (["Yes", "yes", "Yes ", "No", "No"] * 4, "“yes” is read as “Yes”"),
        (["a"] * 5 + ["b"] * 5 + ["c"], "“c” (1)"),
        (["a", "b", ""] * 6, "no label: 6"),
        (["no"] * 95 + ["yes"] * 5, "right on 95.0%"),
    ],
)
def test_what_is_odd_in_a_label_is_said(task_of, label, notice):
    assert notice in " ".join(task_of(label).notices)


@pytest.mark.parametrize(
    ("label", "cause"),
    [(["a"] * 9, "only one class"), (np.arange(200) % 40 + 0.99, "a measurement")],
)
def test_a_label_that_is_not_classes_is_refused(task_of, label, cause):
    with pytest.raises(InputError, match=cause):
        task_of(label)


def test_leaks_are_named_and_a_sorted_id_is_left_out(task_of):
    label = np.repeat(["a", "b"], 30)
    columns = {
        "id": np.arange(60),
        "copy": np.repeat(["u", "v"], 30),
        "flag": np.arange(60) % 7 == 0,
    }
    task = task_of(label, columns)
    assert task.features == ("x", "flag")
    assert [notice.split("”")[0] for notice in task.notices] == ["“copy"]


def test_copies_of_a_row_stay_in_one_fold_unless_the_user_objects(as_table, messy_frame):
    table = as_table(pd.concat([messy_frame] * 2))
    task = make_task(table)
    assert np.array_equal(task.groups[:120], task.groups[120:])
    assert "120 rows repeat" in task.notices[-1]
    assert make_task(table, split_copies=True).groups is None


def test_of_the_columns_for_folds_only_a_date_is_a_feature(task_of):
    label, days = ["a", "b"] * 10, [f"2024-{month:02}-15" for month in [3, 1, 2, 4] * 5]
    grouped = task_of(label, {"patient": np.arange(20) // 5}, group="patient")
    timed = task_of(label, {"day": days}, time="day")
    assert (
        grouped.features == task_of(label, {"n": np.arange(20) // 5}, time="n").features == ("x",)
    )
    assert timed.features == ("x", "day")
    assert timed.times[:4].tolist() == [2, 0, 1, 3]
    assert len({grouped.digest, timed.digest, task_of(label).digest}) == 3
    with pytest.raises(InputError, match="day first or month first"):
        task_of(label, {"day": ["01/02/2024", "02/01/2024"] * 10}, time="day")


def test_a_category_of_many_values_is_one_feature_of_bounded_width(task_of):
    task = task_of(["a", "b"] * 300, {"town": [f"t{n // 12}" for n in range(600)]})
    assert np.bincount(Encoded(Dataset.of(task)).owners).tolist() == [1, MAX_CATEGORIES]


def test_the_simulated_samples_come_from_their_generators(sample_path):
    assert sample_path["packet_loss"].read_bytes() == make_packet_loss.simulate()
    assert sample_path["tickets"].read_bytes() == make_tickets.simulate()
    stored = sample_path["sonar"].with_name("products_b.csv").read_text()
    assert make_products.simulate(200)[1].to_csv(index=False, lineterminator="\n") == stored


@pytest.mark.parametrize(
    ("values", "why"),
    [
        (np.arange(200) % 126, "Each class needs at least two rows on average"),
        (np.arange(600) % 201, "at most 200 classes"),
        (np.arange(200) % 30 / 7, "at most 20 classes that are fractions"),
    ],
)
def test_a_refused_label_names_the_limit_that_it_breaks(as_table, values, why):
    with pytest.raises(InputError, match=why):
        make_task(as_table(pd.DataFrame({"x": np.arange(len(values)) % 3, "y": values})), "y")


def test_one_of_a_thing_is_not_plural(as_table):
    assert (
        as_table(pd.DataFrame({"x": [1], "y": ["a"]})).describe().startswith("1 row and 2 columns")
    )


@pytest.mark.parametrize(
    ("names", "options", "n_classes"),
    [
        (["yes", "no", "NA"], {}, 2),
        (["yes", "no", "NA"], {"keep": ["y"]}, 3),
        (["EU", "APAC", "SA", "NA"], {}, 4),
        (["EU", "NA"], {}, 2),
    ],
)
def test_na_is_a_missing_label_unless_it_must_be_a_class(names, options, n_classes):
    table = read(leaky.noise(60, classes=names).to_csv(index=False))
    assert len(make_task(table, **options).classes) == n_classes
