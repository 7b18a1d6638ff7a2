"""New rows are read as the training rows were, and come back as typed."""

import csv
import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ensdiv_core import InputError
from ensdiv_core.present import predicted_rows
from ensdiv_core.team_model.file import SavedModel
from tests.tables.files import with_formats, workbook
from tests.team_model.new_rows import new_rows, one_feature, predicted, trained, written


@pytest.fixture(scope="module")
def model():
    rows = [
        f"{60 + n},{n % 2},{'red' if n % 3 else 'blue'},{'high' if n % 2 else 'low'}"
        for n in range(40)
    ]
    return trained("\n".join(["body weight,smoker,colour,risk", *rows[::-1]]))


def test_every_row_and_cell_comes_back_as_typed(model, monkeypatch):
    monkeypatch.setattr(predicted_rows, "_MAX_ROWS_AT_ONCE", 2)
    rows = [
        ["id", "phone", "seen", "body weight", "smoker", "colour", "prediction"],
        ["00017", "+15550100001", "03/04/2024", "60.50", "TRUE", " Red", "-5%"],
        ["", "", "", "", "", "", ""],
        ["9007199254740993", "NA", "2024-04-05", "?", "0.0", "blue", "-1,5"],
        ["1002B", "", "", "1e2", "no", "two\nlines", "-1e-5"],
        ["Total", "", "", "160.5", "", "", ""],
    ]
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    header, *found = written(model, new_rows(model, text.getvalue()))
    assert header == ["prediction", "vote_share", *rows[0][:-1], "prediction (file)"]
    assert [row[2:] for row in found] == rows[1:]
    assert [found[at][0] for at in (0, 2, 3)] == ["high", "low", "low"]


def test_whatever_is_filled_in_or_unknown_is_counted(model):
    rows = new_rows(model, "body weight,smoker,colour\n,often,green\nNA,often,\n70,1,red\n")
    assert [notice.partition(". ")[0] for notice in rows.notices] == [
        "Cells in “smoker” that hold no number: 2 of 3, such as “often” in row 1",
        "Cells in “colour” that hold a value that was never trained on: 1 of 3, such as “green” "
        "in row 1",
        "Missing numbers are filled in as they were in training: 2 cells, in “body weight” (2).",
        "Missing categories count as a category of their own: 1 cell, in “colour” (1).",
    ]


def test_no_count_is_lost_on_a_wide_table():
    names = [f"x{n}" for n in range(12)]
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 12)), columns=names)
    wide = trained(frame.assign(y=["a", "b"] * 10).to_csv(index=False))
    notices = new_rows(wide, ",".join(names) + "\n" + "word," * 11 + "word").notices
    assert notices[-1] == "The same is true of 7 cells in 7 more columns."


def test_a_new_value_is_noticed_among_hundreds():
    towns = one_feature([f"town {n}" for n in range(150)])
    [notice] = new_rows(towns, "x,noise\ntown 149,0\nElsewhere,1\n").notices
    assert "1 of 2, such as “Elsewhere” in row 2" in notice


@pytest.mark.parametrize(
    ("known", "new"),
    [
        (["0", "3+", "2", "1"], ["2.0", "1.0"]),
        (["01", "02", "03"], ["2", "3"]),
        (["False", "True"], ["0", "1"]),
        (["False", "True"], ["FALSE", "true"]),
        (["0", "1"], ["FALSE", "TRUE"]),
        (["1.1", "2.1", "1.10"], ["1.1", "1.10"]),
        (["20%", "35%", "90%"], ["0.2", "0.9"]),
        (["20%", "35%", "90%"], ["20", "90"]),
        (["0%", "35%", "90%"], ["0.9", "90"]),
        (["0.2", "0.35", "0.9"], ["20%", "90%"]),
        (["20", "35", "90"], ["20%", "90%"]),
        ([f"{n} kg" for n in range(12)], ["3", "11kg"]),
        (["1.5", "2.25", "7.125"], ["1,500", "7,125"]),
        (["0,5", "400", "2.500"], ["1.100", "2.500"]),
    ],
)
def test_spellings_and_scales_follow_the_training_table(known, new):
    text = "x;noise\n" + "".join(f"{cell};0\n" for cell in new)
    model = one_feature(known)
    assert predicted(model, text) == ["no", "yes"]
    assert "Cells in" not in " ".join(new_rows(model, text).notices)


