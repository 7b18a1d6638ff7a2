"""A Parquet file's columns."""

import io

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.parquet import ParquetFile

from ensdiv_core.errors import InputError, first_line
from ensdiv_core.messages import Message
from ensdiv_core.tables.contents import Contents
from ensdiv_core.tables.limits import check_bytes, check_shape

MARK = b"PAR1"
# With a gap among them, long ids would otherwise become floats, and lose their last digits.
_WHOLE_NUMBERS = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}
_ROWS_AT_ONCE, _ROWS_IF_EXPANDED = 65_536, 1024


def read(data: bytes) -> Contents:
    try:
        _check_size(data)
        table = ParquetFile(io.BytesIO(data)).read()
        binary = [
            name
            for name, column in zip(table.column_names, table.columns, strict=True)
            if _is_binary(column)
        ]
        frame = _as_frame(table.drop_columns(binary))
    except (pa.ArrowException, OSError) as error:
        raise InputError(
            "The Parquet file is damaged. Save it again. {reason}", reason=first_line(error)
        ) from error
    frame.columns = [_flat_name(name) for name in frame.columns]
    frame = frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)
    declared = {str(name): "category" for name in frame.select_dtypes("category")}
    notices = tuple(
        Message("“{column}” holds binary data, and is left out.", column=name) for name in binary
    )
    return Contents("Parquet", frame.rename(columns=str), kinds=declared, notices=notices)


def _as_frame(table: pa.Table) -> pd.DataFrame:
    try:
        return table.to_pandas(types_mapper=_WHOLE_NUMBERS.get)
    except TypeError:  # pandas cannot read its own description of columns that a pivot made.
        return table.to_pandas(types_mapper=_WHOLE_NUMBERS.get, ignore_metadata=True)


def _flat_name(name: object) -> str:
    """Give one name to a column that pandas saved under several levels, as ("age", "mean")."""
    return " ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name)


def _check_size(data: bytes) -> None:
    """Refuse a file that is too large once it is expanded.

    A repeated text is stored once, so the file's own sizes do not show how far it expands.
    """
    about = ParquetFile(io.BytesIO(data)).metadata
    check_shape(about.num_rows, about.num_columns)
    groups = [about.row_group(number) for number in range(about.num_row_groups)]
    check_bytes(sum(group.total_byte_size for group in groups), "expanded_file")
    texts = {at: c.path for at, c in enumerate(about.schema) if c.physical_type == "BYTE_ARRAY"}
    # Arrow cannot read delta-encoded text as a dictionary. That is expanded a few rows at a time.
    deltas = {
        at
        for at in texts
        if any("DELTA" in "".join(group.column(at).encodings) for group in groups)
    }
    as_dictionary = [path for at, path in texts.items() if at not in deltas]
    unexpanded = ParquetFile(io.BytesIO(data), read_dictionary=as_dictionary)
    rows_at_once = _ROWS_IF_EXPANDED if deltas else _ROWS_AT_ONCE
    size = 0
    for batch in unexpanded.iter_batches(rows_at_once, columns=[*texts.values()]) if texts else ():
        size += sum(map(_expanded_size, batch.columns))
        check_bytes(size, "expanded_file")


def _expanded_size(values: pa.Array) -> int:
    if pa.types.is_struct(values.type):
        return sum(map(_expanded_size, values.flatten()))
    if pa.types.is_nested(values.type):
        return _expanded_size(values.values)
    if pa.types.is_dictionary(values.type):
        return pc.sum(pc.binary_length(values.dictionary).take(values.indices)).as_py() or 0
    return values.nbytes


def _is_binary(column: pa.ChunkedArray) -> bool:
    """Say whether it holds bytes that are not text. Some programs store their text as bytes."""
    stored = getattr(
        column.type,
        "value_type" if pa.types.is_dictionary(column.type) else "storage_type",
        column.type,
    )
    if "binary" not in str(stored).partition("<")[0]:
        return False
    try:
        column.cast(pa.large_binary()).cast(pa.large_string())
    except pa.ArrowInvalid:
        return True
    return False
