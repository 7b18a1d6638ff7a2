import io

import docx
import pandas as pd
import pytest
from PIL import Image

from ensdiv_core import InputError
from ensdiv_core.present.charts.style import Chart, figure
from ensdiv_core.present.files.report import Report
from ensdiv_core.present.files.word import NO_PICTURES, to_word
from ensdiv_core.present.result_table import ResultTable

NAME = "<w:p> & 好瓜 {x}"
SCORES = ResultTable(
    "", pd.DataFrame({"Model": [NAME, "b"], "AUC": [0.9, 0.5]}), frozenset({(0, "AUC")}), "A note."
)


def picture(width=189, height=100, form="PNG"):
    Image.new("RGB", (width, height)).save(file := io.BytesIO(), form)
    return file.getvalue()


def report(**parts):
    parts = {"Scores": SCORES, "Curves": Chart(figure([], 100), pd.DataFrame())} | parts
    return Report(NAME, "The lead.", [], parts, {"Seed": 0}, "ensdiv team")


def opened(*given):
    return docx.Document(io.BytesIO(to_word(*given)))


def captions(document):
    lines = [line._p for line in document.paragraphs if line.style.name == "Caption"]
    return ["".join(line.xpath(".//w:t/text()")) for line in lines]


def test_tables_have_three_lines_bold_winners_and_numbered_captions():
    document = opened(report(), [picture(100, 400)])
    assert captions(document) == ["Table 1. Scores", "Figure 1. Curves", "Table 2. Settings"]
    assert len(document.element.xpath("//w:fldSimple[contains(@w:instr, 'SEQ Table')]")) == 2
    table = document.tables[0]
    cells = [cell for row in table.rows for cell in row.cells]
    assert [cell.text for cell in cells] == ["Model", "AUC", NAME, "0.900", "b", "0.500"]
    assert [cell.text for cell in cells if cell.paragraphs[0].runs[0].bold] == ["0.900"]
    rules = table._tbl.xpath(".//w:tblBorders/* | .//w:tcBorders/*")
    assert [rule.tag.partition("}")[2] for rule in rules] == ["top", "bottom", "bottom", "bottom"]
    [shape], [page] = document.inline_shapes, document.sections
    assert (shape.width.cm, shape.height.cm) == (5, 20)
    assert (page.page_width.cm, page.page_height.cm) == pytest.approx((21, 29.7), abs=0.01)
    assert document.styles["Heading 1"].element.xpath(".//w:rFonts/@w:eastAsia") == ["SimSun"]


def test_without_pictures_the_file_says_so():
    document = opened(report())
    assert NO_PICTURES in [line.text for line in document.paragraphs]
    assert captions(document) == ["Table 1. Scores", "Table 2. Settings"]


def test_a_wide_table_goes_on_below_and_loses_no_cell():
    wide = pd.DataFrame([range(30)], ["a"]).add_prefix("Predicted ").rename_axis("True")
    parts = opened(report(Wide=wide)).tables[1:-1]
    assert len(parts) > 1
    assert all(sum(column.width for column in part.columns) < 16.01 * 360_000 for part in parts)
    assert {part.cell(1, 0).text for part in parts} == {"a"}
    assert [int(cell.text) for part in parts for cell in part.rows[1].cells[1:]] == list(range(30))


def test_codes_that_xml_forbids_become_signs():
    word = "a\x00\x0b\x1b\udce9\uffff" * 60
    parts = {word: pd.DataFrame({"b": ["\x00\x1b\uffff"]})}
    document = opened(Report(word, word, [word], parts, {"c": "\x07"}, word, {word: word}))
    assert document.paragraphs[0].text == "a␀␋␛\ufffd\ufffd" * 60


@pytest.mark.parametrize(
    "pictures", [[], [picture()] * 2, [picture(form="JPEG")], [picture()[:40]], [b"text"]], ids=len
)
def test_pictures_that_are_not_the_reports_are_refused(pictures):
    with pytest.raises(InputError, match="did not arrive whole"):
        to_word(report(), pictures)
