"""Which column holds a table's ids, and which columns are worth comparing."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import HashingVectorizer

from ensdiv_core.records.rivals import one_each
from ensdiv_core.tables.columns import ID_NAME
from ensdiv_core.tables.reading import Table
from ensdiv_core.tables.task import check_column
from ensdiv_core.words import letters_of

ROW_NUMBERS = ""
"""In the place of a column's name: the records are called “row 1”, “row 2” and so on."""
# A column can be blank for fewer unlisted records than this by chance.
_MIN_UNLISTED = 10
_CELLS_COMPARED, _SIMILAR_CONTENT = 5000, 0.5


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
    return best(a), best(b or a)


def _listed_ids(lists: Sequence[Table]) -> set[str]:
    """Collect the lists' ids. Headings count too, since a bare list seems to have a header."""
    return {
        listed
        for known in lists
        for name in known.frame.columns[:3]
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

    def fields(table: Table, own_id: str) -> dict[str, str]:
        return {
            letters_of(column.name): column.name
            for column in table.columns
            if column.kind != "empty"
            and not (column.name == own_id or column.is_index or ID_NAME.search(column.name))
        }

    first, second = fields(a, ids[0]), fields(b or a, ids[1])
    paired = {name: second[key] for key, name in first.items() if key in second}
    own = [name for key, name in first.items() if key not in second]
    others = [name for key, name in second.items() if key not in first]
    if b is not None and own and others:
        paired |= _pair_by_content(a.typed[own], b.typed[others], needs_one=not paired)
    return paired


def _pair_by_content(first: pd.DataFrame, second: pd.DataFrame, needs_one: bool) -> dict[str, str]:
    """Pair the columns that hold much the same words. With `needs_one`, the closest two will do."""
    words = HashingVectorizer(token_pattern=r"\w{3,}|[^\W\d]{2}", binary=True, alternate_sign=False)
    own, others = (
        words.transform(" ".join(cells.dropna()[:_CELLS_COMPARED]) for _, cells in table.items())
        for table in (first, second)
    )
    cosines = (own @ others.T).toarray().ravel()
    ends = np.argwhere(np.ones((first.shape[1], second.shape[1])))
    lowest = min(_SIMILAR_CONTENT, cosines.max()) if needs_one else _SIMILAR_CONTENT
    is_paired = one_each(ends + np.array([0, first.shape[1]]), cosines, cosines >= lowest)
    return {first.columns[i]: second.columns[j] for i, j in ends[is_paired]}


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
