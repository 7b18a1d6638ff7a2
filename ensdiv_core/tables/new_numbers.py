"""One column of new rows as numbers. A value depends on its cell and the training table only."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message
from ensdiv_core.tables.cells import Distinct, is_missing_number, trimmed
from ensdiv_core.tables.quantities import EITHER_MARK, Notation, Quantities, finite
from ensdiv_core.tables.schema import Schema
from ensdiv_core.tables.spellings import TRUE_OR_FALSE, YES_OR_NO
from ensdiv_core.tables.units import PERCENT

# The two readings of 1,234 differ by a factor of 1,000, and this is about halfway between them.
FAR_OUTSIDE = 30
# Where no percentage of the training table is below this, a bare 0.9 is 90%, as pandas holds it.
_FAR_ABOVE_FRACTIONS = 5
# A few cells can be odd by chance. If this many different ones all are, the file is at fault.
ENOUGH_TO_REFUSE = 10


class Marks(NamedTuple):
    """Whether the marks in 1.234 and in 1,234 group thousands. Other numbers show it themselves."""

    point_groups: bool
    comma_groups: bool
    is_certain: bool = False
    """If not, a reading that lies far outside the training range gives way to the other."""

    @classmethod
    def of_decimal(cls, decimal: str, is_certain: bool = False) -> "Marks":
        return cls(decimal == ",", decimal == ".", is_certain)

    @classmethod
    def as_in_training(cls, schema: Schema, name: str) -> "Marks":
        """Give a column's marks in a file of the training table's form."""
        marks, layout = cls.of_decimal(schema.notation(name).decimal), schema.layout
        # In these forms, a column that was text with commas may now hold stored numbers: 2.125.
        may_be_stored = name in layout.decimals and layout.form in ("workbook", "JSON")
        if may_be_stored and name not in schema.with_thousands:
            return marks._replace(point_groups=False)
        return marks


def read_numbers(
    name: str, cells: pd.Series, schema: Schema, marks: Marks
) -> tuple[pd.Series, str]:
    """Return the numbers, and a sentence on a cell that could be read in another way too."""
    notation, (lowest, highest) = schema.notation(name), schema.numbers[name]
    if _points_are_decimal(notation, marks):
        with suppress(pa.ArrowInvalid):  # Most columns are plain, and a gene table has thousands.
            numbers = pa.array(cells, pa.large_string()).cast(pa.float64())
            return finite(pd.Series(numbers.to_numpy(zero_copy_only=False), cells.index)), ""
    distinct = Distinct(cells)
    text = distinct.text
    quantities = Quantities.of(text)
    values, is_unlike_training = _with_marks(quantities, notation, marks, lowest, highest)
    if values.hasnans:
        is_flag = lowest >= 0 and highest <= 1
        truth_values = TRUE_OR_FALSE | (YES_OR_NO if is_flag else {})
        values = values.fillna(trimmed(text).str.lower().map(truth_values).astype(float))
        _check_units(name, text, values)
    if notation.unit.sign == PERCENT and lowest >= _FAR_ABOVE_FRACTIONS:
        is_fraction = (quantities.around == "") & values.between(0, 1)
        values = values.mask(is_fraction, (100 * values).round(12))
    is_unlike_training |= _has_other_sign(quantities, notation)
    remark = _remark(name, text, values[is_unlike_training], notation)
    return finite(distinct.for_rows(values)), remark


def _points_are_decimal(notation: Notation, marks: Marks) -> bool:
    """Say whether a number that a program wrote, such as 1.234, can mean nothing else."""
    is_plain = notation.decimal == "." and not str(notation.unit) and not marks.point_groups
    return is_plain and (marks.is_certain or notation.largest < 1000)


def _with_marks(
    cells: Quantities, notation: Notation, marks: Marks, lowest: float, highest: float
) -> tuple[pd.Series, pd.Series]:
    """Return the values, and which have a mark that is not read as in the training table."""
    values = cells.values(notation)
    is_open = cells.digits.str.fullmatch(EITHER_MARK)
    if not is_open.any():
        return values, is_open
    with_point, with_comma = (cells.values(replace(notation, decimal=mark)) for mark in ".,")
    has_comma = cells.digits.str.contains(",", regex=False)
    point_is_decimal = np.where(has_comma, marks.comma_groups, not marks.point_groups)
    chosen = with_point.where(point_is_decimal, with_comma)
    if marks.is_certain:
        return chosen, is_open & False
    other = with_comma.where(point_is_decimal, with_point)
    smallest = max(lowest, -highest, 0)
    is_plausible = chosen.abs().between(smallest / FAR_OUTSIDE, notation.largest * FAR_OUTSIDE)
    chosen = chosen.mask(~is_plausible & other.between(lowest, highest), other)
    return chosen, is_open & (chosen != values)


def _has_other_sign(cells: Quantities, notation: Notation) -> pd.Series:
    """Return which cells are bounds, are scaled, or lack or add a sign of the training column."""
    own = notation.unit.sign
    unlike = [
        text
        for text, unit in cells.units.items()
        if notation.scale_of(unit) != 1 or (unit.sign != own and own in ("", PERCENT))
    ]
    return cells.around.isin(unlike) | cells.is_bound


def _remark(name: str, text: pd.Series, values: pd.Series, notation: Notation) -> str:
    """Say how the first of `values` was read. A zero is the same on every scale."""
    values = values[values.fillna(0) != 0]
    if values.empty:
        return ""
    return Message(
        "In “{column}”, “{cell}” is read as {number:.15g}{percent_sign}.",
        column=name,
        cell=text[values.index[0]].strip(),
        number=values.iloc[0],
        percent_sign=PERCENT if notation.unit.sign == PERCENT else "",
    )


def _check_units(name: str, text: pd.Series, values: pd.Series) -> None:
    """Refuse a column that is full of numbers, none of which the model can use."""
    if values.count():
        return
    filled = text[~is_missing_number(text)]
    if len(filled) >= ENOUGH_TO_REFUSE and filled.str.contains(r"\d").all():
        raise InputError(
            "No cell of “{column}” can be read as in the training table. The first is "
            "“{cell}”. Write plain numbers there, in the training table's unit.",
            column=name,
            cell=filled.iloc[0][:40],
        )
