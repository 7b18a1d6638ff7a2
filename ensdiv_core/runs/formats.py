"""How a search is stored: JSON, Parquet and NumPy archives, under the store's schema version."""

import io
import json
from dataclasses import asdict, fields
from typing import Any

import numpy as np
import pandas as pd

from ensdiv_core.mcsbfs.events import Iteration, Member, OwnScore
from ensdiv_core.mcsbfs.held_out import Plan, Round
from ensdiv_core.mcsbfs.settings import Settings
from ensdiv_core.models.catalogue import Recipe
from ensdiv_core.models.folds import Fold
from ensdiv_core.runs.files import Files, digest_of
from ensdiv_core.tables.task import Task


def write_task(task: Task, folds: list[Fold]) -> tuple[dict[str, Any], list[bytes]]:
    """The rows and folds are kept as they were, so no later reader or shuffle can change them."""
    keys = {"groups": task.groups, "times": task.times}
    per_row = {"y": task.y} | {name: key for name, key in keys.items() if key is not None}
    features = task.X.to_parquet()
    rows = pack(**per_row, **_numbered([fold._asdict() for fold in folds]))
    stored = {
        "label": task.label,
        "classes": task.classes,
        "positive": task.positive,
        "notices": task.notices,
    }
    return stored | {"features": digest_of(features), "rows": digest_of(rows)}, [features, rows]


def read_task(files: Files, stored: dict[str, Any]) -> tuple[Task, list[Fold]]:
    X = pd.read_parquet(io.BytesIO(files.get(stored["features"])))
    per_row = unpack(files.get(stored["rows"]))
    folds = [Fold(**fold) for fold in _unnumbered(per_row)]
    about = stored["label"], tuple(stored["classes"]), stored["positive"], tuple(stored["notices"])
    return Task(X, per_row.pop("y"), *about, **per_row), folds


def read_settings(stored: dict[str, Any]) -> Settings:
    """Schema 1 recorded no version of the method, as there was only one."""
    return Settings(**stored) if "version" in stored else Settings(**stored, version=1)


def read_plan(stored: dict[str, Any]) -> Plan:
    base = stored["base"] and Recipe(**stored["base"])
    return Plan(read_settings(stored["settings"]), base, stored["n_folds"], stored["seed"])


def write_iteration(iteration: Iteration) -> bytes:
    return pack(**vars(iteration))


def read_iteration(data: bytes) -> Iteration:
    return Iteration(**unpack(data))


def write_round(round_: Round) -> bytes:
    return pack(
        members=json.dumps([asdict(member) for member in round_.members]),
        held_out=round_.held_out,
        held_out_vote=round_.vote,
        inverse_temperature=round_.inverse_temperature,
        **vars(round_.own),
        **vars(round_.last_iteration),
    )


def read_round(data: bytes) -> Round:
    arrays = unpack(data)
    members = tuple(
        Member(tuple(m["subset"]), m["learner"], m["scale"], tuple(m["offsets"]))
        for m in json.loads(arrays.pop("members"))
    )
    held_out, vote = arrays.pop("held_out"), arrays.pop("held_out_vote")
    own = OwnScore(*(arrays.pop(field.name) for field in fields(OwnScore)))
    factor = arrays.pop("inverse_temperature", 1.0)  # Schema 1 has none.
    return Round(members, held_out, vote, own, Iteration(**arrays), factor)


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
