"""Find the records that describe the same thing, in two tables or in one.

`link` checks the tables, `make_pairs` compares their records, and a model scores the pairs. A
`Matching` then takes the user's answers, and gives the matches, the next question and the audit.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ensdiv_core.candidates.keys import SEARCH_KEY
from ensdiv_core.errors import InputError
from ensdiv_core.learners.folds import check_seed
from ensdiv_core.learners.recipe import no_such_classifier
from ensdiv_core.records.answers import Answers, to_learn_from
from ensdiv_core.records.audit import Audit
from ensdiv_core.records.candidates import NEIGHBOURS
from ensdiv_core.records.columns import comparable, filled_only_if_listed, find_ids, pair_columns
from ensdiv_core.records.committee import Committee
from ensdiv_core.records.linkage import Linkage, make_linkage
from ensdiv_core.records.matches import Matches
from ensdiv_core.records.pairs import THRESHOLD, Pairs, make_pairs
from ensdiv_core.records.questions import Interview
from ensdiv_core.search.settings import settings_for
from ensdiv_core.tables.reading import Table
from ensdiv_core.workflows.pair_scoring import COMMITTEE, MODELS, ScoredPart, Scorer

MAX_NEIGHBOURS = 50


@dataclass(frozen=True)
class MatchSpec:
    """All that a user can choose in record matching, with every default."""

    is_complete: bool = False
    """Whether the list holds every match. Only the user can know that."""
    ids: tuple[str, str] | None = None
    """The id column of each table. With None, they are worked out."""
    fields: Mapping[str, str] | None = None
    """For columns of the first table, the second's. With None, those of like name or content."""
    neighbours: int = NEIGHBOURS
    model: str | None = None
    """One of `MODELS`. None is the committee, or MCSBFS for a complete list."""
    n_members: int = 21
    """Those of MCSBFS."""
    seed: int = 0

    @property
    def chosen_model(self) -> str:
        return self.model or (SEARCH_KEY if self.is_complete else COMMITTEE)

    def check(self) -> None:
        """Refuse settings with which no run could start."""
        settings_for("recommended", n_members=self.n_members)
        check_seed(self.seed)
        if self.chosen_model not in MODELS:
            raise no_such_classifier(self.chosen_model, tuple(MODELS))
        if not 1 <= self.neighbours <= MAX_NEIGHBOURS:
            raise InputError(
                "The number of neighbours must be from 1 to {max_neighbours}; got {neighbours}.",
                max_neighbours=MAX_NEIGHBOURS,
                neighbours=self.neighbours,
            )

    def scorer(self, pairs: Pairs) -> Scorer:
        return Scorer(pairs, self.chosen_model, self.n_members, self.seed)


DEFAULTS = MatchSpec()


class Tables(NamedTuple):
    first: Table
    second: Table | None = None
    """Without it, the first table's records are matched among themselves."""
    lists: Sequence[Table] = ()
    """Pairs that are known to be matches, or to be none."""


class Columns(NamedTuple):
    ids: tuple[str, str]
    fields: Mapping[str, str]
    left_out: list[str]
    """Columns of the same name that are not compared, because they give the list away."""
    unpaired: list[str]
    """Columns for which no partner was found, where both tables have some."""
    strays: list[str]
    """Columns that are not compared, because the list shows that matches differ in them."""


