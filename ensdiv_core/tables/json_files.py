"""The table in a file of JSON or JSON Lines."""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any

import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.messages import listed, quoted
from ensdiv_core.tables.contents import Contents
from ensdiv_core.tables.limits import check_shape, is_too_sparse
from ensdiv_core.tables.packing import Packing

# A column's name may also start with { or [, so more is asked.
_START = re.compile(
    rb'\s*(?:\[\s*)?\{\s*"(?:[^"\\\n]|\\.)*"\s*:|\s*\[\s*\[\s*(?:["\d-]|null|true|false)[^\]]*\]\s*[,\]]'
    rb"|\s*\[[^\[\]\n]*,[^\[\]\n]*\]\n\[|\s*(?:\[\s*\]|\{\s*\})\s*\Z"
)
_NOT_SPACE = re.compile(r"\S")
_EXACT_IN_A_FLOAT = 2**53

_Record = dict[str, Any]


def is_json(text: bytes) -> bool:
    return bool(_START.match(text))


def read(text: str, expected: Collection[str]) -> Contents:
    """Find the table. An object of mostly `expected` columns is one row, whatever else it holds."""
    try:
        values = list(_values(text))
        listing = "lines" if len(values) > 1 else "row" * _is_one_row(values[0], expected)
        keys, table = ((), values) if listing else _unwrapped(values[0])
        orient, cells = _cells(table)
        frame = pd.DataFrame({at: _column(cells.iloc[:, at]) for at in range(cells.shape[1])})
    except json.JSONDecodeError as error:
        raise InputError(
            "The file is not valid JSON at line {line:,}, character {column:,}: {reason}. Correct "
            "it there or, if it is cut short, save it again.",
            line=error.lineno,
            column=error.colno,
            reason=error.msg.removesuffix(" at"),
        ) from error
    except InputError:
        raise
    except (RecursionError, ValueError, OverflowError) as error:
        raise _no_table() from error
    return Contents(
        "JSON",
        frame.set_axis(cells.columns.astype("str"), axis=1),
        has_names=orient != "values",
        packing=Packing(variant=f"{orient} {listing}".strip(), keys=keys),
    )


def _no_table() -> InputError:
    return InputError(
        "The JSON file holds no table. Save a list with one object for each row, or one object "
        "on each line."
    )


def _values(text: str) -> Iterator[Any]:
    decoder, end = json.JSONDecoder(), 0
    while start := _NOT_SPACE.search(text, end):
        value, end = decoder.raw_decode(text, start.start())
        yield value


def _is_one_row(value: Any, expected: Collection[str]) -> bool:
    if not isinstance(value, dict):
        return False
    single = {name for name, cell in _flattened(value) if not isinstance(cell, list)}
    is_flat = not any(isinstance(cell, list | dict) for cell in value.values())
    return is_flat or len(single.intersection(expected)) > len(single) / 2 > 0


def _unwrapped(value: Any) -> tuple[tuple[str, ...], Any]:
    """Give the one list of rows that an object wraps, with its keys, or else the value itself."""
    level = [((), value)] if isinstance(value, dict) and not _is_split(value) else list[Any]()
    while level:
        inner = [((*keys, key), each) for keys, outer in level for key, each in outer.items()]
        lists = [(keys, each) for keys, each in inner if _is_list_of(each, dict)]
        lists = [pair for pair in lists if pair[0][-1] == "data"] or lists
        if len(lists) > 1:
            raise InputError(
                "The JSON file holds several tables: {names}. Save the one that you want alone.",
                names=listed(quoted(".".join(keys) for keys, _ in lists)),
            )
        if lists:
            return lists[0]
        level = [(keys, each) for keys, each in inner if isinstance(each, dict)]
    return (), value


def _is_list_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, kind) for v in value)


def _is_split(value: _Record) -> bool:
    return isinstance(value.get("columns"), list) and _is_list_of(value.get("data"), list)


