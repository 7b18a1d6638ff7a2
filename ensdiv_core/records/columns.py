"""Which column holds a table's ids, and which columns are worth comparing."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
import regex

from ensdiv_core.records.known import OWN_HEADINGS
from ensdiv_core.records.rivals import one_each
from ensdiv_core.tables.columns import ID_NAME
from ensdiv_core.tables.reading import Table
from ensdiv_core.tables.task import check_column
from ensdiv_core.words import letters_of

ROW_NUMBERS = ""
"""In the place of a column's name: the records are called “row 1”, “row 2” and so on."""
# A column can be blank for fewer unlisted records than this by chance.
_MIN_UNLISTED = 10
_CELLS_COMPARED, _FEWEST_WORDS, _SIMILAR = 5000, 5, 0.45
# Short numbers are shared by chance. Two Chinese characters are a word.
_WORD = regex.compile(r"\p{Han}{2}|[^\W\p{Han}]{3,}")


def row_ids(n_rows: int) -> pd.Series:
    return "row " + pd.Series(range(1, n_rows + 1)).astype("str")  # untranslated


def ids_of(table: Table, name: str) -> pd.Series:
    if name == ROW_NUMBERS:
        return row_ids(len(table.typed)).set_axis(table.typed.index)
    check_column(table, name)
    return table.typed[name]


def find_ids(a: Table, b: Table | None, lists: Sequence[Table]) -> tuple[str, str]:
    """Name the column of each table that holds most of the listed ids, or else looks like ids."""
    listed = _listed_ids(lists)

    def by_its_looks(table: Table) -> str:
        for column in table.columns:
            cells = table.typed[column.name].str.strip().replace("", None)
            is_named = column.is_index or ID_NAME.search(column.name)
            if is_named and cells.is_unique and not cells.hasnans:
                return column.name
        return ROW_NUMBERS

    def by_the_lists(table: Table) -> str:
        def merit(name: str) -> tuple[bool, float]:
            """Rank by an id's name, then by the ids found, which count double if none repeats."""
            n_found = _spellings(table, name).isin(listed).groupby(level=0).any().sum()
            is_unique = ids_of(table, name).is_unique
            is_named = name == ROW_NUMBERS or ID_NAME.search(name)
            return bool(n_found and is_named and is_unique), n_found * (2 if is_unique else 1)

        return max([by_its_looks(table), *table.frame.columns, ROW_NUMBERS], key=merit)

    best = by_the_lists if lists else by_its_looks
    of_first = best(a)
    return of_first, of_first if b is None else best(b)


def _listed_ids(lists: Sequence[Table]) -> set[str]:
    """Collect the lists' ids. Headings count too, since a bare list seems to have a header."""
    return {
        listed.removeprefix("'")  # As ensdiv writes an id that looks like a formula.
        for known in lists
        for at, name in enumerate(known.frame)
        if at < 3 or name.lower() in OWN_HEADINGS
        for listed in (name, *_spellings(known, name))
    }


def _spellings(table: Table, name: str) -> pd.Series:
    """Give a column's different cells by row, each as typed and without zeros in front."""
    typed = ids_of(table, name).dropna().str.strip().drop_duplicates()
    return pd.concat([typed, typed.str.replace(r"^0+(\d+)$|^(\d+)\.0+$", r"\1\2", regex=True)])


def pair_columns(a: Table, b: Table | None, ids: tuple[str, str]) -> dict[str, str]:
    """Pair the columns whose names differ only in case and punctuation, leaving out ids.

    Those that are left are paired by their content.
    """

    first, second = (
        {letters_of(name): name for name in comparable(table, own_id)}
        for table, own_id in zip((a, b or a), ids, strict=True)
    )
    paired = {name: second[key] for key, name in first.items() if key in second}
    own = [name for key, name in first.items() if key not in second]
    others = [name for key, name in second.items() if key not in first]
    if b is None or not (own and others):
        return paired
    own_looks, other_looks = [_looks(a, n) for n in own], [_looks(b, n) for n in others]
    similarities = np.array([_similarity(*both) for both in product(own_looks, other_looks)])
    ends = np.array(list(product(range(len(own)), range(len(own), len(own) + len(others)))))
    # With no other column to compare, the two that are most alike must do.
    lowest = _SIMILAR if paired else min(_SIMILAR, similarities.max())
    is_paired = one_each(ends, similarities, similarities >= lowest)
    return paired | {own[i]: others[j - len(own)] for i, j in ends[is_paired]}


def comparable(table: Table, own_id: str) -> list[str]:
    return [
        column.name
        for column in table.columns
        if column.kind != "empty"
        and not (column.name == own_id or column.is_index or ID_NAME.search(column.name))
    ]


class _Looks(NamedTuple):
    heading: str
    is_date: bool
    words: set[str]


def _looks(table: Table, name: str) -> _Looks:
    text = " ".join(table.typed[name].dropna()[:_CELLS_COMPARED]).lower()
    return _Looks(letters_of(name), table.column(name).kind == "date", set(_WORD.findall(text)))


def _similarity(first: _Looks, second: _Looks) -> float:
    """Give the share of one column's words that the other has, with a bonus for other signs.

    Those are two columns of dates, or one heading within the other, as in “Name” and “Full name”.
    """
    shorter, longer = sorted((first.heading, second.heading), key=len)
    is_hinted = (first.is_date and second.is_date) or (
        len(shorter.encode()) > 2 and shorter in longer
    )
    # Two columns of yes and no share all their words, and need not say the same.
    n_words = max(_FEWEST_WORDS, min(len(first.words), len(second.words)))
    return len(first.words & second.words) / n_words + _SIMILAR * is_hinted


def filled_only_if_listed(
    a: Table,
    b: Table | None,
    lists: Sequence[Table],
    ids: tuple[str, str],
    fields: Mapping[str, str],
) -> list[str]:
    """Name the fields that are blank for every record that the list does not name.

    Such a field was made from the list. A model that relied on it would score well on the list,
    and find nothing else.
    """
    if not lists:
        return []
    listed, sides = _listed_ids(lists), [(a, ids[0], list(fields))]
    if b is not None:
        sides.append((b, ids[1], list(fields.values())))
    of_unlisted = []
    for table, own_id, own_fields in sides:
        spellings = _spellings(table, own_id)
        is_listed = table.frame.index.isin(spellings.index[spellings.isin(listed)])
        of_unlisted.append(table.frame.loc[~is_listed, own_fields].set_axis(list(fields), axis=1))
    is_blank = pd.concat(cells.isna() for cells in of_unlisted)
    if len(is_blank) < _MIN_UNLISTED:
        return []
    return [name for name in fields if is_blank[name].all()]
