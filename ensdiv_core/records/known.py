"""The user's list of known pairs, as positions of records."""

import numpy as np
import pandas as pd
from rapidfuzz import fuzz
from rapidfuzz.process import cpdist

from ensdiv_core.errors import InputError
from ensdiv_core.tables.columns import ID_NAME
from ensdiv_core.tables.reading import Table
from ensdiv_core.tables.spellings import find_spellings

_VERDICTS = dict.fromkeys(["1", "true", "yes", "y", "match", "duplicate"], True) | dict.fromkeys(
    ["0", "-1", "false", "no", "n", "non-match", "non_match", "nonmatch", "no match", "distinct"],
    False,
)
_PAIRS_COMPARED = 500


def known_pairs(known: Table, first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """Give `left`, `right` and `is_match` for each row of the list.

    The tables hold the paired columns, with ids as index.
    """
    cells = _listed_cells(known, first, second)
    label, is_match = _verdicts(cells)
    ids = cells.drop(columns=label or [])
    if ids.shape[1] < 2:
        raise InputError("The list of matches needs two columns of ids: one record from each side.")
    if label is None and (unread := [name for name in ids.columns[2:] if ids[name].nunique() == 2]):
        raise InputError(
            f"If “{unread[0]}” labels the pairs, write 1 or 0 in it; if not, remove it."
        )

    def merit(order: pd.Index) -> tuple[int, float]:
        """Where both tables number their rows, only the records themselves tell the order."""
        left, right = _find_ids(ids[order[0]], first), _find_ids(ids[order[1]], second)
        is_pair = left.notna() & right.notna() & is_match
        likeness = _likeness(first, second, left[is_pair], right[is_pair])
        return left.count() + right.count(), likeness

    left, right = max(ids.columns[:2], ids.columns[1::-1], key=merit)
    return pd.DataFrame(
        {
            "left": _positions(ids[left], first, "first"),
            "right": _positions(ids[right], second, "first" if second is first else "second"),
            "is_match": is_match.to_numpy(),
        },
        cells.index,
    )


def _listed_cells(known: Table, first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    names = [column.name for column in known.columns if column.kind != "empty"]
    if len(names) > 2 and known.column(names[0]).is_index and not ID_NAME.search(names[0]):
        names = names[1:]
    cells = known.typed[names].apply(lambda column: column.str.strip())
    if (
        len(names) == 2
        and known.layout.decided.header_row
        and names[0] in first.index
        and names[1] in second.index
    ):
        cells.loc[-1] = names  # Two columns of ids with no header look as if they had one.
    return cells


def _verdicts(cells: pd.DataFrame) -> tuple[str | None, pd.Series]:
    """The column that labels the pairs, if there is one, and whether each pair is a match."""
    for name, column in cells.items() if cells.shape[1] > 2 else ():
        positions = find_spellings(column, list(_VERDICTS))
        if positions.notna().mean() <= 0.5:
            continue
        if positions.hasnans:
            raise InputError(
                f"Row {positions.isna().idxmax() + 1:,} of “{name}” is neither match nor "
                "non-match. Write 1 or 0."
            )
        return name, positions.map(dict(enumerate(_VERDICTS.values()))).astype(bool)
    return None, pd.Series(True, cells.index)


def _find_ids(listed: pd.Series, table: pd.DataFrame) -> pd.Series:
    """Also where a spreadsheet has made 4 of 0004 on one side."""
    return find_spellings(listed, table.index.str.strip(), keep_case=True)


def _likeness(
    first: pd.DataFrame, second: pd.DataFrame, left: pd.Series, right: pd.Series
) -> float:
    if left.empty or second is first:
        return 0.0
    texts = [
        table.iloc[rows.to_numpy(int)[:_PAIRS_COMPARED]].fillna("").agg(" ".join, axis=1).tolist()
        for table, rows in ((first, left), (second, right))
    ]
    return float(cpdist(*texts, scorer=fuzz.token_sort_ratio, processor=str.lower).mean())


def _positions(listed: pd.Series, table: pd.DataFrame, which: str) -> np.ndarray:
    positions = _find_ids(listed, table)
    if len(unknown := listed[positions.isna()]):
        raise InputError(
            f"The {which} table lacks {len(unknown):,} of the ids in “{listed.name}”, such as "
            f"“{unknown.fillna('').iloc[0]}” in row {unknown.index[0] + 1:,}. Check which column "
            "holds the ids, or remove those rows from the list."
        )
    return positions.to_numpy(int)
