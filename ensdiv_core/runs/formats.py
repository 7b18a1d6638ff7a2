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
from ensdiv_core.runs.files import Files
from ensdiv_core.tables.task import Task


def write_request(files: Files, task: Task, plan: Plan) -> dict[str, Any]:
    """The rows and folds are kept as they were, so no later reader or shuffle can change them."""
    folds = plan.folds(task)
    keys = {"groups": task.groups, "times": task.times}
    rows = {"y": task.y} | {name: key for name, key in keys.items() if key is not None}
    return {
        "plan": asdict(plan),
        "features": files.put(task.X.to_parquet()),
        "rows": files.put(_pack(**rows, **_numbered([fold._asdict() for fold in folds]))),
        "label": task.label,
        "classes": task.classes,
        "positive": task.positive,
    }


def read_plan(request: dict[str, Any]) -> Plan:
    plan = request["plan"]
    base = plan["base"] and Recipe(**plan["base"])
    return Plan(**plan | {"settings": Settings(**plan["settings"]), "base": base})


def read_task(files: Files, request: dict[str, Any]) -> tuple[Task, list[Fold]]:
    X = pd.read_parquet(io.BytesIO(files.get(request["features"])))
    rows = _unpack(files.get(request["rows"]))
    folds = [Fold(**fold) for fold in _unnumbered(rows)]
    classes = tuple(request["classes"])
    return Task(
        X, label=request["label"], classes=classes, positive=request["positive"], **rows
    ), folds


def write_iteration(iteration: Iteration) -> bytes:
    return _pack(**vars(iteration))


def read_iteration(data: bytes) -> Iteration:
    return Iteration(**_unpack(data))


def write_round(round_: Round) -> bytes:
    return _pack(
        members=json.dumps([asdict(member) for member in round_.members]),
        held_out=round_.held_out,
        held_out_vote=round_.vote,
        **vars(round_.own),
        **vars(round_.last_iteration),
    )


def read_round(data: bytes) -> Round:
    arrays = _unpack(data)
    members = tuple(
        Member(tuple(m["subset"]), m["learner"], m["scale"], tuple(m["offsets"]))
        for m in json.loads(arrays.pop("members"))
    )
    held_out, vote = arrays.pop("held_out"), arrays.pop("held_out_vote")
    own = OwnScore(*(arrays.pop(field.name) for field in fields(OwnScore)))
    return Round(members, held_out, vote, own, Iteration(**arrays))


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


def _pack(**arrays: Any) -> bytes:
    buffer = io.BytesIO()
    np.savez_compressed(buffer, **arrays)
    return buffer.getvalue()


def _unpack(data: bytes) -> dict[str, Any]:
    with np.load(io.BytesIO(data), allow_pickle=False) as archive:
        return {name: array if array.ndim else array.item() for name, array in archive.items()}
