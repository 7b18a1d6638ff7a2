"""The published study's figures, and which tables they are about."""

import hashlib
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from ensdiv_core.messages import Message
from ensdiv_core.tables.task import Task

STUDY = Message(
    "Published figures are quoted from the MCSBFS study, 高维数据实体分辨多分类器方法. It does "
    "not say which rows guided its search. Its figures lie near the optimistic "
    "ones, which suggests that the test rows did, but does not prove it."
)


def published() -> pd.DataFrame:
    """Give the study's scores as fractions, by data and method."""
    return _read("published.csv").set_index(["data", "method"]) / 100


def study_set(task: Task) -> str | None:
    """Give the study's name for this table, if it is one of its ten.

    It decides only what is quoted.
    """
    known = _read("published_tables.csv")
    known = known[known["rows"] == len(task.y)]
    if known.empty:
        return None
    return next(iter(known["data"][known["checksum"] == checksum(task)]), None)


def checksum(task: Task) -> str:
    """Give a checksum of each class's numbers.

    Names and the order of rows and columns do not change it.
    """
    numbers = task.X.select_dtypes("number").to_numpy(np.float32) + 0.0
    by_class = [np.sort(numbers[task.y == label], axis=None) for label in np.unique(task.y)]
    digests = sorted(hashlib.sha256(values.tobytes()).digest() for values in by_class)
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16]


@cache
def _read(name: str) -> pd.DataFrame:
    return pd.read_csv(Path(__file__).with_name(name), comment="#", dtype={"checksum": str})
