"""Memory follows the size of the data, and not the farthest cell or the longest row."""

import io
import re
import tracemalloc
import zipfile

import numpy as np
import pytest

from ensdiv_core import InputError
from ensdiv_core.tables import libsvm
from ensdiv_core.tables.containers import unpack
from ensdiv_core.tables.dialect import Expected
from ensdiv_core.tables.grid import Grid
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.task import make_task
from tests.tables.files import edited, read, workbook

ROWS = [["x", "z", "y"], *([n / 2, n % 7, "ab"[n % 2]] for n in range(100))]


def csv(endings, separator=","):
    """`endings` holds what to add to some lines, by their numbers from 0."""
    lines = (separator.join(map(str, row)) + endings.get(n, "") for n, row in enumerate(ROWS))
    return "".join(f"{line}\n" for line in lines)


def with_note(cell, **sheets):
    def change(book):
        book.worksheets[0][cell] = "see me"

    return workbook(change, **(sheets or {"data": ROWS}))


def cells_of(data):
    """The grid, which both a training table and new rows are read from."""
    return Grid.of(unpack(data, Options()), Options(), Expected())


@pytest.mark.parametrize("line", [0, 1, 9, 90])
@pytest.mark.parametrize("ending", ["," * 5000, ", " * 5000, ',""' * 5000, ",,,", "\n" + "," * 900])
def test_empty_cells_at_the_end_of_one_line_are_cut_off(line, ending):
    text = csv({line: ending})
    assert cells_of(text.encode()).source.dialect.widest == 3
    table = read(text)
    assert (table.frame.to_numpy().tolist(), table.notices) == (ROWS[1:], ())


def test_quoted_values_survive_the_cut():
    text = csv({5: ";" * 300}, ";").replace(";b", ';"b;\n""c"""')
    assert read(text).frame["y"].tolist() == ["a", 'b;\n"c"'] * 50


@pytest.mark.parametrize("line", [1, 9, 90])
def test_a_long_row_of_values_is_named(line):
    with pytest.raises(InputError, match=f"Line {line + 1} has 5,003 values, but the table has 3"):
        read(csv({line: ",1" * 5000}))


def test_a_long_header_over_many_short_rows_is_refused():
    with pytest.raises(InputError, match="has 2,000 cells, but most of the 3,000 lines"):
        read(",".join(f"name {n}" for n in range(2000)) + "\n" + "1,2,a\n" * 3000)


@pytest.mark.parametrize(
    "data",
    [
        csv({4: "," * 5000 + "see me"}).encode(),
        *map(with_note, ["XFD1", "ALL5", "GA900", "A50000"]),
    ],
    ids=["CSV", "XFD1", "ALL5", "GA900", "A50000"],
)
def test_a_far_note_is_left_out(data):
    table = read(data)
    assert table.frame.to_numpy().tolist() == ROWS[1:]
    assert "left out: “see me”" in table.notices[0]
    assert len(cells_of(data).typed()) <= len(ROWS)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {r"<dimension [^>]*>": ""},
        {r"<dimension [^>]*>": '<dimension ref="A1:C101"/>'},
        {r'r="(\w+)"': r"r='\1'"},
        {r"<(/?)(?=\w)": r"<\1x:", "xmlns=": "xmlns:x="},
    ],
)
def test_a_sheet_too_empty_to_load_is_refused_by_its_far_cell(changes):
    with pytest.raises(InputError, match="“data” has a value in cell ALL20000"):
        read(edited(with_note("ALL20000"), "sheet1", changes))


def test_a_far_cell_in_another_sheet_does_no_harm():
    assert len(read(with_note("XFD100000", notes=[["Read me"]], data=ROWS)).frame) == 100


def test_a_merged_range_is_filled_only_within_the_table():
    data = workbook(lambda book: book["data"].merged_cells.add("C101:XFD1048576"), data=ROWS)
    assert read(data).frame.to_numpy().tolist() == ROWS[1:]


def test_a_libsvm_file_is_held_in_memory_once():
    text = "".join(f"{n % 2} {n % 300 + 1}:0.5 301:{n % 3}\n" for n in range(4000))
    read("1 1:1\n0 1:2\n")  # The first reading imports scikit-learn.
    tracemalloc.start()
    try:
        frame = read(text).frame
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert frame.shape == (4000, 302)
    assert peak < 1.5 * frame.size * np.dtype(float).itemsize


def test_the_guards_do_not_copy_a_wide_table_again_and_again():
    text = "".join(f"{n % 2} {n + 1}:0.5 {n + 1501}:{n % 3 + 1}\n" for n in range(1500))
    table = read(text)
    tracemalloc.start()
    try:
        make_task(table)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 2 * table.frame.size * np.dtype(float).itemsize


def test_libsvm_features_that_no_line_names_take_no_memory():
    table = read("1 2:0.5 2000000000:1\n0 7:3\n")
    assert table.frame.to_dict("list") == {
        "feature 2": [0.5, 0],
        "feature 7": [0, 3],
        "feature 2000000000": [1, 0],
        "label": [1, 0],
    }
    assert "1,999,999,997" in table.notices[0]


def test_a_libsvm_file_of_too_many_zeros_is_refused(monkeypatch):
    monkeypatch.setattr(libsvm, "_MAX_CELLS_IF_SPARSE", 10_000)
    with pytest.raises(InputError, match="200 rows and 200 features, and nearly all"):
        read("".join(f"{n % 2} {n + 1}:1\n" for n in range(200)))


def ods(*more_rows):
    def row(*words):
        cell = '<t:table-cell o:value-type="string"><x:p>{}</x:p></t:table-cell>'
        return f"<t:table-row>{''.join(map(cell.format, words))}</t:table-row>"

    rows = [row("x", "y"), *(row(n * 1.5, "ab"[n % 2]) for n in range(30)), *more_rows]
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f'<o:document-content {spaces}><o:body><o:spreadsheet><t:table t:name="S">{"".join(rows)}'
        "</t:table></o:spreadsheet></o:body></o:document-content>"
    )
    for short, name in {"o": "office", "t": "table", "x": "text"}.items():
        content = re.sub(f"(?<=[</ ]){short}:", f"{name}:", content)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", content)
    return file.getvalue()


def test_an_ods_sheet_is_refused_only_for_a_far_value():
    gap = '<t:table-row t:number-rows-repeated="19968"><t:table-cell/></t:table-row>'
    note = (
        '<t:table-row><t:table-cell t:number-columns-repeated="999"/>'
        '<t:table-cell o:value-type="string"><x:p>note</x:p></t:table-cell></t:table-row>'
    )
    assert read(ods(gap)).frame.shape == (30, 2)
    with pytest.raises(InputError, match="cell ALL20000"):
        read(ods(gap, note))


def test_the_zeros_of_a_sparse_arff_file_are_held_as_numbers():
    n_rows, width = 1000, 500
    lines = ["@relation r", *(f"@attribute w{n} numeric" for n in range(width))]
    lines += ["@attribute c {a,b}", "@data"]
    lines += [f"{{{n % width} 1.5, {width} {'ab'[n % 2]}}}" for n in range(n_rows)]
    table = read("\n".join(lines))
    assert np.array_equal(table.frame.iloc[:, :width], 1.5 * np.tile(np.eye(width), (2, 1)))
    assert table._grid.source.iloc[:, :width].dtypes.eq(float).all()
