"""How tasks and searches are stored: as JSON, Parquet and NumPy archives."""

import io
from dataclasses import dataclass, fields
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from ensdiv_core import messages
from ensdiv_core.candidates.trainer import CrossValidation, Trainer
from ensdiv_core.learners.folds import Fold
from ensdiv_core.runs.files import Files, digest_of
from ensdiv_core.search.events import Iteration, OwnVotes
from ensdiv_core.search.held_out import Round
from ensdiv_core.search.member import Member
from ensdiv_core.tables.task import Task


@dataclass(frozen=True)
class StoredTask:
    label: str
    classes: tuple[str, ...]
    positive: int | None
    notices: str
    """Messages, as JSON."""
    features: str
    """The digest of a Parquet file."""
    rows: str
    """The digest of the classes, groups, times and folds."""
    cuts: tuple[float, ...] = ()

    @property
    def positive_class(self) -> str | None:
        return None if self.positive is None else self.classes[self.positive]


def write_task(task: Task, folds: list[Fold]) -> tuple[StoredTask, list[bytes]]:
    """Give the task's record, and the files that it names.

    The rows and folds are kept as they were, so no later reader or shuffle can change them.
    """
    keys = {"groups": task.groups, "times": task.times}
    per_row = {"y": task.y} | {name: key for name, key in keys.items() if key is not None}
    features = task.X.to_parquet()
    rows = pack(**per_row, **_numbered([fold._asdict() for fold in folds]))
    about = task.label, task.classes, task.positive, messages.to_json(task.notices)
    return StoredTask(*about, digest_of(features), digest_of(rows), task.cuts), [features, rows]


def read_task(files: Files, stored: StoredTask) -> tuple[Task, list[Fold]]:
    X = pd.read_parquet(io.BytesIO(files.get(stored.features)))
    per_row = unpack(files.get(stored.rows))
    folds = [Fold(**fold) for fold in _unnumbered(per_row)]
    about = stored.label, stored.classes, stored.positive, tuple(messages.from_json(stored.notices))
    return Task(X, per_row.pop("y"), *about, **per_row, cuts=stored.cuts), folds


def read_cross_validation(files: Files, stored: StoredTask, trainer: Trainer) -> CrossValidation:
    task, folds = read_task(files, stored)
    return CrossValidation(task, trainer, folds)


def read_folds(files: Files, stored: StoredTask) -> list[Fold]:
    return [Fold(**fold) for fold in _unnumbered(unpack(files.get(stored.rows)))]


def write_iteration(iteration: Iteration) -> bytes:
    return pack(**vars(iteration))


def read_iteration(data: bytes) -> Iteration:
    return Iteration(**unpack(data))


def write_round(round_: Round) -> bytes:
    return pack(
        members=msgspec.json.encode(round_.members).decode(),
        held_out=round_.held_out,
        held_out_vote=round_.vote,
        inverse_temperature=round_.inverse_temperature,
        calibration_method=round_.calibration_method,
        is_enough=np.array(round_.is_enough, bool),
        **vars(round_.own),
        **vars(round_.last_iteration),
    )


def read_round(data: bytes) -> Round:
    arrays = unpack(data)
    members = msgspec.json.decode(arrays.pop("members"), type=tuple[Member, ...])
    held_out, vote = arrays.pop("held_out"), arrays.pop("held_out_vote")
    own = OwnVotes(**{field.name: arrays.pop(field.name) for field in fields(OwnVotes)})
    calibration = arrays.pop("inverse_temperature"), arrays.pop("calibration_method")
    is_enough = tuple(map(bool, arrays.pop("is_enough", ())))
    return Round(members, held_out, vote, own, Iteration(**arrays), *calibration, is_enough)


def _numbered(records: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        f"{n}.{key}": value for n, record in enumerate(records) for key, value in record.items()
    }


def _unnumbered(arrays: dict[str, Any]) -> list[dict[str, Any]]:
    """Take out of `arrays` what `_numbered` put in."""
    records: dict[str, dict[str, Any]] = {}
    for name in [name for name in arrays if "." in name]:
        number, key = name.split(".")
        records.setdefault(number, {})[key] = arrays.pop(name)
    return list(records.values())


def pack(**arrays: Any) -> bytes:
    buffer = io.BytesIO()
    np.savez_compressed(buffer, **arrays)
    return buffer.getvalue()


def unpack(data: bytes) -> dict[str, Any]:
    with np.load(io.BytesIO(data), allow_pickle=False) as archive:
        return {name: array if array.ndim else array.item() for name, array in archive.items()}