def _cells(table: Any) -> tuple[str, pd.DataFrame]:
    """Give the table's orient, by pandas' name where it has one, and its cells as parsed."""
    if _is_list_of(table, dict):
        return "records", _of_records(table)
    if _is_list_of(table, list):
        if _is_list_of(table[0], str) and not _is_list_of(table[-1], str):
            return "header", _of_rows(table[1:], table[0])
        return "values", _of_rows(table, [""] * len(table[0]))
    if not isinstance(table, dict):
        raise _no_table()
    if _is_split(table):
        return "split", _of_rows(table["data"], list(map(str, table["columns"])))
    parts = list(table.values())
    if _is_list_of(parts, list):
        check_shape(len(parts[0]), len(parts))
        return "columns", pd.DataFrame(table, dtype=object)
    if not _is_list_of(parts, dict):
        raise _no_table()
    if _are_columns(table):
        orient, cells = "columns", _of_records(parts, flatten=False).T.set_axis(list(table), axis=1)
        check_shape(*cells.shape)
    else:
        orient, cells = "index", _of_records(parts).set_axis(list(table))
    if not cells.index.str.isdecimal().all():
        cells = cells.reset_index(names="", allow_duplicates=True)
    return orient, cells.reset_index(drop=True)


def _are_columns(table: dict[str, _Record]) -> bool:
    """Say whether each inner object is a column and not a row. pandas writes both."""
    first = next(iter(table.values()))
    inner, outer = (all(map(str.isdecimal, keys)) for keys in (first, table))
    if inner != outer:
        return inner
    # A row can mix text and numbers, while a column hardly does.
    down = {isinstance(cell, str) for cell in first.values() if cell is not None}
    tops = (next(iter(part.values()), None) for part in table.values())
    across = {isinstance(cell, str) for cell in tops if cell is not None}
    return len(down) < len(across) if len(down) != len(across) else len(first) >= len(table)


def _of_rows(rows: list[list[Any]], names: list[str]) -> pd.DataFrame:
    check_shape(len(rows), len(names))
    for number, row in enumerate(rows, start=1):
        if len(row) != len(names):
            raise InputError(
                "Row {row:,} of the JSON file has {n_values:# value|# values}, but the table has "
                "{n_columns:# column|# columns}. Write null for each missing value.",
                row=number,
                n_values=len(row),
                n_columns=len(names),
            )
    return pd.DataFrame(rows, columns=names, dtype=object)


def _of_records(records: list[_Record], flatten: bool = True) -> pd.DataFrame:
    rows = [dict(_flattened(record)) for record in records] if flatten else records
    names = dict.fromkeys(name for row in rows for name in row)
    if flatten:
        check_shape(len(rows), len(names))
    if is_too_sparse(len(rows), len(names), sum(map(len, rows))):
        raise InputError(
            "The JSON file's {n_objects:,} objects have {n_keys:,} different keys, and each has "
            "only a few of them. Keep the keys that most objects have.",
            n_objects=len(rows),
            n_keys=len(names),
        )
    cells = pd.DataFrame(rows, columns=list(names), dtype=object)
    # A null in place of an inner object only says that its values are missing.
    outer = {name.rpartition(".")[0] for name in names} & set(names)
    return cells.drop(columns=[name for name in outer if not cells[name].count()])


def _flattened(record: _Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _column(cells: pd.Series) -> pd.Series:
    """Give numbers if every value is one that a float holds exactly, and otherwise text."""
    filled = cells.dropna()
    if all(type(v) is float or (type(v) is int and abs(v) <= _EXACT_IN_A_FLOAT) for v in filled):
        return pd.to_numeric(cells) if len(filled) else cells.astype(float)
    text = [v if isinstance(v, str) else json.dumps(v, ensure_ascii=False) for v in filled]
    return pd.Series(text, filled.index, "str").reindex(cells.index)
