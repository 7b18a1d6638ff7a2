"""How a file holds its table."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ensdiv_core.tables.encoding import ENCODINGS
from ensdiv_core.tables.options import SEPARATORS, Options


@dataclass(frozen=True)
class Layout:
    """It is stored with searches and models, so that new rows can be read in the same way."""

    form: str = "text"
    """text, workbook, Parquet, ARFF or LIBSVM."""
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
    with_thousands: tuple[str, ...] | None = None
    """In a model, the columns in which 1,234 is likelier to be thousands than to have decimals.

    It is None in models of formats 1 and 2, whose tables were read without factors and bounds.
    """

    @classmethod
    def from_options(cls, decided: Options) -> "Layout":
        """For searches and models that were stored with the reader's choices only."""
        if decided.header_row is None:
            return cls("ARFF" if decided.encoding else "Parquet", decided)
        form = "text" if decided.sheet is None else "workbook"
        return cls(form, decided, lines_above_data=decided.header_row)

    @property
    def has_names(self) -> bool:
        return self.decided.header_row != 0

    @property
    def encoding_name(self) -> str | None:
        return ENCODINGS.get(self.decided.encoding or "", self.decided.encoding)

    @property
    def encoding_notice(self) -> str:
        if not self.words:
            return ""
        return (
            f"The file is not Unicode, and is read as {self.encoding_name}: "
            f"“{'”, “'.join(self.words)}”. If that looks wrong, choose another encoding."
        )

    def describe(self) -> str:
        how = self.decided
        if how.header_row is None:
            return f"read as {self.form}"
        header = {0: "no header row", 1: "a header row"}.get(
            how.header_row, f"a header on line {how.header_row}"
        )
        if how.sheet is not None:
            others = f", one of {len(self.sheets)}" if len(self.sheets) > 1 else ""
            return f"read from the sheet “{how.sheet}”{others}, with {header}"
        return (
            f"read as {self.encoding_name} with "
            f"{SEPARATORS.get(how.separator or '', how.separator)} between values, "
            f"decimal {'points' if how.decimal == '.' else 'commas'} and {header}"
        )
