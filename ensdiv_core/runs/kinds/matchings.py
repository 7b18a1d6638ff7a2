"""Record matching as a run. The first step is the pairs, and each later one a part's scores."""

import io
from dataclasses import dataclass, replace
from functools import cached_property

import msgspec
import numpy as np
import pandas as pd

from ensdiv_core.messages import Message
from ensdiv_core.present.matching import sentences as wording
from ensdiv_core.present.settings import of_matching
from ensdiv_core.records.linkage import Linkage
from ensdiv_core.records.matches import Matches
from ensdiv_core.records.pairs import Pairs, make_pairs
from ensdiv_core.runs import formats, queue
from ensdiv_core.runs.files import Files, digest_of
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.search.settings import SEARCH_VERSION
from ensdiv_core.workflows import matching
from ensdiv_core.workflows.matching import MatchSpec, ScoredPart

_PAIRS_SHARE = 0.2


class StoredLinkage(msgspec.Struct, frozen=True):
    """Each table is the digest of a Parquet file."""

    records: str
    known: str
    is_complete: bool
    typed: list[str]


class Request(msgspec.Struct, frozen=True):
    linkage: StoredLinkage
    neighbours: int
    n_members: int
    seed: int
    version: int
    """That of the search's method."""

    @classmethod
    def of(cls, run: Run) -> "Request":
        return msgspec.convert(run.request, cls)

    @property
    def spec(self) -> MatchSpec:
        return MatchSpec(
            is_complete=self.linkage.is_complete,
            neighbours=self.neighbours,
            n_members=self.n_members,
            seed=self.seed,
        )


def request(name: str, linkage: Linkage, spec: MatchSpec) -> queue.Submission:
    spec.check()
    files = {"records": linkage.records.to_parquet(), "known": linkage.known.to_parquet()}
    typed = [table.to_parquet() for table in linkage.typed]
    stored = StoredLinkage(
        records=digest_of(files["records"]),
        known=digest_of(files["known"]),
        is_complete=linkage.is_complete,
        typed=list(map(digest_of, typed)),
    )
    asked = Request(stored, spec.neighbours, spec.n_members, spec.seed, SEARCH_VERSION)
    return queue.Submission("matching", name, linkage.digest, asked, [*files.values(), *typed])


def settings(run: Run) -> dict[str, str]:
    asked = Request.of(run)
    return of_matching(asked.n_members, asked.neighbours, asked.seed)


def renewed(run: Run) -> Run:
    if run.request["version"] == SEARCH_VERSION:
        return run
    return replace(run, request=run.request | {"version": SEARCH_VERSION})


def work(store: Store, run: Run) -> None:
    at_start, spec = load(store, run), Request.of(run).spec
    pairs = at_start.pairs or make_pairs(
        at_start.linkage,
        spec.neighbours,
        lambda share, text: store.show(run, _PAIRS_SHARE * share, text),
    )
    if at_start.pairs is None:
        tables = {"about": pairs.about.to_parquet(), "features": pairs.features.to_parquet()}
        arrays = {name: np.frombuffer(data, np.uint8) for name, data in tables.items()}
        store.add_step(run, 0, formats.pack(n_matches=pairs.n_matches, **arrays))
    parts, done = matching.parts(pairs, spec), list(at_start.scored)

    def show() -> None:
        share = _PAIRS_SHARE + (1 - _PAIRS_SHARE) * len(done) / len(parts)
        status = Message(
            "Searching for teams: {done} of {total} are done", done=len(done), total=len(parts)
        )
        store.show(run, share, status)

    show()
    for part in matching.score_parts(pairs, parts[len(done) :], spec, queue.cores_per_run()):
        done.append(part)
        is_last = len(done) == len(parts)
        headline = wording.headline(matching.decide(pairs, done, spec)) if is_last else ""
        store.add_step(run, len(done), formats.pack(**part._asdict()), headline)
        show()


@dataclass(frozen=True, eq=False)
class Snapshot:
    linkage: Linkage
    pairs: Pairs | None
    scored: list[ScoredPart]

    @cached_property
    def matches(self) -> Matches | None:
        """The matches, or None until every pair has its score."""
        n_scored = sum(len(part.pairs) for part in self.scored)
        if self.pairs is None or n_scored < len(self.pairs.about):
            return None
        return matching.decide(self.pairs, self.scored, matching.DEFAULTS)


def load(store: Store, run: Run) -> Snapshot:
    linkage = _read_linkage(store.files, Request.of(run).linkage)
    steps = [formats.unpack(data) for data in store.steps(run.id).values()]
    if not steps:
        return Snapshot(linkage, None, [])
    about, features = (_table(steps[0][name].tobytes()) for name in ("about", "features"))
    pairs = Pairs(linkage, about, features, steps[0]["n_matches"])
    return Snapshot(linkage, pairs, [ScoredPart(**step) for step in steps[1:]])


def _read_linkage(files: Files, stored: StoredLinkage) -> Linkage:
    records, known = _table(files.get(stored.records)), _table(files.get(stored.known))
    typed = tuple(_table(files.get(digest)) for digest in stored.typed)
    return Linkage(records, typed, known, stored.is_complete)


def _table(data: bytes) -> pd.DataFrame:
    return pd.read_parquet(io.BytesIO(data))
