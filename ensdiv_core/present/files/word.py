"""A report as a Word file that a thesis can paste from."""

import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import docx
import pandas as pd
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH as ALIGN
from docx.image.image import Image
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor

from ensdiv_core import languages
from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, tr
from ensdiv_core.present.files.control_codes import harmless, pasteable
from ensdiv_core.present.files.latex_layout import COLUMN_GAP, MAX_WIDTH, Column, column_groups
from ensdiv_core.present.files.report import Report
from ensdiv_core.present.result_table import ResultTable

NO_PICTURES = Message(
    "This Word file has the tables and the text, but no figures, since a browser draws those. For "
    "a file with figures, press Word in the app."
)
_LINE_CM, _TALLEST_CM, _MAX_PIXELS = 16, 20, 40_000_000
_MAX_ROWS_KEPT_TOGETHER = 25
_DIGITS_ON_A_LINE, _WRAPPED_WIDTH = 90, 24
"""In the type of a table. One that is wider gets smaller type, and then wraps its long cells."""
_NOT_IN_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")
_SERIF, _EAST_ASIAN = "Times New Roman", "SimSun"
_NUMBER = "#"
"""It holds the place of a caption's number."""
_CELL, _NOTE, _CODE = "Table Text", "Note Text", "Command"
# The size of each style's type, and the room above and below it, in points.
_STYLES = {
    "Normal": (11, 0, 6),
    "Title": (18, 0, 12),
    "Heading 1": (14, 16, 6),
    "Caption": (10, 10, 4),
    "Bibliography": (10, 0, 4),
    _CELL: (9, 2, 2),
    _NOTE: (9, 3, 10),
    _CODE: (9, 0, 10),
}


def to_word(report: Report, pictures: Sequence[bytes] | None = None) -> bytes:
    """Write the file. `pictures` has a PNG for each chart, and None leaves the charts out."""
    if pictures is not None:
        _check(pictures, len(report.charts))
    file, unplaced = _WordFile(report.title), list(pictures or ())
    file.add(report.title, "Title")
    file.add(report.lead)
    if pictures is None:
        file.add(NO_PICTURES, _NOTE)
    file.section(Message("Method"), [report.method.text] if report.method else [])
    file.add(Message("Results"), "Heading 1")
    for position, (heading, part, note) in enumerate(report.sections):
        if position and position == report.n_main_parts:
            file.add(Message("Further results"), "Heading 1")
        if isinstance(part, ResultTable):
            file.table(heading, part, note)
        elif unplaced:
            file.figure(heading, unplaced.pop(0), note)
    file.section(Message("Notes"), report.notes)
    file.add(Message("Settings"), "Heading 1")
    settings = [(str(name), str(value)) for name, value in report.settings.items()]
    cells = pd.DataFrame(settings, columns=[tr("Setting"), tr("Value")])
    file.table(Message("Settings"), ResultTable("", cells), "")
    file.section(Message("To repeat this"), [pasteable(report.command)], _CODE)
    references = report.method.references if report.method else []
    file.section(Message("References"), references, "Bibliography")
    file.add(report.footer, _NOTE)
    return file.to_bytes()


def _check(pictures: Sequence[bytes], n_charts: int) -> None:
    refusal = InputError("The figures did not arrive whole. Reload the page, and try again.")
    try:
        images = list(map(Image.from_blob, pictures))
        are_sound = all(
            image.ext == "png"
            and 0 < image.px_width * image.px_height <= _MAX_PIXELS
            and image.width
            and image.height
            for image in images
        )
    except Exception as error:  # A damaged picture can fail in any way.
        raise refusal from error
    if not are_sound or len(images) != n_charts:
        raise refusal


def _as_shown(text: object) -> str:
    return _NOT_IN_XML.sub("\ufffd", harmless(str(text)))


def _element(tag: str, *children: Any, **attributes: object) -> Any:
    """Make a part of Word's XML that python-docx has no call for."""
    element = OxmlElement(f"w:{tag}", {qn(f"w:{key}"): str(v) for key, v in attributes.items()})
    element.extend(children)
    return element


def _rule(side: str, points: float) -> Any:
    return _element(side, val="single", sz=round(8 * points), space=0, color="000000")


def _add_field(line: Any, instruction: str, shown: int) -> None:
    """Add a number that Word keeps up to date, also in a document into which it is pasted."""
    line._p.append(_element("fldSimple", line.add_run(str(shown))._r, instr=instruction))


