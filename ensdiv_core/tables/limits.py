"""The largest table that is read."""

from ensdiv_core.errors import InputError

MAX_BYTES = 500 * 2**20
MAX_ROWS = 5_000_000
MAX_COLUMNS = 50_000
MAX_CELLS = 250_000_000
MAX_CLASSES = 200
MAX_MODELS = 60
"""In a table of predictions."""


def check_bytes(size: int, what: str = "The file") -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{what} is larger than the limit of {MAX_BYTES // 2**20} MB. "
            "Keep a sample of the rows, or fewer columns."
        )


def fits_shape(rows: int, columns: int) -> bool:
    return rows <= MAX_ROWS and columns <= MAX_COLUMNS and rows * columns <= MAX_CELLS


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
