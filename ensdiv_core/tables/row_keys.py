"""Which row of one model's file is which row of another's."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.tables.predicted import bare_name
from ensdiv_core.tables.reading import Table
from ensdiv_core.tables.roles import FOLD_NAME, is_bookkeeping, is_named_as_a_model
from ensdiv_core.tables.truth import are_probabilities, may_be_the_truth
from ensdiv_core.words import letters_of

_ID_NAME = re.compile(r"(?i:id|index|row|.*[\W_]id)|.*[a-z]I[dD]")
_ENOUGH_ROWS = 10
"""In fewer rows, a model's labels may well all differ, as ids do."""


@dataclass(frozen=True)
class Ids:
    """A column that tells rows apart, in the files that have it."""

    cells: dict[int, pd.Series]
    """By the file's position. Each has the name that it has in its file."""
    is_marked: bool
    """Whether its name or its kind says that it holds ids."""
    has_fractions: bool

    @property
    def first(self) -> pd.Series:
        return next(iter(self.cells.values()))

    @property
    def name(self) -> str:
        return str(self.first.name)

    @property
    def is_fresh_index(self) -> bool:
        """Say whether it is pandas' 0, 1, 2 in every file, which does not identify a row."""
        counted_up = list(map(str, range(len(self.first))))
        is_unnamed = self.name in ("column 1", "Unnamed: 0", "index")
        return is_unnamed and all(cells.tolist() == counted_up for cells in self.cells.values())

    @property
    def has_same_values(self) -> bool:
        values = set(self.first.tolist())
        return all(set(cells.tolist()) == values for cells in self.cells.values())


def pair_rows(names: Sequence[str], tables: Sequence[Table]) -> tuple[list[np.ndarray], list[Ids]]:
    """Give each file's rows in the first file's order, and the ids that the files share.

    Rows are paired by what tells them apart in every file, or else by position.
    """
    candidates = _find_ids(tables)
    ids = [each for each in candidates if each.has_same_values]
    real_ids = [each for each in ids if not each.is_fresh_index]
    others = [each for each in candidates if not each.is_fresh_index]
    key = _key(real_ids, others, len(tables)) or _key_of_several_columns(names, tables)
    orders = [_order(names, key, at, len(table.frame)) for at, table in enumerate(tables)]
    for each in real_ids:
        _check_order(names, each, key, orders)
    return orders, ids


def _find_ids(tables: Sequence[Table]) -> list[Ids]:
    """Find the ids that several files have, under names that differ only in case or punctuation."""
    by_letters: dict[str, dict[int, str]] = defaultdict(dict)
    for at, table in enumerate(tables):
        for name in table.frame:
            if _tells_rows_apart(table, name):
                by_letters[letters_of(name)].setdefault(at, name)
    _merge_renamed_ids(by_letters, tables)
    candidates = [
        Ids(
            {at: _comparable(tables[at], name) for at, name in held.items()},
            any(_is_marked(tables[at], name) for at, name in held.items()),
            any(_has_fractions(tables[at].frame[name]) for at, name in held.items()),
        )
        for held in by_letters.values()
        if len(held) >= min(2, len(tables))
    ]
    marked = [ids for ids in candidates if ids.is_marked]
    if len(tables[0].frame) < _ENOUGH_ROWS:
        return marked or [ids for ids in candidates if ids.has_same_values]
    return marked + [ids for ids in candidates if not ids.is_marked]


def _merge_renamed_ids(by_letters: dict[str, dict[int, str]], tables: Sequence[Table]) -> None:
    """Take columns such as id and key as one, if they hold the same ids in other files."""
    first_with: dict[frozenset[str], dict[int, str]] = {}
    for letters in list(by_letters):
        held = by_letters[letters]
        at, name = next(iter(held.items()))
        earlier = first_with.setdefault(frozenset(_comparable(tables[at], name).tolist()), held)
        if earlier.keys().isdisjoint(held):
            earlier.update(by_letters.pop(letters))


def _is_marked(table: Table, name: str) -> bool:
    return table.column(name).kind == "identifier" or bool(_ID_NAME.fullmatch(name))


def _tells_rows_apart(table: Table, name: str) -> bool:
    if _is_marked(table, name):
        return table.column(name).kind == "identifier" or table.typed[name].is_unique
    column = table.frame[name]
    is_prediction = (
        (column.dtype.kind in "iuf" and column.dropna().between(0, 1).all())
        or not bare_name(name)
        or may_be_the_truth(name)
        or all(other == name or _is_marked(table, other) for other in table.frame)
    )
    return not is_prediction and not FOLD_NAME.fullmatch(name) and table.typed[name].is_unique


