"""Version 6 stores members as recipes, texts as messages, and one id for each learner.

It also fills in all that earlier versions left out. Whatever is damaged or lost stays as it is, and
is refused when it is read.
"""

import hashlib
import io
import json
import sqlite3
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from ensdiv_core.earlier_sentences import rebuilt, rebuilt_name
from ensdiv_core.messages import to_json
from ensdiv_core.runs.files import Files, LostFileError, digest_of
from ensdiv_core.runs.migrations import recipes
from ensdiv_core.team_model.earlier_cards import layout_from_options, layout_with_columns

Json = dict[str, Any]

_METHOD_IDS = {"svm": "tuned-svm", "rbf-svm": "svm"}


def to_version_6(db: sqlite3.Connection, files: Files) -> None:
    for run, position, data in db.execute(
        "SELECT run, position, data FROM steps WHERE digest IS NULL"
    ).fetchall():
        digest = digest_of(data) if _is_well_formed(data) else ""
        db.execute(
            "UPDATE steps SET digest = ? WHERE run = ? AND position = ?", [digest, run, position]
        )
    designs = {}
    query = "SELECT id, kind, request, name, reason, status, headline FROM runs"
    for run_id, kind, old_request, name, *sentences in db.execute(query).fetchall():
        request = _BY_KIND[kind](_Run(db, files, run_id), json.loads(old_request))
        texts = [rebuilt_name(name, kind), *map(rebuilt, sentences)]
        designs[run_id] = request.get("design")
        db.execute(
            "UPDATE runs SET request = ?, name = ?, reason = ?, status = ?, headline = ?, "
            "live = NULL WHERE id = ?",
            [json.dumps(request, sort_keys=True), *(t and to_json(t) for t in texts), run_id],
        )
    for token, text in db.execute("SELECT id, choices FROM workspaces").fetchall():
        choices = {name: _choice(name, value, designs) for name, value in json.loads(text).items()}
        db.execute("UPDATE workspaces SET choices = ? WHERE id = ?", [json.dumps(choices), token])


def _is_well_formed(data: Any) -> bool:
    """A step with no digest is JSON, or an archive with checksums of its own."""
    try:
        if not data.startswith(b"PK"):
            return json.loads(data) is not None
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return archive.testzip() is None
    except Exception:  # Damaged archives raise errors of many kinds.
        return False


class _Run:
    def __init__(self, db: sqlite3.Connection, files: Files, run_id: str) -> None:
        self.db, self.files, self.id = db, files, run_id

    def steps(self, with_files: bool = True) -> Iterator[tuple[int, bytes]]:
        """Yield the position and the data of each step that is intact."""
        query = "SELECT position, digest, is_file FROM steps WHERE run = ? AND is_file <= ?"
        for position, digest, is_file in self.db.execute(query, [self.id, with_files]).fetchall():
            with suppress(LostFileError):
                query = "SELECT data FROM steps WHERE run = ? AND position = ?"
                [data] = self.db.execute(query, [self.id, position]).fetchone()
                data = self.files.get(digest) if is_file else data
                if isinstance(data, bytes) and digest_of(data) == digest:
                    yield position, data

    def rewrite(self, position: int, data: bytes) -> None:
        is_file = len(data) > 2**20
        digest = self.files.put(data) if is_file else digest_of(data)
        self.db.execute(
            "UPDATE steps SET data = ?, digest = ?, is_file = ? WHERE run = ? AND position = ?",
            [b"" if is_file else data, digest, is_file, self.id, position],
        )

    def candidate(self, digest: str) -> str:
        """Store a candidate's file anew, and give its new digest."""
        try:
            candidate = recipes.candidate_with_recipes(json.loads(self.files.get(digest)))
        except LostFileError:
            return digest
        return self.files.put(msgspec.json.encode(candidate, order="sorted"))

    def layout(self, layout: Json, task: Json) -> Json:
        if layout.get("columns"):
            return layout
        try:
            features = _table(self.files.get(task["features"])).columns.tolist()
        except LostFileError:
            return layout
        return layout_with_columns(layout, features, task["label"])


def _task(task: Json) -> Json:
    return task | {"notices": to_json(list(map(rebuilt, task["notices"])))}


