"""Record matching as a run. The first step is the pairs, and each later one a part's scores."""

import io
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.mcsbfs.settings import settings_for
from ensdiv_core.models.folds import check_seed
from ensdiv_core.records import scores
from ensdiv_core.records.linkage import Linkage
from ensdiv_core.records.matches import Matches
from ensdiv_core.records.pairs import Pairs, make_pairs
from ensdiv_core.runs import formats, queue
from ensdiv_core.runs.files import Files, digest_of
from ensdiv_core.runs.store import Run, Store

MOST_NEIGHBOURS = 50
_PAIRS_SHARE = 0.2


def order(name: str, linkage: Linkage, neighbours: int, n_members: int, seed: int) -> queue.Order:
    settings_for("recommended", n_members=n_members)
    check_seed(seed)
    if not 1 <= neighbours <= MOST_NEIGHBOURS:
        raise InputError(
            f"The neighbours must number from 1 to {MOST_NEIGHBOURS}; got {neighbours}."
        )
    files = {"records": linkage.records.to_parquet(), "known": linkage.known.to_parquet()}
    typed = [table.to_parquet() for table in linkage.typed]
    digests = {key: digest_of(data) for key, data in files.items()}
    stored = digests | {"typed": list(map(digest_of, typed)), "is_complete": linkage.is_complete}
    request = {"linkage": stored, "neighbours": neighbours, "n_members": n_members, "seed": seed}
    return queue.Order("matching", name, linkage.digest, request, [*files.values(), *typed])


def work(store: Store, run: Run) -> None:
    found, request = look(store, run), run.request
    pairs = found.pairs or make_pairs(
        found.linkage,
        request["neighbours"],
        lambda share, text: store.show(run, _PAIRS_SHARE * share, text),
    )
    if found.pairs is None:
        tables = {"about": pairs.about.to_parquet(), "features": pairs.features.to_parquet()}
        arrays = {name: np.frombuffer(data, np.uint8) for name, data in tables.items()}
        store.add_step(run, 0, formats.pack(n_matches=pairs.n_matches, **arrays))
    parts, done = scores.parts(pairs, request["seed"]), list(found.scored)

    def show() -> None:
        share = _PAIRS_SHARE + (1 - _PAIRS_SHARE) * len(done) / len(parts)
        store.show(run, share, f"Searching for teams: {len(done)} of {len(parts)} are done")

    show()
    with ThreadPoolExecutor(queue.cores_per_run()) as threads:
        to_do = parts[len(done) :]
        for scored in threads.map(
            lambda p: scores.score(pairs, p, request["n_members"], request["seed"]), to_do
        ):
            done.append({"pairs": parts[len(done)].test, "scores": scored})
            matches = Snapshot(found.linkage, pairs, done).matches
            store.add_step(
                run, len(done), formats.pack(**done[-1]), matches.headline if matches else ""
            )
            show()


@dataclass(frozen=True, eq=False)
class Snapshot:
    linkage: Linkage
    pairs: Pairs | None
    scored: list[dict[str, np.ndarray]]

    @cached_property
    def matches(self) -> Matches | None:
        """None until every pair has its score."""
        if self.pairs is None or sum(len(part["pairs"]) for part in self.scored) < len(
            self.pairs.about
        ):
            return None
        joined = np.empty(len(self.pairs.about))
        for part in self.scored:
            joined[part["pairs"]] = part["scores"]
        return Matches(self.linkage, self.pairs, joined)


def look(store: Store, run: Run) -> Snapshot:
    linkage = _read_linkage(store.files, run.request["linkage"])
    steps = [formats.unpack(data) for data in store.steps(run.id).values()]
    if not steps:
        return Snapshot(linkage, None, [])
    about, features = (_table(steps[0][name].tobytes()) for name in ("about", "features"))
    return Snapshot(linkage, Pairs(about, features, steps[0]["n_matches"]), steps[1:])


def _read_linkage(files: Files, stored: dict[str, Any]) -> Linkage:
    records, known = (_table(files.get(stored[name])) for name in ("records", "known"))
    if "typed" not in stored:  # Schemas 1 and 2.
        return Linkage.without_text(records, stored["n_first"], known, stored["is_complete"])
    typed = tuple(_table(files.get(digest)) for digest in stored["typed"])
    return Linkage(records, typed, known, stored["is_complete"])


def _table(data: bytes) -> pd.DataFrame:
    return pd.read_parquet(io.BytesIO(data))
