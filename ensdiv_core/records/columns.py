"""Which column holds a table's ids, and which columns are worth comparing."""

from collections.abc import Mapping

import pandas as pd

from ensdiv_core.tables.columns import ID_NAME
from ensdiv_core.tables.reading import Table
from ensdiv_core.tables.task import check_column
from ensdiv_core.words import letters_of

# A column can be blank for fewer unlisted records than this by chance.
_MIN_UNLISTED = 10


def find_ids(a: Table, b: Table | None, known: Table) -> tuple[str, str]:
    """Name the column of each table that holds most of the ids that `known` names."""
    listed = _listed_ids(known)

    def best(table: Table) -> str:
        def merit(name: str) -> tuple[bool, float]:
            """Rank by an id's name, then by the ids found, which count double if none repeats."""
            n_found = _spellings(table, name).isin(listed).groupby(level=0).any().sum()
            is_unique = table.typed[name].is_unique
            looks_like_id = bool(n_found and ID_NAME.search(name) and is_unique)
            return looks_like_id, n_found * (2 if is_unique else 1)

        return max(table.frame.columns, key=merit)

    return best(a), best(b or a)


def _listed_ids(known: Table) -> set[str]:
    """Collect the list's ids. Its headings count too, since a bare list seems to have a header."""
    names = known.frame.columns[:3]
    return {*names, *pd.concat([_spellings(known, name) for name in names])}


def _spellings(table: Table, name: str) -> pd.Series:
    """Give a column's different cells by row, each as typed and without zeros in front."""
    typed = table.typed[name].dropna().str.strip().drop_duplicates()
    return pd.concat([typed, typed.str.replace(r"^0+(\d+)$|^(\d+)\.0+$", r"\1\2", regex=True)])


def pair_by_name(a: Table, b: Table | None, ids: tuple[str, str]) -> dict[str, str]:
    """Pair the columns whose names differ only in case and punctuation, leaving out ids."""

    def fields(table: Table, own_id: str) -> dict[str, str]:
        return {
            letters_of(column.name): column.name
            for column in table.columns
            if column.kind != "empty"
            and not (column.name == own_id or column.is_index or ID_NAME.search(column.name))
        }

    first, second = fields(a, ids[0]), fields(b or a, ids[1])
    return {name: second[key] for key, name in first.items() if key in second}


def filled_only_if_listed(
    a: Table, b: Table | None, known: Table, ids: tuple[str, str], fields: Mapping[str, str]
) -> list[str]:
    """Name the fields that are blank for every record that the list does not name.

    Such a field was made from the list. A model that relied on it would score well on the list,
    and find nothing else.
    """
    listed, sides = _listed_ids(known), [(a, ids[0], list(fields))]
    if b is not None:
        sides.append((b, ids[1], list(fields.values())))
    of_unlisted = []
    for table, own_id, own_fields in sides:
        check_column(table, own_id)
        spellings = _spellings(table, own_id)
        is_listed = table.frame.index.isin(spellings.index[spellings.isin(listed)])
        of_unlisted.append(table.frame.loc[~is_listed, own_fields].set_axis(list(fields), axis=1))
    is_blank = pd.concat(cells.isna() for cells in of_unlisted)
    if len(is_blank) < _MIN_UNLISTED:
        return []
    return [name for name in fields if is_blank[name].all()]
