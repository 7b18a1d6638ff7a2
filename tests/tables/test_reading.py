import csv
import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ensdiv_core import InputError
from ensdiv_core.tables import limits
from tests.tables.files import column_of, read, workbook

CLEAN = pd.DataFrame(
    {
        "size": [1.5, 1234.25, -3.0, 40.0],
        "colour": ["dark red", "blue", "blue", "dark red"],
        "class": ["a", "b", "a", "b"],
    }
)
CSV = "size,colour,class\n1.5,dark red,a\n1234.25,blue,b\n-3,blue,a\n40,dark red,b\n"


CELLS = [list(CLEAN), *CLEAN.to_numpy().tolist()]
FORMS = {
    "semicolons and decimal commas": CSV.replace(",", ";").replace(".", ","),
    "tabs": CSV.replace(",", "\t"),
    "bars": CSV.replace(",", "|"),
    "runs of spaces": CSV.replace("dark red", '"dark red"').replace(",", "   "),
    "spaces around values": CSV.replace(",", " , "),
    "thousands and currency": CSV.replace("1234.25", '"$1,234.25"').replace("-3", "($3)"),
    "European thousands": CSV.replace(",", ";").replace(".", ",").replace("1234", "1.234"),
    "percent": CSV.replace("40", "40 %"),
    "Windows line ends": CSV.replace("\n", "\r\n"),
    "old Mac line ends": CSV.replace("\n", "\r"),
    "BOM": CSV.encode("utf-8-sig"),
    "UTF-16": CSV.replace(",", "\t").encode("utf-16"),
    "titles": "Survey of 2024\nExported in March,,\n\n" + CSV,
    "Excel's separator line": "sep=,\n" + CSV,
    "Excel's hint for semicolons": "sep=;\n" + CSV.replace(",", ";"),
    "other minus signs and digits": CSV.replace("-3", "３-"),
    "empty rows": CSV.replace("b\n", "b\n\n,,\n"),
    "a note below": CSV + "\nSource: our own survey\n",
    "trailing separators in the rows": CSV.replace(",a\n", ",a,\n").replace(",b\n", ",b,\n"),
    "a repeated header": CSV.replace("-3", "size,colour,class\n-3"),
    "a separator at the end of every line": CSV.replace("\n", ",\n"),
    "whole lines in quotation marks": "".join(f'"{line}"\n' for line in CSV.splitlines()),
    "whole lines in a sheet's first column": workbook(data=[[line] for line in CSV.splitlines()]),
    "a total": CSV + "1272.75,Total,\n",
    "a sum with no name, and a note": CSV + "1272.75,,\nSource: our own survey\n",
    "a row of units": CSV.replace("class\n", "class\ncm,,\n"),
    "a row of groups": "Looks,,Outcome\n" + CSV,
    "a saved index": CLEAN.set_axis([7, 2, 9, 4]).to_csv(),
    "gzip": gzip.compress(CSV.encode()),
    "xlsx": workbook(notes=[["Read", "me"], ["by", "us"]], data=[["Survey"], [], *CELLS]),
    "Parquet": CLEAN.astype({"colour": "category"}).to_parquet(),
    "ARFF": "% note\n@RELATION r\n@attribute size numeric\n@attribute 'colour' {'dark red',blue}\n"
    "@attribute class {a,b}\n@data\n" + CSV.partition("\n")[2].replace("dark red", "'dark red'"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_table(form):
    table = read(FORMS[form])
    features = [column.name for column in table.columns if column.is_feature]
    pd.testing.assert_frame_equal(table.frame[features], CLEAN)
    assert table.typed["colour"].str.strip().tolist() == CLEAN["colour"].tolist()
    assert table.typed.shape == table.frame.shape


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("gbk", "丢包类别 拥塞 无线"),
        ("cp1252", "Qualité médiocre élevée"),
        ("cp1252", "Stadt Zürich Köln"),
    ],
)
def test_encodings(encoding, words):
    name, first, second = words.split()
    text = f"x,{name}\n" + f"1.5,{first}\n2.5,{second}\n" * 5
    table = read(text.encode(encoding))
    assert table.frame[name][:2].tolist() == [first, second]
    assert f"“{first}”, “{second}”" in table.notices[0]


