"""Headers, footers, units, and the text of each cell."""

import pickle

import pandas as pd
import pytest

from ensdiv_core import InputError
from ensdiv_core.tables.label import default_label_notices
from ensdiv_core.tables.task import make_task
from tests.tables.files import read, workbook


def lines(header, row, count=20):
    return "\n".join([header, *map(row, range(count))]) + "\n"


def test_each_cell_is_kept_as_typed_beside_its_value():
    cells = [
        ["00017", "9007199254740993", "03/04/2024", " Yes", "1,200.50", "NA"],
        ["00018", "9007199254740992", "25/04/2024", "yes ", "7%", "?"],
        ["00019", "", "26/04/2024", "Yes", "3.10", "4"],
    ]
    text = "Export\n\na;b;c;d;e;f\n;;;;;\n" + "\n\n".join(map(";".join, cells))
    table = pickle.loads(pickle.dumps(read(text)))
    assert table.typed.fillna("").to_numpy().tolist() == cells
    assert table.typed_head(2).equals(table.typed[:2])
    assert table.frame["e"].tolist() == [1200.5, 7, 3.1]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("first,second,spam", lambda n: ",".join(["spam" if n % k else "ham" for k in (2, 3, 4)])),
        ("message,spam", lambda n: f"a note on case {n},{'spam' if n % 3 else 'ham'}"),
    ],
)
def test_a_column_may_be_named_after_one_of_its_values(header, row):
    table = read(lines(header, row))
    assert (list(table.frame), len(table.frame)) == (header.split(","), 20)
    assert len(read(lines(row(1), row)).frame) == 21


@pytest.mark.parametrize(
    ("row", "names"),
    [
        (lambda n: f"{'ash' if n % 2 else 'elm'},{n / 7},{n % 3}.5", ["column 1", "a", "b"]),
        (lambda n: f"{n / 7},{n % 3}.5,{'ash' if n % 2 else 'elm'}", ["a", "b", "column 3"]),
    ],
)
def test_a_header_that_lacks_a_name_is_pointed_out(row, names):
    table = read(lines("a,b", row))
    assert list(table.frame) == names
    assert "one name fewer" in table.notices[0]


@pytest.mark.parametrize("groups", ["Plant,Left,,Right,", ",Left,Left,Right,Right"])
def test_names_that_repeat_in_a_second_header_row_get_their_group(groups):
    table = read(lines(f"{groups}\nkind,min,max,min,max", lambda n: f"k{n % 2},1,{n},2,{n}.5"))
    assert list(table.frame) == ["kind", "Left min", "Left max", "Right min", "Right max"]
    assert table.frame["Left max"].tolist() == list(range(20))


@pytest.mark.parametrize(
    ("last", "n_rows"),
    [
        ("Grand total:,,190", 20),
        ("Yhteensä,,190", 20),
        ("Total,all,190", 20),
        ("Total,,190\nAverage,,9.5", 20),
        ("Total (n=20),,9.5", 20),
        ("Mean,,9.5\nSD,,5.9", 20),
        ("X41,,", 21),
        ("shop 1,,", 21),
        ("shop 1,,189", 21),
        ("Total,north,12", 21),
    ],
)
def test_totals_are_told_from_rows(last, n_rows):
    table = read(lines("shop,area,sales", lambda n: f"shop {n % 3},north,{n}") + last)
    assert len(table.frame) == len(table.typed) == n_rows
    assert bool(table.notices) == (n_rows == 20)


def test_one_stray_word_in_the_first_row_makes_no_row_of_units():
    assert len(read(lines("size,name\nunknown,first", lambda n: f"{n},name {n}")).frame) == 21


@pytest.mark.parametrize(
    ("form", "unit"), [("{} kg", "kg"), ("{}mg/dl", "mg/dl"), ("{} °C", "°C"), ("{}岁", "岁")]
)
def test_a_unit_in_the_cells_is_left_off(form, unit):
    table = read(lines("x,y", lambda n: f"{form.format(n * 1.5)},{n % 2}"))
    assert table.frame["x"].tolist() == [n * 1.5 for n in range(20)]
    assert table.layout.units == {"x": unit}


def test_cells_in_several_units_and_codes_are_not_numbers():
    mixed = read(lines("x,y", lambda n: f"{n} {'kg' if n % 2 else 'g'},{n % 2}")).column("x")
    assert (mixed.kind, "mixes the units g, kg" in mixed.note) == ("identifier", True)
    assert read(lines("seat,y", lambda n: f"{n}A,{n % 2}")).column("seat").kind == "identifier"


