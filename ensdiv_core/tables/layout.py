"""How a file holds its table."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ensdiv_core.messages import Message, quoted
from ensdiv_core.tables.codes import Codes
from ensdiv_core.tables.dates import DateStyle
from ensdiv_core.tables.encoding import ENCODINGS
from ensdiv_core.tables.options import SEPARATORS, Options
from ensdiv_core.tables.packing import Packing

_POINTS, _COMMAS = Message("decimal points"), Message("decimal commas")


@dataclass(frozen=True)
class Layout:
    """It is stored with searches and models, so that new rows can be read in the same way."""

    form: str = "text"
    """text, workbook, GEO, Parquet, JSON, SPSS, Stata, SAS, MATLAB, ARFF or LIBSVM."""
    decided: Options = field(default_factory=Options)
    """The choices that the file was read with. None is one that does not apply to its form."""
    columns: tuple[str, ...] = ()
    lines_above_data: int = 1
    n_header_rows: int = 1
    units: Mapping[str, str] = field(default_factory=dict)
    """By column, what stood around its numbers."""
    sheets: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    """A few words as they were read, if the encoding is not Unicode."""
    decimals: Mapping[str, str] = field(default_factory=dict)
    """The decimal marks of the columns that did not have the file's."""
    date_styles: Mapping[str, DateStyle] = field(default_factory=dict)
    codes: Mapping[str, Codes] = field(default_factory=dict)
    """By column, the value labels and missing codes that the file declared."""
    packing: Packing = field(default_factory=Packing)

    @property
    def has_names(self) -> bool:
        return self.decided.header_row != 0

    @property
    def is_text_or_sheet(self) -> bool:
        """Whether its header and its decimal mark must be found. Other forms declare theirs."""
        return self.form in ("text", "workbook")

    @property
    def encoding_name(self) -> str | None:
        return ENCODINGS.get(self.decided.encoding or "", self.decided.encoding)

    @property
    def encoding_notice(self) -> Message | None:
        if not self.words:
            return None
        return Message(
            "The file is not Unicode, and is read as {encoding}: {words}. If that looks wrong, "
            "choose another encoding.",
            encoding=self.encoding_name,
            words=quoted(self.words),
        )

    def describe(self) -> Message:
        """Give a label that says how the file was read, such as “read as Parquet”."""
        if not self.decided.transpose:
            return self._describe_file()
        return Message("{how_read}, and then turned", how_read=self._describe_file())

    def _describe_file(self) -> Message:
        how = self.decided
        if how.header_row is None or not self.is_text_or_sheet:
            return Message("read as {format}", format=self.form)
        header = _describe_header(how.header_row)
        if how.sheet is None:
            return Message(
                "read as {encoding} with {separators} between values, {decimal_marks} and {header}",
                encoding=self.encoding_name,
                separators=SEPARATORS.get(how.separator or "", how.separator),
                decimal_marks=_POINTS if how.decimal == "." else _COMMAS,
                header=header,
            )
        if len(self.sheets) > 1:
            return Message(
                "read from the sheet “{sheet}”, one of {n}, with {header}",
                sheet=how.sheet,
                n=len(self.sheets),
                header=header,
            )
        return Message(
            "read from the sheet “{sheet}”, with {header}", sheet=how.sheet, header=header
        )


def _describe_header(line: int) -> Message:
    if line == 0:
        return Message("no header row")
    return Message("a header row") if line == 1 else Message("a header on line {line}", line=line)
