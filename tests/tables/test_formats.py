"""Compressed files, formats that are not read, and text that is not Unicode."""

import bz2
import gzip
import lzma
import pickle
import re

import numpy as np
import pandas as pd
import pytest

from ensdiv_core import InputError
from ensdiv_core.tables.containers import encoding_readings
from tests.tables.files import read, workbook, written, zipped

FRAME = pd.DataFrame({"x": [1.5, 2.5, 4.0], "y": ["a", "b", "a"]})
CSV = FRAME.to_csv(index=False).encode()


COMPRESSED = {
    "bzip2": bz2.compress(CSV),
    "xz": lzma.compress(CSV),
    "zip": zipped({"data/": b"", "data/t.csv": CSV, "__MACOSX/data/._t.csv": b"\0"}),
    "with papers": zipped({"README.txt": b"a,b", "LICENSE": b"", "t.names": b"", "t.data": CSV}),
    "gzip in zip": zipped({"t.csv.gz": gzip.compress(CSV)}),
    "zipped workbook": zipped({"t.xlsx": workbook(data=[["x", "y"], *FRAME.to_numpy().tolist()])}),
}


@pytest.mark.parametrize("form", COMPRESSED)
def test_a_compressed_table_is_read(form):
    pd.testing.assert_frame_equal(read(COMPRESSED[form]).frame, FRAME)
    with pytest.raises(InputError, match="damaged"):
        read(COMPRESSED[form][:-30])


OTHERS = [
    ("HTML", FRAME.to_html()),
    ("HTML", '\ufeff<html xmlns:x="urn:schemas-microsoft-com:office:excel">\n<body>'),
    ("XML spreadsheet", '<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">'),
    ("is XML", FRAME.to_xml(parser="etree")),
    ("version 7.3.*-v7", b"MATLAB 7.3 MAT-file".ljust(512) + b"\x89HDF\r\n"),
    ("R data", gzip.compress(b"X\n\0\0\0\3")),
    ("NumPy", written(lambda file: np.savez(file, X=np.eye(2)))),
    ("Feather", written(FRAME.to_feather)),
    ("pickle", pickle.dumps(FRAME)),
    ("PDF", b"%PDF-1.7\n"),
    ("Word", zipped({"word/document.xml": b"", "[Content_Types].xml": b""})),
    ("several files: train.csv, test.csv", zipped({"train.csv": CSV, "test.csv": CSV})),
]


@pytest.mark.parametrize(("name", "data"), OTHERS, ids=[name for name, _ in OTHERS])
def test_another_format_is_refused_by_its_name(name, data):
    with pytest.raises(InputError, match=name):
        read(data)


@pytest.mark.parametrize(
    "header", ["<DATE>,<CLOSE>", "<table>,y", "<b>x</b>,y", "[Na],[K]", "{x},y", "PAR1,y", "BZh,y"]
)
def test_a_header_with_signs_is_no_other_format(header):
    assert list(read(f"{header}\n1.5,a\n2.5,b\n").frame) == header.split(",")


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("big5", "性別 臺北 高雄"),
        ("shift_jis", "性別 ソフト 女性"),
        ("euc_kr", "성별 남자 여자"),
        ("cp1250", "płeć Łódź Kraków"),
        ("cp1251", "город Москва Казань"),
        ("cp1252", "Größe groß mäßig"),
        ("gbk", "城市 刘玥 北京"),
    ],
)
def test_the_right_words_stand_beside_the_flag_that_reads_them(encoding, words):
    name, *values = words.split()
    data = (f"x,{name}\n" + f"1.5,{values[0]}\n2.5,{values[1]}\n" * 5).encode(encoding)
    try:
        message = read(data).notices[0]
    except InputError as error:
        message = str(error)
    chosen = re.search(rf"--encoding (\w+) .*: {', '.join(words.split())}$", message, re.M)[1]
    assert encoding_readings(data)[chosen] == (name, *values)
    assert read(data, encoding=chosen).frame[name][:2].tolist() == values


def test_a_wrong_choice_of_encoding_shows_the_others():
    with pytest.raises(InputError, match=r"cp1251 \(Windows-1251\): да, нет"):
        read("x,y\n1,да\n2,нет\n".encode("cp1251"), encoding="utf-8")


def test_unicode_and_workbooks_have_no_encodings_to_choose_from():
    for data in ("x,é\n".encode(), "x,é\n".encode("utf-16"), workbook(data=[["é"]])):
        assert not encoding_readings(data)


def test_a_column_called_orc_is_no_orc_file():
    assert list(read("ORC\ty\n1.5\ta\n2.5\tb\n").frame) == ["ORC", "y"]


def test_a_parquet_file_of_a_pivot_is_read():
    long = pd.DataFrame({"row": [0, 0, 1, 1], "key": pd.Categorical([*"abab"]), "v": [1, 2, 3, 4]})
    table = read(long.pivot(index="row", columns="key", values="v").to_parquet())
    assert table.frame[["a", "b"]].to_numpy().tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("ORC", b"ORC\x11\0\0"),
        ("SQL", b"-- a dump\nCREATE TABLE t (a, b);\nINSERT INTO t VALUES (1, 2);\n"),
        ("Matrix Market", b"%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 0.5\n"),
    ],
)
def test_a_databases_or_a_matrixs_format_is_named(name, data):
    with pytest.raises(InputError, match=name):
        read(data)
