"""The user's list of known pairs, as positions of records."""

import re

import numpy as np
import pandas as pd
from rapidfuzz import fuzz
from rapidfuzz.process import cpdist

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message
from ensdiv_core.records.texts import joined_cells
from ensdiv_core.tables.columns import ID_NAME
from ensdiv_core.tables.reading import Table
from ensdiv_core.tables.spellings import find_spellings

FIRST_TABLE, SECOND_TABLE = Message("first table"), Message("second table")
_MATCH = "1,true,yes,y,match,duplicate,same,是,匹配"
_NO_MATCH = "0,-1,false,no,n,non-match,non_match,nonmatch,no match,distinct,different,否,不匹配"
_VERDICTS = dict.fromkeys(_MATCH.split(","), True) | dict.fromkeys(_NO_MATCH.split(","), False)
_VERDICT_NAME = re.compile(r"(?i)label|match|dup|decision|verdict|target|gold|^y$|匹配|标签")
_OPPOSITE_NAME = re.compile(r"(?i)differ|distinct|(no[nt]?|mis|un)[\W_]?(match|dup)|不匹配|不同")
_PAIRS_COMPARED = 500
_SAME_RECORD, _SHARE_REWRITTEN = 70, 0.2
OWN_HEADINGS = ["id_a", "id_b", "match"]
"""Those of the answers and the questions that ensdiv writes."""


