"""The largest table that is read."""

from typing import Literal

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, paragraph

MAX_BYTES = 500 * 2**20
MAX_ROWS = 5_000_000
MAX_COLUMNS = 65_000
MAX_CELLS = 250_000_000
MAX_CLASSES = 200
MAX_MODELS = 60
"""In a table of predictions."""
# A cell takes up to 60 bytes while it is read, even one that the file does not hold. So a table
# with more cells than this must hold a fair share of them.
MAX_CELLS_IF_SPARSE = 5_000_000
_FAIR_SHARE = 0.1
_WAY_ON = Message("Keep a sample of the rows, or fewer columns.")


def check_bytes(
    size: int, what: Literal["file", "expanded_file", "expanded_workbook"] = "file"
) -> None:
    if size <= MAX_BYTES:
        return
    megabytes = MAX_BYTES // 2**20
    problems = {
        "file": Message(
            "The file is larger than the limit of {megabytes} MB.", megabytes=megabytes
        ),
        "expanded_file": Message(
            "Once expanded, the file is larger than the limit of {megabytes} MB.",
            megabytes=megabytes,
        ),
        "expanded_workbook": Message(
            "Once expanded, the workbook is larger than the limit of {megabytes} MB.",
            megabytes=megabytes,
        ),
    }
    raise InputError(paragraph(problems[what], _WAY_ON))


def is_too_sparse(rows: int, columns: int, n_stored: int) -> bool:
    """Say whether the table would take far more memory than the `n_stored` cells in its file."""
    return rows * columns > max(MAX_CELLS_IF_SPARSE, n_stored / _FAIR_SHARE)


def check_shape(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        problem = Message(
            "The table has {n:,} rows, and the limit is {limit:,}.", n=rows, limit=MAX_ROWS
        )
    elif columns > MAX_COLUMNS:
        problem = Message(
            "The table has {n:,} columns, and the limit is {limit:,}.", n=columns, limit=MAX_COLUMNS
        )
    elif rows * columns > MAX_CELLS:
        problem = Message(
            "The table has {n:,} cells, and the limit is {limit:,}.",
            n=rows * columns,
            limit=MAX_CELLS,
        )
    else:
        return
    raise InputError(paragraph(problem, _WAY_ON))
