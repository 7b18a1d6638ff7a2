"""The largest table that is read."""

from ensdiv_core.errors import InputError

MAX_BYTES = 500 * 2**20
MAX_ROWS = 5_000_000
MAX_COLUMNS = 50_000
MAX_CELLS = 250_000_000
MAX_CLASSES = 200
MAX_MODELS = 60
"""In a table of predictions."""
# A cell takes up to 60 bytes while it is read, even one that the file does not hold. So a table
# with more cells than this must hold a fair share of them.
MAX_CELLS_IF_SPARSE = 5_000_000
_FAIR_SHARE = 0.1


def check_bytes(size: int, what: str = "The file") -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{what} is larger than the limit of {MAX_BYTES // 2**20} MB. "
            "Keep a sample of the rows, or fewer columns."
        )


def is_too_sparse(rows: int, columns: int, n_stored: int) -> bool:
    """Whether the table would take far more memory than the `n_stored` cells in its file."""
    return rows * columns > max(MAX_CELLS_IF_SPARSE, n_stored / _FAIR_SHARE)


def check_shape(rows: int, columns: int) -> None:
    sizes = {
        "rows": (rows, MAX_ROWS),
        "columns": (columns, MAX_COLUMNS),
        "cells": (rows * columns, MAX_CELLS),
    }
    for unit, (size, limit) in sizes.items():
        if size > limit:
            raise InputError(
                f"The table has {size:,} {unit}, and the limit is {limit:,}. "
                "Keep a sample of the rows, or fewer columns."
            )