def test_a_wrongly_guessed_encoding_shows_in_its_words():
    data = ("age;plan\n" + "41;Полный\n52;Базовый\n" * 5).encode("cp1251")
    assert "read as Windows-1252: “Ïîëíûé”, “Áàçîâûé”" in read(data).notices[0]
    assert read(data, encoding="cp1251").layout.words == ("Полный", "Базовый")


def test_a_few_chinese_cells_in_gbk(messy_frame):
    assert read(messy_frame.to_csv(index=False).encode("gbk")).frame["<b>x</b>"][1] in "红绿蓝灰"


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
@pytest.mark.parametrize("words", ["男 女", "是 否", "优 良 差", "正常 异常", "甲·乙 丙"])
def test_short_chinese_words_among_numbers(words, encoding):
    cells = words.split() * 60
    text = "age,kind,grade\n" + "".join(f"{at / 7:.3f},{c},Mild\n" for at, c in enumerate(cells))
    assert read(text.encode(encoding)).frame["kind"].tolist() == cells


def test_without_a_header_no_row_is_lost():
    table = read(CSV.partition("\n")[2])
    assert table.frame["column 1"].tolist() == CLEAN["size"].tolist()


def test_repeated_and_blank_names_stay_apart():
    assert list(read("a,a,,b\n1,2,3,x\n4,5,6,y\n").frame) == ["a", "a (2)", "column 3", "b"]


def test_the_spellings_of_a_missing_number():
    column, values = column_of(["1", "?", "NA", "", "inf", "-Infinity", "#N/A", "2.5", "3"])
    assert (column.kind, column.missing, values.sum()) == ("number", 6, 6.5)


@pytest.mark.parametrize("numbers", [range(0, 90, 3), [1, 2, 3] * 10])
def test_a_stray_word_is_named_with_its_row(numbers):
    column, values = column_of([*numbers[:20], "twelve", *numbers[20:]])
    assert (column.kind, values.count()) == ("number", 30)
    assert "“twelve” in row 21" in column.note


def test_a_decimal_comma_that_shows_only_late():
    assert column_of([*range(0, 200, 2), "2,5"])[1].iloc[-1] == 2.5


def test_a_comma_that_could_be_either_is_pointed_out():
    table = read("x;class\n1,234;a\n2,500;b\n")
    assert "“1,234” could mark decimals or thousands" in table.notices[0]
    assert read("x;class\n1,234;a\n2,500;b\n", decimal=".").frame["x"].tolist() == [1234, 2500]


def test_letter_case_is_merged_unless_it_means_something():
    cells = ["Yes", "yes", "Yes ", "YES", "No", "Yes"]
    assert set(column_of(cells)[1]) == {"Yes", "No"}
    assert len(set(column_of(cells, keep_case=True)[1])) == 4
    assert len(set(column_of(["hid", "hId", "hed", "hEd"] * 2)[1])) == 4


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d.%m.%y",
        "%d %b %Y",
        "%B %d, %Y",
        "%d-%b-%y",
        "%Y年%m月%d日",
        "%Y-%m-%dT%H:%M:%SZ",
    ],
)
def test_dates_in_their_usual_spellings(form):
    dates = pd.to_datetime(["2024-02-01", "2023-12-25", "2024-03-04"])
    column, values = column_of(dates.strftime(form))
    assert (column.kind, column.is_doubtful, values.tolist()) == ("date", False, dates.tolist())


def test_dates_that_read_both_ways_are_not_guessed_in_silence():
    cells = ["01/02/2024", "03/04/2024"]
    assert "the day or the month" in column_of(cells)[0].note
    assert column_of(cells, day_first=True)[1][0] == pd.Timestamp("2024-02-01")


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (range(20), "identifier"),
        ([f"C-{n * 7}" for n in range(20)], "identifier"),
        ([f"a remark on case number {n}" for n in range(20)], "text"),
        (["same"] * 20, "constant"),
        ([""] * 20, "empty"),
        (["0", "1", "2", "3+"] * 5, "category"),
    ],
)
def test_kinds(cells, kind):
    column, _ = column_of(cells)
    assert column.kind == kind
    assert column.is_feature or column.note


