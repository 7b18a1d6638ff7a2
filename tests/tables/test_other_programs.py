"""The files of SPSS, Stata, SAS and MATLAB, and JSON."""

import datetime
import json

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from ensdiv_core import InputError
from ensdiv_core.tables import limits
from ensdiv_core.tables.label import default_label, default_label_notices
from tests.tables.files import matlab_file, read, statistics_file, workbook, written, zipped
from tests.tables.studies import IN_WORDS, SURVEY, json_lines, spss, stata

X, Y = np.arange(1, 61).reshape(20, 3) / 4, np.resize([1, 2], 20)
PLAIN = pd.DataFrame(X, columns=["f1", "f2", "f3"]).assign(Y=Y)
FILES = {
    **{name: statistics_file(name, PLAIN) for name in ("sav", "por", "dta", "xport")},
    "zsav": statistics_file("sav", PLAIN, compress=True),
    "old dta": written(lambda file: PLAIN.to_stata(file, write_index=False)),
    "mat": matlab_file(X=X, Y=Y),
    "json": PLAIN.to_json(orient="records").encode(),
    "jsonl": PLAIN.to_json(orient="records", lines=True).encode(),
    "parquet": PLAIN.to_parquet(),
    "xlsx": workbook(data=[list(PLAIN), *PLAIN.to_numpy().tolist()]),
}


@pytest.mark.parametrize("form", FILES)
def test_each_form_gives_the_same_table_also_from_a_zip(form):
    for data in (FILES[form], zipped({f"t.{form}": FILES[form], "docs/ReadMe.txt": b"Hello"})):
        frame = read(data).frame
        pd.testing.assert_frame_equal(
            frame.rename(columns=str.upper), PLAIN.rename(columns=str.upper)
        )


@pytest.mark.parametrize("form", FILES)
@pytest.mark.parametrize(("limit", "value"), [("ROWS", 10), ("COLUMNS", 3), ("CELLS", 50)])
def test_the_limits_hold_for_each_form(form, limit, value, monkeypatch):
    monkeypatch.setattr(limits, f"MAX_{limit}", value)
    with pytest.raises(InputError, match=f"{limit.lower()}, and the limit is {value}"):
        read(FILES[form])