@pytest.mark.parametrize(
    ("classes", "labels"),
    [
        (("10%", "5%"), ["10%", "5%"]),
        (("-1", "+1"), [-1, 1]),
        (("2.0", "10.0"), [2, 10]),
        (("0.50", "1.00"), ["0.50", "1.00"]),
    ],
)
def test_classes_are_named_as_typed(classes, labels):
    table = read(lines("x,y", lambda n: f"{n * 1.5},{classes[n > 11]}"))
    task = make_task(table, positive=f"{float(classes[0].rstrip('%')):g}")
    assert (task.classes, task.labels.tolist(), task.positive) == (classes, labels, 0)


@pytest.mark.parametrize(
    ("classes", "notice"),
    [
        (["low", "high", "high!"], "“high” and “high!” are kept as two classes"),
        (["low", "high", "high."], "“high.” is read as “high”"),
        (['"low"', '"high"', "NA"], "Rows left out because their label is “NA”: 10."),
        (["low", "high", "null"], "“null”, in 10 rows, is kept as a class"),
        (["A", "A+", "A-"], None),
    ],
)
def test_classes_that_may_be_slips_get_a_notice(classes, notice):
    notices = make_task(read(lines("x,y", lambda n: f"{n % 7}.5,{classes[n % 3]}", 30))).notices
    assert notice in notices[0] if notice else not notices


@pytest.mark.parametrize(
    "cell",
    [
        lambda n: "" if n > 2 else "call back" if n else "moved",
        lambda n: f"a long remark on case {n}",
        lambda n: f"2024-01-{n % 28 + 1:02}",
    ],
)
def test_the_default_label_passes_over_comments_and_dates(cell):
    table = read(lines("x,left,extra", lambda n: f"{n % 7}.5,{'yn'[n % 2]},{cell(n)}", 40))
    assert make_task(table).label == "left"
    assert "“extra”" in default_label_notices(table)[0]


def test_a_label_with_one_class_is_not_passed_over():
    with pytest.raises(InputError, match="“y” has only one class"):
        make_task(read(lines("x,kind,y", lambda n: f"{n}.5,{'ab'[n % 2]},no")))


def test_a_last_row_may_hold_the_word_average():
    table = read(lines("name,rating,age,y", lambda n: f"p{n},good,{n},{n % 2}") + "zed,average,,1")
    assert len(table.frame) == 21


def test_units_that_differ_only_in_case_are_not_one_unit():
    table = read(lines("power,y", lambda n: f"{n} {'mW' if n % 2 else 'MW'},{n % 2}"))
    assert table.column("power").kind != "number"


def test_a_sheets_own_numbers_have_no_thousands_separators():
    rows = [["x", "remark"], [55.125, "1,5"], [60.375, "2,5"], [3, "3,5"]]
    frame = read(workbook(data=rows)).frame
    assert frame.to_numpy().tolist() == [[55.125, 1.5], [60.375, 2.5], [3, 3.5]]


def test_long_ids_that_are_stored_as_floats_keep_their_digits():
    stored = pd.DataFrame({"id": [12345678901.0, None, 0.5], "y": [0, 1, 0]}).to_parquet()
    assert read(stored).typed["id"].dropna().tolist() == ["12345678901", "0.5"]


def test_one_rare_character_does_not_hide_gbk():
    text = lines("姓名,城市,y", lambda n: f"{'刘玥' if n == 3 else '张三'},北京,{n % 2}")
    assert read(text.encode("gbk")).frame["姓名"][3] == "刘玥"


@pytest.mark.parametrize(("opened", "closed"), [('"big', '"big'), ('"big', '12"'), ('"', '"')])
def test_rows_between_two_stray_quotation_marks_are_never_lost(opened, closed):
    notes = {3: opened, 8: closed}
    with pytest.raises(InputError, match="on line 5 is only closed on line 10"):
        read(lines("x,note,y", lambda n: f"{n}.5,{notes.get(n, 'plain')},{'ab'[n % 2]}"))


@pytest.mark.parametrize("value", ["12 High St, Flat 2\nLondon, UK", "good,\nbut, well,\nsmall"])
def test_a_value_of_several_lines_is_no_fault(value):
    table = read(lines("x,note,y", lambda n: f'{n}.5,"{value if n == 3 else "-"}",{"ab"[n % 2]}'))
    assert (len(table.frame), table.frame["note"][3], table.notices) == (20, value, ())


@pytest.mark.parametrize("mark", ".,")
def test_a_mark_is_for_thousands_where_smaller_numbers_have_none(mark):
    table = read(f"x;y\n980;a\n1{mark}250;b\n12{mark}507;a\n")
    assert table.frame["x"].tolist() == [980, 1250, 12507]
    assert read(f"x;y\n1{mark}250;b\n12{mark}507;a\n").frame["x"].tolist() == [1.25, 12.507]
