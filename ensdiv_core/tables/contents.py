"""What a file holds, once its container is taken off."""

from dataclasses import dataclass, field

import pandas as pd

from ensdiv_core.tables.encoding import Readings


@dataclass(frozen=True, eq=False)
class Contents:
    form: str
    """text, workbook, Parquet, ARFF or LIBSVM."""
    data: bytes | pd.DataFrame
    """Text is UTF-8, with line feeds for line ends. A sheet is given as such text, with commas."""
    encoding: str | None = None
    words: tuple[str, ...] = ()
    """A few words as they were read, if the encoding is not Unicode."""
    readings: Readings = field(default_factory=dict)
    """In that case, its first words under each of the usual encodings."""
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    kinds: dict[str, str] = field(default_factory=dict)
    """What the file itself declares."""
    case_sensitive: frozenset[str] = frozenset()
    """The columns for which it declares values that differ only in letter case."""
    notices: tuple[str, ...] = ()
