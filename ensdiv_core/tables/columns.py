"""Each column's kind, as a recorded decision with its reason."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ensdiv_core.tables.cells import MISSING_CATEGORIES, is_missing_number, to_numbers

Kind = Literal["number", "category", "date", "identifier", "text", "constant", "empty"]

_DATE = r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d))(?:[ T]\d\d?:\d\d.*)?"
_ID_NAME = re.compile(r"(?i:(^|[\W_])id)$|[a-z]I[Dd]$|编号|序号")
# A column is numbers, or dates, if this share of its filled cells is.
_MOSTLY = 0.9
# Fewer values than this can all differ by chance.
_ENOUGH_TO_JUDGE = 10


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    missing: int
    distinct: int
    note: str = ""
    """Why the column is left out, or what was odd in it."""

    @property
    def is_feature(self) -> bool:
        return self.kind in ("number", "category")


def interpret(name: str, cells: pd.Series, decimal: str) -> tuple[Column, pd.Series]:
    """A column's description, and its values as numbers or as trimmed text."""
    values, note = _clean(cells, decimal)
    present = values.dropna()
    distinct = present.nunique()
    kind, reason = _judge(name, present, distinct, len(values))
    return Column(name, kind, len(values) - len(present), distinct, reason or note), values


def _clean(cells: pd.Series, decimal: str) -> tuple[pd.Series, str]:
    if cells.dtype.kind in "iu":
        return cells, ""
    if cells.dtype.kind == "f":
        return _finite(cells), ""
    text = cells.astype("str").str.strip()
    numbers = to_numbers(text, decimal)
    stray = text[numbers.isna() & ~is_missing_number(text)]
    if numbers.count() == 0 or numbers.count() < _MOSTLY * (numbers.count() + len(stray)):
        return text.mask(text.isin(MISSING_CATEGORIES)), ""
    # A handful of codes and a word, such as 0, 1, 2 and "3+", are categories.
    if len(stray) > 1 and text.nunique() <= _ENOUGH_TO_JUDGE:
        return text.mask(text.isin(MISSING_CATEGORIES)), ""
    return _finite(numbers), _stray_note(stray)


def _finite(numbers: pd.Series) -> pd.Series:
    return numbers.mask(np.isinf(numbers)) if np.isinf(numbers.to_numpy()).any() else numbers


def _stray_note(stray: pd.Series) -> str:
    if stray.empty:
        return ""
    others = f", as are {len(stray) - 1:,} more" if len(stray) > 1 else ""
    return f"“{stray.iloc[0]}” in row {stray.index[0] + 1} is read as missing{others}."


def _judge(name: str, present: pd.Series, distinct: int, rows: int) -> tuple[Kind, str]:
    if distinct == 0:
        return "empty", "Every cell is empty."
    if distinct == 1 and len(present) == rows:
        return "constant", "Every row has the same value."
    all_differ = distinct == len(present) >= _ENOUGH_TO_JUDGE
    if pd.api.types.is_numeric_dtype(present):
        if all_differ and (np.diff(present.to_numpy()) == 1).all():
            return "identifier", "It counts the rows."
        if distinct > _MOSTLY * len(present) and _ID_NAME.search(name) and not (present % 1).any():
            return "identifier", "It is named as an id, and its values hardly repeat."
        return "number", ""
    if present.str.fullmatch(_DATE).mean() >= _MOSTLY:
        return "date", "Dates are not used as features."
    if distinct > _MOSTLY * len(present) and len(present) >= _ENOUGH_TO_JUDGE:
        if present.str.count(" ").mean() >= 2 or present.str.len().mean() > 40:
            return "text", "It is free text."
        return "identifier", "Its values hardly repeat."
    return "category", ""