def test_a_change_of_scale_is_said_and_another_unit_is_not_read():
    [notice] = new_rows(one_feature(["20%", "90%"]), "x,noise\n0.9,1\n").notices
    assert "In “x”, “0.9” is read as 90" in notice
    kilos = one_feature([f"{n} kg" for n in range(12)])
    assert "hold no number: 1 of 1" in new_rows(kilos, "x,noise\n11 lb,1\n").notices[0]


def test_a_percentage_is_the_same_in_a_workbook():
    model = one_feature(["20%", "35%", "90%"])
    sheet = workbook(with_formats(A="0%"), new=[["x", "noise"], [0.2, 0], [0.9, 1]])
    assert [row[::2] for row in written(model, new_rows(model, sheet))[1:]] == [
        ["no", "20%"],
        ["yes", "90%"],
    ]


def test_the_training_table_s_encoding_is_used_unless_the_file_is_unicode():
    text = "x,sex,y\n" + "1,男性,a\n2,女性,b\n2,男性,a\n1,女性,b\n" * 3
    model = SavedModel.from_bytes(
        trained(text.encode("shift_jis"), encoding="shift_jis").to_bytes()
    )
    for encoding in ("shift_jis", "utf-8", "utf-16"):
        assert predicted(model, "x,sex\n1,女性\n1,男性\n".encode(encoding)) == ["b", "a"]


def test_labels_come_back_as_typed():
    model = SavedModel.from_bytes(trained("x,y\n" + "1.5,+1\n2.5,-1\n" * 5).to_bytes())
    assert predicted(model, "x\n1.5\n2.5\n") == ["+1", "-1"]


def test_a_blank_line_is_a_row_of_a_table_with_one_column():
    model = trained("x,y\n" + "dark red,a\nblue,b\n,c\n" * 5)
    assert predicted(model, "x\ndark red\n\nblue\n") == ["a", "c", "b"]


@pytest.mark.parametrize(
    "text",
    [
        "COLOUR;Body_Weight;Smoker\nred;61;1\nred;62;0\n",
        "Our patients\nas,of,March\nbody weight,smoker,colour\n61,1,red\n62,0,red\n",
        "61,1,red\n62,0,red\n",
        "61,1,red,?\n62,0,red,?\n",
    ],
)
def test_columns_are_found_by_name_or_else_by_position(model, text):
    assert predicted(model, text) == ["high", "low"]


def test_without_a_header_the_label_may_stand_first_or_be_absent():
    model = trained("a,1.5,7\nb,2.5,7\na,1.5,9\nb,2.5,9\n" * 4, "column 1")
    assert predicted(model, "2.5,7\n") == ["b"]
    for text in ("2.5,7\n1.5,9\n", "a,2.5,7\nb,1.5,9\n", "size,count\n2.5,7\n1.5,9\n"):
        assert predicted(model, text) == ["b", "a"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "body weight,colour\n61,red\n",
            "needs: “smoker”. Its columns are “body weight”, “colour”",
        ),
        ("a,b,c\n61,1,red\n", "needs: “body weight”, “smoker”, “colour”"),
        ("61,1\n62,0\n", "has 2 columns, which must be matched by position"),
        ("body weight,smoker,colour\n", "a header but no rows"),
    ],
)
def test_a_refusal_names_what_is_lacking(model, text, cause):
    with pytest.raises(InputError, match=cause):
        new_rows(model, text)


