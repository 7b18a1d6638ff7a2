"""One table of predictions from a file for each model."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from ensdiv_core.errors import InputError, first_line
from ensdiv_core.tables.file_names import model_names
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.reading import Table, read_bytes, read_with
from ensdiv_core.tables.roles import is_bookkeeping
from ensdiv_core.tables.row_keys import differing, is_a_models_own, is_reordered, pair_rows
from ensdiv_core.tables.truth import are_probabilities, is_surely_the_truth, may_be_the_truth

NamedFile = tuple[str, bytes]


def named_files(paths: Sequence[Path]) -> list[NamedFile]:
    """Read the files. A name keeps its folders, since they may be all that names the model."""
    return [(path.as_posix(), read_bytes(path)) for path in paths]


def join_files(files: Sequence[NamedFile], options: Options) -> bytes:
    """Give CSV with each file's own columns under its model's name, and shared columns once."""
    return join_tables([name for name, _ in files], read_files(files, options))


def read_files(files: Sequence[NamedFile], options: Options) -> list[Table]:
    return [_read(name, data, options) for name, data in files]


def join_tables(names: list[str], tables: Sequence[Table], known: Sequence[str] = ()) -> bytes:
    """Join files that have been read. `known` names the models that they are expected to be of."""
    models = model_names(names, known)
    _check_lengths(names, tables)
    orders, ids = pair_rows(names, tables)
    cells = [
        _cells(table).iloc[order].reset_index(drop=True)
        for table, order in zip(tables, orders, strict=True)
    ]
    first = {}
    for each in ids:
        copies = [cells[at].pop(column.name) for at, column in each.cells.items()]
        first[each.name] = copies[0]
    holds_labels = [
        {name for name in kept if not are_probabilities(table.frame[name])}
        for table, kept in zip(tables, cells, strict=True)
    ]
    shared = _shared_columns(names, cells, holds_labels)
    own = {}
    for model, own_cells, table, labels in zip(models, cells, tables, holds_labels, strict=True):
        # Each model may have had folds and weights of its own, which are no predictions.
        columns = [
            name
            for name in own_cells
            if not (name in shared and (name in labels or not may_be_the_truth(name)))
            and not (own_cells.shape[1] > 1 and is_bookkeeping(name, table.frame[name]))
        ]
        for name in columns:
            own[model if len(columns) == 1 else f"{model}: {name}"] = own_cells[name]
    # The last column is the default label.
    others = sorted([*own.items(), *shared.items()], key=lambda pair: may_be_the_truth(pair[0]))
    return pd.DataFrame(first | dict(others)).to_csv(index=False).encode()


def _read(name: str, data: bytes, options: Options) -> Table:
    try:
        return read_with(data, options, may_have_one_column=True)
    except InputError as error:
        raise InputError("{file}: {problem}", file=name, problem=first_line(error)) from error


def _cells(table: Table) -> pd.DataFrame:
    """Give the cells as typed, except that numbers with a decimal comma get a point."""
    if table.layout.decided.decimal != ",":
        return table.typed
    fractions = table.frame.select_dtypes("float").loc[:, lambda numbers: (numbers % 1).any()]
    return table.typed.assign(**fractions.astype("str"))


def _check_lengths(names: Sequence[str], tables: Sequence[Table]) -> None:
    for name, table in zip(names, tables, strict=True):
        if len(table.frame) != len(tables[0].frame):
            raise InputError(
                "{file} has {n_rows:# row|# rows}, and {first_file} has {n_first_rows:,}. "
                "Every file must hold the same rows.",
                file=name,
                n_rows=len(table.frame),
                first_file=names[0],
                n_first_rows=len(tables[0].frame),
            )


def _shared_columns(
    names: list[str], tables: list[pd.DataFrame], holds_labels: list[set[str]]
) -> dict[str, pd.Series]:
    """Give the truth, and whatever else all the files repeat beside their own predictions."""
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
                raise differing(column, names[holders[0]], names[others[0]])
            if may_be_the_truth(column) and is_reordered(copies[0], tables[others[0]][column]):
                reordered.append(differing(column, names[holders[0]], names[others[0]]))
            continue
        is_repeated = len(holders) == len(tables) > 1 and all(t.shape[1] > 1 for t in tables)
        # Models may agree on every row, as they do on a few easy ones.
        if holders and (may_be_the_truth(column) or (is_repeated and not is_a_models_own(column))):
            shared[column] = copies[0]
    if reordered and not any(map(may_be_the_truth, shared)):
        raise reordered[0]
    return shared
