"""Workbooks, Parquet, ARFF and LIBSVM."""

import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from sklearn.datasets import dump_svmlight_file

from ensdiv_core import InputError
from ensdiv_core.tables import limits
from tests.tables.files import read, with_formats, workbook

ROWS = [["x", "y"], *([n / 2, "ab"[n % 2]] for n in range(30))]


def parquet(**columns):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file)
    return file.getvalue()


def test_only_values_count_towards_the_size_of_a_sheet():
    def formatted(book):
        book["data"]["XFD1048576"].number_format = "0.00"

    def filled(book):
        book["data"]["XFD1048576"] = 1

    assert read(workbook(formatted, data=ROWS)).frame.shape == (30, 2)
    with pytest.raises(InputError, match="has a value in cell XFD1048576"):
        read(workbook(filled, data=ROWS))


def test_a_hidden_sheet_is_read_only_when_it_is_named():
    def hide(book):
        book["lists"].sheet_state, book.active = "hidden", 1

    data = workbook(hide, lists=[["p", "q"], *ROWS[1:]], data=ROWS[:9])
    assert list(read(data).frame) == ["x", "y"]
    assert list(read(data, sheet="lists").frame) == ["p", "q"]


def test_a_workbook_reads_as_the_csv_that_is_saved_from_it():
    rows = [["id", "use", "price"], *([n, n / 1000, n / 4] for n in range(1, 1100))]
    text = "".join(f"{n:05},{n / 10:g}%,{n / 4:g}\n" for n in range(1, 1100))
    sheet = read(workbook(with_formats(A="00000", B="0.0%", C='0.00" %"'), data=rows))
    saved = read(f"id,use,price\n{text}")
    assert sheet.typed.equals(saved.typed)
    assert sheet.frame.equals(saved.frame)


def test_a_binary_column_is_left_out_and_long_ids_stay_whole():
    table = read(
        parquet(
            id=[2**53 + 1, None],
            photo=[b"\xff\xd8", b"\x89"],
            name=[b"ash", b"elm"],
            tags=[["a"], []],
            share=pa.array([0.1, None], pa.float32()),
        )
    )
    assert table.notices == ("“photo” holds binary data, and is left out.",)
    assert table.typed[["id", "name", "share"]].iloc[0].tolist() == [str(2**53 + 1), "ash", "0.1"]
    assert table.typed["share"].isna().tolist() == [False, True]


@pytest.mark.parametrize("nested", [False, True])
def test_repeated_text_is_measured_as_it_will_be_in_memory(monkeypatch, nested):
    value = "long text " * 100
    data = parquet(note=[[{"text": value}] if nested else value] * 2000, y=[0, 1] * 1000)
    assert len(read(data).frame) == 2000
    monkeypatch.setattr(limits, "MAX_BYTES", 10**6)
    with pytest.raises(InputError, match="Once expanded"):
        read(data)


ARFF = """% A note.
@relation 'two words'
@ATTRIBUTE\tx\tREAL % A remark.
@attribute "the gene" {AA, Aa, 'a, b', "it's", '5%'}
@data % Rows follow.
"""


@pytest.mark.parametrize(
    ("rows", "values"),
    [
        ("1,AA % first\n2,Aa\n3,AA", ["AA", "Aa", "AA"]),
        ("1,'a, b'\n2,\"it's\"\n3,'5%'", ["a, b", "it's", "5%"]),
        ("1\tAA\n2 \t Aa\n\n3 'a, b'", ["AA", "Aa", "a, b"]),
        ("1,AA,{5}\n2,Aa, {0.5}\n3,Aa", ["AA", "Aa", "Aa"]),
        (r"1,'it\'s'" + "\n2,'5\\%'\n3,'a\\tb'", ["it's", "5%", "a\tb"]),
        ("{0 1, 1 Aa}\n{0 2}\n{0 3, 1 'a, b'}, {2}", ["Aa", "AA", "a, b"]),
        ("1,two words\n2,AA\n3,AA", ["two words", "AA", "AA"]),
    ],
)
def test_arff_is_read_as_weka_reads_it(rows, values):
    table = read(ARFF + rows)
    assert table.frame.to_dict("list") == {"x": [1, 2, 3], "the gene": values}
    assert ("weights" in "".join(table.notices)) == (",{" in rows.replace(" ", ""))


def test_a_faulty_arff_line_is_named():
    with pytest.raises(InputError, match="Line 7 has 3 values, but the file declares 2"):
        read(ARFF + "1,AA\n2,AA,AA")
    with pytest.raises(InputError, match="Line 6 must hold pairs"):
        read(ARFF + "{7 1}")


@pytest.mark.parametrize("zero_based", [False, True])
def test_libsvm_comes_back_as_scikit_learn_wrote_it(zero_based):
    rng, file = np.random.default_rng(0), io.BytesIO()
    X, y = rng.normal(size=(30, 5)).round(3) * (rng.random((30, 5)) < 0.5), np.resize([-1, 1], 30)
    dump_svmlight_file(X, y, file, zero_based=zero_based, comment="simulated")
    frame = read(file.getvalue()).frame
    assert frame.columns[0] == f"feature {int(not zero_based)}"
    np.testing.assert_allclose(frame, np.column_stack([X, y]))


def test_a_faulty_libsvm_file_names_its_format():
    with pytest.raises(InputError, match="LIBSVM's format"):
        read("+1 1:0.5 2:1\n-1 2:1 1:0.5\n")


@pytest.mark.parametrize("encoding", ["DELTA_LENGTH_BYTE_ARRAY", "DELTA_BYTE_ARRAY"])
def test_delta_encoded_text_is_read_and_measured(encoding, monkeypatch):
    columns, file = {"x": [0.5, 1.5] * 500, "y": ["a" * 200, "b" * 200] * 500}, io.BytesIO()
    pq.write_table(pa.table(columns), file, use_dictionary=False, column_encoding={"y": encoding})
    assert read(file.getvalue()).frame.to_dict("list") == columns
    monkeypatch.setattr(limits, "MAX_BYTES", 10**5)
    with pytest.raises(InputError, match="Once expanded"):
        read(file.getvalue())


def test_names_of_two_levels_are_joined():
    frame = pd.DataFrame({("age", "min"): [1, 2], ("age", "max"): [3, 5], ("y", ""): ["a", "b"]})
    table = read(frame.rename_axis("shop").to_parquet(index=True))
    assert list(table.frame) == ["shop", "age min", "age max", "y"]
    assert table.frame["age max"].tolist() == [3, 5]


def test_a_parquet_file_that_was_cut_short_is_named():
    with pytest.raises(InputError, match="Parquet file is damaged"):
        read(parquet(x=[1, 2], y=[3, 4])[:-20])