def _search(run: _Run, request: Json) -> Json:
    design, source = recipes.with_all_settings(request["plan"]), request["source"]
    for position, data in run.steps():
        run.rewrite(position, recipes.round_with_recipes(data, design, position))
    layout = layout_from_options(source.pop("read")) if "read" in source else source["layout"]
    source["layout"] = run.layout(layout, request["task"])
    return {"task": _task(request["task"]), "source": source, "design": design}


def _training(run: _Run, request: Json) -> Json:
    for position, data in run.steps(with_files=False):
        result = np.load(io.BytesIO(data), allow_pickle=False)["result"]
        if result.dtype.kind == "U":  # It says why the fit failed.
            np.savez_compressed(buffer := io.BytesIO(), result=json.dumps(result.item()))
            run.rewrite(position, buffer.getvalue())
    new_ids = {old: run.candidate(old) for old in request["candidates"]}
    run.db.executemany(
        "UPDATE steps SET position = ? WHERE run = ? AND position = ?",
        [
            (_position(new, fold), run.id, _position(old, fold))
            for old, new in new_ids.items()
            for fold in range(request["n_folds"])
        ],
    )
    candidates = {new_ids[old]: name for old, name in request["candidates"].items()}
    return request | {"task": _task(request["task"]), "candidates": candidates}


def _position(candidate_id: str, fold: int) -> int:
    return int(hashlib.sha256(f"{candidate_id} {fold}".encode()).hexdigest()[:15], 16)


def _refit_or_importance(run: _Run, request: Json) -> Json:
    team = {name: request.pop(name) for name in ("trainer", "members", "names", "combiner")}
    team["members"] = list(map(run.candidate, team["members"]))
    team["decision"] = team["combiner"].pop("decision", None)
    if "layout" in request:
        request["layout"] = run.layout(request["layout"], request["task"])
    return request | {"task": _task(request["task"]), "team": team}


def _comparison(run: _Run, request: Json) -> Json:
    """A run that was resumed after its methods had changed made all its fits again."""
    fits = {position: json.loads(data) for position, data in run.steps()}
    newest = max((result.get("version", 1) for _, result in fits.values()), default=2)
    for position, (unit, result) in fits.items():
        if result.pop("version", 1) < newest:
            run.db.execute("DELETE FROM steps WHERE run = ? AND position = ?", [run.id, position])
            continue
        unit[1] = _METHOD_IDS.get(unit[1], unit[1])
        run.rewrite(position, json.dumps([unit, result]).encode())
    design = recipes.with_all_settings(request["design"])
    design["version"] = newest
    design["methods"] = [_METHOD_IDS.get(method, method) for method in design["methods"]]
    return request | {"design": design, "tasks": list(map(_task, request["tasks"]))}


def _matching(run: _Run, request: Json) -> Json:
    """Versions 1 and 2 kept the records' values, but not their cells as typed."""
    request.setdefault("version", 4)
    linkage = request["linkage"]
    n_first = linkage.pop("n_first", 0)
    if not linkage.setdefault("typed", []):
        with suppress(LostFileError):
            cells = _table(run.files.get(linkage["records"])).apply(_as_text)
            tables = [part for part in (cells[:n_first], cells[n_first:]) if len(part)]
            linkage["typed"] = [run.files.put(table.to_parquet()) for table in tables]
    return request


def _as_text(values: pd.Series) -> pd.Series:
    if pd.api.types.is_float_dtype(values):
        values = values.map(partial(np.format_float_positional, trim="-"), na_action="ignore")
    return values.astype("str")


def _table(data: bytes) -> pd.DataFrame:
    return pd.read_parquet(io.BytesIO(data))


_BY_KIND: dict[str, Callable[[_Run, Json], Json]] = {
    "search": _search,
    "training": _training,
    "refit": _refit_or_importance,
    "importance": _refit_or_importance,
    "comparison": _comparison,
    "matching": _matching,
}


def _choice(name: str, value: Any, designs: dict[str, Any]) -> Any:
    if name in ("compare-methods", "compare-sweep-methods") and isinstance(value, list):
        return [_METHOD_IDS.get(method, method) for method in value]
    if name == "compare-reference":
        return _METHOD_IDS.get(value, value)
    design = designs.get(name.removeprefix("search-pick-").removesuffix("-changes"))
    if design and name.endswith("-changes"):
        return [pick | {"learner": recipes.learner_id(pick["learner"], design)} for pick in value]
    return value
