"""What a file holds, once its container is taken off."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ensdiv_core.tables.codes import Codes
from ensdiv_core.tables.encoding import Readings
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.packing import Packing


@dataclass(frozen=True, eq=False)
class Contents:
    form: str
    """text, workbook, GEO, Parquet, JSON, SPSS, Stata, SAS, MATLAB, ARFF or LIBSVM."""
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
    has_names: bool = True
    """False if a frame or a turned table has no names for its columns."""
    codes: dict[str, Codes] = field(default_factory=dict)
    unlabelled: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The columns that have `codes`, as the file stores them."""
    packing: Packing = field(default_factory=Packing)
    turned_from: tuple[str | None, int] | None = None
    """If `data` is turned, and so has tabs: the file's separator, and the table's first line."""

    def options_for_text(self, options: Options) -> Options:
        """Give the options by which to split `data`. A sheet has commas, whatever they say."""
        return replace(options, separator=",") if self.form == "workbook" else options


def with_whole_numbers(values: np.ndarray) -> np.ndarray:
    """Give floats as integers if all are whole, as they would be read from text."""
    are_whole = (np.abs(values) < 2**53).all() and not (values % 1).any()
    return values.astype(np.int64) if are_whole else values