def known_pairs(known: Table, first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """Give `left`, `right` and `is_match` for each row of the list.

    The tables hold the paired columns, with ids as index.
    """
    if is_own_file(known):
        return _answered_questions(known, first, second)
    cells = _listed_cells(known, first, second)
    label, is_match = _verdicts(cells)
    ids = cells.drop(columns=label or [])
    if ids.shape[1] < 2:
        raise InputError("The list of matches needs two columns of ids: one record from each side.")
    if is_match.all() and (unread := [n for n in ids.columns[2:] if _may_deny_a_match(ids[n])]):
        raise InputError(
            "If “{column}” labels the pairs, write 1 or 0 in it; if not, remove it.",
            column=unread[0],
        )

    def merit(order: pd.Index) -> tuple[int, float]:
        """Rank an order of the two id columns: by the ids found, then by their similarity.

        Where both tables number their rows, only the records themselves tell the order.
        """
        left, right = _find_ids(ids[order[0]], first), _find_ids(ids[order[1]], second)
        is_pair = left.notna() & right.notna() & is_match
        similarity = _mean_similarity(first, second, left[is_pair], right[is_pair])
        return left.count() + right.count(), similarity

    left, right = max(ids.columns[:2], ids.columns[1::-1], key=merit)
    return _as_positions(ids[left], ids[right], is_match, first, second)


def _as_positions(
    left: pd.Series,
    right: pd.Series,
    is_match: pd.Series,
    first: pd.DataFrame,
    second: pd.DataFrame,
) -> pd.DataFrame:
    second_title = FIRST_TABLE if second is first else SECOND_TABLE
    return pd.DataFrame(
        {
            "left": _positions(left, first, FIRST_TABLE),
            "right": _positions(right, second, second_title),
            "is_match": is_match.to_numpy(),
        },
        left.index,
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


def is_own_file(known: Table) -> bool:
    """Say whether it has ensdiv's three headings and, beside them, the records' cells."""
    headings = {name.lower() for name in known.typed}
    return headings > set(OWN_HEADINGS) and any(name.endswith(" (a)") for name in headings)


def answered_rows(known: Table) -> pd.DataFrame:
    """Give the rows of a file of questions that have an answer, under headings in lower case."""
    cells = known.typed.rename(columns=str.lower)
    cells = cells.loc[:, ~cells.columns.duplicated()].apply(lambda column: column.str.strip())
    return cells[cells["match"].fillna("") != ""]


def _answered_questions(known: Table, first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    cells = answered_rows(known)
    if cells.empty:
        raise InputError(
            "No pair in the list has an answer. In the column “match”, write 1 for a match and 0 "
            "for a non-match."
        )
    is_match = _read_verdicts(cells["match"])
    pairs = _as_positions(cells["id_a"], cells["id_b"], is_match, first, second)
    for side, table, rows in (("a", first, pairs["left"]), ("b", second, pairs["right"])):
        names = [name for name in table if f"{name.lower()} ({side})" in cells]
        then = cells[[f"{name.lower()} ({side})" for name in names]]
        # A spreadsheet may have rewritten some cells, and a user corrected others.
        has_moved = _similarities(then, table[names].iloc[rows]) < _SAME_RECORD
        if names and has_moved.mean() > _SHARE_REWRITTEN:
            raise InputError(
                "In row {row:,} of the list, “{id}” is another record than in the table. Use the "
                "tables for which the list was written, with their rows in the same order.",
                row=cells.index[has_moved][0] + 1,
                id=cells[f"id_{side}"][has_moved].iloc[0],
            )
    return pairs


def _verdicts(cells: pd.DataFrame) -> tuple[str | None, pd.Series]:
    """Give the column that labels the pairs, if there is one, and whether each pair is a match."""
    columns = cells.items() if cells.shape[1] > 2 else ()
    verdicts = {name: find_spellings(column, list(_VERDICTS)) for name, column in columns}
    verdicts = {
        name: positions for name, positions in verdicts.items() if positions.notna().mean() > 0.5
    }
    # A column such as "reviewed" or "same_city" may hold yes and no as well.
    names = list(filter(_VERDICT_NAME.search, verdicts)) or list(verdicts)
    names = [name for name in names if verdicts[name].nunique() > 1] or names[:1]
    if not names:
        return None, pd.Series(True, cells.index)
    name = names[0]
    if len(names) > 1 or _OPPOSITE_NAME.search(name):
        raise InputError(
            "It is not clear whether “{column}” says that a pair is a match. Keep one column "
            "beside the ids, name it “match”, and write 1 in it for a match and 0 for a "
            "non-match.",
            column=name,
        )
    return name, _read_verdicts(cells[name])


def _read_verdicts(column: pd.Series) -> pd.Series:
    positions = find_spellings(column, list(_VERDICTS))
    if positions.hasnans:
        raise InputError(
            "Row {row:,} of “{column}” is neither match nor non-match. Write 1 or 0.",
            row=positions.isna().idxmax() + 1,
            column=column.name,
        )
    return positions.map(dict(enumerate(_VERDICTS.values()))).astype(bool)


def _may_deny_a_match(column: pd.Series) -> bool:
    """Say whether a column that holds no verdicts of ours could still mark the non-matches."""
    numbers = pd.to_numeric(column, errors="coerce")
    if numbers.between(0.5, 1).all():  # As in the matches that ensdiv writes.
        return False
    n_values = column.nunique(dropna=False)
    return n_values == 2 or (n_values > 2 and bool(_VERDICT_NAME.search(str(column.name))))


def _find_ids(listed: pd.Series, table: pd.DataFrame) -> pd.Series:
    """Find the row of each listed id, also where a spreadsheet has made 4 of 0004 on one side."""
    ids = table.index.str.strip()
    # In the files that ensdiv writes, an apostrophe keeps an id from being run as a formula.
    listed = listed.where(listed.isin(ids), listed.str.removeprefix("'"))
    return find_spellings(listed, ids, keep_case=True)


def _mean_similarity(
    first: pd.DataFrame, second: pd.DataFrame, left: pd.Series, right: pd.Series
) -> float:
    if left.empty or second is first:
        return 0.0
    left_rows, right_rows = (rows.to_numpy(int)[:_PAIRS_COMPARED] for rows in (left, right))
    return float(_similarities(first.iloc[left_rows], second.iloc[right_rows]).mean())


def _similarities(first: pd.DataFrame, second: pd.DataFrame) -> np.ndarray:
    """Compare two tables row by row, from 0 to 100."""
    texts = joined_cells(first), joined_cells(second)
    return cpdist(*texts, scorer=fuzz.token_sort_ratio, processor=str.lower)


def _positions(listed: pd.Series, table: pd.DataFrame, table_title: Message) -> np.ndarray:
    positions = _find_ids(listed, table)
    if len(unknown := listed[positions.isna()]):
        raise InputError(
            "The {table} lacks {n:,} of the ids in “{column}”, such as “{example}” in row "
            "{row:,}. Check which column holds the ids, or remove those rows from the list.",
            table=table_title,
            n=len(unknown),
            column=listed.name,
            example=unknown.fillna("").iloc[0],
            row=unknown.index[0] + 1,
        )
    return positions.to_numpy(int)