@dataclass(frozen=True, eq=False)
class Matching:
    """Scored pairs, and what a user has since said and chosen."""

    scored: Matches
    """Before any answers. A listed pair's score comes from a model that was not trained on it."""
    committee: Committee | None
    """It asks the questions. A complete list leaves none to ask."""
    committee_decides: bool
    """If not, the scores stay those of the model, and answers only overrule them."""
    answers: Answers = ()

    @classmethod
    def of(cls, scorer: Scorer, parts: Sequence[ScoredPart], can_ask: bool = True) -> "Matching":
        pairs = scorer.pairs
        scores = np.empty(len(pairs.about))
        for part in parts:
            scores[part.pairs] = part.scores
        has_questions = can_ask and len(scores) > 0 and not pairs.linkage.is_complete
        committee = scorer.committee if has_questions else None
        return cls(Matches(pairs, scores), committee, scorer.model == COMMITTEE)

    def cut(self, threshold: float = THRESHOLD, one_to_one: bool = False) -> "Matching":
        return replace(
            self, scored=replace(self.scored, threshold=threshold, one_to_one=one_to_one)
        )

    def with_answers(self, answers: Answers) -> "Matching":
        """Take the answers, unless a complete list has answered everything."""
        return self if self.scored.linkage.is_complete else replace(self, answers=answers)

    @cached_property
    def interview(self) -> Interview | None:
        return Interview(self.committee, self.answers) if self.committee else None

    @cached_property
    def matches(self) -> Matches:
        if self.interview:
            return self._matches_of(self.interview.pairs)
        return self._matches_of(self.scored.pairs.with_answers(self.answers))

    @cached_property
    def audit(self) -> Audit:
        before = self.matches
        if self.has_audit:
            before = self._matches_of(self.scored.pairs.with_answers(to_learn_from(self.answers)))
        return Audit(before, self.answers).latest()

    @property
    def has_audit(self) -> bool:
        return any(answer.purpose == "audit" for answer in self.answers)

    @property
    def is_audited(self) -> bool:
        return self.has_audit and self.audit.is_done

    def _matches_of(self, pairs: Pairs) -> Matches:
        scores = self.scored.scores
        if self.interview and self.committee_decides:
            scores = self.interview.votes.scores
        return replace(self.scored, pairs=pairs, scores=scores)


def match(tables: Tables, spec: MatchSpec = DEFAULTS, n_threads: int = 1) -> Matching:
    """Take all the steps in this process. A stored run keeps what each of them gives."""
    spec.check()
    pairs = make_pairs(link(tables, spec), spec.neighbours, n_threads)
    scorer = spec.scorer(pairs)
    return Matching.of(scorer, list(scorer.score(scorer.parts, n_threads)))


def choose_columns(tables: Tables, spec: MatchSpec) -> Columns:
    """Work out the ids and the fields that `spec` leaves open."""
    ids = spec.ids or find_ids(*tables)
    if spec.fields is not None:
        return Columns(ids, spec.fields, [], [], [])
    paired = pair_columns(tables.first, tables.second, ids)
    left_out = filled_only_if_listed(*tables, ids, paired)
    fields = without_fields(paired, left_out)
    own = [name for name in comparable(tables.first, ids[0]) if name not in paired]
    others = comparable(tables.second or tables.first, ids[1])
    others = [name for name in others if name not in paired.values()]
    strays = _strays_by_the_list(tables, spec.is_complete, ids, fields) if tables.lists else []
    unpaired = own + others if own and others else []
    return Columns(ids, without_fields(fields, strays), left_out, unpaired, strays)


def _strays_by_the_list(
    tables: Tables, is_complete: bool, ids: tuple[str, str], fields: Mapping[str, str]
) -> list[str]:
    """Name the fields that hide matches, as far as the list confirms it."""
    try:
        strays = make_linkage(*tables, is_complete, ids, fields).stray_fields
    except InputError:  # `link` reports it, once the user has had the chance to pick others.
        return []
    if not (strays and strays.can_match):
        return []
    rest = without_fields(fields, strays.names)
    return strays.names + _strays_by_the_list(tables, is_complete, ids, rest)


def without_fields(fields: Mapping[str, str], names: Sequence[str]) -> dict[str, str]:
    return {name: other for name, other in fields.items() if name not in names}


def link(tables: Tables, spec: MatchSpec) -> Linkage:
    """Check the tables and the lists, and give the records with what is known of them."""
    columns = choose_columns(tables, spec)
    return make_linkage(*tables, spec.is_complete, columns.ids, columns.fields)
