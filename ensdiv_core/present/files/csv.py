"""Tables as CSV files that are safe to open in a spreadsheet."""

from collections.abc import Iterable, Iterator

import pandas as pd

_FORMULA_SIGNS, _CONTROL_SIGNS = ("=", "+", "-", "@"), ("\t", "\r")
_NUMBER = r"[$€£¥]? ?[.,]?[0-9][0-9.,' ]*(?:[eE][-+]?[0-9]+)?"
_UNIT = "[ \u00a0]?(?:[%$€£¥]|[a-zA-Z°]{1,8})"
# Signs alone, and a signed number in any spelling.
_HARMLESS = f" *(?:[-+]+|[-+]{_NUMBER}(?:{_UNIT})?) *"


def to_csv(frame: pd.DataFrame) -> bytes:
    """Write UTF-8 with the mark that Excel needs. A named index becomes the first column."""
    return b"".join(csv_chunks([frame]))


def csv_chunks(parts: Iterable[pd.DataFrame]) -> Iterator[bytes]:
    """Yield one file, chunk by chunk, from the successive parts of a table."""
    for number, part in enumerate(parts):
        has_index = part.index.name is not None
        table = part.reset_index(allow_duplicates=True) if has_index else part
        columns = [_defused(column) for _, column in table.items()]
        header = _defused(pd.Series(table.columns, dtype=object)).tolist()
        safe = pd.concat(columns, axis=1) if columns else table
        text = safe.to_csv(index=False, header=number == 0 and header)
        yield text.encode("utf-8" if number else "utf-8-sig")


def _defused(cells: pd.Series) -> pd.Series:
    """Put an apostrophe before any text that a spreadsheet would run as a formula."""
    if cells.dtype.kind != "O":
        return cells
    text = cells.astype("str")
    has_sign = text.str.lstrip().str.startswith(_FORMULA_SIGNS)
    is_formula = (has_sign | text.str.startswith(_CONTROL_SIGNS)) & ~text.str.fullmatch(_HARMLESS)
    return text.mask(is_formula, "'" + text[is_formula])
