"""One value in several spellings, such as 1, 01 and 1.0, or Yes and YES."""

from collections.abc import Sequence
from decimal import Context

import pandas as pd

from ensdiv_core.tables.cells import plain_numbers

TRUE_OR_FALSE = {"true": "1", "false": "0"}
YES_OR_NO = {"yes": "1", "no": "0", "y": "1", "n": "0", "t": "1", "f": "0"}
_YES_AND_NO = {word: YES_OR_NO[word] for word in ("yes", "no")}
_ALL_DIGITS = Context(prec=100, traps=[])


def find_spellings(
    cells: pd.Series,
    known: Sequence[str] | pd.Index,
    *,
    keep_case: bool = False,
    truth_values: bool = False,
) -> pd.Series:
    """For each cell, the position of the value in `known` that it spells, or NaN.

    A cell that is not among them as typed gets the one value that means the same, if there is
    only one. With `truth_values`, TRUE and yes mean 1, and FALSE and no mean 0.
    """
    values = pd.Series(known, dtype="str")
    codes, distinct = pd.factorize(cells)
    typed = pd.Series(distinct, dtype="str").str.strip()
    positions = typed.map(pd.Series(values.index, values)).astype(float)
    if (is_other := positions.isna()).any():
        meanings = _meanings(values, keep_case, truth_values).drop_duplicates(keep=False)
        others = _meanings(typed[is_other], keep_case, truth_values)
        positions[is_other] = others.map(pd.Series(meanings.index, meanings)).astype(float)
    return pd.Series(positions.array.take(codes, allow_fill=True), cells.index, float)


def _meanings(cells: pd.Series, keep_case: bool, truth_values: bool) -> pd.Series:
    """Text that is equal for two cells if they mean the same."""
    words = cells.str.normalize("NFKC").str.replace(r"\s+", " ", regex=True)
    # As decimals, since floats would merge long ids.
    numbers = plain_numbers(cells, ".").fillna(plain_numbers(cells, ","))
    meanings = numbers.map(
        lambda number: str(_ALL_DIGITS.create_decimal(number).normalize(_ALL_DIGITS)),
        na_action="ignore",
    ).astype("str")
    if truth_values:
        meanings = meanings.fillna(words.str.lower().map(TRUE_OR_FALSE | _YES_AND_NO).astype("str"))
    return meanings.fillna(words if keep_case else words.str.lower())
