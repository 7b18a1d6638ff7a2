"""One table of predictions from a file for each model."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.tables.file_names import model_names
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.predicted import bare_name
from ensdiv_core.tables.reading import Table, read_bytes, read_with
from ensdiv_core.tables.roles import FOLD_NAME, is_bookkeeping, is_named_as_a_model
from ensdiv_core.tables.truth import are_probabilities, is_surely_the_truth, may_be_the_truth
from ensdiv_core.words import counted, letters_of

_ID_NAME = re.compile(r"(?i:id|index|row|.*[\W_]id)|.*[a-z]I[dD]")
_ENOUGH_ROWS = 10
"""In fewer rows, a model's labels may well all differ, as ids do."""

NamedFile = tuple[str, bytes]


def named_files(paths: Sequence[Path]) -> list[NamedFile]:
    """Read the files. A name keeps its folders, since they may be all that names the model."""
    return [(path.as_posix(), read_bytes(path)) for path in paths]


@dataclass(frozen=True)
class _Ids:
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
    def has_same_values(self) -> bool:
        values = set(self.first.tolist())
        return all(set(cells.tolist()) == values for cells in self.cells.values())


def join_files(files: Sequence[NamedFile], options: Options, known: Sequence[str] = ()) -> bytes:
    """CSV with each file's own columns under its model's name, and shared columns once.

    Rows are matched by a column that tells them apart in every file, or else by position.
    `known` names the models that the files are expected to be of.
    """
    names = [name for name, _ in files]
    models = model_names(names, known)
    tables = [_read(name, data, options) for name, data in files]
    _check_lengths(names, tables)
    found = _find_ids(tables)
    ids = [each for each in found if each.has_same_values]
    key = _key(ids, found, len(tables))
    orders = [_order(names, key, at, len(table.frame)) for at, table in enumerate(tables)]
    cells = [
        _cells(table).iloc[order].reset_index(drop=True)
        for table, order in zip(tables, orders, strict=True)
    ]
    first = {}
    for each in ids:
        _check_order(names, each, key, orders)
        copies = [cells[at].pop(column.name) for at, column in each.cells.items()]
        first[each.name] = copies[0]
    holds_labels = [
        {name for name in kept if not are_probabilities(table.frame[name])}
        for table, kept in zip(tables, cells, strict=True)
    ]
    shared = _shared_columns(names, cells, holds_labels)
    own = {}
    for model, table, read, labels in zip(models, cells, tables, holds_labels, strict=True):
        # Each model may have had folds and weights of its own, which are no predictions.
        columns = [
            name
            for name in table
            if not (name in shared and (name in labels or not may_be_the_truth(name)))
            and not (table.shape[1] > 1 and is_bookkeeping(name, read.frame[name]))
        ]
        for name in columns:
            own[model if len(columns) == 1 else f"{model}: {name}"] = table[name]
    # The last column is the default label.
    others = sorted([*own.items(), *shared.items()], key=lambda pair: may_be_the_truth(pair[0]))
    return pd.DataFrame(first | dict(others)).to_csv(index=False).encode()


def _read(name: str, data: bytes, options: Options) -> Table:
    try:
        return read_with(data, options, may_have_one_column=True)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def _cells(table: Table) -> pd.DataFrame:
    """As typed, except that numbers with a decimal comma get a point."""
    if table.layout.decided.decimal != ",":
        return table.typed
    fractions = table.frame.select_dtypes("float").loc[:, lambda numbers: (numbers % 1).any()]
    return table.typed.assign(**fractions.astype("str"))


def _check_lengths(names: Sequence[str], tables: Sequence[Table]) -> None:
    for name, table in zip(names, tables, strict=True):
        if len(table.frame) != len(tables[0].frame):
            raise InputError(
                f"{name} has {counted(len(table.frame), 'row')}, and {names[0]} has "
                f"{len(tables[0].frame):,}. Every file must hold the same rows."
            )


def _find_ids(tables: Sequence[Table]) -> list[_Ids]:
    """Those that several files have, under names that differ at most in case and punctuation."""
    by_letters: dict[str, dict[int, str]] = defaultdict(dict)
    for at, table in enumerate(tables):
        for name in table.frame:
            if _tells_rows_apart(table, name):
                by_letters[letters_of(name)].setdefault(at, name)
    _merge_renamed_ids(by_letters, tables)
    found = [
        _Ids(
            {at: _comparable(tables[at], name) for at, name in held.items()},
            any(_is_marked(tables[at], name) for at, name in held.items()),
            any(_has_fractions(tables[at].frame[name]) for at, name in held.items()),
        )
        for held in by_letters.values()
        if len(held) >= min(2, len(tables))
    ]
    marked = [ids for ids in found if ids.is_marked]
    if len(tables[0].frame) < _ENOUGH_ROWS:
        return marked or [ids for ids in found if ids.has_same_values]
    return marked + [ids for ids in found if not ids.is_marked]


