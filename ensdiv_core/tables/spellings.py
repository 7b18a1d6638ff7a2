"""One value in several spellings, such as 1, 01 and 1.0, or Yes and YES."""

import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import Context

import numpy as np
import pandas as pd

from ensdiv_core.tables.cells import SIGN, Distinct, normalized, plain_numbers

TRUE_OR_FALSE = {"true": "1", "false": "0"}
YES_OR_NO = {"yes": "1", "no": "0", "y": "1", "n": "0", "t": "1", "f": "0"}
_YES_AND_NO = {word: YES_OR_NO[word] for word in ("yes", "no")}
_ALL_DIGITS = Context(prec=100, traps=[])

# Letter case never changes what these say.
_ANSWERS = {"yes", "no", "true", "false", "male", "female"}
_PAIRS_OF_INITIALS = ({"y", "n"}, {"t", "f"}, {"m", "f"})
# Up to these shares of the usual spelling's rows, another spelling is a slip. Case often means
# something in a code such as b or B, and seldom in a word.
_RARE_IN_WORDS, _RARE_IN_CODES = 0.25, 0.05
_SLIPS_IN_ANY_TABLE = 2
# Pairs of one letter, as in Aa, A/a or AaBb. A rare genotype is no slip.
_GENOTYPE = re.compile(r"(?:([a-z])[/|]?\1 ?)+")


def usual_spellings(text: pd.Series, counts: np.ndarray, keep_case: bool) -> pd.Series:
    """Give each of a column's different cells the spelling under which its value is known.

    `counts` has each cell's number of rows. Cells that look alike are always one value. Cells
    that differ in letter case are one value only if the difference is a slip or a habit.
    """
    looks = _looks(text)
    keys = looks
    if not keep_case and looks.str.lower().nunique() < looks.nunique():
        uses = pd.Series(counts).groupby(looks).sum()
        folded = looks.str.lower()
        keys = looks.mask(folded.isin(_differ_by_accident(uses)), folded)
    if keys.nunique() == text.nunique():
        return text
    spellings = pd.DataFrame({"key": keys, "text": text, "rows": counts})
    by_use = spellings.groupby(["key", "text"], sort=False, as_index=False)["rows"].sum()
    commonest = by_use.sort_values("rows", ascending=False, kind="stable").drop_duplicates("key")
    return keys.map(commonest.set_index("key")["text"]).astype("str")


def _looks(cells: pd.Series) -> pd.Series:
    """Give one text to cells that look alike, or that differ in a full stop at their end."""
    return normalized(cells).str.replace(r"([^.。])[.。]$", r"\1", regex=True)


def _differ_by_accident(uses: pd.Series) -> set[str]:
    """Return, in lower case, the values whose case means nothing. `uses` counts each spelling."""
    folded = uses.index.str.lower()
    if set(folded) in _PAIRS_OF_INITIALS:
        return set(folded)
    families: dict[str, dict[str, int]] = defaultdict(dict)
    for spelling, n_rows in uses[folded.duplicated(keep=False)].items():
        families[spelling.lower()][spelling] = n_rows
    words = {value for value, family in families.items() if all(map(_is_word, family))}
    codes = set(families) - words
    # If several words come in several cases, those who typed them had different habits.
    if len(words) == 1 and not words <= _ANSWERS:
        words = {word for word in words if _has_only_slips(families[word], _RARE_IN_WORDS)}
    # If case tells any two codes apart, it does so for the rare ones too.
    are_slips = all(
        _has_only_slips(families[code], _RARE_IN_CODES) and not _GENOTYPE.fullmatch(code)
        for code in codes
    )
    return words | codes if are_slips else words


def _is_word(spelling: str) -> bool:
    """Return whether it has three different letters or more, in a case that words are typed in."""
    lower = spelling.lower()
    is_long = len(set(filter(str.isalpha, lower))) >= 3 and not _GENOTYPE.fullmatch(lower)
    usual_cases = (lower, spelling.upper(), spelling.title(), spelling.capitalize())
    return lower in _ANSWERS or (is_long and spelling in usual_cases)


def _has_only_slips(uses: dict[str, int], rare_share: float) -> bool:
    usual, second, *_ = sorted(uses.values(), reverse=True)
    return second <= rare_share * usual or second <= min(_SLIPS_IN_ANY_TABLE, usual / 3)


def find_spellings(
    cells: pd.Series,
    known: Sequence[str] | pd.Index,
    *,
    keep_case: bool = False,
    truth_values: bool = False,
) -> pd.Series:
    """Give each cell the position of the value in `known` that it spells, or NaN.

    A cell that is not among them as typed gets the one value that means the same, if there is
    only one. With `truth_values`, TRUE and yes mean 1, and FALSE and no mean 0.
    """
    values = pd.Series(known, dtype="str")
    distinct = Distinct(cells)
    typed = distinct.text.str.strip()
    positions = typed.map(pd.Series(values.index, values)).astype(float)
    if (is_other := positions.isna()).any():
        meanings = _meanings(values, keep_case, truth_values).drop_duplicates(keep=False)
        others = _meanings(typed[is_other], keep_case, truth_values)
        positions[is_other] = others.map(pd.Series(meanings.index, meanings)).astype(float)
    return distinct.for_rows(positions)


def _meanings(cells: pd.Series, keep_case: bool, truth_values: bool) -> pd.Series:
    """Give text that is equal for two cells if they mean the same."""
    words = _looks(cells).str.removesuffix(" 00:00:00")
    # As decimals, since floats would merge long ids.
    numbers = plain_numbers(cells, ".").fillna(plain_numbers(cells, ","))
    meanings = numbers.map(
        lambda number: str(_ALL_DIGITS.create_decimal(number).normalize(_ALL_DIGITS)),
        na_action="ignore",
    ).astype("str")
    # $5 is not €5.
    meanings = meanings.mask(words.str.replace("%", "").str.lower().str.contains(SIGN))
    if truth_values:
        meanings = meanings.fillna(words.str.lower().map(TRUE_OR_FALSE | _YES_AND_NO).astype("str"))
    return meanings.fillna(words if keep_case else words.str.lower())
