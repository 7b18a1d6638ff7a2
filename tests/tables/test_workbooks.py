"""Merged cells, number formats, and workbooks that other programs wrote."""

from datetime import date

import pytest

from ensdiv_core import InputError
from tests.tables.files import edited, read, with_formats, workbook

ROWS = [["x", "y"], *([n / 2, "ab"[n % 2]] for n in range(1, 31))]


def merged(rows, *ranges):
    def change(book):
        for cells in ranges:
            book["data"].merge_cells(cells)

    return workbook(change, data=rows)


def test_each_row_has_the_value_of_its_merged_cell():
    rows = [[["north", "south"][n // 10], n // 5 + 0.5, n % 7, "ab"[n % 2]] for n in range(20)]
    above = [[], ["Survey"], ["area", "dose\nin mg", "x", "y"]]
    ranges = ["A2:D2", "A4:A13", "A14:A23", *(f"B{n}:B{n + 4}" for n in range(4, 24, 5))]
    table = read(merged([*above, *rows], *ranges))
    assert list(table.frame) == ["area", "dose in mg", "x", "y"]
    assert table.frame.to_numpy().tolist() == rows


def test_cells_merged_across_are_values_but_headings_and_totals_are_not():
    rows = [["a", "b", "c"], *([n + 0.5, n + 0.5, n % 2] for n in range(12))]
    table = read(
        merged([*rows, ["Average", None, 0.5], ["Our survey"]], "A5:B5", "A14:B14", "A15:C15")
    )
    assert table.frame.to_numpy().tolist() == rows[1:]


def test_merged_cells_of_a_header_name_their_groups():
    header = [["kind", "Left", None, "Right"], [None, "min", "max", "min", "max"]]
    rows = [[f"k{n % 2}", 1, n, 2, n + 0.5] for n in range(20)]
    frame = read(merged([*header, *rows], "A1:A2", "B1:C1", "D1:E1")).frame
    assert list(frame) == ["kind", "Left min", "Left max", "Right min", "Right max"]
    assert frame.to_numpy().tolist() == rows


def test_a_record_that_is_two_rows_high_is_one_row():
    rows = [ROWS[0], *(line for row in ROWS[1:] for line in (row, []))]
    ranges = [f"{column}{n}:{column}{n + 1}" for n in range(2, 62, 2) for column in "AB"]
    assert read(merged(rows, *ranges)).frame.to_numpy().tolist() == ROWS[1:]


@pytest.mark.parametrize(
    ("form", "first"),
    [
        ("#,##0.00_%", 0.5),
        ("0.00*%", 0.5),
        (r"0.0\%", 0.5),
        ("[$%-409]0.0", 0.5),
        ("0.0%_);[Red](0.0%)", 50),
        ("0%", 50),
    ],
)
def test_only_a_true_percent_format_multiplies(form, first):
    assert read(workbook(with_formats(A=form), data=ROWS)).frame["x"][0] == first


def test_every_cell_has_its_own_format():
    def change(book):
        book["data"]["A1200"].number_format = "0%"

    typed = read(workbook(change, data=[ROWS[0], *[[0.5, "a"], [0.5, "b"]] * 600])).typed
    assert typed["x"][-3:].tolist() == ["0.5", "50%", "0.5"]


@pytest.mark.parametrize(
    ("form", "name"),
    [
        ("d-mmm", "1-Mar"),
        (r"[$-409]dd\-mmm;@", "01-Mar"),
        ("mmm-yy", "Mar-20"),
        ('m"月"d"日"', "3月1日"),
        ("mm-dd-yy", "2020-03-01"),  # The built-in format that differs between countries.
        ("yyyy-mm-dd h:mm:ss", "2020-03-01"),
    ],
)
def test_a_date_in_the_header_is_named_as_it_is_shown(form, name):
    rows = [["Genes"], [date(2020, 3, 1), "x", "y"], *([date(2021, 5, 4), *r] for r in ROWS[1:])]
    table = read(workbook(with_formats(A=form), data=rows))
    assert list(table.frame) == [name, "x", "y"]
    assert table.typed[name][0] == "2021-05-04"


@pytest.mark.parametrize(
    ("part", "changes"),
    [
        ("styles", {r"<fill>.*?</fill>": "<fill/>"}),
        ("sheet1", {r' r="\w+"': ""}),
        (
            "",
            {
                "schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006": (
                    r"purl.oclc.org/ooxml/\1"
                )
            },
        ),
    ],
    ids=["an empty fill", "no positions", "Strict Open XML"],
)
def test_formats_are_found_in_workbooks_of_other_programs(part, changes):
    data = edited(workbook(with_formats(A="0%"), data=ROWS), part, changes)
    assert read(data).frame["x"].tolist() == list(range(50, 1550, 50))


@pytest.mark.parametrize(("form", "days"), [("yyyy-mm-dd", -1e15), ("[h]:mm", 1e10)])
def test_an_impossible_date_is_named(form, days, capfd):
    with pytest.raises(InputError, match="Cell A32 of the sheet “data” is formatted as a date"):
        read(workbook(with_formats(A=form), data=[*ROWS, [days, "a"]]))
    assert not capfd.readouterr().err


@pytest.mark.parametrize(
    ("part", "changes"),
    [("sheet1", {"</sheetData>": ""}), ("sheet1", {'r="A2"': 'r="A"'}), ("rels", {"sheet1": "x"})],
)
def test_a_damaged_workbook_is_refused(part, changes):
    with pytest.raises(InputError, match="damaged"):
        read(edited(workbook(data=ROWS), part, changes))


@pytest.mark.parametrize(("other", "is_number"), [('"$"0.00', True), ("0.00 [$€-407]", False)])
def test_cells_that_are_formatted_in_two_currencies_are_not_merged(other, is_number):
    def change(book):
        for number, cell in enumerate(book.active["A"]):
            cell.number_format = other if number % 2 else '_("$"* #,##0.00_)'

    rows = [["price", "y"], *([n + 0.5, "ab"[n % 2]] for n in range(30))]
    table = read(workbook(change, data=rows))
    assert (table.frame["price"].tolist() == [n + 0.5 for n in range(30)]) == is_number


@pytest.mark.parametrize(
    ("form", "typed"),
    [
        ('_("$"* #,##0.00_)', "$12.5"),
        ("[$HK$-C04]0.00", "HK$12.5"),
        ("0.00 [$€-407]", "12.5 €"),
        ("[$-409]0.00_€", "12.5"),
    ],
)
def test_a_cells_currency_is_the_one_that_its_format_shows(form, typed):
    table = read(workbook(with_formats(A=form), data=[["price", "y"], [12.5, "a"], [-3, "b"]]))
    assert (table.typed["price"][0], table.frame["price"].tolist()) == (typed, [12.5, -3])