@pytest.mark.parametrize("form", FILES)
def test_a_file_that_was_cut_short_is_refused(form):
    with pytest.raises(InputError, match=r"cut short|damaged"):
        read(FILES[form][: len(FILES[form]) * 9 // 10 - 7])


def test_a_stata_file_that_lost_its_labels_is_refused():
    with pytest.raises(InputError, match="cut short"):
        read(stata()[:-60])


def test_a_small_file_that_would_expand_too_far_is_refused(monkeypatch):
    with pytest.raises(InputError, match="Once expanded"):
        read(matlab_file(X=sparse.csc_array((40_000, 5000))))
    data = statistics_file("sav", pd.DataFrame({"note": ["a" * 200] * 1000}), compress=True)
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    with pytest.raises(InputError, match="Once expanded"):
        read(data)


@pytest.mark.parametrize("data", [spss(), spss(compress=True), stata()], ids=["sav", "zsav", "dta"])
def test_codes_read_as_their_labels_and_missing_codes_as_missing(data):
    table = read(data)
    pd.testing.assert_frame_equal(table.frame, IN_WORDS)
    assert "90 (“90 or older”) in “age”" in table.notices[0]
    assert read(data, kinds={"sex": "number"}).frame["sex"][:2].tolist() == [1, 2]


def test_labels_that_look_like_numbers_or_differ_in_case_stay_categories():
    labels = {"sex": {1: "10", 2: "20"}, "ill": {0: "Aa", 1: "AA"}}
    frame = read(spss(variable_value_labels=labels, missing_ranges={})).frame
    assert (set(frame["sex"]), set(frame["ill"])) == ({"10", "20", "9"}, {"Aa", "AA"})


@pytest.mark.parametrize("variant", ["sav", "por", "dta", "xport"])
def test_dates_arrive_as_dates_and_empty_text_as_missing(variant):
    cells = {"DAY": [datetime.date(2024, 2, 1), None], "AT": datetime.time(9), "W": ["a", ""]}
    frame = read(statistics_file(variant, pd.DataFrame(cells))).frame
    assert frame.iloc[0].tolist() == [pd.Timestamp(2024, 2, 1), "09:00:00", "a"]
    assert frame.iloc[1].isna().tolist() == [True, False, True]


def test_an_old_stata_file_takes_an_encoding_and_keeps_short_floats():
    frame = pd.DataFrame({"x": np.float32([0.1, 0.2]), "y": "男".encode("gbk").decode("latin-1")})
    data = written(lambda file: frame.to_stata(file, write_index=False))
    assert read(data, encoding="gb18030").frame.iloc[0].tolist() == [0.1, "男"]


@pytest.mark.parametrize(
    "variables",
    [
        {"X": X, "y": Y[:, None]},
        {"fea": sparse.csc_array(X), "gnd": Y},
        {"data": X.T, "labels": Y, "about": "a study"},
        {"X": X, "Y": np.eye(2)[Y - 1]},
        {"X": X, "Y": Y.astype(str).astype(object)},
        {"X": X, "Y": Y.astype("U1")},
    ],
)
def test_matlab_files_in_their_usual_forms(variables):
    table = read(matlab_file(**variables))
    np.testing.assert_array_equal(table.frame, PLAIN)
    assert default_label(table) == table.frame.columns[-1]


def test_a_matlab_file_without_known_classes_says_so():
    assert "no classes named Y" in default_label_notices(read(matlab_file(X=X, truth=Y)))[0]


def test_a_square_matrix_is_turned_only_on_request():
    data = matlab_file(X=X[:3], Y=Y[:3])
    np.testing.assert_array_equal(read(data).frame.iloc[:, :3], X[:3])
    np.testing.assert_array_equal(read(data, transpose=True).frame.iloc[:, :3], X[:3].T)


@pytest.mark.parametrize(
    ("variables", "problem"),
    [
        ({"A": X, "b": Y}, "Its variables are: A, b"),
        ({"X": X, "Y": Y[:7]}, "7 labels, but its matrix of features is 20 by 3"),
        ({"X": X, "Y": X}, "one class for each sample"),
        ({"X": X * 1j}, "complex"),
    ],
)
def test_a_matlab_file_without_a_table_names_the_cause(variables, problem):
    with pytest.raises(InputError, match=problem):
        read(matlab_file(**variables))


RECORDS = json.loads(IN_WORDS.to_json(orient="records"))
JSON = {
    **{o: IN_WORDS.to_json(orient=o) for o in ("records", "columns", "index", "split")},
    "table": IN_WORDS.to_json(orient="table", index=False),
    "lists": json.dumps(IN_WORDS.to_dict("list")),
    "lines": json_lines(RECORDS),
    "wrapped": json.dumps({"n": 60, "result": {"tags": ["a"], "rows": RECORDS}}),
    "UTF-16": json.dumps(RECORDS, indent=1, ensure_ascii=False).encode("utf-16"),
    "header": json_lines([list(IN_WORDS), *IN_WORDS.to_numpy().tolist()]),
}


@pytest.mark.parametrize("form", JSON)
def test_json_in_its_usual_forms(form):
    pd.testing.assert_frame_equal(read(JSON[form]).frame, IN_WORDS)


@pytest.mark.parametrize("orient", ["columns", "index"])
def test_named_rows_of_json_keep_their_names(orient):
    frame = read(IN_WORDS.rename(index="p{}".format).to_json(orient=orient)).frame
    assert frame.pop("column 1")[1] == "p1"
    pd.testing.assert_frame_equal(frame, IN_WORDS)


def test_json_of_bare_values_has_no_names():
    table = read(SURVEY.to_json(orient="values"))
    assert (table.frame.shape, table.layout.has_names) == ((60, 4), False)


def test_json_cells_stay_as_typed():
    first = {"id": 2**70 + 1, "zip": "007", "home": {"city": "北京"}, "ok": True, "tags": ["a"]}
    table = read(json_lines([first | {"day": "2024-02-01"}, {"id": 2**53 + 1, "home": None}]))
    assert list(table.frame) == ["id", "zip", "home.city", "ok", "tags", "day"]
    assert table.typed.iloc[0, 1:5].tolist() == ["007", "北京", "true", '["a"]']
    assert table.frame["id"].tolist() == [str(2**70 + 1), str(2**53 + 1)]
    assert table.frame["day"][0] == pd.Timestamp(2024, 2, 1)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ('{"a": 1}\n{"a": }', "line 2, character 7"),
        ('{"train": [{"a": 1}], "test": [{"a": 2}]}', "several tables: “train”, “test”"),
        ("[]", "no table"),
        ('[{"a": 1}, 5]', "no table"),
        ('{"a": [1, 2], "b": [3]}', "no table"),
        ("[[1, 2], [3]]", "Row 2 of the JSON file has 1 value"),
        ('{"a":' * 100_000, "no table"),
        (json_lines({f"k{n}": 1} for n in range(3000)), "3,000 different keys"),
    ],
    ids=range(8),
)
def test_json_without_a_table_names_the_cause(text, problem):
    with pytest.raises(InputError, match=problem):
        read(text)