class _WordFile:
    def __init__(self, title: str) -> None:
        self._document, self._counts = docx.Document(), Counter[str]()
        about = self._document.core_properties
        about.title, about.comments = _as_shown(title)[:255], ""
        about.language = languages.current_tag()
        about.author = about.last_modified_by = "ensdiv"
        about.created = about.modified = datetime.now(UTC)
        page = self._document.sections[0]
        page.page_width, page.page_height = Cm(21), Cm(29.7)
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(2.5)
        [footer] = page.footer.paragraphs
        footer.alignment = ALIGN.CENTER
        _add_field(footer, "PAGE", 1)
        self._set_styles()

    def _set_styles(self) -> None:
        styles: Any = self._document.styles
        for name, (size, above, below) in _STYLES.items():
            if name not in styles:
                styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
            style, font = styles[name], "Courier New" if name == _CODE else _SERIF
            # The template's own fonts come from its theme, and would win over these.
            for unwanted in style.element.xpath(".//w:rFonts | .//w:pBdr"):
                unwanted.getparent().remove(unwanted)
            style.font.name, style.font.size, style.font.color.rgb = (
                font,
                Pt(size),
                RGBColor(0, 0, 0),
            )
            style.element.rPr.rFonts.set(qn("w:eastAsia"), _EAST_ASIAN)
            if languages.current() == "zh":  # Quotation marks are then as wide as characters.
                style.element.rPr.rFonts.set(qn("w:hint"), "eastAsia")
            spacing = style.paragraph_format
            spacing.space_before, spacing.space_after = Pt(above), Pt(below)
            spacing.line_spacing = 1.15 if name == "Normal" else 1
        styles["Caption"].paragraph_format.alignment = ALIGN.CENTER
        for language in styles.element.xpath(".//w:rPrDefault//w:lang"):
            language.set(qn("w:eastAsia"), languages.LANGUAGES["zh"].tag)  # As the font is.

    def add(self, text: str, style: str = "Normal") -> Any:
        return self._document.add_paragraph(_as_shown(text), style)

    def section(self, heading: str, paragraphs: Sequence[str], style: str = "Normal") -> None:
        if any(paragraphs):
            self.add(heading, "Heading 1")
        for text in filter(None, paragraphs):
            self.add(text, style)

    def _caption(self, caption: str, keeps_with_next: bool) -> None:
        """Word counts captions by their first word, so pasted ones join those of a thesis."""
        kind, _, title = caption.partition(_NUMBER)
        self._counts[kind] += 1
        line = self.add(kind, "Caption")
        _add_field(line, rf"SEQ {kind.strip()} \* ARABIC", self._counts[kind])
        line.add_run(_as_shown(title))
        line.paragraph_format.keep_with_next = keeps_with_next

    def figure(self, title: str, picture: bytes, note: str) -> None:
        image, line = Image.from_blob(picture), self.add("")
        width = min(_LINE_CM, _TALLEST_CM * image.px_width / image.px_height)
        shape = line.add_run().add_picture(io.BytesIO(picture), Cm(width))
        shape._inline.docPr.set("descr", _as_shown(title))
        line.alignment, line.paragraph_format.keep_with_next = ALIGN.CENTER, True
        line.paragraph_format.space_before, line.paragraph_format.space_after = Pt(10), 0
        caption = tr("Figure {number}. {title}", number=_NUMBER, title=title)
        self._caption(caption, keeps_with_next=bool(note))
        if note:
            self.add(note, _NOTE)

    def table(self, title: str, table: ResultTable, note: str) -> None:
        """Add a table. One that is too wide for the page goes on below, with the rows' names."""
        caption = tr("Table {number}. {title}", number=_NUMBER, title=title)
        self._caption(caption, keeps_with_next=True)
        text = table.as_text()
        columns = [Column.of(str(name), cells.tolist()) for name, cells in text.items()]
        if sum(column.width + COLUMN_GAP for column in columns) > MAX_WIDTH:
            columns = [replace(each, width=min(each.width, _WRAPPED_WIDTH)) for each in columns]
        for number, positions in enumerate(column_groups(columns)):
            if number:
                self.add(Message("(continued)"), _NOTE).paragraph_format.keep_with_next = True
            self._grid(text.iloc[:, positions], [columns[at] for at in positions], table)
        self.add(note, _NOTE)  # Even an empty one parts the table from what follows.

    def _grid(self, text: pd.DataFrame, columns: Sequence[Column], table: ResultTable) -> None:
        """Draw three lines: above the headings, below them, and below the last row."""
        grid: Any = self._document.add_table(1 + len(text), len(columns))
        grid.autofit = False
        rules = _element("tblBorders", _rule("top", 1.5), _rule("bottom", 1.5))
        grid._tbl.tblPr.find(qn("w:tblLayout")).addprevious(rules)
        digits = [column.width + COLUMN_GAP for column in columns]
        widths = [Cm(_LINE_CM * share / sum(digits)) for share in digits]
        for column, width in zip(grid.columns, widths, strict=True):
            column.width = width
        style = self._document.styles[_CELL].style_id
        for row, (cells, line) in enumerate(
            zip([text.columns, *text.to_numpy()], grid.rows, strict=True), -1
        ):
            line._tr.get_or_add_trPr().append(_element("cantSplit" if row >= 0 else "tblHeader"))
            for at, (cell, words) in enumerate(zip(line.cells, cells, strict=True)):
                cell.width, [content] = widths[at], cell.paragraphs
                content._p.style = style  # Setting it by name would search all styles each time.
                content.alignment = ALIGN.CENTER if at and columns[at].is_numeric else ALIGN.LEFT
                content.paragraph_format.keep_with_next = len(text) <= _MAX_ROWS_KEPT_TOGETHER
                run = content.add_run(_as_shown(words))
                run.bold = (row, text.columns[at]) in table.best or None
                run.font.size = Pt(8) if sum(digits) > _DIGITS_ON_A_LINE else None
                if row < 0:
                    cell._tc.tcPr.append(_element("tcBorders", _rule("bottom", 0.75)))

    def to_bytes(self) -> bytes:
        self._document.save(file := io.BytesIO())
        return file.getvalue()