def _merge_renamed_ids(by_letters: dict[str, dict[int, str]], tables: Sequence[Table]) -> None:
    """Take columns such as id and sample_id as one, if they hold the same ids in other files."""
    first_with: dict[frozenset[str], dict[int, str]] = {}
    for letters in [letters for letters in by_letters if letters.endswith("id")]:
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
    """As typed, since a long id is too long for a float. But the number 7.0 is 7."""
    cells = table.typed[name].fillna("").str.strip()
    is_number = table.frame[name].dtype.kind in "iuf"
    return cells.str.replace(r"\.0+$", "", regex=True) if is_number else cells


def _key(with_same_values: Sequence[_Ids], found: Sequence[_Ids], n_files: int) -> _Ids | None:
    """The ids to match rows by. Failing that, those that show which row a file lacks."""
    for ids in [*with_same_values, *(ids for ids in found if not ids.has_fractions)]:
        if len(ids.cells) == n_files and all(cells.is_unique for cells in ids.cells.values()):
            return ids
    return None


def _order(names: Sequence[str], key: _Ids | None, at: int, n_rows: int) -> np.ndarray:
    """For each row of the first file, its position in another."""
    if key is None:
        return np.arange(n_rows)
    positions = pd.Index(key.cells[at]).get_indexer(pd.Index(key.first))
    if (positions < 0).any():
        raise InputError(
            f"{names[at]} has no row whose “{key.name}” is {key.first[positions.argmin()]}, as "
            f"{names[0]} has. Every file must hold the same rows."
        )
    return positions


def _check_order(
    names: Sequence[str], ids: _Ids, key: _Ids | None, orders: Sequence[np.ndarray]
) -> None:
    first, *others = ids.cells
    for at in others:
        if np.array_equal(ids.cells[at].iloc[orders[at]], ids.first.iloc[orders[first]]):
            continue
        if key is not None:
            raise InputError(
                f"“{key.name}” and “{ids.name}” pair the rows of {names[first]} and {names[at]} "
                "differently. Remove the column that does not identify a row from the files."
            )
        raise InputError(
            f"“{ids.name}” has a different order in {names[at]} than in {names[first]}. Give "
            "every file that column, with no value twice, or give all their rows in the same "
            "order."
        )


def _shared_columns(
    names: list[str], tables: list[pd.DataFrame], holds_labels: list[set[str]]
) -> dict[str, pd.Series]:
    """The truth, and whatever else all the files repeat beside their own predictions."""
    shared, reordered = {}, []
    are_copies = all(table.equals(tables[0]) for table in tables)
    for column in dict.fromkeys(name for table in tables for name in table):
        holders = [at for at, labels in enumerate(holds_labels) if column in labels]
        if not holders and not are_copies and not may_be_the_truth(column):
            holders = [at for at, table in enumerate(tables) if column in table]
        copies = [tables[at][column] for at in holders]
        others = [at for at in holders if not tables[at][column].equals(copies[0])]
        if others:
            if is_surely_the_truth(column):
                raise _differing(column, names[holders[0]], names[others[0]])
            if may_be_the_truth(column) and _is_reordered(copies[0], tables[others[0]][column]):
                reordered.append(_differing(column, names[holders[0]], names[others[0]]))
            continue
        is_repeated = len(holders) == len(tables) > 1 and all(t.shape[1] > 1 for t in tables)
        # Models may agree on every row, as they do on a few easy ones.
        if holders and (may_be_the_truth(column) or (is_repeated and not _is_own(column))):
            shared[column] = copies[0]
    if reordered and not any(map(may_be_the_truth, shared)):
        raise reordered[0]
    return shared


def _is_own(column: str) -> bool:
    return is_named_as_a_model(column) or letters_of(column) in ("score", "confidence")


def _is_reordered(first: pd.Series, second: pd.Series) -> bool:
    """Whether they hold the same labels, but agree hardly more than shuffled copies would."""
    counts = first.value_counts().sort_index()
    if len(first) < _ENOUGH_ROWS or not counts.equals(second.value_counts().sort_index()):
        return False
    by_chance = ((counts / len(first)) ** 2).sum()
    return bool((first == second).mean() < by_chance + (1 - by_chance) / 3)


def _differing(column: str, first_file: str, second_file: str) -> InputError:
    return InputError(
        f"“{column}” differs between {first_file} and {second_file}. Give every file the same "
        "rows in the same order, or a column of ids."
    )
