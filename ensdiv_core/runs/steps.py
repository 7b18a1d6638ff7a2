"""How a step's data is kept: in its row if it is small, and otherwise as a file that the row names.

SQLite takes at most 1 GB in one value, and locks out every other process while it writes.
"""

import sqlite3
from typing import NamedTuple

from ensdiv_core.errors import InputError
from ensdiv_core.runs.files import Files, LostFileError, digest_of

MAX_BYTES_IN_A_ROW = 2**20


class StepColumns(NamedTuple):
    data: bytes
    digest: str
    is_file: bool


def columns_for(data: bytes) -> StepColumns:
    is_file = len(data) > MAX_BYTES_IN_A_ROW
    return StepColumns(b"" if is_file else data, digest_of(data), is_file)


def read(files: Files, row: sqlite3.Row) -> bytes:
    if row["is_file"]:
        try:
            return files.get(row["digest"])
        except LostFileError as error:
            raise _damaged(row) from error
    data = row["data"]
    if not isinstance(data, bytes) or digest_of(data) != row["digest"]:
        raise _damaged(row)
    return data


def _damaged(row: sqlite3.Row) -> InputError:
    return InputError(
        "A step of the run {run} is damaged or missing in the store. Repeat the run to get "
        "its results again, and then delete this one.",
        run=row["run"],
    )
