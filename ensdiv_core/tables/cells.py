"""What the text of a cell means: missing, a number or a date, in one of their spellings."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

# These mean "missing" among numbers. Among categories only a blank and "?" do, because
# "None" and "NA" can be answers.
MISSING_NUMBERS = (
    *("", "?", "-", "--", "–", "—", ".", "na", "n/a", "n.a.", "nan", "nat", "null", "none", r"\n"),
    *("<na>", "#n/a", "#div/0!", "#value!", "#num!"),
)
_MISSING_CATEGORIES = ("", "?")

# Each currency under one name, with its spellings in lower case.
CURRENCIES = {
    "$": ("$", "us$", "usd", "美元", "美金"),
    "€": ("€", "eur", "欧元"),
    "£": ("£", "gbp", "英镑"),
    "¥": ("¥", "cn¥", "cny", "rmb", "元", "人民币", "元人民币"),
    "JPY": ("jpy", "jp¥", "円", "日元"),
    "HK$": ("hk$", "hkd", "港元", "港币"),
    "₹": ("₹", "inr"),
    "NT$": ("nt$", "twd", "台币", "新台币"),
    "A$": ("a$", "aud"),
    "C$": ("c$", "cad"),
    **{sign: (sign.lower(),) for sign in ("₩", "₽", "₺", "R$", "CHF")},
}
SIGN_NAMES = {"%": "%"} | {sign: name for name, signs in CURRENCIES.items() for sign in signs}
SIGN = "|".join(map(re.escape, sorted(SIGN_NAMES, key=len, reverse=True)))
_GROUPING = " '’"
_INVISIBLE = "[\u00ad\u200b\u200e\u200f\u2060\ufeff]"

MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?"
_DAYS = (
    r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d{4}(?:-[01]\d|年\d\d?月)",
    r"\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)",
    rf"(?:\d\d?(?:st|nd|rd|th|\.)?[-/ ]?)?{MONTH}[-/ ,]*(?:\d{{4}}|\d\d)",
    rf"{MONTH} \d\d?(?:st|nd|rd|th)?,? (?:\d{{4}}|\d\d)",
)
_WEEKDAY = "(?:[a-z]{3,9}, |(?:mon|tue|wed|thu|fri|sat|sun) )"
_DATE = rf"{_WEEKDAY}?(?:{'|'.join(_DAYS)})(?:,?[ t]+\d\d?:\d\d.*)?"


class Distinct:
    """A column's different cells, so that each is read only once however often it recurs."""

    def __init__(self, cells: pd.Series) -> None:
        self.codes, distinct = pd.factorize(cells)
        """Each row's position in `text`. A blank has −1."""
        self.text = pd.Series(distinct, dtype="str")
        self._rows = cells.index

    def for_rows(self, values: pd.Series) -> pd.Series:
        """Give each row its cell's value, from one value for each of `text`."""
        return pd.Series(values.array.take(self.codes, allow_fill=True), self._rows)


def trimmed(cells: pd.Series) -> pd.Series:
    """Remove outer spaces, and the formula ="…" that keeps a spreadsheet from changing a cell."""
    cells = cells.str.strip()
    if not cells.str.startswith('="').any():
        return cells
    return cells.str.replace(r'^="([^"]*)"$', r"\1", regex=True).str.strip()


def normalized(cells: pd.Series) -> pd.Series:
    """Give one text to cells that look alike: with plain spaces, and letters of normal width."""
    cells = trimmed(cells)
    if (is_unusual := cells.str.contains(r"[^ -~]|  ")).any():
        cells = cells.mask(
            is_unusual,
            cells[is_unusual]
            .str.replace(r"(\d)([⁰¹²³⁴-⁹])", r"\1^\2", regex=True)  # 10² must not become 102.
            .str.normalize("NFKC")
            .str.replace(_INVISIBLE, "", regex=True)
            .str.replace("−", "-")
            .str.replace(r"\s+", " ", regex=True)
            .str.strip(),
        )
    return cells


def _number_pattern(decimal: str) -> str:
    point = re.escape(decimal)
    grouping = _GROUPING + ("," if decimal == "." else ".")
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:,[0-9]{{2}})*(?:[{grouping}][0-9]{{3}})+)"
    whole = whole if decimal == "." else whole.replace("(?:,[0-9]{2})*", "")
    return rf"[-+]?(?:(?:{whole}(?:{point}[0-9]*)?|{point}[0-9]+)(?:e[-+]?[0-9]+)?|inf|infinity)"


def to_numbers(cells: pd.Series, decimal: str) -> pd.Series:
    """Read text as numbers, past thousands separators and signs such as % and $. Else NaN."""
    return plain_numbers(cells, decimal).astype(np.float64)


def plain_numbers(cells: pd.Series, decimal: str) -> pd.Series:
    """Give each number as a program would write it, or NaN where a cell is none."""
    is_plain = cells.str.fullmatch(rf"-?[0-9]+(?:{re.escape(decimal)}[0-9]+)?")
    plain = cells.where(is_plain).str.replace(",", ".")
    if (is_other := ~is_plain & cells.notna()).any():
        plain[is_other] = _respelled(cells[is_other], decimal)
    return plain


def _respelled(cells: pd.Series, decimal: str) -> pd.Series:
    bare = normalized(cells).str.lower().str.replace(rf" ?(?:{SIGN}) ?", "", regex=True)
    for loss in (r"^\((.+)\)$", r"^(.*\d)-$"):  # As accountants write one.
        bare = bare.str.replace(loss, r"-\1", regex=True)
    plain = bare.where(bare.str.fullmatch(_number_pattern(decimal)))
    plain = plain.str.replace(f"[{_GROUPING}{',' if decimal == '.' else '.'}]", "", regex=True)
    return plain.str.replace(",", ".")


def other_mark(decimal: str) -> str:
    return "." if decimal == "," else ","


def is_missing_number(cells: pd.Series) -> pd.Series:
    return cells.isna() | trimmed(cells).str.lower().isin(MISSING_NUMBERS)


def without_missing(words: pd.Series) -> pd.Series:
    """Give trimmed categories or texts, with NaN for those that mean "missing"."""
    return words.mask(words.isin(_MISSING_CATEGORIES))


def looks_like_date(cells: pd.Series) -> pd.Series:
    return cells.str.lower().str.fullmatch(_DATE)


def as_typed(values: pd.Series) -> pd.Series:
    """Give values as text, with whole numbers as people write them: 2, not 2.0."""
    if not pd.api.types.is_float_dtype(values):
        return values.astype("str")
    spellings = {v: np.format_float_positional(v, trim="-") for v in values.dropna().unique()}
    return values.map(spellings).astype("str")


def text_of(column: pd.Series) -> pd.Series:
    """Give a stored value as text: a number with the fewest digits that tell it from any other."""
    if column.dtype.kind != "f":
        return column.astype("str")
    text = pd.Series(pa.array(column).cast(pa.string()), column.index, "str")
    # Whole ids with a gap among them are often stored as floats, and must get no exponent.
    is_long_id = column.abs().between(1e9, 1e18) & (column.round() == column)
    return text.mask(is_long_id, column[is_long_id].astype("int64").astype("str"))