def _has_fractions(column: pd.Series) -> bool:
    return bool(column.dtype.kind == "f" and (column % 1).any())


def _comparable(table: Table, name: str) -> pd.Series:
    """Give the cells as typed, since a long id is too long for a float. But 7.0 becomes 7."""
    cells = table.typed[name].fillna("").str.strip()
    is_number = table.frame[name].dtype.kind in "iuf"
    return cells.str.replace(r"\.0+$", "", regex=True) if is_number else cells


def _key(with_same_values: Sequence[Ids], candidates: Sequence[Ids], n_files: int) -> Ids | None:
    """Give the ids to match rows by or, failing that, those that show which row a file lacks."""
    for ids in [*with_same_values, *(ids for ids in candidates if not ids.has_fractions)]:
        if len(ids.cells) == n_files and all(cells.is_unique for cells in ids.cells.values()):
            return ids
    return None


def _key_of_several_columns(names: Sequence[str], tables: Sequence[Table]) -> Ids | None:
    """Give a key such as store and date, if the files hold its values in different orders."""
    cells, moved = {}, []
    for name, column in tables[0].frame.items():
        is_no_key = is_a_models_own(name) or may_be_the_truth(name) or is_bookkeeping(name, column)
        if is_no_key or are_probabilities(column) or not all(name in t.frame for t in tables):
            continue
        copies = [_comparable(table, name) for table in tables]
        if all(_has_same_cells(copies[0], copy) for copy in copies):
            cells[name] = copies
            moved += [(name, at) for at, copy in enumerate(copies) if not copy.equals(copies[0])]
    if not moved or (len(cells) == 1 and len(tables[0].frame) < _ENOUGH_ROWS):
        return None
    keys = [
        pd.Series(map(", ".join, zip(*parts, strict=True)), name=", ".join(cells))
        for parts in zip(*cells.values(), strict=True)
    ]
    if all(key.is_unique for key in keys):
        return Ids(dict(enumerate(keys)), is_marked=False, has_fractions=False)
    for name, at in moved:
        if is_reordered(cells[name][0], cells[name][at]):
            raise differing(name, names[0], names[at])
    return None


def _has_same_cells(first: pd.Series, second: pd.Series) -> bool:
    return first.value_counts().sort_index().equals(second.value_counts().sort_index())


def _order(names: Sequence[str], key: Ids | None, at: int, n_rows: int) -> np.ndarray:
    """Give the position in another file of each row of the first file."""
    if key is None:
        return np.arange(n_rows)
    positions = pd.Index(key.cells[at]).get_indexer(pd.Index(key.first))
    if (positions < 0).any():
        raise InputError(
            "{file} has no row whose “{key}” is {value}, as {first_file} has. Every file must "
            "hold the same rows.",
            file=names[at],
            key=key.name,
            value=key.first[positions.argmin()],
            first_file=names[0],
        )
    return positions


def _check_order(
    names: Sequence[str], ids: Ids, key: Ids | None, orders: Sequence[np.ndarray]
) -> None:
    first, *others = ids.cells
    for at in others:
        if np.array_equal(ids.cells[at].iloc[orders[at]], ids.first.iloc[orders[first]]):
            continue
        if key is not None:
            raise InputError(
                "“{key}” and “{column}” pair the rows of {first_file} and {file} differently. "
                "Remove the column that does not identify a row from the files.",
                key=key.name,
                column=ids.name,
                first_file=names[first],
                file=names[at],
            )
        raise InputError(
            "“{column}” has a different order in {file} than in {first_file}. Give every file "
            "that column, with no value twice, or give all their rows in the same order.",
            column=ids.name,
            file=names[at],
            first_file=names[first],
        )


def is_a_models_own(column: str) -> bool:
    return is_named_as_a_model(column) or letters_of(column) in ("score", "confidence")


def is_reordered(first: pd.Series, second: pd.Series) -> bool:
    """Say whether they hold the same labels, but agree hardly more than shuffled copies would."""
    if len(first) < _ENOUGH_ROWS or not _has_same_cells(first, second):
        return False
    by_chance = (first.value_counts(normalize=True) ** 2).sum()
    return bool((first == second).mean() < by_chance + (1 - by_chance) / 3)


def differing(column: str, first_file: str, second_file: str) -> InputError:
    return InputError(
        "“{column}” differs between {first_file} and {second_file}. Give every file the same "
        "rows in the same order, or a column of ids.",
        column=column,
        first_file=first_file,
        second_file=second_file,
    )
