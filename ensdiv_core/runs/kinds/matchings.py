"""Record matching as a run. The first step is the pairs, and each later one a part's scores.

The committee, the next question and the audit follow from the pairs and the stored answers alone.
They are worked out outside the worker, since a user waits for them.
"""

import io
from dataclasses import dataclass, replace
from functools import cached_property

import msgspec
import numpy as np
import pandas as pd

from ensdiv_core.messages import Message
from ensdiv_core.present.matching import sentences as wording
from ensdiv_core.present.settings import of_matching
from ensdiv_core.records.answers import Answer, Answers, to_learn_from
from ensdiv_core.records.linkage import Linkage
from ensdiv_core.records.pairs import Pairs, make_pairs
from ensdiv_core.runs import formats, queue
from ensdiv_core.runs.answers import StoredAnswers
from ensdiv_core.runs.files import Files, digest_of
from ensdiv_core.runs.request import RunRequest
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.search.settings import SEARCH_VERSION
from ensdiv_core.workflows.matching import Matching, MatchSpec
from ensdiv_core.workflows.pair_scoring import COMMITTEE, ScoredPart

MATCHING_VERSION = 2
_PAIRS_SHARE = 0.2


class StoredLinkage(msgspec.Struct, frozen=True):
    """Each table is the digest of a Parquet file."""

    records: str
    known: str
    is_complete: bool
    typed: list[str]
    second_names: dict[str, str]


class Request(RunRequest, frozen=True):
    linkage: StoredLinkage
    neighbours: int
    n_members: int
    seed: int
    version: int
    """That of the search's method."""
    method_version: int
    model: str
    tables: str
    """The digest under which the answers on these tables are stored."""
    answers: tuple[Answer, ...]
    """Those that the model is trained on. The committee learns from all of them as they come."""

    @property
    def spec(self) -> MatchSpec:
        return MatchSpec(
            is_complete=self.linkage.is_complete,
            neighbours=self.neighbours,
            model=self.model,
            n_members=self.n_members,
            seed=self.seed,
        )


def answers_on(linkage: Linkage, store: Store, owner: str) -> StoredAnswers:
    return StoredAnswers(store, owner, linkage.digest_of_tables)


def answers_of(run: Run, store: Store) -> StoredAnswers:
    return StoredAnswers(store, run.owner, run.request["tables"])


def request(
    name: str, linkage: Linkage, spec: MatchSpec, answers: Answers = ()
) -> queue.Submission:
    spec.check()
    files = {"records": linkage.records.to_parquet(), "known": linkage.known.to_parquet()}
    typed = [table.to_parquet() for table in linkage.typed]
    stored = StoredLinkage(
        records=digest_of(files["records"]),
        known=digest_of(files["known"]),
        is_complete=linkage.is_complete,
        typed=list(map(digest_of, typed)),
        second_names=dict(linkage.second_names),
    )
    learns_answers = spec.chosen_model != COMMITTEE and not linkage.is_complete
    asked = Request(
        linkage=stored,
        neighbours=spec.neighbours,
        n_members=spec.n_members,
        seed=spec.seed,
        version=SEARCH_VERSION,
        method_version=MATCHING_VERSION,
        model=spec.chosen_model,
        tables=linkage.digest_of_tables,
        answers=to_learn_from(answers) if learns_answers else (),
    )
    return queue.Submission("matching", name, linkage.digest, asked, [*files.values(), *typed])


def settings(run: Run) -> dict[str, str]:
    return of_matching(Request.of(run).spec)


def renewed(run: Run) -> Run:
    request = run.request | {"version": SEARCH_VERSION, "method_version": MATCHING_VERSION}
    return run if request == run.request else replace(run, request=request)


def work(store: Store, run: Run) -> None:
    at_start, asked = load(store, run), Request.of(run)
    pairs = at_start.pairs or make_pairs(
        at_start.linkage,
        asked.neighbours,
        queue.cores_per_run(),
        lambda share, text: store.show(run, _PAIRS_SHARE * share, text),
    )
    done = list(at_start.scored)

    def add_step(data: bytes) -> None:
        matching = replace(at_start, pairs=pairs, scored=done).matching
        headline = wording.in_brief(matching.with_answers(asked.answers)) if matching else ""
        store.add_step(run, len(done), data, headline)

    if at_start.pairs is None:
        tables = {"about": pairs.about.to_parquet(), "features": pairs.features.to_parquet()}
        add_step(formats.pack(**{name: np.frombuffer(t, np.uint8) for name, t in tables.items()}))
    scorer = asked.spec.scorer(pairs.with_answers(asked.answers))

    status = Message("Scoring {n:,} pairs", n=len(pairs.about))
    store.show(run, _PAIRS_SHARE, status)
    for part in scorer.score(scorer.parts[len(done) :], queue.cores_per_run()):
        done.append(part)
        add_step(formats.pack(**part._asdict()))
        store.show(run, _PAIRS_SHARE + (1 - _PAIRS_SHARE) * len(done) / len(scorer.parts), status)


@dataclass(frozen=True, eq=False)
class Snapshot:
    request: Request
    linkage: Linkage
    pairs: Pairs | None
    scored: list[ScoredPart]

    @cached_property
    def matching(self) -> Matching | None:
        """None until every pair has its score. An earlier method's scores stay as they are."""
        n_scored = sum(len(part.pairs) for part in self.scored)
        if self.pairs is None or n_scored < len(self.pairs.about):
            return None
        can_ask = self.request.method_version == MATCHING_VERSION
        return Matching.of(self.request.spec.scorer(self.pairs), self.scored, can_ask)


def load(store: Store, run: Run) -> Snapshot:
    asked = Request.of(run)
    linkage = _read_linkage(store.files, asked.linkage)
    steps = [formats.unpack(data) for data in store.steps(run.id).values()]
    if not steps:
        return Snapshot(asked, linkage, None, [])
    about, features = (_table(steps[0][name].tobytes()) for name in ("about", "features"))
    scored = [ScoredPart(**step) for step in steps[1:]]
    return Snapshot(asked, linkage, Pairs(linkage, about, features), scored)


def _read_linkage(files: Files, stored: StoredLinkage) -> Linkage:
    records, known = _table(files.get(stored.records)), _table(files.get(stored.known))
    typed = tuple(_table(files.get(digest)) for digest in stored.typed)
    return Linkage(records, typed, known, stored.is_complete, stored.second_names)


def _table(data: bytes) -> pd.DataFrame:
    return pd.read_parquet(io.BytesIO(data))
