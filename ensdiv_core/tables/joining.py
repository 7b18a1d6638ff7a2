"""One table of predictions from a file for each model."""

import re
from collections.abc import Sequence

import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.tables.grid import unique_names
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.reading import Table, read_with
from ensdiv_core.tables.truth import are_probabilities, is_surely_the_truth, may_be_the_truth
from ensdiv_core.words import counted

# Without these, rf_oof.csv and rf_test.csv are both of the model rf.
_PART = re.compile(
    r"(?<![^\W_])(oof|cv|train|test|val|valid|validation|holdout|sub|submission|pred|preds|"
    r"predictions?|proba?s?|probabilities)(?![^\W_])",
    re.I,
)
_ID_NAME = re.compile(r"(?i:id|index|row|.*[\W_]id)|.*[a-z]I[dD]")

NamedFile = tuple[str, bytes]


def join_files(files: Sequence[NamedFile], options: Options) -> bytes:
    """CSV with each file's own columns under its model's name, and shared columns once.

    Rows are matched by an id column that every file has, or else by position.
    """
    names = [name for name, _ in files]
    tables = [_read(name, data, options) for name, data in files]
    key = _shared_id(tables)
    cells = _aligned(names, [_cells(table) for table in tables], key)
    holds_labels = [
        {name for name, column in table.frame.items() if not are_probabilities(column)}
        for table in tables
    ]
    shared = _shared_columns(names, cells, holds_labels, key)
    own = {}
    for model, table, labels in zip(_model_names(names), cells, holds_labels, strict=True):
        columns = [name for name in table if not (name in shared and name in labels)]
        for name in columns:
            own[model if len(columns) == 1 else f"{model}: {name}"] = table[name]
    first = {key: shared.pop(key)} if key else {}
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


def _shared_id(tables: Sequence[Table]) -> str | None:
    for column in tables[0].columns:
        is_id = column.kind == "identifier" or _ID_NAME.fullmatch(column.name)
        if is_id and all(column.name in t.frame and t.typed[column.name].is_unique for t in tables):
            return column.name
    return None


def _aligned(names: list[str], tables: list[pd.DataFrame], key: str | None) -> list[pd.DataFrame]:
    first, aligned = tables[0], []
    for name, table in zip(names, tables, strict=True):
        if len(table) != len(first):
            raise InputError(
                f"{name} has {counted(len(table), 'row')}, and {names[0]} has {len(first):,}. "
                "Every file must hold the same rows."
            )
        if key is not None:
            positions = pd.Index(table[key]).get_indexer(first[key])
            if (positions < 0).any():
                raise InputError(
                    f"{name} has no row whose “{key}” is {first[key][positions.argmin()]}, as "
                    f"{names[0]} has. Every file must hold the same rows."
                )
            table = table.iloc[positions].reset_index(drop=True)
        aligned.append(table)
    return aligned


def _shared_columns(
    names: list[str], tables: list[pd.DataFrame], holds_labels: list[set[str]], key: str | None
) -> dict[str, pd.Series]:
    """The id, the truth, and whatever else all the files repeat beside their own predictions."""
    shared = {}
    for column in dict.fromkeys(name for table in tables for name in table):
        holders = [at for at, labels in enumerate(holds_labels) if column in labels]
        copies = [tables[at][column] for at in holders]
        others = [at for at in holders if not tables[at][column].equals(copies[0])]
        if others and is_surely_the_truth(column):
            raise InputError(
                f"“{column}” differs between {names[holders[0]]} and {names[others[0]]}. Give "
                "every file the same rows in the same order, or a column of ids."
            )
        is_repeated = len(holders) == len(tables) > 1 and all(
            len(table.columns.drop([key, column], errors="ignore")) for table in tables
        )
        if holders and not others and (column == key or may_be_the_truth(column) or is_repeated):
            shared[column] = copies[0]
    return shared


def _model_names(file_names: Sequence[str]) -> tuple[str, ...]:
    stems = [re.sub(r"(\.[a-z]\w*)+$", "", name, flags=re.I) for name in file_names]
    return unique_names([_PART.sub("", stem).strip(" _-.") or stem for stem in stems])
