"""What the text of a cell means: missing, or a number in one of its spellings."""

import re

import numpy as np
import pandas as pd

# These mean "missing" among numbers. Among categories only a blank and "?" do, because
# "None" and "NA" can be answers.
MISSING_NUMBERS = ("", "?", "-", "--", ".", "na", "n/a", "#n/a", "nan", "null", "none")
MISSING_CATEGORIES = ("", "?")

_UNITS = "\\s*[%$€£¥￥]\\s*"
_GROUPING = " '’\u00a0\u202f"


def _number_pattern(decimal: str) -> str:
    point = re.escape(decimal)
    grouping = _GROUPING + ("," if decimal == "." else ".")
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{grouping}][0-9]{{3}})+)"
    return rf"[-+]?(?:(?:{whole}(?:{point}[0-9]*)?|{point}[0-9]+)(?:e[-+]?[0-9]+)?|inf|infinity)"


def to_numbers(cells: pd.Series, decimal: str) -> pd.Series:
    """Read text as numbers, past thousands separators and units. NaN where it is none."""
    bare = cells.str.strip().str.lower().str.replace("−", "-").str.replace(_UNITS, "", regex=True)
    plain = bare.where(bare.str.fullmatch(_number_pattern(decimal)))
    plain = plain.str.replace(f"[{_GROUPING}{',' if decimal == '.' else '.'}]", "", regex=True)
    return plain.str.replace(",", ".").astype(np.float64)


def is_missing_number(cells: pd.Series) -> pd.Series:
    return cells.isna() | cells.str.strip().str.lower().isin(MISSING_NUMBERS)


def as_typed(values: pd.Series) -> pd.Series:
    """Values as text, with whole numbers as people write them: 2, not 2.0."""
    if not pd.api.types.is_float_dtype(values):
        return values.astype("str")
    spellings = {v: np.format_float_positional(v, trim="-") for v in values.dropna().unique()}
    return values.map(spellings).astype("str")
