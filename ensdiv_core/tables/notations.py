"""Which decimal mark, sign and unit a column of the training table has."""

from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from ensdiv_core.messages import Message, paragraph
from ensdiv_core.tables.cells import other_mark, to_numbers
from ensdiv_core.tables.quantities import LARGEST, Notation, Quantities
from ensdiv_core.tables.units import AS_FRACTION, LETTER_FACTORS, PERCENT, Unit

# More endings than this are words, not units.
_MAX_UNITS = 6
# The unit of a column must stand in this share of the cells that have any.
_NEARLY_ALL = 0.9
# Numbers with and without a unit are on one scale if their medians are within this factor.
_SAME_SCALE = 3


def find_notation(cells: Quantities, decimal: str, may_have_unit: bool) -> Notation:
    """Settle a column's notation from its different cells. `decimal` is the file's mark."""
    # The first rows may not have shown the mark, and columns can differ in it.
    marks = (decimal, other_mark(decimal))
    decimal = max(marks, key=lambda mark: to_numbers(cells.digits, mark).count())
    sizes = cells.numbers(decimal).abs().where(lambda size: size < LARGEST).dropna()
    around = cells.around[sizes.index]
    sign = _find_sign(sizes, around.map({text: unit.sign for text, unit in cells.units.items()}))
    name = _find_name(cells, sizes, sign) if may_have_unit else ""
    notation = Notation(decimal, Unit(sign, name=name))
    # Each letter is a factor only if the cells that are read so far come near it: K, M, then B.
    for _ in range(1 + sum(unit.key in LETTER_FACTORS for unit in cells.units.values())):
        largest = cells.values(notation).abs().max()
        notation = replace(notation, largest=LETTER_FACTORS["m"] if pd.isna(largest) else largest)
    return notation


def _find_sign(sizes: pd.Series, signs: pd.Series) -> str:
    """Return the commonest currency or percent sign."""
    counts = signs[signs != ""].value_counts()
    if counts.empty:
        return ""
    sign = counts.index[0]
    signed, bare = (sizes[(signs == which) & (sizes > 0)] for which in (sign, ""))
    if sign != PERCENT or signed.empty or bare.empty:
        return sign
    # The bare numbers are fractions if a hundred times them is nearer to the percentages.
    largest_fraction = max(1, signed.max() / 100)
    are_small = bare.median() <= largest_fraction and bare.max() <= 10 * largest_fraction
    are_fractions = are_small and signed.median() > 10 * bare.median()
    return AS_FRACTION if are_fractions else PERCENT


def _find_name(cells: Quantities, sizes: pd.Series, sign: str) -> str:
    """Return the unit that can be left off, because all the numbers are in it."""
    around = cells.around[sizes.index]
    keys = around.map({text: unit.key for text, unit in cells.units.items()})
    counts = keys[keys != ""].value_counts()
    if counts.empty or counts.iloc[0] < _NEARLY_ALL * counts.sum():
        return ""
    key = counts.index[0]
    with_unit, bare = sizes[keys == key], sizes[keys == ""]
    written = around[keys == key]
    if _may_be_a_factor_or_currency(key, cells.units.values()):
        return ""
    name = min((cells.units[text].name for text in written.unique()), key=len)
    is_attached = not written.str.startswith(" ").any()
    if key in LETTER_FACTORS:
        has_other_factors = any(unit.factor > 1 for unit in cells.units.values())
        is_money = Unit(sign).is_money
        # Kelvins and moles are written as 300 K and 2 M in every cell.
        is_thousands = key == "k" and (is_attached or name == "k" or not bare.empty)
        if is_money or has_other_factors or is_thousands or (name == "M" and is_attached):
            return ""
    # A capital straight after a whole number, as in the seat 12A, makes a code.
    if is_attached and len(name) == 1 and name.isupper() and not (with_unit % 1).any():
        return ""
    return name if bare.empty or _share_a_scale(with_unit, bare) else ""


def _may_be_a_factor_or_currency(key: str, units: Collection[Unit]) -> bool:
    """Say whether it stands where other cells have one, as in 12p beside £11."""
    with_it = [unit for unit in units if unit.key == key]
    without = [unit for unit in units if not unit.key]
    return (any(u.sign for u in without) and not any(u.sign for u in with_it)) or (
        any(u.factor > 1 for u in without) and not any(u.factor > 1 for u in with_it)
    )


def _share_a_scale(first: pd.Series, second: pd.Series) -> bool:
    """Return whether two sets of sizes are alike, as 35 and 41 are, but not 1.2 and 850."""
    smaller, larger = sorted((first.median(), second.median()))
    return bool(larger <= _SAME_SCALE * smaller)


def mixed_note(cells: Quantities) -> str:
    """Return a sentence if the cells are numbers that cannot be brought to one scale."""
    around = cells.around[cells.numbers(".").notna()]
    if len(around) < _NEARLY_ALL * len(cells.around):
        return ""
    units = [cells.units[text] for text in around.unique()]
    signs = sorted({unit.sign for unit in units} - {""})
    names = sorted({unit.key: unit.name for unit in units if unit.name}.values())
    way_on = Message("Convert it to one unit, and it will be read as numbers.")
    if len(signs) > 1:
        return paragraph(Message("It mixes the signs {signs}.", signs=signs), way_on)
    if all(len(name) == 1 and name.isupper() for name in names):  # As in the seat 12A.
        return ""
    if 1 < len(names) <= _MAX_UNITS:
        return paragraph(Message("It mixes the units {units}.", units=names), way_on)
    if len(names) == 1 and Unit() in units:
        return paragraph(
            Message("Only some of its numbers have the unit {unit}.", unit=names[0]), way_on
        )
    return ""