def test_each_decision_can_be_overruled():
    data = "skip,this,line\nzip#n#class\n01234#1,5#да\n00077#2,5#нет\n".encode("koi8_r")
    table = read(
        data, encoding="koi8_r", separator="#", decimal=",", header_row=2, kinds={"zip": "category"}
    )
    assert table.frame.to_numpy().tolist() == [["01234", 1.5, "да"], ["00077", 2.5, "нет"]]
    book = workbook(first=CELLS, second=[["p", "q"], [1, "x"]])
    assert list(read(book, sheet="second").frame) == ["p", "q"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "is a picture"),
        (bytes(range(256)) * 4, "is not text"),
        ("a,b,c\n", "a header but no rows"),
        (CSV + "1,red,a,extra\n", "Line 6 has 4 values, but the table has 3"),
        (CSV.replace("1.5,dark red,a", "1.5,dark,red,a"), "Line 2 has 4 values"),
        (CSV + "1,a\n", "Line 6 has 2 of the table's 3 values"),
        (CSV + '1,"red,a\n', "never closed"),
        ("x\n1\n2\n", "only one column"),
        (gzip.compress(CSV.encode(), mtime=0)[:-9], "damaged"),
        (b"PK\x03\x04 not a workbook", "damaged or locked"),
    ],
)
def test_each_refusal_names_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read(data)


def test_tables_past_the_limits_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 5000)
    monkeypatch.setattr(limits, "MAX_ROWS", 100)
    with pytest.raises(InputError, match="Once expanded"):
        read(gzip.compress(CSV.encode() * 1000))
    for data in ("x,y\n" + "1,a\n" * 200, pd.concat([CLEAN] * 50).to_parquet(index=False)):
        with pytest.raises(InputError, match="200 rows, and the limit is 100"):
            read(data)


@pytest.mark.slow
@settings(max_examples=120)
@given(
    seed=st.integers(0, 10**6),
    separator=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gbk"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    missing=st.sampled_from(["", "?", "NA"]),
    title=st.sampled_from(["", "Export\n\n"]),
    header=st.booleans(),
)
def test_a_random_table_in_a_random_dialect_comes_back(
    seed, separator, decimal, encoding, line_end, quoting, missing, title, header
):
    rng = np.random.default_rng(seed)
    rows, words = rng.integers(15, 90), ["晴朗天气", "a, b", 'say "hi"', "x;y", "None", "plain"]
    numbers = rng.normal(0, 500, (rows, rng.integers(1, 5))).round(2)
    numbers[1:][rng.random(numbers[1:].shape) < 0.1] = np.nan
    frame = pd.DataFrame(numbers).add_prefix("n").assign(word=rng.choice(words, rows))
    frame["label"] = np.resize(["yes", "no"], rows)
    cells = frame.map(
        lambda v: (
            v
            if isinstance(v, str)
            else missing
            if np.isnan(v)
            else f"{v:.2f}".replace(".", decimal)
        )
    )
    text = title + cells.to_csv(
        sep=separator, index=False, header=header, quoting=quoting, lineterminator="\n"
    )
    found = read(text.replace("\n", line_end).encode(encoding)).frame
    pd.testing.assert_frame_equal(found if header else found.set_axis(frame.columns, axis=1), frame)


@pytest.mark.parametrize("word", ["Köln −", "Lôbô-Tuçbîlî", "£", "°C", "\x1b[31m"])
def test_utf_8_is_never_taken_for_another_encoding(word):
    assert column_of([word, "Lyon", "New York"] * 10)[1][0] == word


@pytest.mark.parametrize(
    ("rows", "first", "notice"),
    [
        (["1.250", "980", "12.500"], 1250, "“1.250” could mark decimals or thousands"),
        ([*map(str, range(0, 210, 3)), "1,297"], 0, "“1,297” could mark decimals or thousands"),
    ],
)
def test_what_may_be_misread_is_pointed_out(rows, first, notice):
    table = read("x;class\n" + "".join(f"{row};{'ab'[n % 2]}\n" for n, row in enumerate(rows)))
    assert notice in " ".join(table.notices)
    assert table.frame["x"][0] == first


@pytest.mark.parametrize(
    ("cells", "note"),
    [
        (["2%", "0.04", "3%"], "“2%” in row 1 is read as 0.02"),
        (["25/03/2024", "03/25/2024"], "the day or the month"),
        (["24-01-01", "24-02-13"], "with the year first"),
    ],
)
def test_mixed_spellings_get_a_note(cells, note):
    assert note in column_of(cells)[0].note


@pytest.mark.parametrize("codes", [["01", "02", "10"], ["1.1", "1.10", "2.1"]])
def test_a_few_codes_stay_as_typed(codes):
    assert column_of(codes * 5)[1].tolist() == codes * 5
