"""The true classes of new rows."""

import pandas as pd
import pytest

from ensdiv_core.errors import InputError
from ensdiv_core.tables.task import make_task
from ensdiv_core.team_model.labelled import true_classes
from tests.helpers import saved_model
from tests.tables.files import read, statistics_file
from tests.team_model.new_rows import new_rows, trained


def model_of(*classes, header="x,y\n"):
    return trained(header + "".join(f"{n % 7},{classes[n % len(classes)]}\n" for n in range(30)))


def classes_of(model, data):
    truth = true_classes(model.card, new_rows(model, data))
    return {row: model.card.classes[k] for row, k in zip(truth.rows, truth.y, strict=True)}


@pytest.mark.parametrize(
    ("classes", "data", "expected"),
    [
        (("no", "yes"), "x,Y\n1, YES\n2,no.\n3,TRUE\n", {0: "yes", 1: "no", 2: "yes"}),
        (("0", "1"), "y,x\n1.0,1\n,2\n00,3\n", {0: "1", 2: "0"}),
        (("1", "2"), "x,y\n1,yes\n2,2\n", {1: "2"}),
        (("None", "mild"), "x,y\n1,None\n2,NA\n3,mild\n", {0: "None", 2: "mild"}),
        (("no", "yes"), "1,yes\n2,no\n", {0: "yes", 1: "no"}),
    ],
)
def test_a_class_is_found_in_any_spelling(classes, data, expected):
    assert classes_of(model_of(*classes), data) == expected


def test_missing_labels_new_classes_and_absent_classes_are_told_apart():
    model = model_of("a", "b", "c")
    truth = true_classes(model.card, new_rows(model, "x,y\n1,a\n2,\n3,NA\n4,d\n5,d\n6,b\n"))
    assert (truth.rows.tolist(), truth.n_missing, truth.new_classes) == ([0, 5], 2, {"d": 2})
    assert ["no label: 2" in truth.notices[0], "“d”" in truth.notices[1]] == [True, True]
    assert truth.notices[2] == "No row has these classes: “c”."


def test_a_measurement_is_cut_as_in_training():
    table = read("x,price\n" + "".join(f'{n % 7},"${900 + 10 * n:,}"\n' for n in range(30)))
    model = saved_model(make_task(table, "price", cut_at=[1000]), table.layout, ["tree"], "soft")
    found = classes_of(model, 'x,price\n1,"$1,000"\n2,1000.5\n3,\n4,"$1,200"\n5,7\n')
    assert found == {0: "1: ≤ 1000", 1: "2: > 1000", 3: "2: > 1000", 4: "1: ≤ 1000"}


def test_codes_and_value_labels_stand_for_each_other():
    frame = pd.DataFrame({"x": [n % 7 for n in range(30)], "y": [1, 2] * 15})
    coded = statistics_file("sav", frame, variable_value_labels={"y": {1: "ill", 2: "well"}})
    assert classes_of(trained(coded), "x,y\n1,2\n2,ill\n") == {0: "well", 1: "ill"}
    for model, first in ((trained(coded), "ill"), (model_of("1", "2"), "1")):
        assert classes_of(model, coded)[0] == first


def test_libsvm_has_its_label_first():
    lines = "".join(f"{'+1' if n % 2 else '-1'} 1:{n % 7} 2:{n % 3}\n" for n in range(30))
    assert classes_of(trained(lines), "1 1:3\n-1 2:1\n") == {0: "+1", 1: "-1"}


@pytest.mark.parametrize(
    ("data", "cause"),
    [("x,z\n1,a\n", "no column “y”"), ("x,y\n1,\n", "empty"), ("x,y\n1,q\n", "holds “q”")],
)
def test_a_file_with_nothing_to_score_is_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        classes_of(model_of("a", "b"), data)