def test_features_that_a_libsvm_file_never_names_are_zero():
    model = trained("+1 1:0.5 3:1\n-1 1:0.5 2:1 3:1\n-1 2:1\n+1 1:1\n" * 3)
    assert predicted(model, "0 1:0.5\n") == ["+1"]


def test_a_percentage_that_lacks_its_sign_is_counted():
    rows = new_rows(one_feature(["1%", "50%", "90%"]), "x,noise\n90%,0\n0.9,1\n80%,0\n")
    assert "“0.9” is read as 0.9%" in rows.notices[0]


TRAINING_CELLS = [
    [f"{share}%" for share in (0.1, 0.8, 5, 40, 100)],
    ["20%", "35%", "90%"],
    ["0.1", "0.25", "0.8", "0.95"],
    ["1,5", "20,25", "1.300,5"],
    ["8440", "5.5万", "12万"],
    ["3 kg", "40 kg", "900 kg"],
]
NEW_CELLS = [
    "0.8",
    "0.3",
    "80",
    "80%",
    "1,234",
    "1.234",
    "1,5",
    "2.5",
    "2K",
    "3万",
    "7 g",
    ">9",
    "",
]


@pytest.mark.parametrize("cells", TRAINING_CELLS, ids=lambda cells: cells[-1])
def test_a_new_row_means_the_same_whatever_rows_come_with_it(cells):
    model, rng = one_feature(cells), np.random.default_rng(0)

    def values(batch):
        rows = new_rows(model, "x;noise\n" + "".join(f"{cell};0\n" for cell in batch))
        return rows.X["x"].tolist()

    alone = {cell: values([cell])[0] for cell in NEW_CELLS}
    for size in (2, 3, 5, 8, 50):
        batch = rng.choice(NEW_CELLS, size)
        np.testing.assert_array_equal(values(batch), [alone[cell] for cell in batch])


def test_a_small_percentage_alone_in_a_frame_is_not_taken_for_a_fraction():
    model = one_feature(["0.1%", "0.8%", "100%", "80%"])
    frame = pd.DataFrame({"x": [0.8], "noise": [0]})
    assert predicted(model, frame.to_parquet()) == ["no"]


def test_a_libsvm_file_is_refused_for_a_model_with_named_columns(model):
    with pytest.raises(InputError, match="body weight"):
        new_rows(model, "1 1:61 2:1\n0 1:70 3:1\n")


@pytest.mark.parametrize(
    ("known", "other"), [("CD8+", "CD8-"), ("age<30", "age>30"), ("CD4-CD8+", "CD4 CD8+")]
)
def test_a_sign_is_part_of_a_columns_name(known, other):
    model = trained(f"{known},z,y\n" + "1.5,0,a\n2.5,1,b\n1.2,1,a\n2.2,0,b\n" * 3)
    with pytest.raises(InputError, match=re.escape(known)):
        new_rows(model, f"{other},z\n1.5,0\n")


def test_a_column_that_is_taken_by_a_similar_name_is_named():
    model = trained("Body Weight,z,y\n" + "1.5,0,a\n2.5,1,b\n1.2,1,a\n2.2,0,b\n" * 3)
    [notice] = new_rows(model, "body_weight,z\n1.5,0\n").notices
    assert "“body_weight” as “Body Weight”" in notice


def test_true_and_false_are_yes_and_no():
    assert predicted(one_feature(["no", "yes"]), "x,noise\nTRUE,0\nFALSE,0\n") == ["yes", "no"]


def test_a_damaged_model_is_called_so(model):
    data = bytearray(model.to_bytes())
    for start in (data.find(b"ensdiv.json") + 40, data.find(b"schema.json") + 40):
        with pytest.raises(InputError, match="is damaged"):
            SavedModel.from_bytes(bytes(data[:start] + b"x" * 20 + data[start + 20 :]))


def test_a_card_that_does_not_fit_its_model_is_refused(model):
    with pytest.raises(InputError, match="is damaged"):
        SavedModel.from_bytes(
            replace(model, card=replace(model.card, classes=("only",))).to_bytes()
        )
