"""Cells such as $1,200, 5.5K, >90 or 12 kg as numbers. A cell's value needs no other cell."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ensdiv_core.tables.cells import SIGN, normalized, other_mark, to_numbers
from ensdiv_core.tables.units import AS_FRACTION, LETTER_FACTORS, PERCENT, Unit

LARGEST = 1e38
"""Past float32's range, which trees work in, a number is as good as infinite."""
EITHER_MARK = r"[-+(]*[1-9][0-9]{0,2}[.,][0-9]{3}[-)]?"
"""Digits such as 1,234, whose mark may stand before decimals or between thousands."""

_PLAIN = r"[-+]?[0-9]+(?:[.,][0-9]+)?(?:[eE][-+]?[0-9]+)?"
_QUANTITY = (
    rf"(?i)^(?P<bound>[<>≤≥⩽⩾≦≧~≈]=?|约|大于|小于)? ?(?P<open>[-+(]?) ?(?P<sign>{SIGN})? ?"
    r"(?P<digits>[-+(]?[.,]?\d(?:[\d.,'’ ]*\d)?\.?(?:e[-+]?\d+)?)"
    rf"(?P<or_more>[余多])?(?P<suffix> ?(?:[\pL°/][\pL/°·]*?[23]?\.?)?? ?(?:(?:{SIGN})(?:/\pL+)?)?)"
    r"(?P<close>[-)]?)(?P<open_end>\+|以上|以下|左右)?$"
)
# Shares seldom pass 1, and ratios seldom pass 2, while percentages mostly do.
_LARGEST_FRACTION = 2
# A letter multiplies only where the column has numbers within one such step of its factor.
_STEP_BETWEEN_FACTORS = 1000
# Among ages, 3W is three weeks.
_MIN_BESIDE_A_FACTOR = 150


@dataclass(frozen=True)
class Notation:
    """How one column writes its numbers. It is settled on the training table."""

    decimal: str = "."
    unit: Unit = Unit()  # noqa: RUF009 (It is a tuple.)
    largest: float = 0.0
    """The size of its largest number."""
    is_literal: bool = False
    """Factors and bounds are not read, as in the tables that earlier models were trained on."""

    def scale_of(self, unit: Unit) -> float:
        """Return what a number in `unit` is multiplied by, or NaN if it cannot be converted."""
        own = self.unit
        is_percent_here = unit.sign == PERCENT and own.sign == AS_FRACTION
        if self.is_literal:
            if (unit.factor, unit.key) not in ((1, ""), (own.factor, own.key)):
                return np.nan
            unit = Unit(unit.sign)
        elif own.sign and unit.sign not in ("", own.sign) and not is_percent_here:
            return np.nan
        if unit.key not in ("", own.key):
            return self._letter_factor(unit)
        holds_fractions = not own.sign and self.largest <= _LARGEST_FRACTION
        if is_percent_here or (unit.sign == PERCENT and holds_fractions):
            return unit.factor / 100
        return np.nan if unit.factor > 1 and own.key in LETTER_FACTORS else unit.factor

    def _letter_factor(self, unit: Unit) -> float:
        factor = LETTER_FACTORS.get(unit.key, np.nan)
        comes_near = self.largest >= max(_MIN_BESIDE_A_FACTOR, factor / _STEP_BETWEEN_FACTORS)
        fits = self.unit.is_money or unit.key == "k" or comes_near
        return factor if fits and not self.unit.name else np.nan


@dataclass(frozen=True, eq=False)
class Quantities:
    """Cells that are taken apart. Each series has the cells' index."""

    digits: pd.Series
    """With their marks and any minus sign. A cell of any other form stands here whole."""
    around: pd.Series
    """What stands around the digits, as a key of `units`."""
    units: dict[str, Unit]
    is_bound: pd.Series
    """The cell gives only a limit of its value, as >1000 and 10万+ do."""

    @classmethod
    def of(cls, cells: pd.Series) -> "Quantities":
        around, is_bound = pd.Series("", cells.index, "str"), pd.Series(False, cells.index)
        is_other = ~cells.str.fullmatch(_PLAIN) & cells.notna()
        if not is_other.any():
            return cls(cells, around, {"": Unit()}, is_bound)
        text = normalized(cells[is_other])
        matches = pc.extract_regex(pa.array(text, pa.large_string()), _QUANTITY)
        part = {
            field.name: pd.Series(pc.struct_field(matches, field.name), text.index, "str")
            for field in matches.type
        }
        digits = (part["open"] + part["digits"] + part["close"]).fillna(text)
        around[is_other] = (part["suffix"] + " " + part["sign"]).fillna("").str.rstrip()
        is_bound[is_other] = (part["bound"] + part["or_more"] + part["open_end"]).fillna("") != ""
        units = {written: Unit.parse(written) for written in around.unique()}
        return cls(cells.mask(is_other, digits), around, units, is_bound)

    def numbers(self, decimal: str) -> pd.Series:
        """Read the digits. Those that fit only the other decimal mark are read with that one."""
        numbers = to_numbers(self.digits, decimal)
        if numbers.hasnans:
            unread = self.digits[numbers.isna()]
            numbers = numbers.fillna(to_numbers(unread, other_mark(decimal)))
        return numbers

    def values(self, notation: Notation) -> pd.Series:
        """Return each cell's number on the column's own scale, or NaN. A bound gives its limit."""
        numbers = self.numbers(notation.decimal)
        if notation.is_literal:
            numbers = numbers.mask(self.is_bound)
        scale_of = {written: notation.scale_of(unit) for written, unit in self.units.items()}
        if set(scale_of.values()) == {1}:
            return numbers
        scales = self.around.map(scale_of).astype(float)
        scaled = numbers * scales
        # 1.1 times 10,000 is 11,000.000000000002 in binary, and must equal the cell 11000.
        is_inexact = (scales != 1) & scaled.notna()
        scaled[is_inexact] = [float(f"{number:.15g}") for number in scaled[is_inexact]]
        return scaled


def finite(numbers: pd.Series) -> pd.Series:
    """Return plain NumPy numbers, with NaN for any that is too large to compute with."""
    if not isinstance(numbers.dtype, np.dtype):
        numbers = numbers.astype(np.float64 if numbers.hasnans else numbers.dtype.numpy_dtype)
    beyond = np.abs(numbers.to_numpy()) > LARGEST
    return numbers.mask(beyond) if beyond.any() else numbers
