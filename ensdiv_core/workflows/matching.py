"""Find the records that describe the same thing, in two tables or in one.

`match` takes all the steps. A stored run takes the same ones, and keeps what each of them gives.
"""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ensdiv_core.errors import InputError
from ensdiv_core.learners.folds import Fold, check_seed
from ensdiv_core.records import scores
from ensdiv_core.records.candidates import NEIGHBOURS
from ensdiv_core.records.columns import filled_only_if_listed, find_ids, pair_by_name
from ensdiv_core.records.linkage import Linkage, make_linkage
from ensdiv_core.records.matches import THRESHOLD, Matches
from ensdiv_core.records.pairs import Pairs, make_pairs
from ensdiv_core.search.settings import settings_for
from ensdiv_core.tables.reading import Table

MAX_NEIGHBOURS = 50


@dataclass(frozen=True)
class MatchSpec:
    """All that a user can choose in record matching, with every default."""

    is_complete: bool = False
    """Whether the list holds every match. Only the user can know that."""
    ids: tuple[str, str] | None = None
    """The id column of each table. With None, those that hold the listed ids."""
    fields: Mapping[str, str] | None = None
    """For columns of the first table, the second's. With None, those of the same name."""
    neighbours: int = NEIGHBOURS
    n_members: int = 21
    seed: int = 0
    threshold: float = THRESHOLD
    one_to_one: bool = False

    def check(self) -> None:
        """Refuse settings with which no run could start."""
        settings_for("recommended", n_members=self.n_members)
        check_seed(self.seed)
        if not 1 <= self.neighbours <= MAX_NEIGHBOURS:
            raise InputError(
                "The number of neighbours must be from 1 to {max_neighbours}; got {neighbours}.",
                max_neighbours=MAX_NEIGHBOURS,
                neighbours=self.neighbours,
            )


DEFAULTS = MatchSpec()
FOR_THE_SAMPLE = MatchSpec(is_complete=True, n_members=5)
"""The sample's generator lists every match, and a small team ends sooner."""


class Tables(NamedTuple):
    first: Table
    second: Table | None
    """Without it, the first table's records are matched among themselves."""
    known: Table


class Columns(NamedTuple):
    ids: tuple[str, str]
    fields: Mapping[str, str]
    left_out: list[str]
    """Columns of the same name that are not compared, because they give the list away."""


class ScoredPart(NamedTuple):
    pairs: np.ndarray
    """Positions among all pairs."""
    scores: np.ndarray


def match(tables: Tables, spec: MatchSpec = DEFAULTS, n_threads: int = 1) -> Matches:
    """Find the matches in this process."""
    spec.check()
    pairs = make_pairs(link(tables, spec), spec.neighbours)
    scored = list(score_parts(pairs, parts(pairs, spec), spec, n_threads))
    return decide(pairs, scored, spec)


def choose_columns(tables: Tables, spec: MatchSpec) -> Columns:
    """Work out the ids and the fields that `spec` leaves open."""
    ids = spec.ids or find_ids(*tables)
    if spec.fields is not None:
        return Columns(ids, spec.fields, [])
    by_name = pair_by_name(tables.first, tables.second, ids)
    left_out = filled_only_if_listed(*tables, ids, by_name)
    fields = {name: other for name, other in by_name.items() if name not in left_out}
    return Columns(ids, fields, left_out)


def link(tables: Tables, spec: MatchSpec) -> Linkage:
    """Check the tables and the list, and give the records with what is known of them."""
    ids, fields, _ = choose_columns(tables, spec)
    return make_linkage(*tables, spec.is_complete, ids, fields)


def parts(pairs: Pairs, spec: MatchSpec) -> list[Fold]:
    """Split the pairs so that each is scored once, by a team that was not trained on it."""
    return scores.parts(pairs, spec.seed)


def score_parts(
    pairs: Pairs, to_do: Sequence[Fold], spec: MatchSpec, n_threads: int
) -> Iterator[ScoredPart]:
    """Train a team for each part, and yield the parts' scores in their order."""

    def score(part: Fold) -> ScoredPart:
        return ScoredPart(part.test, scores.score(pairs, part, spec.n_members, spec.seed))

    with ThreadPoolExecutor(n_threads) as threads:
        yield from threads.map(score, to_do)


def decide(pairs: Pairs, scored: Sequence[ScoredPart], spec: MatchSpec) -> Matches:
    """Turn the scores of all parts into matches."""
    joined = np.empty(len(pairs.about))
    for part in scored:
        joined[part.pairs] = part.scores
    return Matches(pairs, joined, spec.threshold, spec.one_to_one)
